import { useMemo } from "preact/hooks";
import { agent } from "../state/agent";
import { catalog } from "../state/catalog";
import { preferences, type Grouping } from "../state/preferences";
import { useStore } from "../state/store";
import { filter, matcher, noFilter, selection } from "../state/view";
import { Placeholder, Segments, Select } from "../ui/controls";
import { count, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { arrange } from "./arrangement";
import { AssetList } from "./AssetList";
import { convertSelection } from "./assetMenu";

const groupings: { value: Grouping; label: string }[] = [
  { value: "none", label: "No groups" },
  { value: "type", label: "By type" },
  { value: "folder", label: "By folder" },
  { value: "state", label: "By state" },
];

function Toolbar({ shown, total }: { shown: number; total: number }) {
  const { layout, grouping } = useStore(preferences);
  const { names } = useStore(selection);
  return (
    <div class="toolbar">
      <h2>{filter.value.folder || "All assets"}</h2>
      <span class="tally" role="status">
        {shown === total ? count(total, "asset") : `${number(shown)} of ${number(total)}`}
      </span>
      <span class="spacer" />
      {names.size > 1 && (
        <button onClick={convertSelection}>
          <Icon name="convert" />
          Convert {number(names.size)}
        </button>
      )}
      <Select
        label="Grouping"
        value={grouping}
        choices={groupings}
        onChange={(grouping) => preferences.set({ grouping })}
      />
      <Segments<typeof layout>
        label="Layout"
        value={layout}
        choices={[
          { value: "grid", label: "Grid", icon: "grid" },
          { value: "list", label: "List", icon: "list" },
        ]}
        onChange={(layout) => preferences.set({ layout })}
      />
    </div>
  );
}

function Nothing({ isFiltered }: { isFiltered: boolean }) {
  return isFiltered ? (
    <Placeholder icon="search" title="Nothing matches">
      <button onClick={() => filter.set(noFilter)}>Clear the search and filters</button>
    </Placeholder>
  ) : (
    <Placeholder icon="import" title="No assets yet">
      <p>
        Drop files or folders here, or save them in <code>{agent.value.project?.source ?? "content"}/</code>.
      </p>
    </Placeholder>
  );
}

export function Library() {
  const { assets, stamp } = useStore(catalog);
  const { grouping } = useStore(preferences);
  const wanted = useStore(filter);
  const followsStates = grouping === "state" || wanted.states.length > 0;
  const arrangement = useMemo(
    () => arrange(assets.filter(matcher(wanted)), grouping),
    [assets, wanted, grouping, followsStates && stamp],
  );
  return (
    <section class="library" aria-label="Library">
      <Toolbar shown={arrangement.order.length} total={assets.length} />
      <div class="library-body">
        <AssetList {...arrangement} />
        {arrangement.order.length === 0 && <Nothing isFiltered={assets.length > 0} />}
      </div>
    </section>
  );
}
