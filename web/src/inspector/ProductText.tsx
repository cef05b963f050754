import { getBytes, getJson, optional } from "../api/client";
import type { Product } from "../api/types";
import { Placeholder } from "../ui/controls";
import { useLoad } from "../ui/hooks";

const largestText = 256 * 1024;

/** The product itself if it is short text, or else what `smelt dump` says of it. */
async function describe({ name, size }: Product, platform: string, signal: AbortSignal) {
  if (size <= largestText) {
    const content = new Uint8Array(await getBytes("product", { name, platform }, signal));
    if (!content.includes(0)) return new TextDecoder().decode(content);
  }
  const dump = await optional(getJson<object>("dump", { name, platform }, signal));
  return dump ? JSON.stringify(dump, null, 2).slice(0, largestText) : "Smelt has no view for this kind of product.";
}

export function ProductText({ product, platform, version }: { product: Product; platform: string; version: string }) {
  const { value, error } = useLoad((signal) => describe(product, platform, signal), [product.name, platform, version]);
  if (error)
    return (
      <Placeholder icon="warning" title="No preview">
        {error.message}
      </Placeholder>
    );
  if (value === undefined) return <Placeholder icon="working" title="Loading" />;
  return (
    <pre class="stage text" tabIndex={0} aria-label={product.name}>
      {value}
    </pre>
  );
}
