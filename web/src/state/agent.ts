import { getJson, optional, Refusal } from "../api/client";
import { pause } from "../api/pacing";
import type { Activity, ListedAsset, Project, Updates } from "../api/types";
import { replaceAssets, updateAssets } from "./catalog";
import { Store } from "./store";

export const agent = new Store({
  connection: "connecting" as "connecting" | "live" | "lost" | "refused",
  project: undefined as Project | undefined,
  /** The one whose products are shown. */
  platform: undefined as string | undefined,
});

export const activity = new Store<Activity & { receivedAt: number }>({
  queued: 0,
  queue: [],
  running: [],
  failed: [],
  finished: [],
  problem: null,
  notices: [],
  receivedAt: 0,
});

/** During a big build, changes gather for this long instead of each redrawing the page. */
const gatherMilliseconds = 100;
const retryMilliseconds = 1000;

async function fetchProject() {
  const project = await optional(getJson<Project>("project"));
  if (!project) return;
  const { platform } = agent.value;
  agent.set({ project, platform: platform && project.platforms.includes(platform) ? platform : project.platforms[0] });
}

function showActivity({ queued, queue, running, failed, finished, problem, notices }: Updates) {
  activity.set({ queued, queue, running, failed, finished, problem, notices, receivedAt: performance.now() });
}

/** Returns when the agent asks for a fresh start. */
async function followUpdates() {
  // The revision comes first, so that nothing falls between it and the listing.
  let updates = await getJson<Updates>("updates");
  await fetchProject();
  replaceAssets((await getJson<{ assets: ListedAsset[] }>("assets")).assets);
  agent.set({ connection: "live" });
  for (;;) {
    showActivity(updates);
    await pause(gatherMilliseconds);
    const hadProblem = updates.problem !== null;
    updates = await getJson<Updates>("updates", { since: updates.revision });
    if (updates.reset) return;
    updateAssets(updates.assets, updates.removed);
    if (hadProblem && !updates.problem) await fetchProject();
  }
}

/** Keeps the stores in step with the agent, through any number of its restarts. */
export async function followAgent() {
  // Presets and platforms are edited in another window, and no update tells of them.
  addEventListener("focus", () => void fetchProject().catch(() => undefined));
  for (;;) {
    try {
      await followUpdates();
    } catch (error) {
      agent.set({ connection: error instanceof Refusal && error.status === 401 ? "refused" : "lost" });
      activity.set({ queued: 0, queue: [], running: [] });
      await pause(retryMilliseconds);
    }
  }
}
