import { toast } from "../state/actions";
import { activity, agent } from "../state/agent";
import { useStore } from "../state/store";
import { Placeholder } from "../ui/controls";
import { Diagnostics } from "../ui/Diagnostics";
import { Icon } from "../ui/Icon";

/** Takes the whole window while there are no assets to show. */
export function Unavailable() {
  const { connection } = useStore(agent);
  if (connection === "refused") {
    return (
      <Placeholder icon="key" title="This page lacks the agent's token">
        <p>
          Open the address that <code>smelt watch</code> printed, or start it with <code>--open</code>.
        </p>
      </Placeholder>
    );
  }
  if (connection !== "lost") return <Placeholder icon="working" title="Loading the project" />;
  return (
    <Placeholder icon="offline" title="The agent isn't answering">
      <p>
        Start <code>smelt watch</code>, and this page carries on by itself.
      </p>
    </Placeholder>
  );
}

export function Banner() {
  const { connection } = useStore(agent);
  const { problem } = useStore(activity);
  if (connection === "lost") {
    return (
      <div class="banner warn" role="alert">
        <Icon name="offline" />
        <strong>Disconnected.</strong> This may be out of date. The page reconnects when the agent is back.
      </div>
    );
  }
  return (
    problem && (
      <div class="banner bad" role="alert">
        <strong>Nothing is built until this is fixed.</strong>
        <Diagnostics items={[problem]} />
      </div>
    )
  );
}

export function Toast() {
  const { text, isError } = useStore(toast);
  return (
    <div aria-live="polite">
      {text && (
        <div class={isError ? "toast bad" : "toast good"}>
          <Icon name={isError ? "failed" : "check"} />
          {text}
        </div>
      )}
    </div>
  );
}
