import type { State } from "../api/types";
import { catalog, type Asset } from "./catalog";
import { Store } from "./store";

export interface Filter {
  search: string;
  folder: string;
  types: string[];
  states: State[];
}

export const noFilter: Filter = { search: "", folder: "", types: [], states: [] };
export const filter = new Store(noFilter);

/** Every word of the search must be somewhere in the name. A folder includes those below it. */
export function matcher({ search, folder, types, states }: Filter) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const prefix = `${folder}/`;
  return (asset: Asset) => {
    if (folder && !asset.name.startsWith(prefix)) return false;
    if (types.length > 0 && !types.includes(asset.type)) return false;
    if (states.length > 0 && !states.includes(asset.state)) return false;
    for (const word of words) if (!asset.searchKey.includes(word)) return false;
    return true;
  };
}

export const selection = new Store({
  names: new Set<string>() as ReadonlySet<string>,
  /** Where the keyboard is, and what the inspector shows. */
  cursor: undefined as string | undefined,
  /** Where a range starts. */
  anchor: undefined as string | undefined,
});

export const panels = new Store({ inspectorWide: false, help: false });

export function selectOnly(name: string | undefined) {
  selection.set({ names: new Set(name === undefined ? [] : [name]), cursor: name, anchor: name });
}

/** Selects an asset, and drops any filter that hides it. */
export function reveal(name: string) {
  const asset = catalog.value.byName.get(name);
  if (asset && !matcher(filter.value)(asset)) filter.set(noFilter);
  selectOnly(name);
}

export function closeInspector() {
  panels.set({ inspectorWide: false });
  selectOnly(undefined);
}

export function assetLink(name: string) {
  return `#asset=${encodeURIComponent(name)}`;
}

/** Keeps `#asset=NAME` and the inspector in step, both ways. */
export function followAddress() {
  const read = () => {
    const name = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("asset");
    if (name) reveal(name);
  };
  addEventListener("hashchange", read);
  read();
  let timer = 0;
  selection.subscribe(({ cursor }) => {
    // Browsers refuse history changes at the rate of a held arrow key.
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", cursor ? assetLink(cursor) : location.pathname), 250);
  });
}
