import { useState } from "preact/hooks";
import type { Details, Option } from "../api/types";
import { isDrawable } from "../model/load";
import { ModelViewer } from "../model/ModelViewer";
import { agent } from "../state/agent";
import { productVersion, type Asset } from "../state/catalog";
import { states } from "../state/states";
import { Store, useStore } from "../state/store";
import { usePreview } from "../texture/preview";
import { TextureInspector } from "../texture/TextureInspector";
import { Placeholder } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { titled } from "../ui/format";
import { changeCount, useDraft } from "./drafts";
import { Facts, Uses } from "./Facts";
import { ProductText } from "./ProductText";
import { SaveBar } from "./SaveBar";
import { SettingsForm } from "./SettingsForm";
import { SoundPlayer } from "./SoundPlayer";

/** Stays the same from one asset to the next. */
const chosenTab = new Store({ tab: "Settings" });

function ProductView({ asset, details }: { asset: Asset; details: Details }) {
  const { products, platform } = details;
  const shared = { platform, version: productVersion(asset, details.uses) };
  if (products.length === 0)
    return (
      <Placeholder icon={states[asset.state].icon} title="No products">
        {states[asset.state].meaning}.
      </Placeholder>
    );
  if (isDrawable(products)) return <ModelViewer products={products} {...shared} />;
  return asset.type === "sound" ? (
    <SoundPlayer product={products[0]} {...shared} />
  ) : (
    <ProductText product={products[0]} {...shared} />
  );
}

export function AssetPanel({ asset, details, onSaved }: { asset: Asset; details: Details; onSaved: () => void }) {
  const [edit, setEdit] = useDraft(asset.name);
  const [focused, setFocused] = useState<Option>();
  const preview = usePreview(asset, details, edit);
  const type = agent.value.project?.types.find(({ type }) => type === details.type);
  const tabs = [...(type?.options.length ? ["Settings"] : []), "Details", "Uses"];
  const { tab: wanted } = useStore(chosenTab);
  const tab = tabs.includes(wanted) ? wanted : tabs[0];
  const settings = (changeCount(edit) > 0 && preview.value?.settings) || details.settings;

  function onTabKey(event: KeyboardEvent & { currentTarget: Element }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (tabs.indexOf(tab) + step + tabs.length) % tabs.length;
    chosenTab.set({ tab: tabs[next] });
    event.currentTarget.querySelectorAll("button")[next].focus();
  }

  return (
    <div class="asset-panel">
      <div class="preview">
        <Diagnostics items={details.diagnostics} />
        {asset.type === "texture" ? (
          <TextureInspector asset={asset} details={details} preview={preview} />
        ) : (
          <ProductView asset={asset} details={details} />
        )}
      </div>
      <div class="pages">
        <div class="tabs" role="tablist" onKeyDown={onTabKey}>
          {tabs.map((name) => (
            <button
              key={name}
              role="tab"
              aria-selected={name === tab}
              tabIndex={name === tab ? 0 : -1}
              onClick={() => chosenTab.set({ tab: name })}
            >
              {name}
            </button>
          ))}
        </div>
        <div class="tab-panel" role="tabpanel" aria-label={tab}>
          {tab === "Settings" && type && (
            <SettingsForm
              details={details}
              type={type}
              settings={settings}
              edit={edit}
              onEdit={setEdit}
              onFocusOption={setFocused}
            />
          )}
          {tab === "Details" && <Facts details={details} />}
          {tab === "Uses" && <Uses details={details} />}
        </div>
        <SaveBar
          details={details}
          help={tab === "Settings" && focused ? `${titled(focused.name)}: ${focused.help}.` : undefined}
          onSaved={onSaved}
        />
      </div>
    </div>
  );
}
