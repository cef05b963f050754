import type { State } from "../api/types";
import type { IconName } from "../ui/Icon";

interface Look {
  label: string;
  icon: IconName;
  tone: "bad" | "warn" | "busy" | "good" | "quiet";
  meaning: string;
}

/** In the order that groups and filters list them: what needs a person comes first. */
export const states: Record<State, Look> = {
  failed: { label: "Failed", icon: "failed", tone: "bad", meaning: "Its compiler reported an error" },
  invalid: { label: "Invalid", icon: "warning", tone: "warn", meaning: "Its settings have a mistake" },
  in_progress: { label: "Converting", icon: "working", tone: "busy", meaning: "It is being converted" },
  pending_forced: {
    label: "Queued, forced",
    icon: "bolt",
    tone: "busy",
    meaning: "It will be converted even if fresh",
  },
  pending: { label: "Queued", icon: "clock", tone: "busy", meaning: "It will be converted if it is stale" },
  unknown: { label: "Unknown", icon: "question", tone: "warn", meaning: "It is left alone until you convert it" },
  finished: { label: "Converted", icon: "done", tone: "good", meaning: "It was converted since the agent started" },
  no_change: { label: "Up to date", icon: "check", tone: "quiet", meaning: "Its products were already fresh" },
  not_convertible: { label: "Not convertible", icon: "dash", tone: "quiet", meaning: "It needs no conversion" },
};

export const stateOrder = Object.keys(states) as State[];

export const isBuilt = (state: State) => state === "finished" || state === "no_change";
export const isBusy = (state: State) => states[state].tone === "busy";
