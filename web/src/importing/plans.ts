import { post, Refusal, upload } from "../api/client";
import { limiter } from "../api/pacing";
import type { ImportPlan } from "../api/types";
import { folderOf } from "../ui/format";
import type { Incoming } from "./files";

/** The first phase's list for one uploaded file. */
export interface Source extends ImportPlan {
  path: string;
}

export interface Choices {
  batch: string;
  folder: string;
  /** The types that are unticked. */
  without: string[];
  overwrite: boolean;
}

export async function uploadAll(batch: string, files: Incoming[], onEach: () => void, signal: AbortSignal) {
  const inTurn = limiter(2);
  await Promise.all(
    files.map(({ path, file }) => inTurn(signal, () => upload(batch, path, file, signal).then(onEach))),
  );
}

/** A refusal becomes the file's diagnostic, so that one bad file doesn't hold up the others. */
async function ask(batch: string, path: string, folder: string, more: object, signal?: AbortSignal): Promise<Source> {
  const target = [...folder.split("/"), folderOf(path)].filter(Boolean).join("/");
  try {
    return { ...(await post<ImportPlan>("import", { batch, path, folder: target, ...more }, signal)), path };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { path, assets: [], files: [], diagnostics: [error.diagnostic] };
  }
}

const bringsOthers = (path: string) => /\.(fbx|gltf|glb|dae|obj|material)$/i.test(path);

/** Plans each upload that no other brings along, as a model does its buffers and textures. */
export async function planAll(batch: string, paths: string[], folder: string, signal: AbortSignal) {
  const sources: Source[] = [];
  const brought = new Set<string>();
  for (const path of [...paths.filter(bringsOthers), ...paths.filter((path) => !bringsOthers(path))]) {
    if (brought.has(path)) continue;
    const source = await ask(batch, path, folder, {}, signal);
    for (const { upload } of source.files) if (upload && upload !== path) brought.add(upload);
    sources.push(source);
  }
  return sources.filter(({ path }) => !brought.has(path));
}

/** Gives nothing for a source with no ticked type. */
async function askChosen(
  source: Source,
  { batch, folder, without, overwrite }: Choices,
  commit: boolean,
  signal?: AbortSignal,
) {
  const offered = [...new Set(source.assets.map(({ type }) => type))];
  const types = offered.filter((type) => !without.includes(type));
  if (types.length === 0) return undefined;
  const isWhole = types.length === offered.length;
  if (isWhole && !commit) return source;
  return ask(batch, source.path, folder, { types: isWhole ? undefined : types, overwrite, commit }, signal);
}

export async function askEach(sources: Source[], choices: Choices, commit: boolean, signal?: AbortSignal) {
  const answers: Source[] = [];
  for (const source of sources) {
    const answer = await askChosen(source, choices, commit, signal);
    if (answer) answers.push(answer);
  }
  return answers;
}
