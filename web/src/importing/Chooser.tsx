import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { pause } from "../api/pacing";
import { complain } from "../state/actions";
import { agent } from "../state/agent";
import { filter } from "../state/view";
import { Check, Placeholder } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { count, titled, toggled } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { Icon, TypeIcon } from "../ui/Icon";
import { askEach, planAll, type Source } from "./plans";

const typingMilliseconds = 200;
const fileStates = { new: "New", same: "Already there", clashes: "Clashes" };

function unique<T>(items: T[], keyOf: (item: T) => string) {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function TypeList({
  sources,
  without,
  onChange,
}: {
  sources: Source[];
  without: string[];
  onChange: (without: string[]) => void;
}) {
  const assets = unique(
    sources.flatMap((source) => source.assets),
    ({ name }) => name,
  );
  return [...new Set(assets.map(({ type }) => type))].map((type) => {
    const names = assets.filter((asset) => asset.type === type).map(({ name }) => name);
    return (
      <div key={type} class={without.includes(type) ? "import-type off" : "import-type"}>
        <Check checked={!without.includes(type)} onChange={() => onChange(toggled(without, type))}>
          <TypeIcon type={type} />
          {titled(type)} <span class="tally">{names.length}</span>
        </Check>
        <ul>
          {names.map((name) => (
            <li key={name} class="name" title={name}>
              {name}
            </li>
          ))}
        </ul>
      </div>
    );
  });
}

interface Props {
  batch: string;
  paths: string[];
  onDone: (results: Source[]) => void;
  onClose: () => void;
}

/** The first phase's list. Nothing is written until Import is pressed. */
export function Chooser({ batch, paths, onDone, onClose }: Props) {
  const [folder, setFolder] = useState(filter.value.folder);
  const [without, setWithout] = useState<string[]>([]);
  const [overwrite, setOverwrite] = useState(false);
  const [isWriting, setWriting] = useState(false);
  const folderInput = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => folderInput.current!.focus(), []);
  const choices = { batch, folder, without, overwrite };
  const offered = useLoad(
    async (signal) => {
      await pause(typingMilliseconds, signal);
      return planAll(batch, paths, folder, signal);
    },
    [folder],
  );
  const sources = offered.value ?? [];
  const chosen = useLoad((signal) => askEach(sources, choices, false, signal), [offered.value, without]);
  const plans = chosen.value ?? [];
  const files = unique(
    plans.flatMap((plan) => plan.files),
    ({ path }) => path,
  );
  const clashes = files.filter(({ state }) => state === "clashes").length;
  const error = offered.error ?? chosen.error;
  const isReady = !offered.loading && !chosen.loading && !error && !isWriting && files.length > 0;
  const diagnostics = unique(
    [...sources, ...plans].flatMap((plan) => plan.diagnostics),
    (item) => `${item.file} ${item.message}`,
  );

  function commit(event: Event) {
    event.preventDefault();
    if (!isReady) return;
    setWriting(true);
    askEach(sources, choices, true)
      .then(onDone, complain)
      .finally(() => setWriting(false));
  }

  return (
    <form onSubmit={commit}>
      <label class="row folder-choice">
        Folder
        <span class="tally">{agent.value.project?.source}/</span>
        <input
          type="text"
          ref={folderInput}
          spellcheck={false}
          value={folder}
          onInput={(event) => setFolder(event.currentTarget.value)}
        />
      </label>
      <div class="dialog-body">
        {!offered.value && !error && <Placeholder icon="working" title="Reading" />}
        <Diagnostics items={error ? [error] : diagnostics} />
        <TypeList sources={sources} without={without} onChange={setWithout} />
        {files.length > 0 && <h3>Files</h3>}
        <ul class="pairs" aria-label="Files">
          {files.map(({ path, state }) => (
            <li key={path}>
              <span class="name" title={path}>
                {path}
              </span>
              <span class={state === "clashes" ? "state warn" : "tally"}>
                {state === "clashes" && <Icon name="warning" />}
                {fileStates[state]}
              </span>
            </li>
          ))}
        </ul>
      </div>
      <footer class="row">
        {clashes > 0 && (
          <Check checked={overwrite} onChange={setOverwrite}>
            Overwrite {count(clashes, "clashing file")}
          </Check>
        )}
        <span class="spacer" />
        <button type="button" onClick={onClose}>
          Cancel
        </button>
        <button type="submit" class="primary" disabled={!isReady}>
          Import
        </button>
      </footer>
    </form>
  );
}
