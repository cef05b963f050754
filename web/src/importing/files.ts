import { complain } from "../state/actions";
import { Store } from "../state/store";

export interface Incoming {
  /** With the dropped folder's name, if it came in one. */
  path: string;
  file: File;
}

export const importing = new Store({ batch: "", files: [] as Incoming[] });

export function startImport(files: Incoming[]) {
  if (files.length === 0) complain("There were no files to import");
  else importing.set({ batch: crypto.randomUUID(), files });
}

export const fromList = (files: FileList): Incoming[] => [...files].map((file) => ({ path: file.name, file }));

async function walk(entry: FileSystemEntry): Promise<Incoming[]> {
  // Smelt passes over hidden files, and a dropped .git would be uploaded for nothing.
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.replace(/^\//, ""), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Incoming[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(walk))));
  }
}

export async function fromDrop(transfer: DataTransfer): Promise<Incoming[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length > 0 ? (await Promise.all(entries.map(walk))).flat() : fromList(transfer.files);
}
