import { catalog, type Asset } from "../state/catalog";
import { selection, selectOnly } from "../state/view";
import { clamp } from "../ui/format";
import type { Layout } from "./layout";

export function indexOf(order: Asset[], name: string | undefined) {
  const asset = name === undefined ? undefined : catalog.value.byName.get(name);
  return asset ? order.indexOf(asset) : -1;
}

export function toggle(name: string) {
  const names = new Set(selection.value.names);
  if (!names.delete(name)) names.add(name);
  selection.set({ names, cursor: name, anchor: name });
}

/** Selects one asset, or all from the anchor to it. */
export function choose(order: Asset[], index: number, extend: boolean) {
  const anchor = extend ? indexOf(order, selection.value.anchor) : -1;
  if (anchor < 0) return selectOnly(order[index].name);
  const range = order.slice(Math.min(anchor, index), Math.max(anchor, index) + 1);
  selection.set({ names: new Set(range.map((asset) => asset.name)), cursor: order[index].name });
}

/** Where a key takes the cursor; undefined if it is no key for moving. */
export function destination(key: string, from: number, total: number, layout: Layout, pageHeight: number) {
  const start = Math.max(from, 0);
  const byRows = (direction: 1 | -1, rows: number) => {
    let index = start;
    for (let row = 0; from >= 0 && row < rows; row++) index = layout.neighbour(index, direction);
    return index;
  };
  const page = Math.max(Math.floor(pageHeight / layout.rowHeight), 1);
  switch (key) {
    case "ArrowLeft":
      return clamp(from - 1, 0, total - 1);
    case "ArrowRight":
      return clamp(from + 1, 0, total - 1);
    case "ArrowUp":
      return byRows(-1, 1);
    case "ArrowDown":
      return byRows(1, 1);
    case "PageUp":
      return byRows(-1, page);
    case "PageDown":
      return byRows(1, page);
    case "Home":
      return 0;
    case "End":
      return total - 1;
  }
}
