import { agent } from "../state/agent";
import { Store } from "../state/store";
import type { Asset } from "../state/catalog";

export const mcaEditing = new Store({
  /** The asset or file whose .mca is open. Empty while a new asset's file is being chosen. */
  name: undefined as string | undefined,
  saves: 0,
});

export const isSourceProject = () => agent.value.project?.dialect === "source";
export const editMca = (name: string) => mcaEditing.set({ name });

export const isImage = (name: string) => /\.(png|tga|ps[db]|jpe?g|tiff?|bmp|webp|exr|hdr)$/i.test(name);
export const takesMca = ({ name, type }: Asset) => isSourceProject() && (type !== "file" || isImage(name));
