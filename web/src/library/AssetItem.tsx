import type { Asset } from "../state/catalog";
import { states } from "../state/states";
import { StateBadge } from "../ui/controls";
import { fileOf, px, titled } from "../ui/format";
import { TypeIcon } from "../ui/Icon";
import type { Layout } from "./layout";
import { useThumbnail } from "./thumbnails";

interface Props {
  asset: Asset;
  index: number;
  total: number;
  layout: Layout;
  platform: string | undefined;
  onScreen: boolean;
  selected: boolean;
  isCursor: boolean;
}

/** A long name loses its middle, since the textures of one model differ only at the end. */
const keptLetters = 10;

export const itemId = (index: number) => `asset-${index}`;

/** A row or a tile: the style sheet decides which. */
export function AssetItem({ asset, index, total, layout, platform, onScreen, selected, isCursor }: Props) {
  const picture = useThumbnail(asset, platform, onScreen);
  const letters = [...fileOf(asset.name)];
  const { left, top } = layout.placeOf(index);
  return (
    <div
      id={itemId(index)}
      class={isCursor ? "asset cursor" : "asset"}
      role="option"
      aria-selected={selected}
      aria-posinset={index + 1}
      aria-setsize={total}
      aria-label={`${asset.name}, ${states[asset.state].label}`}
      title={asset.name}
      data-index={index}
      data-state={asset.state}
      style={{ left: px(left), top: px(top), width: px(layout.itemWidth), height: px(layout.rowHeight) }}
    >
      <div class="picture" data-type={asset.type}>
        {picture ? <img src={picture} alt="" draggable={false} /> : <TypeIcon type={asset.type} />}
      </div>
      <span class="split-name">
        <span class="name">{letters.slice(0, -keptLetters).join("")}</span>
        <span>{letters.slice(-keptLetters).join("")}</span>
      </span>
      <span class="folder">{asset.folder}</span>
      <span class="type">{titled(asset.type)}</span>
      <StateBadge state={asset.state} />
    </div>
  );
}
