const ring = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

// Strokes on a grid of 24.
const paths = {
  bolt: "M13 3 5 14h6l-1 7 8-11h-6z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: `${ring}M12 7v5l3 2`,
  close: "m6 6 12 12M18 6 6 18",
  command: "M3 5h18v14H3zM7 10l3 2.5L7 15M13 15h4",
  convert: "M20 11a8 8 0 0 0-14.5-3.5M4 13a8 8 0 0 0 14.5 3.5M5 3.5V8h4.5M19 20.5V16h-4.5",
  copy: "M9 8h11v13H9zM5 16V3h11",
  dash: "M6 12h12",
  done: `${ring}M8 12.5l3 3 5-6`,
  down: "m6 9 6 6 6-6",
  failed: "M8 3h8l5 5v8l-5 5H8l-5-5V8zM9 9l6 6M15 9l-6 6",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  flame: "M12 2.5c3.5 4.5 7 8 7 12a7 7 0 0 1-14 0c0-2 1-4 2.5-5.5l2 2.5C10 8 10.5 5.5 12 2.5z",
  folder: "M3 5h6l2 3h10v11H3z",
  grid: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  import: "M12 3v12M7 10l5 5 5-5M4 16v4h16v-4",
  key: "M8 11a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 12l8-8M16 7l3 3",
  keyboard: "M2 6h20v12H2zM6 10h.1M10 10h.1M14 10h.1M18 10h.1M8 14h8",
  list: "M4 6h16M4 12h16M4 18h16",
  material: `${ring}M7.5 11A5 5 0 0 1 11 7.5M6 18.5c6 1 13-5 12.5-12.5`,
  model: "m12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  motion: "m12 6 6 6-6 6-6-6zM2 12h4M18 12h4",
  narrow: "M20 4l-6 6M14 5v5h5M4 20l6-6M10 19v-5H5",
  offline: "M9 3v4M15 3v4M6 7h12v4a6 6 0 0 1-12 0zM12 17v4M3 3l18 18",
  pause: "M8 5v14M16 5v14",
  pencil: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  play: "M7 4.5v15l12-7.5z",
  plus: "M12 5v14M5 12h14",
  question: `${ring}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.5v.1`,
  right: "m9 6 6 6-6 6",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  shader: "m8 7-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  sound: "M4 10v4M8 7v10M12 4v16M16 8v8M20 11v2",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5 19 19M5 19l1.5-1.5M17.5 6.5 19 5",
  texture: "M4 4h16v16H4zM4 16l5-5 7 9M13 16l3-3 4 4M15.5 8.5v.1",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
  warning: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.1",
  wide: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  working: "M12 3a9 9 0 1 0 9 9",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

const typeIcons = new Map<string, IconName>([
  ["texture", "texture"],
  ["model", "model"],
  ["mesh", "model"],
  ["skeleton", "motion"],
  ["animation", "motion"],
  ["animation_set", "motion"],
  ["material", "material"],
  ["shader", "shader"],
  ["sound", "sound"],
  ["copy", "copy"],
  ["file", "file"],
]);

/** Types that scripts and plugins add get the icon of commands. */
export function TypeIcon({ type }: { type: string }) {
  return <Icon name={typeIcons.get(type) ?? "command"} />;
}
