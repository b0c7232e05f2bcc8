const paths = {
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  left: "M10 4L6 8l4 4",
  right: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3.5 8.5l3 3 6-7",
  hand: "M5.5 8V3.5M8 7V2M10.5 7V3M13 5v5a4.5 4.5 0 0 1-8.2 2.5L2.5 9",
  more: "M2.6 8a.4.4 0 1 0 0-.01M7.6 8a.4.4 0 1 0 0-.01M12.6 8a.4.4 0 1 0 0-.01",
  menu: "M3 4.5h10M3 8h10M3 11.5h10",
};

export function Icon({ name, className = "size-3.5" }: { name: keyof typeof paths; className?: string }) {
  return (
    <svg viewBox="0 0 16 16" aria-hidden="true" className={`shrink-0 fill-none stroke-current ${className}`}>
      <path d={paths[name]} strokeWidth="1.75" strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  );
}
