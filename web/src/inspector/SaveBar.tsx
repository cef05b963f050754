import { useEffect, useState } from "preact/hooks";
import { post, toDiagnostic } from "../api/client";
import type { Details, Diagnostic } from "../api/types";
import { convert, say } from "../state/actions";
import { agent } from "../state/agent";
import { Check } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { count } from "../ui/format";
import { Icon } from "../ui/Icon";
import { changeCount, latestDraft, noEdit, useDraft } from "./drafts";

export function SaveBar({ details, help, onSaved }: { details: Details; help?: string; onSaved: () => void }) {
  const { name, platform } = details;
  const [edit, setEdit] = useDraft(name);
  const [isSaving, setSaving] = useState(false);
  const [refusal, setRefusal] = useState<Diagnostic>();
  const changes = changeCount(edit);
  useEffect(() => setRefusal(undefined), [edit]);

  async function save() {
    const sent = latestDraft(name);
    if (changeCount(sent) === 0) return true;
    setSaving(true);
    try {
      const { file } = await post<{ file: string }>("settings", { name, ...sent });
      if (latestDraft(name) === sent) setEdit(noEdit);
      say(`Saved ${file}`);
      onSaved();
      return true;
    } catch (error) {
      setRefusal(toDiagnostic(error));
      return false;
    } finally {
      setSaving(false);
    }
  }

  async function generate() {
    if (await save()) convert([name]);
  }

  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || (event.key !== "s" && event.key !== "Enter")) return;
      event.preventDefault();
      if (!isSaving) void (event.key === "s" ? save() : generate());
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });

  const hasPlatforms = (agent.value.project?.platforms.length ?? 0) > 1;
  return (
    <footer class="save-bar">
      {help && <p class="help">{help}</p>}
      {refusal && <Diagnostics items={[refusal]} />}
      <div class="row">
        {changes > 0 && <span class="tally">{count(changes, "change")}</span>}
        {changes > 0 && hasPlatforms && (
          <Check
            checked={edit.only_for !== undefined}
            onChange={(only) => setEdit({ ...edit, only_for: only ? platform : undefined })}
          >
            Only for {edit.only_for ?? platform}
          </Check>
        )}
        <span class="spacer" />
        {changes > 0 && <button onClick={() => setEdit(noEdit)}>Revert</button>}
        <button disabled={changes === 0 || isSaving} title="Write the asset file (Ctrl+S)" onClick={save}>
          Save
        </button>
        <button class="primary" disabled={isSaving} title="Save, then convert (Ctrl+Enter)" onClick={generate}>
          <Icon name="convert" />
          {details.name.toLowerCase().endsWith(".dds") ? "Generate DDS" : "Generate"}
        </button>
      </div>
    </footer>
  );
}
