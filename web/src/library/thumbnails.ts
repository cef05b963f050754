import { useLayoutEffect, useState } from "preact/hooks";
import { getBlob, getJson, optional } from "../api/client";
import { limiter, pause } from "../api/pacing";
import type { Details, Use } from "../api/types";
import { modelThumbnail } from "../model/thumbnail";
import { productVersion, type Asset } from "../state/catalog";
import { isBuilt } from "../state/states";

const size = devicePixelRatio > 1 ? 320 : 160;
const capacity = 1500;
/** What scrolls past faster than this is never asked for. */
const settleMilliseconds = 80;
/** Browsers open six connections to a host, and the rest of the page needs some. */
const inTurn = limiter(3);

/** By asset, the most lately used last. No URL means that this version has no picture. */
const cache = new Map<string, { version: string; uses?: Use[]; url?: string }>();

function forget(name: string) {
  const url = cache.get(name)?.url;
  if (url) URL.revokeObjectURL(url);
  cache.delete(name);
}

const versionOf = (asset: Asset, platform: string | undefined, uses?: Use[]) =>
  `${platform} ${productVersion(asset, uses)}`;

async function make(asset: Asset, platform: string | undefined, signal: AbortSignal) {
  const { name, type } = asset;
  const before = { ...asset };
  const details = type === "model" ? await getJson<Details>("asset", { name, platform }, signal) : undefined;
  const version = versionOf(before, platform, details?.uses);
  const picture = await optional(
    details ? modelThumbnail(details, size, signal) : getBlob("thumbnail", { asset: name, platform, size }, signal),
  );
  forget(name);
  cache.set(name, { version, uses: details?.uses, url: picture && URL.createObjectURL(picture) });
  if (cache.size > capacity) forget(cache.keys().next().value!);
}

/** The asset's last picture stays while it is converted again. */
export function useThumbnail(asset: Asset, platform: string | undefined, onScreen: boolean) {
  const known = cache.get(asset.name);
  const version = versionOf(asset, platform, known?.uses);
  const wanted = onScreen && isBuilt(asset.state) && (asset.type === "texture" || asset.type === "model");
  const [, setMade] = useState(known);
  useLayoutEffect(() => {
    if (!wanted) return;
    if (known?.version === version) {
      cache.delete(asset.name);
      cache.set(asset.name, known);
      return;
    }
    const controller = new AbortController();
    const { signal } = controller;
    pause(settleMilliseconds, signal)
      .then(() => inTurn(signal, () => make(asset, platform, signal)))
      .then(() => setMade(cache.get(asset.name)))
      // The icon stays, and the next time on screen tries again.
      .catch(() => undefined);
    return () => controller.abort();
  }, [asset.name, version, wanted]);
  return known?.url;
}
