import type { State } from "../api/types";
import type { Asset } from "../state/catalog";
import type { Grouping } from "../state/preferences";
import { stateOrder, states } from "../state/states";
import { titled } from "../ui/format";

export interface Group {
  /** Empty when nothing is grouped. */
  label: string;
  start: number;
  count: number;
}

/** Assets in the order that they are shown, and the runs of it that have a heading. */
export interface Arrangement {
  order: Asset[];
  groups: Group[];
}

function labelOf(key: string, grouping: Grouping) {
  if (grouping === "state") return states[key as State].label;
  return grouping === "type" ? titled(key) : key || "Top folder";
}

export function arrange(assets: Asset[], grouping: Grouping): Arrangement {
  if (assets.length === 0) return { order: [], groups: [] };
  if (grouping === "none") return { order: assets, groups: [{ label: "", start: 0, count: assets.length }] };
  const members = new Map<string, Asset[]>();
  for (const asset of assets) {
    const list = members.get(asset[grouping]);
    if (list) list.push(asset);
    else members.set(asset[grouping], [asset]);
  }
  const keys = grouping === "state" ? stateOrder.filter((state) => members.has(state)) : [...members.keys()].sort();
  const order: Asset[] = [];
  const groups = keys.map((key) => {
    const start = order.length;
    for (const asset of members.get(key)!) order.push(asset);
    return { label: labelOf(key, grouping), start, count: order.length - start };
  });
  return { order, groups };
}
