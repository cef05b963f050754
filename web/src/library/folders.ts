import type { Asset } from "../state/catalog";
import { folderOf } from "../ui/format";

export interface Folder {
  path: string;
  depth: number;
  /** Of assets in it and below it. */
  total: number;
  parent?: Folder;
  children: Folder[];
}

export function folderTree(assets: Asset[]): Folder {
  const root: Folder = { path: "", depth: 0, total: 0, children: [] };
  const byPath = new Map([["", root]]);
  const find = (path: string): Folder => {
    let folder = byPath.get(path);
    if (!folder) {
      const parent = find(folderOf(path));
      folder = { path, depth: parent.depth + 1, total: 0, parent, children: [] };
      parent.children.push(folder);
      byPath.set(path, folder);
    }
    return folder;
  };
  for (const asset of assets) {
    for (let folder: Folder | undefined = find(asset.folder); folder; folder = folder.parent) folder.total += 1;
  }
  return root;
}

export function shownFolders(folder: Folder, open: string[]): Folder[] {
  return [folder, ...(open.includes(folder.path) ? folder.children.flatMap((child) => shownFolders(child, open)) : [])];
}

export function ancestorsOf(path: string): string[] {
  return path ? [folderOf(path), ...ancestorsOf(folderOf(path))] : [];
}
