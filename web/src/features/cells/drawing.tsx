import { memo } from "react";
import { plural } from "@/lib/format";
import type { Drawing, DrawingMark, TurtlePose } from "@/lib/wire.gen";
import { posesAt, showsAt, whereabouts } from "./picture";

interface DrawingProps {
  drawing: Drawing;
  /** The step of the trace. Without one, the finished picture is shown. */
  at?: number;
  className: string;
}

/** The paper is white in a dark theme too, since a program chooses its colours for white. */
export function TurtleDrawing({ drawing, at, className }: DrawingProps) {
  const step = at ?? Infinity;
  const [left = 0, bottom = 0, right = 0, top = 0] = drawing.view;
  const marks = [...drawing.marks.entries()].filter(([, mark]) => showsAt(mark, step));
  const paper = marks.findLast(([, mark]) => mark.kind === "paper")?.[1].color ?? "#ffffff";
  const poses = posesAt(drawing, step);
  // In a drawing that has been shrunk to fit, turtles stay large enough to find.
  const zoom = Math.max(1, (right - left) / 320, (top - bottom) / 200);
  return (
    <figure translate="no" className={`flex min-w-0 flex-col overflow-hidden rounded-lg border bg-paper ${className}`}>
      <svg
        role="img"
        aria-label={at ? `The drawing so far: ${plural(marks.length, "mark")}.` : drawing.description}
        viewBox={`${left} ${-top} ${right - left} ${top - bottom}`}
        className="min-h-0 w-full flex-1 forced-color-adjust-none"
        style={{ background: paper }}
      >
        <g transform="scale(1 -1)" strokeLinecap="round" strokeLinejoin="round" fillRule="evenodd">
          {marks.map(([place, mark]) => (
            <Mark key={place} mark={mark} thinnest={zoom * 0.8} />
          ))}
          {poses.map((pose) => (
            <Turtle key={pose.turtle} pose={pose} outline={drawing.outlines[pose.shape]} zoom={zoom} />
          ))}
        </g>
      </svg>
      <figcaption
        translate="yes"
        className={`border-t px-2 py-0.5 text-muted text-xs ${at ? "line-clamp-2 h-[calc(2lh+5px)]" : ""}`}
      >
        {whereabouts(poses)}
      </figcaption>
    </figure>
  );
}

const anchors = { left: "start", center: "middle", right: "end" } as const;

const Mark = memo(function Mark({ mark, thinnest }: { mark: DrawingMark; thinnest: number }) {
  const { kind, points = [], color, size = 0, text = "" } = mark;
  const [x = 0, y = 0] = points;
  if (kind === "line") {
    return <polyline points={points.join(" ")} fill="none" stroke={color} strokeWidth={Math.max(size, thinnest)} />;
  }
  if (kind === "fill") return <polygon points={points.join(" ")} fill={color} />;
  if (kind === "dot") return <circle cx={x} cy={y} r={size / 2} fill={color} />;
  if (kind !== "text") return null;
  const lines = text.split("\n").reverse();
  return (
    <g
      {...{ translate: "no" }}
      transform={`translate(${x} ${y}) scale(1 -1)`}
      fill={color}
      fontSize={size}
      fontWeight={mark.bold ? "bold" : undefined}
      fontStyle={mark.italic ? "italic" : undefined}
      textAnchor={anchors[mark.align ?? "left"]}
    >
      {[...lines.entries()].map(([row, line]) => (
        <text key={row} y={-size * (0.25 + 1.2 * row)} className="whitespace-pre">
          {line}
        </text>
      ))}
    </g>
  );
});

/** A pale edge keeps it in sight on any colour. */
function Turtle({ pose, outline = [], zoom }: { pose: TurtlePose; outline?: number[]; zoom: number }) {
  if (pose.hidden) return null;
  const { x, y, heading, length, width, pen, fill } = pose;
  const grow = Math.max(1, (zoom * (pose.shape === "classic" ? 1.3 : 1)) / Math.max(length, width, 0.01));
  const points = outline.map((n, i) => n * grow * (i % 2 ? width : length)).join(" ");
  return (
    <g data-turtle transform={`translate(${x} ${y}) rotate(${heading})`}>
      <polygon points={points} fill="none" stroke={pen === "#ffffff" ? "#000000" : "#ffffff"} strokeWidth={3 * zoom} />
      <polygon points={points} fill={fill} stroke={pen} strokeWidth={zoom} />
    </g>
  );
}
