import { useMemo } from "preact/hooks";
import { cancel, convert } from "../state/actions";
import { activity } from "../state/agent";
import { catalog } from "../state/catalog";
import { preferences } from "../state/preferences";
import { isBusy } from "../state/states";
import { useStore } from "../state/store";
import { Diagnostics } from "../ui/Diagnostics";
import { count, number, px } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Splitter } from "../ui/Splitter";
import { EndedRow, QueuedRow, RunningRow } from "./rows";

// The agent's lists are cut short, so actions on everything go by the catalog.
const failedNames = () =>
  catalog.value.assets.filter(({ state }) => state === "failed" || state === "invalid").map(({ name }) => name);
const busyNames = () => catalog.value.assets.filter(({ state }) => isBusy(state)).map(({ name }) => name);

function Jobs() {
  const { failed, running, queue, queued, finished, notices, receivedAt } = activity.value;
  const isEmpty = failed.length + running.length + queued + finished.length === 0;
  return (
    <div class="jobs">
      <ul aria-label="Jobs">
        {failed.map((job) => (
          <EndedRow key={`${job.platform} ${job.name}`} job={job} />
        ))}
        {running.map((job) => (
          <RunningRow key={`${job.platform} ${job.name}`} job={job} receivedAt={receivedAt} />
        ))}
        {queue.map((name) => (
          <QueuedRow key={name} name={name} />
        ))}
        {queued > queue.length && <li class="remark">and {number(queued - queue.length)} more in the queue</li>}
        {notices.length > 0 && (
          <li class="notices">
            <Diagnostics items={notices} />
          </li>
        )}
        {finished.map((job) => (
          <EndedRow key={`${job.ended} ${job.platform} ${job.name}`} job={job} />
        ))}
      </ul>
      {isEmpty && <p class="remark">Nothing has needed converting. Save a file, and it appears here.</p>}
    </div>
  );
}

export function Conversions() {
  const { running, queued, notices } = useStore(activity);
  const { stamp } = useStore(catalog);
  const { conversionsOpen: open, conversionsHeight: height } = useStore(preferences);
  const failures = useMemo(failedNames, [stamp]);
  const busy = running.length + queued > 0;
  return (
    <section class="conversions" aria-label="Conversions" style={{ height: open ? px(height) : "auto" }}>
      {open && (
        <Splitter
          label="Height of the conversions"
          axis="y"
          size={height}
          least={100}
          most={innerHeight * 0.6}
          onResize={(conversionsHeight) => preferences.set({ conversionsHeight })}
        />
      )}
      <div class="toolbar">
        <button class="plain" aria-expanded={open} onClick={() => preferences.set({ conversionsOpen: !open })}>
          <Icon name={open ? "down" : "right"} />
          <h2>Conversions</h2>
        </button>
        {failures.length > 0 && (
          <span class="state bad">
            <Icon name="failed" />
            {number(failures.length)} failed
          </span>
        )}
        {busy && (
          <span class="state busy">
            <Icon name="working" />
            {running.length} running, {number(queued)} queued
          </span>
        )}
        {!busy && failures.length === 0 && (
          <span class="state quiet">
            <Icon name="check" />
            Idle
          </span>
        )}
        {notices.length > 0 && (
          <span class="state warn">
            <Icon name="warning" />
            {count(notices.length, "notice")}
          </span>
        )}
        <span class="spacer" />
        {failures.length > 0 && <button onClick={() => convert(failures)}>Retry all</button>}
        {busy && <button onClick={() => cancel(busyNames())}>Cancel all</button>}
      </div>
      {open && <Jobs />}
    </section>
  );
}
