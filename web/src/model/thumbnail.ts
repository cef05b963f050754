import type { Details } from "../api/types";
import { isDrawable, loadModel } from "./load";
import { Studio } from "./studio";

/** Unpacking a larger mesh would stall the scrolling. */
const largestMesh = 24 * 1024 * 1024;

export async function modelThumbnail({ products, platform }: Details, size: number, signal: AbortSignal) {
  if (!isDrawable(products) || products.some(({ name, size }) => name.endsWith(".mesh") && size > largestMesh))
    return undefined;
  const model = await loadModel(products, { platform, textureSize: 256, signal });
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  try {
    signal.throwIfAborted();
    const studio = new Studio(model);
    studio.frame(model.bounds());
    studio.draw(canvas);
  } finally {
    model.dispose();
  }
  return new Promise<Blob | undefined>((resolve) => canvas.toBlob((blob) => resolve(blob ?? undefined)));
}
