import { getBytes, getJson, optional } from "../api/client";
import type { ClipDump, Product } from "../api/types";
import { readMesh, readSkeleton } from "./files";
import { loadMaterials, type Source } from "./materials";
import { Model } from "./Model";

export const namesEnding = (products: Product[], extension: string) =>
  products.map(({ name }) => name).filter((name) => name.endsWith(extension));

export const isDrawable = (products: Product[]) => products.some(({ name }) => /\.(mesh|skeleton|anim)$/.test(name));

/** Clips that come with no mesh or skeleton are shown on those of the model that they were made for. */
export async function loadModel(products: Product[], source: Source) {
  const { platform, signal } = source;
  const fetchProduct = (name: string) => getBytes("product", { name, platform }, signal);
  const [[meshName], [ownSkeleton], [clipName]] = [".mesh", ".skeleton", ".anim"].map((extension) =>
    namesEnding(products, extension),
  );

  let meshBytes = meshName ? await fetchProduct(meshName) : undefined;
  let skeletonName = ownSkeleton;
  if (!meshName && !skeletonName) {
    skeletonName = (await getJson<ClipDump>("dump", { name: clipName, platform }, signal)).skeleton;
    if (skeletonName) meshBytes = await optional(fetchProduct(skeletonName.replace(/\.skeleton$/, ".mesh")));
  }
  const mesh = meshBytes && (await readMesh(meshBytes));
  skeletonName = mesh?.skeleton || skeletonName;
  const skeletonBytes = skeletonName ? await optional(fetchProduct(skeletonName)) : undefined;
  return new Model(
    mesh,
    skeletonBytes && readSkeleton(skeletonBytes),
    await loadMaterials(mesh?.materials ?? [], source),
  );
}
