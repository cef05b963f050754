import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { agent } from "../state/agent";
import { preferences } from "../state/preferences";
import { useStore } from "../state/store";
import { filter, panels, selection } from "../state/view";
import { number, px } from "../ui/format";
import { scrollToShow, useViewport } from "../ui/hooks";
import { Menu } from "../ui/Menu";
import type { Arrangement } from "./arrangement";
import { AssetItem, itemId } from "./AssetItem";
import { assetMenu } from "./assetMenu";
import { choose, destination, indexOf, toggle } from "./choosing";
import { Layout } from "./layout";

/** Pixels laid out beyond each edge, so that scrolling shows no gap before the next render. */
const overscan = 200;

export const focusAssets = () => document.getElementById("assets")?.focus();

/** Holds elements only for what is near the screen. */
export function AssetList({ order, groups }: Arrangement) {
  const element = useRef<HTMLDivElement>(null);
  const viewport = useViewport(element);
  const { layout: kind, grouping } = useStore(preferences);
  const { names, cursor } = useStore(selection);
  const { platform } = useStore(agent);
  const [menu, setMenu] = useState<{ x: number; y: number }>();
  const layout = useMemo(() => new Layout(groups, kind, viewport.width), [groups, kind, viewport.width]);
  const cursorIndex = useMemo(() => indexOf(order, cursor), [order, cursor]);

  useLayoutEffect(() => element.current!.scrollTo(0, 0), [filter.value, grouping]);
  useLayoutEffect(() => {
    if (cursorIndex < 0) return;
    const { top } = layout.placeOf(cursorIndex);
    scrollToShow(element.current!, top, top + layout.rowHeight);
  }, [cursor, cursorIndex < 0, kind, grouping, layout.columns, viewport.height]);

  function indexUnder(event: MouseEvent) {
    const item = (event.target as Element).closest<HTMLElement>(".asset");
    return item ? Number(item.dataset.index) : -1;
  }

  function onClick(event: MouseEvent) {
    const index = indexUnder(event);
    // The first click of a double one may open the inspector, which moves another tile under the pointer.
    if (event.detail === 2 && cursor !== undefined && !event.ctrlKey && !event.metaKey)
      panels.set({ inspectorWide: true });
    else if (index < 0) return;
    else if (event.ctrlKey || event.metaKey) toggle(order[index].name);
    else choose(order, index, event.shiftKey);
  }

  function onContextMenu(event: MouseEvent) {
    event.preventDefault();
    const index = indexUnder(event);
    if (index < 0) return;
    if (!names.has(order[index].name)) choose(order, index, false);
    setMenu({ x: event.clientX, y: event.clientY });
  }

  function openMenuAtCursor() {
    const box = (document.getElementById(itemId(cursorIndex)) ?? element.current!).getBoundingClientRect();
    if (names.size > 0) setMenu({ x: box.left + 24, y: box.top + 24 });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (order.length === 0 || event.altKey) return;
    const { key, shiftKey } = event;
    const command = event.ctrlKey || event.metaKey;
    const from = indexOf(order, selection.value.cursor);
    const to = destination(key, from, order.length, layout, viewport.height);
    if (to !== undefined && command) selection.set({ cursor: order[to].name });
    else if (to !== undefined) choose(order, to, shiftKey);
    else if (key === "a" && command) selection.set({ names: new Set(order.map((asset) => asset.name)) });
    else if (key === " " && from >= 0) toggle(order[from].name);
    else if (key === "Enter" && !command && from >= 0) panels.set({ inspectorWide: true });
    else if (key === "ContextMenu" || (key === "F10" && shiftKey)) openMenuAtCursor();
    else return;
    event.preventDefault();
  }

  const top = Math.min(viewport.top, Math.max(layout.height - viewport.height, 0));
  const bottom = top + viewport.height;
  const { headings, indices } = layout.between(top - overscan, bottom + overscan);
  const onScreen = new Set(viewport.height > 0 ? layout.between(top, bottom).indices : []);
  return (
    <>
      <div
        ref={element}
        id="assets"
        class={`assets ${kind}`}
        role="listbox"
        aria-label="Assets"
        aria-multiselectable
        aria-activedescendant={indices.includes(cursorIndex) ? itemId(cursorIndex) : undefined}
        tabIndex={0}
        onClick={onClick}
        onContextMenu={onContextMenu}
        onKeyDown={onKeyDown}
      >
        <div class="sheet" style={{ height: px(layout.height) }}>
          {headings.map(({ group, top }) => (
            <h3 key={group.start} style={{ top: px(top) }}>
              {group.label} <span class="tally">{number(group.count)}</span>
            </h3>
          ))}
          {indices.map((index) => (
            <AssetItem
              key={order[index].name}
              asset={order[index]}
              index={index}
              total={order.length}
              layout={layout}
              platform={platform}
              onScreen={onScreen.has(index)}
              selected={names.has(order[index].name)}
              isCursor={index === cursorIndex}
            />
          ))}
        </div>
      </div>
      {menu && (
        <Menu
          {...menu}
          items={assetMenu()}
          onClose={() => {
            setMenu(undefined);
            focusAssets();
          }}
        />
      )}
    </>
  );
}
