import { editMca, takesMca } from "../source/mca";
import { cancel, complain, convert, say } from "../state/actions";
import { catalog } from "../state/catalog";
import { isBusy } from "../state/states";
import { filter, noFilter, panels, selection } from "../state/view";
import { count } from "../ui/format";
import type { MenuItem } from "../ui/Menu";

/** Leaves out what has been deleted since it was selected. */
export function selectedAssets() {
  return [...selection.value.names].flatMap((name) => catalog.value.byName.get(name) ?? []);
}

export function convertSelection() {
  const names = selectedAssets().map((asset) => asset.name);
  if (names.length > 0) convert(names);
}

export function assetMenu(): MenuItem[] {
  const assets = selectedAssets();
  const busy = assets.filter((asset) => isBusy(asset.state)).map((asset) => asset.name);
  const single = assets.length === 1 ? assets[0] : undefined;
  const copyNames = () =>
    navigator.clipboard.writeText(assets.map((asset) => asset.name).join("\n")).then(() => say("Copied"), complain);

  const items: MenuItem[] = [
    {
      label: single ? "Convert" : `Convert ${count(assets.length, "asset")}`,
      icon: "convert",
      shortcut: "C",
      run: convertSelection,
    },
  ];
  if (busy.length > 0)
    items.push({ label: `Cancel ${count(busy.length, "conversion")}`, icon: "close", run: () => cancel(busy) });
  if (single) {
    items.push(
      { label: "Open", icon: "wide", shortcut: "Enter", run: () => panels.set({ inspectorWide: true }) },
      { label: "Show its folder", icon: "folder", run: () => filter.set({ ...noFilter, folder: single.folder }) },
    );
  }
  if (single && takesMca(single))
    items.push({ label: "Edit the .mca file", icon: "pencil", run: () => editMca(single.name) });
  items.push({ label: single ? "Copy name" : "Copy names", icon: "copy", run: copyNames });
  return items;
}
