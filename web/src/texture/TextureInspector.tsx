import { useState } from "preact/hooks";
import { getBlob, getJson, optional } from "../api/client";
import type { Details, Preview, TextureDump } from "../api/types";
import { productVersion, type Asset } from "../state/catalog";
import { preferences } from "../state/preferences";
import { Check, Figures, Placeholder } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { bytes, count } from "../ui/format";
import { useLoad, type Loaded } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Comparison, extentText } from "./Comparison";
import { fitted, ImagePane } from "./ImagePane";

function TextureFigures({ texture, size, psnr }: Pick<Preview, "texture" | "size"> & Partial<Preview>) {
  const { format, container, colorspace, levels } = texture;
  const items: [string, string, string?][] = [
    [
      "Format",
      (format ?? container).toUpperCase(),
      format && `${colorspace === "srgb" ? "sRGB" : "linear"}, ${container.toUpperCase()}`,
    ],
    ["Size", bytes(size), `${extentText(texture)}, ${count(levels?.length ?? 1, "mip")}`],
  ];
  const all = psnr?.at(-1);
  if (psnr && all) {
    const each = psnr.slice(0, -1).map(({ channel, db }) => `${channel[0].toUpperCase()} ${db?.toFixed(0) ?? "∞"}`);
    items.push(["PSNR", all.db === null ? "Lossless" : `${all.db.toFixed(1)} dB`, each.join("  ")]);
  }
  return <Figures items={items} />;
}

/** The product as it was last built, which costs no encoding. */
function Built({ asset, details }: { asset: Asset; details: Details }) {
  const { platform, products } = details;
  const [camera, setCamera] = useState(fitted);
  const { value, loading } = useLoad(
    async (signal) => {
      if (products.length === 0) return undefined;
      const query = { name: products[0].name, platform };
      const answers = await optional(
        Promise.all([
          getBlob("thumbnail", { ...query, size: 2048 }, signal),
          getJson<TextureDump>("dump", query, signal),
        ]),
      );
      return answers && { image: await createImageBitmap(answers[0]), texture: answers[1], size: products[0].size };
    },
    [platform, productVersion(asset), products.length],
  );
  if (!value) return <Placeholder icon={loading ? "working" : "texture"} title={loading ? "Loading" : "Not built"} />;
  return (
    <>
      <div class="stage panes">
        <ImagePane
          label="As last built"
          detail={extentText(value.image)}
          image={value.image}
          camera={camera}
          onCamera={setCamera}
        />
      </div>
      <TextureFigures {...value} />
    </>
  );
}

export function TextureInspector({
  asset,
  details,
  preview,
}: {
  asset: Asset;
  details: Details;
  preview: Loaded<Preview | undefined>;
}) {
  const { livePreview } = preferences.value;
  const shown = livePreview ? preview.value : undefined;
  const known = new Set(details.diagnostics.map(({ message }) => message));
  const remarks = preview.error ? [preview.error] : (shown?.diagnostics ?? []);
  return (
    <div class="texture" aria-busy={preview.loading} data-stale={preview.loading || preview.error !== undefined}>
      <div class="row">
        <Check checked={livePreview} onChange={(livePreview) => preferences.set({ livePreview })}>
          Live preview
        </Check>
        <span class="spacer" />
        {livePreview && preview.loading && (
          <span class="state busy">
            <Icon name="working" />
            Encoding
          </span>
        )}
      </div>
      {shown ? (
        <>
          <Comparison preview={shown} />
          <TextureFigures {...shown} />
        </>
      ) : (
        <Built asset={asset} details={details} />
      )}
      <Diagnostics items={remarks.filter(({ message }) => !known.has(message))} />
    </div>
  );
}
