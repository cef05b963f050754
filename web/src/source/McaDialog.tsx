import { useState } from "preact/hooks";
import { getJson, post, toDiagnostic } from "../api/client";
import type { Diagnostic, McaFields, McaFile } from "../api/types";
import { say } from "../state/actions";
import { agent } from "../state/agent";
import { catalog } from "../state/catalog";
import { useStore } from "../state/store";
import { filter } from "../state/view";
import { Placeholder, Select } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { Dialog } from "../ui/Dialog";
import { titled } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { editMca, isImage, mcaEditing } from "./mca";

const close = () => mcaEditing.set({ name: undefined });
const types = ["texture", "model", "material"].map((value) => ({ value, label: titled(value) }));

function Footer({ action, disabled }: { action: string; disabled: boolean }) {
  return (
    <footer class="row">
      <span class="spacer" />
      <button type="button" onClick={close}>
        Cancel
      </button>
      <button type="submit" class="primary" disabled={disabled}>
        {action}
      </button>
    </footer>
  );
}

function NewAsset() {
  const [name, setName] = useState(filter.value.folder && `${filter.value.folder}/`);
  const unused = catalog.value.assets.filter(({ name, type }) => type === "file" && isImage(name));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        editMca(isImage(name) || /\.mca$/i.test(name) ? name : `${name}.mca`);
      }}
    >
      <div class="dialog-body labelled">
        <label>
          Image, or a name for the asset
          <input
            type="text"
            list="unused-images"
            autofocus
            spellcheck={false}
            placeholder="mod/materialsrc/moss.png"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
          <span class="tally">From {agent.value.project?.source}/</span>
        </label>
        <datalist id="unused-images">
          {unused.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      <Footer action="Next" disabled={name === "" || name.endsWith("/")} />
    </form>
  );
}

function Fields({ name, mca }: { name: string; mca: McaFile }) {
  const [changes, setChanges] = useState<McaFields>({});
  const [refusal, setRefusal] = useState<Diagnostic>();
  const fields = { ...mca.fields, ...changes };
  const change = (more: McaFields) => setChanges((changes) => ({ ...changes, ...more }));

  async function save(event: Event) {
    event.preventDefault();
    const sent = { ...changes };
    for (const key of ["contentFiles", "gameFiles"] as const)
      sent[key] = sent[key]?.map((line) => line.trim()).filter(Boolean);
    try {
      const { file } = await post<{ file: string }>("mca", { name, fields: sent });
      say(`Saved ${file}`);
      mcaEditing.set({ name: undefined, saves: mcaEditing.value.saves + 1 });
    } catch (error) {
      setRefusal(toDiagnostic(error));
    }
  }

  const text = (key: "displayName" | "credits") => (
    <label>
      {titled(key)}
      <input type="text" value={fields[key] ?? ""} onInput={(event) => change({ [key]: event.currentTarget.value })} />
    </label>
  );
  const paths = (key: "contentFiles" | "gameFiles", folder: string) => (
    <label>
      {titled(key)}
      <textarea
        rows={2}
        spellcheck={false}
        // A file that was written by hand may have a single text here.
        value={[fields[key] ?? []].flat().join("\n")}
        onInput={(event) => change({ [key]: event.currentTarget.value.split("\n") })}
      />
      <span class="tally">One on each line, from the mod's {folder} folder</span>
    </label>
  );
  return (
    <form onSubmit={save}>
      <div class="dialog-body labelled">
        <p class="remark">{mca.file}</p>
        {text("displayName")}
        <label>
          Type
          <Select label="Type" value={fields.type ?? ""} choices={types} onChange={(type) => change({ type })} />
        </label>
        {paths("contentFiles", "content")}
        {paths("gameFiles", "game")}
        {text("credits")}
        {refusal && <Diagnostics items={[refusal]} />}
      </div>
      <Footer action={mca.exists ? "Save" : "Create"} disabled={mca.exists && Object.keys(changes).length === 0} />
    </form>
  );
}

function Editor({ name }: { name: string }) {
  const { value, error } = useLoad((signal) => getJson<McaFile>("mca", { name }, signal), []);
  if (value) return <Fields name={name} mca={value} />;
  return (
    <div class="dialog-body">
      {error ? <Diagnostics items={[error]} /> : <Placeholder icon="working" title="Loading" />}
    </div>
  );
}

/** Creates and edits Mod Companion's asset files. A texture's options are in the inspector's form. */
export function McaDialog() {
  const { name } = useStore(mcaEditing);
  if (name === undefined) return null;
  return (
    <Dialog title={name ? "Asset file" : "New asset"} onClose={close}>
      {name ? <Editor key={name} name={name} /> : <NewAsset />}
    </Dialog>
  );
}
