import { useEffect, useRef, useState } from "preact/hooks";
import { Floating } from "../../ui/floating";
import { placeOf } from "./contents";
import type { PointedLink } from "./links";
import type { PdfView } from "./view";

const SHOW_AFTER_MS = 250;
/** Long enough for the pointer to reach the preview, which scrolls. */
const HIDE_AFTER_MS = 200;
const WIDTH = 720;
/** A link to a figure or a table often leads to its caption, which stands below it. */
const CAPTION = /^(?:fig|tab)/i;

/** Shows where a reference leads, without going there. */
export function LinkPreview({ view }: { view: PdfView }) {
  const [shown, setShown] = useState<PointedLink | undefined>(undefined);
  const [isHeld, hold] = useState(false);
  const pointed = view.pointed.value;
  useEffect(() => {
    if (isHeld && !pointed) return;
    const timer = setTimeout(() => setShown(pointed), pointed ? SHOW_AFTER_MS : HIDE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [pointed, isHeld]);
  if (!shown?.link.isConnected) return null;
  const close = () => (hold(false), setShown(undefined));
  return (
    <Floating anchor={shown.link} placement="bottom" label="Where this leads" class="pdf-preview" passive onClose={close} onHover={hold}>
      <Target view={view} link={shown} />
    </Floating>
  );
}

function Target({ view, link: { destination } }: { view: PdfView; link: PointedLink }) {
  const frame = useRef<HTMLDivElement>(null);
  const [caption, setCaption] = useState("");
  useEffect(() => {
    let wanted = true;
    const draw = async () => {
      const place = await placeOf(view.file.document, destination);
      const page = await view.file.document.getPage(Math.floor(place));
      const viewport = page.getViewport({ scale: (WIDTH * devicePixelRatio) / page.getViewport({ scale: 1 }).width });
      const canvas = Object.assign(document.createElement("canvas"), { width: Math.round(viewport.width), height: Math.round(viewport.height) });
      await page.render({ canvas, viewport }).promise;
      if (!wanted || !frame.current) return;
      const headroom = typeof destination === "string" && CAPTION.test(destination) && !destination.includes("caption") ? 0.75 : 0.08;
      frame.current.replaceChildren(canvas);
      frame.current.scrollTop = (place % 1) * canvas.offsetHeight - headroom * frame.current.clientHeight;
      setCaption(`Page ${Math.floor(place)}`);
    };
    draw().catch(() => setCaption("This leads to no page that can be shown."));
    return () => void (wanted = false);
  }, [destination]);
  return (
    <>
      <div ref={frame} tabIndex={-1} />
      <p>{caption}</p>
    </>
  );
}
