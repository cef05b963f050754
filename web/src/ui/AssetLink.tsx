import type { ComponentChildren } from "preact";
import { assetLink, reveal } from "../state/view";

export function AssetLink({ name, children }: { name: string; children?: ComponentChildren }) {
  return (
    <a href={assetLink(name)} title={name} onClick={() => reveal(name)}>
      {children ?? name}
    </a>
  );
}
