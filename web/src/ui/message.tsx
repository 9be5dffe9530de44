/** The daemon's messages put commands between backticks. */
export function Message({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Problem({ text }: { text: string | undefined }) {
  return text ? (
    <p class="problem" role="alert">
      <Message text={text} />
    </p>
  ) : null;
}
