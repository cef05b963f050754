import { clamp } from "../ui/format";
import type { Group } from "./arrangement";

const headingHeight = 36;
const listRowHeight = 32;
const leastTileWidth = 136;
const captionHeight = 42;
const margin = 8;

/** Where each asset lies, worked out on demand: only the groups' tops are stored. */
export class Layout {
  readonly columns: number;
  readonly itemWidth: number;
  readonly rowHeight: number;
  readonly height: number;
  /** Of each group's first row. */
  private readonly tops: number[] = [];

  constructor(
    private readonly groups: Group[],
    kind: "grid" | "list",
    width: number,
  ) {
    const room = Math.max(width - 2 * margin, leastTileWidth);
    this.columns = kind === "grid" ? Math.floor(room / leastTileWidth) : 1;
    this.itemWidth = Math.floor(room / this.columns);
    this.rowHeight = kind === "grid" ? this.itemWidth + captionHeight : listRowHeight;
    let top = margin;
    for (const group of groups) {
      if (group.label) top += headingHeight;
      this.tops.push(top);
      top += Math.ceil(group.count / this.columns) * this.rowHeight;
    }
    this.height = top + margin;
  }

  /** The last group that passes a test which holds for the earlier ones too. */
  private lastGroup(test: (group: number) => boolean) {
    let [low, high] = [0, this.groups.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (test(middle)) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private cellOf(index: number) {
    const group = this.lastGroup((other) => this.groups[other].start <= index);
    const within = index - this.groups[group].start;
    return { group, row: Math.floor(within / this.columns), column: within % this.columns };
  }

  placeOf(index: number) {
    const { group, row, column } = this.cellOf(index);
    return { left: margin + column * this.itemWidth, top: this.tops[group] + row * this.rowHeight };
  }

  /** The asset in the row above or below, in the nearest column. */
  neighbour(index: number, direction: 1 | -1) {
    const { group, row, column } = this.cellOf(index);
    const lastRow = ({ count }: Group) => Math.floor((count - 1) / this.columns);
    const at = ({ start, count }: Group, row: number) => start + Math.min(row * this.columns + column, count - 1);
    const own = this.groups[group];
    if (row + direction >= 0 && row + direction <= lastRow(own)) return at(own, row + direction);
    const next = this.groups[group + direction];
    return next ? at(next, direction > 0 ? 0 : lastRow(next)) : index;
  }

  between(top: number, bottom: number) {
    const headings: { group: Group; top: number }[] = [];
    const indices: number[] = [];
    for (let at = this.lastGroup((other) => this.tops[other] <= top); at < this.groups.length; at++) {
      const group = this.groups[at];
      if (this.tops[at] - headingHeight > bottom) break;
      if (group.label) headings.push({ group, top: this.tops[at] - headingHeight });
      const first = clamp(Math.floor((top - this.tops[at]) / this.rowHeight) * this.columns, 0, group.count);
      const end = clamp(Math.ceil((bottom - this.tops[at]) / this.rowHeight) * this.columns, 0, group.count);
      for (let within = first; within < end; within++) indices.push(group.start + within);
    }
    return { headings, indices };
  }
}
