import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { catalog, type Asset } from "../state/catalog";
import { stateOrder } from "../state/states";
import { useStore } from "../state/store";
import { filter } from "../state/view";
import { StateBadge } from "../ui/controls";
import { number, titled, toggled } from "../ui/format";
import { Icon, TypeIcon } from "../ui/Icon";
import { FolderTree } from "./FolderTree";

function tally(assets: Asset[], key: "type" | "state") {
  const totals = new Map<string, number>();
  for (const asset of assets) totals.set(asset[key], (totals.get(asset[key]) ?? 0) + 1);
  return totals;
}

function Facet(props: { on: boolean; total?: number; onClick: () => void; children: ComponentChildren }) {
  return (
    <button class="side-row" aria-pressed={props.on} onClick={props.onClick}>
      {props.children}
      {props.on && <Icon name="check" />}
      <span class="tally">{number(props.total ?? 0)}</span>
    </button>
  );
}

export function Sidebar() {
  const { assets, stamp } = useStore(catalog);
  const { types, states } = useStore(filter);
  const byType = useMemo(() => tally(assets, "type"), [assets]);
  const byState = useMemo(() => tally(assets, "state"), [stamp]);
  return (
    <nav class="sidebar" aria-label="Filters">
      <h2>Folders</h2>
      <FolderTree />
      <div class="facets">
        {assets.length > 0 && <h2>Types</h2>}
        {[...new Set([...byType.keys(), ...types])].sort().map((type) => (
          <Facet
            key={type}
            on={types.includes(type)}
            total={byType.get(type)}
            onClick={() => filter.set({ types: toggled(types, type) })}
          >
            <TypeIcon type={type} />
            <span class="name">{titled(type)}</span>
          </Facet>
        ))}
        {assets.length > 0 && <h2>States</h2>}
        {stateOrder
          .filter((state) => byState.has(state) || states.includes(state))
          .map((state) => (
            <Facet
              key={state}
              on={states.includes(state)}
              total={byState.get(state)}
              onClick={() => filter.set({ states: toggled(states, state) })}
            >
              <StateBadge state={state} />
            </Facet>
          ))}
      </div>
    </nav>
  );
}
