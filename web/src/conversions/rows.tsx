import { useEffect, useState } from "preact/hooks";
import type { Job, RunningJob } from "../api/types";
import { cancel, convert } from "../state/actions";
import { AssetLink } from "../ui/AssetLink";
import { IconButton } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { duration, titled } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";

const results: Record<Job["result"], { icon: IconName; tone: string }> = {
  built: { icon: "done", tone: "good" },
  cached: { icon: "check", tone: "quiet" },
  failed: { icon: "failed", tone: "bad" },
  cancelled: { icon: "dash", tone: "quiet" },
};

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

function Lead({
  icon,
  tone,
  word,
  name,
  platform,
}: {
  icon: IconName;
  tone: string;
  word: string;
  name: string;
  platform?: string;
}) {
  return (
    <>
      <span class={`state ${tone}`}>
        <Icon name={icon} />
        <span>{word}</span>
      </span>
      <span class="name">
        <AssetLink name={name} /> <span class="tally">{platform}</span>
      </span>
    </>
  );
}

export function QueuedRow({ name }: { name: string }) {
  return (
    <li class="job">
      <Lead icon="clock" tone="quiet" word="Queued" name={name} />
      <span class="actions">
        <IconButton icon="close" label={`Cancel ${name}`} onClick={() => cancel([name])} />
      </span>
    </li>
  );
}

export function RunningRow({ job, receivedAt }: { job: RunningJob; receivedAt: number }) {
  const [now, setNow] = useState(receivedAt);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const elapsed = job.elapsed + Math.max(now - receivedAt, 0) / 1000;
  // The expected time is a guess, so the bar slows down near its end and never fills.
  const share = job.expected > 0 ? 1 - Math.exp((-2 * elapsed) / job.expected) : 0;
  return (
    <li class="job">
      <Lead icon="working" tone="busy" word="Running" name={job.name} platform={job.platform} />
      <progress aria-label={`Progress of ${job.name}`} value={Math.min(share, 0.98)} />
      <span class="time">{duration(elapsed)}</span>
      <span class="actions">
        <IconButton icon="close" label={`Cancel ${job.name}`} onClick={() => cancel([job.name])} />
      </span>
    </li>
  );
}

export function EndedRow({ job }: { job: Job }) {
  const [open, setOpen] = useState(false);
  const { name, result, diagnostics } = job;
  const worst =
    diagnostics.find(({ severity }) => severity === "error") ??
    diagnostics.find(({ severity }) => severity === "warning");
  const retry = result === "failed" || result === "cancelled" ? "Retry" : "Convert again:";
  return (
    <li class="job" data-result={result}>
      <Lead {...results[result]} word={titled(result)} name={name} platform={job.platform} />
      <span class="why" title={worst?.message ?? job.reason}>
        {worst?.severity === "warning" && <Icon name="warning" />} {worst?.message ?? job.reason}
      </span>
      <span class="time" title={`Ended at ${clock.format(job.ended)}`}>
        {duration(job.seconds)}
      </span>
      <span class="actions">
        <IconButton icon="convert" label={`${retry} ${name}`} onClick={() => convert([name])} />
        <button
          class="icon-button"
          aria-expanded={open}
          aria-label={`Log of ${name}`}
          title="Log"
          onClick={() => setOpen(!open)}
        >
          <Icon name={open ? "down" : "right"} />
        </button>
      </span>
      {open && (
        <div class="log">
          <Diagnostics items={diagnostics} />
          <dl class="facts">
            <dt>Ended</dt>
            <dd>{clock.format(job.ended)}</dd>
            <dt>Reason</dt>
            <dd>{job.reason || "None given"}</dd>
            <dt>Products</dt>
            <dd>{job.products.join(", ") || "None"}</dd>
          </dl>
        </div>
      )}
    </li>
  );
}
