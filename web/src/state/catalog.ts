import type { ListedAsset, Use } from "../api/types";
import { folderOf } from "../ui/format";
import { Store } from "./store";

export interface Asset extends ListedAsset {
  folder: string;
  /** The name in lower case, kept so that a search allocates nothing. */
  searchKey: string;
  /** Counts the agent's reports on it, since a second failure changes neither `state` nor `changed`. */
  reports: number;
}

export const catalog = new Store({
  loaded: false,
  /** Sorted by name. Replaced only when assets come, go or change type; states change in place. */
  assets: [] as Asset[],
  byName: new Map<string, Asset>(),
  /** Counts changes of any kind. */
  stamp: 0,
  /** Counts fresh listings. Revisions compare only within one. */
  epoch: 0,
});

function toAsset({ name, type, state, changed }: ListedAsset): Asset {
  return { name, type, state, changed, folder: folderOf(name), searchKey: name.toLowerCase(), reports: 0 };
}

export function replaceAssets(listed: ListedAsset[]) {
  const assets = listed.map(toAsset);
  const { stamp, epoch } = catalog.value;
  const byName = new Map(assets.map((asset) => [asset.name, asset]));
  catalog.set({ loaded: true, assets, byName, stamp: stamp + 1, epoch: epoch + 1 });
}

export function updateAssets(listed: ListedAsset[], removed: string[]) {
  if (listed.length + removed.length === 0) return;
  const { byName, stamp } = catalog.value;
  let reshaped = removed.length > 0;
  for (const name of removed) byName.delete(name);
  for (const update of listed) {
    const known = byName.get(update.name);
    reshaped ||= known?.type !== update.type;
    if (known) Object.assign(known, update, { reports: known.reports + 1 });
    else byName.set(update.name, toAsset(update));
  }
  const assets = reshaped ? [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1)) : catalog.value.assets;
  catalog.set({ assets, stamp: stamp + 1 });
}

/** Differs whenever the asset's products may, or those of the assets that it needs at run time. */
export function productVersion(asset: Asset, uses: Use[] = []) {
  const { epoch, byName } = catalog.value;
  const needed = uses.filter(({ how }) => how === "require").map(({ name }) => byName.get(name)?.changed);
  return [epoch, asset.changed, ...needed].join();
}

/** The asset that a path from the project's root stands for, if any. */
export function assetAt(path: string, sourceFolder: string) {
  const prefix = `${sourceFolder}/`;
  return catalog.value.byName.get(path.startsWith(prefix) ? path.slice(prefix.length) : path);
}
