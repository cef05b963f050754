import { useState } from "preact/hooks";
import { convert } from "../state/actions";
import { agent } from "../state/agent";
import { assetAt, catalog } from "../state/catalog";
import { useStore } from "../state/store";
import { reveal } from "../state/view";
import { Placeholder } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { Chooser } from "./Chooser";
import { importing, type Incoming } from "./files";
import { uploadAll, type Source } from "./plans";

const close = () => importing.set({ files: [] });

function Outcome({ results }: { results: Source[] }) {
  useStore(catalog);
  const written = results.flatMap((result) => result.written ?? []);
  const skipped = results.flatMap((result) => result.skipped ?? []);
  const sourceFolder = agent.value.project?.source ?? "";
  const assets = written.flatMap((path) => assetAt(path.replace(/\.asset$/, ""), sourceFolder) ?? []);
  const names = [...new Set(assets.filter(({ type }) => type !== "file").map(({ name }) => name))];

  function convertNow() {
    convert(names);
    reveal(names[0]);
    close();
  }

  return (
    <>
      <div class="dialog-body">
        <Placeholder
          icon={written.length > 0 ? "done" : "dash"}
          title={written.length > 0 ? `Wrote ${count(written.length, "file")}` : "Nothing was written"}
        >
          {names.length > 0 && (
            <p>New assets wait until you convert them, so that you can change their settings first.</p>
          )}
        </Placeholder>
        <Diagnostics
          items={[
            ...results.flatMap((result) => result.diagnostics),
            ...skipped.map((file) => ({ severity: "warning", file, message: "Skipped" })),
          ]}
        />
      </div>
      <footer class="row">
        <span class="spacer" />
        <button onClick={close}>{names.length > 0 ? "Later" : "Done"}</button>
        {names.length > 0 && (
          <button class="primary" onClick={convertNow}>
            Convert {count(names.length, "asset")}
          </button>
        )}
      </footer>
    </>
  );
}

export function ImportDialog({ batch, files }: { batch: string; files: Incoming[] }) {
  const [sent, setSent] = useState(0);
  const [results, setResults] = useState<Source[]>();
  const { loading, error } = useLoad(
    (signal) => uploadAll(batch, files, () => setSent((sent) => sent + 1), signal),
    [],
  );
  return (
    <Dialog title={`Import ${files.length === 1 ? files[0].path : count(files.length, "file")}`} onClose={close}>
      {loading && (
        <Placeholder icon="working" title="Copying">
          <progress aria-label="Files copied" max={files.length} value={sent} />
        </Placeholder>
      )}
      {error && (
        <div class="dialog-body">
          <Diagnostics items={[error]} />
        </div>
      )}
      {!loading && !error && !results && (
        <Chooser batch={batch} paths={files.map(({ path }) => path)} onDone={setResults} onClose={close} />
      )}
      {results && <Outcome results={results} />}
    </Dialog>
  );
}
