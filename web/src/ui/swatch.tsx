export function Swatch({ colour }: { colour: string }) {
  return <span class="swatch" data-colour={colour} />;
}
