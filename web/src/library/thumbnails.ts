import { useEffect, useState } from "preact/hooks";
import { getBlob, optional } from "../api/client";
import { limiter, pause } from "../api/pacing";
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
const cache = new Map<string, { version: string; url?: string }>();

function forget(name: string) {
  const url = cache.get(name)?.url;
  if (url) URL.revokeObjectURL(url);
  cache.delete(name);
}

async function make({ name, type }: Asset, platform: string | undefined, version: string, signal: AbortSignal) {
  await pause(settleMilliseconds, signal);
  const picture = await inTurn(signal, () =>
    optional(
      type === "model"
        ? modelThumbnail(name, platform, size, signal)
        : getBlob("thumbnail", { asset: name, platform, size }, signal),
    ),
  );
  forget(name);
  cache.set(name, { version, url: picture && URL.createObjectURL(picture) });
  if (cache.size > capacity) forget(cache.keys().next().value!);
}

/** The asset's last picture stays while it is converted again. */
export function useThumbnail(asset: Asset, platform: string | undefined, onScreen: boolean) {
  const version = `${platform} ${productVersion(asset)}`;
  const wanted = onScreen && isBuilt(asset.state) && (asset.type === "texture" || asset.type === "model");
  const [, setMade] = useState("");
  useEffect(() => {
    if (!wanted) return;
    const known = cache.get(asset.name);
    if (known?.version === version) {
      cache.delete(asset.name);
      cache.set(asset.name, known);
      return;
    }
    const controller = new AbortController();
    // If it fails, the icon stays, and the next time on screen tries again.
    make(asset, platform, version, controller.signal).then(
      () => setMade(version),
      () => undefined,
    );
    return () => controller.abort();
  }, [asset.name, version, wanted]);
  return cache.get(asset.name)?.url;
}
