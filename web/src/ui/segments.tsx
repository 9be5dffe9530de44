interface SegmentsProps {
  label: string;
  /** What to call false, then true. */
  names: [string, string];
  value: boolean;
  onChange: (value: boolean) => void;
}

/** A choice between two things. */
export function Segments({ label, names, value, onChange }: SegmentsProps) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {[false, true].map((each) => (
        <button key={each} type="button" aria-pressed={each === value} onClick={() => onChange(each)}>
          {names[Number(each)]}
        </button>
      ))}
    </div>
  );
}
