import { useRef } from "preact/hooks";
import { clamp } from "./format";

interface Props {
  label: string;
  axis: "x" | "y";
  size: number;
  least: number;
  most: number;
  onResize: (size: number) => void;
}

const keyStep = 24;

/** The left or top edge of a panel. */
export function Splitter({ label, axis, size, least, most, onResize }: Props) {
  const farEdge = useRef(0);
  const along = (event: PointerEvent) => (axis === "x" ? event.clientX : event.clientY);
  const resize = (wanted: number) => onResize(Math.round(clamp(wanted, least, most)));
  return (
    <div
      class={`splitter along-${axis}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={axis === "x" ? "vertical" : "horizontal"}
      aria-valuenow={size}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        farEdge.current = along(event) + clamp(size, least, most);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(farEdge.current - along(event));
      }}
      onKeyDown={({ key }) => {
        if (key === "ArrowLeft" || key === "ArrowUp") resize(size + keyStep);
        if (key === "ArrowRight" || key === "ArrowDown") resize(size - keyStep);
      }}
    />
  );
}
