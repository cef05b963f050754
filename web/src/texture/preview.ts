import { getBytes, optional, post } from "../api/client";
import { limiter, pause } from "../api/pacing";
import type { Details, Edit, Preview } from "../api/types";
import { productVersion, type Asset } from "../state/catalog";
import { preferences } from "../state/preferences";
import { useStore } from "../state/store";
import { useLoad, type Loaded } from "../ui/hooks";
import { readPixels, type Pixels } from "./pixels";

/** The agent finishes every preview that it starts, so only the latest of those that wait is sent. */
const inTurn = limiter(1);
const typingMilliseconds = 150;

/** Holds no value for other types, or while the preview is switched off. */
export function usePreview(asset: Asset, details: Details, edit: Edit): Loaded<Preview | undefined> {
  const wanted = useStore(preferences).livePreview && asset.type === "texture";
  const request = { name: asset.name, platform: details.platform, ...edit };
  const basis = JSON.stringify([request, details.settings, details.diagnostics, productVersion(asset)]);
  return useLoad(
    async (signal) => {
      if (!wanted) return undefined;
      await pause(typingMilliseconds, signal);
      return inTurn(signal, () => post<Preview>("preview", request));
    },
    [wanted, basis],
  );
}

export interface Sides {
  source?: Pixels;
  result: Pixels;
  reference?: Pixels;
}

export async function loadSides(
  { id }: Preview,
  level: number,
  slice: number,
  withReference: boolean,
  signal: AbortSignal,
): Promise<Sides> {
  const side = async (side: keyof Sides, level: number, slice: number) =>
    readPixels(await getBytes("preview/image", { id, side, level, slice }, signal));
  const [source, result, reference] = await Promise.all([
    // A cube or an array may come from one flat image.
    optional(side("source", 0, slice)).then((pixels) => pixels ?? optional(side("source", 0, 0))),
    side("result", level, slice),
    withReference ? side("reference", level, slice) : undefined,
  ]);
  return { source, result, reference };
}
