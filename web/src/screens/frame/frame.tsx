import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { path } from "../../state/address";
import { Logo } from "../../ui/icon";

const PAGES = { "/library": "Library", "/research": "Research", "/settings": "Settings" };

/** The top of every page but a hole's. */
export function Bar({ children }: { children?: ComponentChildren }) {
  return (
    <header class="home-bar">
      <a class="home-name" href="/" aria-label="Rabbithole">
        <Logo />
        <span class="wide-only">Rabbithole</span>
      </a>
      <nav aria-label="Pages">
        {Object.entries(PAGES).map(([href, name]) => (
          <a key={href} href={href} aria-current={path.value === href ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      {children}
    </header>
  );
}

export function Page({ title, children }: { title: string; children: ComponentChildren }) {
  useEffect(() => void (document.title = `${title} · Rabbithole`), []);
  return (
    <div class="home">
      <Bar />
      <main class="page">
        <h1>{title}</h1>
        {children}
      </main>
    </div>
  );
}
