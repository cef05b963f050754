import { getJson, optional } from "../api/client";
import type { McaFile } from "../api/types";
import type { Asset } from "../state/catalog";
import { useStore } from "../state/store";
import { useLoad } from "../ui/hooks";
import { mcaEditing } from "./mca";

/** What the asset's .mca file calls it, if it has one. */
export function DisplayName({ asset }: { asset: Asset }) {
  const { saves } = useStore(mcaEditing);
  const { value } = useLoad(
    (signal) => optional(getJson<McaFile>("mca", { name: asset.name }, signal)),
    [saves, asset.reports],
  );
  return value?.exists && value.fields.displayName ? <>{`${value.fields.displayName} · `}</> : null;
}
