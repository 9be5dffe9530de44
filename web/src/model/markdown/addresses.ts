/** The one judge of where a document's links and images may point. */

export interface AddressBook {
  baseUrl?: string | undefined;
  assetUrl?: ((name: string) => string | undefined) | undefined;
}

const WEB = new Set(["http:", "https:"]);
const CONTACT = new Set(["mailto:", "tel:"]);
const INLINE_IMAGE = /^data:image\/(?:png|jpe?g|gif|webp|avif|bmp|svg\+xml)[;,]/i;

/** Without a base, a relative link has nowhere to go: the app's own address is never one. */
export function resolveLink(href: string, { baseUrl }: AddressBook): string | undefined {
  if (href.startsWith("#")) return href;
  const url = parse(href, baseUrl);
  return url && (WEB.has(url.protocol) || CONTACT.has(url.protocol)) ? url.href : undefined;
}

export function resolveImage(src: string, { baseUrl, assetUrl }: AddressBook): string | undefined {
  if (/^asset:/i.test(src)) return assetUrl?.(decode(src.replace(/^asset:\/*/i, "")));
  if (INLINE_IMAGE.test(src)) return src;
  const url = src ? parse(src, baseUrl) : undefined;
  if (!url || !WEB.has(url.protocol)) return undefined;
  const file = url.hostname === "github.com" ? /^(\/[^/]+\/[^/]+)\/(?:blob|raw)(\/.+)/.exec(url.pathname) : null;
  return file ? `https://raw.githubusercontent.com${file[1]}${file[2]}` : url.href;
}

/** A heading's fragment, as GitHub spells it. */
export function slug(heading: string): string {
  return heading.trim().toLowerCase().replace(/[^\p{L}\p{M}\p{N}\s_-]/gu, "").replace(/\s/g, "-");
}

export function decode(component: string): string {
  try {
    return decodeURIComponent(component);
  } catch {
    return component;
  }
}

function parse(address: string, base: string | undefined): URL | undefined {
  try {
    return new URL(address.startsWith("//") && !base ? `https:${address}` : address, base || undefined);
  } catch {
    return undefined;
  }
}
