import { useState } from "preact/hooks";
import { getJson } from "../api/client";
import { pause } from "../api/pacing";
import type { Details } from "../api/types";
import { DisplayName } from "../source/DisplayName";
import { editMca, takesMca } from "../source/mca";
import { agent } from "../state/agent";
import { catalog, productVersion, type Asset } from "../state/catalog";
import { preferences } from "../state/preferences";
import { useStore } from "../state/store";
import { closeInspector, panels } from "../state/view";
import { IconButton, Placeholder, Select, StateBadge } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { fileOf, folderOf, px, titled } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { TypeIcon } from "../ui/Icon";
import { Splitter } from "../ui/Splitter";
import { AssetPanel } from "./AssetPanel";

/** Assets that a held arrow key passes over are never asked about. */
const settleMilliseconds = 60;

function Body({ asset, platform }: { asset: Asset; platform: string | undefined }) {
  const [saves, setSaves] = useState(0);
  const { value: details, error } = useLoad(
    async (signal) => {
      await pause(settleMilliseconds, signal);
      return getJson<Details>("asset", { name: asset.name, platform }, signal);
    },
    [platform, asset.reports, productVersion(asset), saves],
  );
  return (
    <>
      {error && <Diagnostics items={[error]} />}
      {details && <AssetPanel asset={asset} details={details} onSaved={() => setSaves((saves) => saves + 1)} />}
      {!details && !error && <Placeholder icon="working" title="Loading" />}
    </>
  );
}

export function Inspector({ name }: { name: string }) {
  const asset = useStore(catalog).byName.get(name);
  const { project, platform } = useStore(agent);
  const { inspectorWidth: width } = useStore(preferences);
  const { inspectorWide: isWide } = useStore(panels);
  return (
    <aside
      id="inspector"
      class={isWide ? "inspector wide" : "inspector"}
      aria-label="Inspector"
      tabIndex={-1}
      style={{ width: isWide ? "auto" : px(width) }}
    >
      {!isWide && (
        <Splitter
          label="Width of the inspector"
          axis="x"
          size={width}
          least={400}
          most={innerWidth * 0.6}
          onResize={(inspectorWidth) => preferences.set({ inspectorWidth })}
        />
      )}
      <header>
        <TypeIcon type={asset?.type ?? "file"} />
        <div class="title">
          <h2 title={name}>{fileOf(name)}</h2>
          <span>
            {asset && takesMca(asset) && <DisplayName key={name} asset={asset} />}
            {asset && titled(asset.type)}
            {asset?.folder && ` in ${folderOf(name)}`}
          </span>
        </div>
        {asset && <StateBadge state={asset.state} />}
        {asset && takesMca(asset) && (
          <IconButton icon="pencil" label="Edit the .mca file" onClick={() => editMca(name)} />
        )}
        {project && platform && (
          <Select
            label="Platform"
            value={platform}
            choices={project.platforms.map((value) => ({ value, label: value }))}
            onChange={(platform) => agent.set({ platform })}
          />
        )}
        <IconButton
          icon={isWide ? "narrow" : "wide"}
          label={isWide ? "Back to the list" : "Fill the window"}
          onClick={() => panels.set({ inspectorWide: !isWide })}
        />
        <IconButton icon="close" label="Close the inspector" onClick={closeInspector} />
      </header>
      {asset ? (
        <Body key={name} asset={asset} platform={platform} />
      ) : (
        <Placeholder icon="question" title="No such asset">
          It may have been moved or deleted.
        </Placeholder>
      )}
    </aside>
  );
}
