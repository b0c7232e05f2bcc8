export function Check(props: { checked: boolean; onChange: (on: boolean) => void; hint: string; children: string }) {
  return (
    <label className="flex cursor-pointer items-start gap-2">
      <input
        type="checkbox"
        className="mt-0.5 size-4 shrink-0 accent-accent"
        checked={props.checked}
        onChange={({ target }) => props.onChange(target.checked)}
      />
      <span className="min-w-0">
        {props.children} <span className="block text-muted text-xs">{props.hint}</span>
      </span>
    </label>
  );
}
