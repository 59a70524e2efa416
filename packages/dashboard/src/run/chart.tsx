import { type PointerEvent, type ReactNode, useState } from "react";

interface Point {
  at: number;
  value: number;
}

interface Props {
  name: string;
  tone: string;
  /** Oldest first. */
  points: Point[];
  top: number;
  format?(value: number): string;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** A step chart: a total holds until the next pass changes it. */
export function Chart({ name, tone, points, top, format = String }: Props): ReactNode {
  const [pointer, setPointer] = useState<number>();
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const span = Math.max(1, last.at - first.at);
  const x = ({ at }: Point): number => (100 * (at - first.at)) / span;
  const y = ({ value }: Point): number => 100 - (100 * value) / top;
  const steps = `M0 ${y(first)}${points.map((point) => `H${x(point)}V${y(point)}`).join("")}`;
  const clock = (at: number): string =>
    new Date(at).toLocaleString([], {
      weekday: span > DAY_MS ? "short" : undefined,
      hour: "numeric",
      minute: "2-digit",
      second: span < 600_000 ? "2-digit" : undefined,
    });
  const pointed = pointer === undefined ? undefined : points.findLast((point) => x(point) <= pointer);
  const track = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointer((100 * (clientX - left)) / width);
  };

  return (
    <div className={`chart ${tone}`}>
      <div className="scale">
        <span>{format(top)}</span>
        <span>{format(0)}</span>
      </div>
      <svg
        role="img"
        aria-label={`${name} over time, from ${format(first.value)} to ${format(last.value)}`}
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        onPointerMove={track}
        onPointerLeave={() => setPointer(undefined)}
      >
        <path className="grid" d="M0 0H100M0 50H100M0 100H100" />
        <path className="area" d={`${steps}V100H0Z`} />
        <path className="line" d={steps} />
        {pointed && <path className="cursor" d={`M${x(pointed)} 0V100`} />}
      </svg>
      <div className="times">
        {pointed ? (
          <b>
            {format(pointed.value)} at {clock(pointed.at)}
          </b>
        ) : (
          <>
            <span>{clock(first.at)}</span>
            <span>{clock(last.at)}</span>
          </>
        )}
      </div>
    </div>
  );
}
