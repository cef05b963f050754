import { useState } from "preact/hooks";
import type { AssetType, Details, Edit, Option, Settings, Value } from "../api/types";
import { Check } from "../ui/controls";
import { Control, Field } from "./Field";

interface Props {
  details: Details;
  type: AssetType;
  /** As they would be once the edit is saved, where a preview tells; otherwise as they are. */
  settings: Settings;
  edit: Edit;
  onEdit: (edit: Edit) => void;
  onFocusOption: (option: Option) => void;
}

function PresetField({ details, type, edit, onEdit }: Props) {
  const isUnsaved = edit.preset !== undefined;
  const names = new Set([...type.presets, details.preset].filter(Boolean));
  return (
    <Field
      name="preset"
      help="A named group of settings, which those below override"
      origin={isUnsaved ? "not saved" : details.made_by}
      isUnsaved={isUnsaved}
      onReset={isUnsaved ? () => onEdit({ ...edit, preset: undefined }) : undefined}
    >
      <select
        id="setting-preset"
        value={isUnsaved ? (edit.preset ?? "") : details.preset}
        onChange={({ currentTarget: { value } }) =>
          onEdit({ ...edit, preset: value === details.preset ? undefined : value || null })
        }
      >
        <option value="">As the rules say</option>
        {[...names].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );
}

function OptionField({ details, settings, edit, onEdit, option }: Props & { option: Option }) {
  const key = option.name;
  const drafted = edit.settings[key];
  const isUnsaved = drafted !== undefined;
  const change = (value: Value | null | undefined) => {
    const changed = { ...edit.settings };
    if (value === undefined) delete changed[key];
    else changed[key] = value;
    onEdit({ ...edit, settings: changed });
  };
  const origin = drafted === null ? "reset, not saved" : isUnsaved ? "not saved" : (settings[key]?.from ?? "default");
  const reset = isUnsaved ? () => change(undefined) : details.settings[key]?.own ? () => change(null) : undefined;
  return (
    <Field name={key} help={option.help} origin={origin} isUnsaved={isUnsaved} onReset={reset}>
      <Control option={option} value={drafted ?? settings[key]?.value ?? option.default} onChange={change} />
    </Field>
  );
}

/** Made wholly from the options table, so the types of scripts and plugins get a form too. */
export function SettingsForm(props: Props) {
  const { details, type, settings, edit } = props;
  const [search, setSearch] = useState("");
  const [onlySet, setOnlySet] = useState(false);
  const wanted = search.toLowerCase().replaceAll("_", " ");
  const options = type.options.filter(
    ({ name, help }) =>
      `${name.replaceAll("_", " ")} ${help}`.toLowerCase().includes(wanted) &&
      (!onlySet || name in edit.settings || (settings[name]?.from ?? "default") !== "default"),
  );
  return (
    <div class="settings">
      <div class="row">
        <input
          type="search"
          aria-label="Find a setting"
          placeholder="Find a setting"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <Check checked={onlySet} onChange={setOnlySet}>
          Hide defaults
        </Check>
      </div>
      {!details.asset_file && (
        <p class="remark">This asset has no asset file to save to. Change its settings where they come from.</p>
      )}
      <fieldset disabled={!details.asset_file}>
        {type.presets.length > 0 && <PresetField {...props} />}
        {options.map((option) => (
          <div key={option.name} onFocusIn={() => props.onFocusOption(option)}>
            <OptionField {...props} option={option} />
          </div>
        ))}
      </fieldset>
      {options.length === 0 && <p class="remark">No setting matches.</p>}
    </div>
  );
}
