// The agent's answers. docs/api.md says what each key holds.

export type State =
  | "unknown"
  | "invalid"
  | "pending"
  | "pending_forced"
  | "in_progress"
  | "failed"
  | "no_change"
  | "not_convertible"
  | "finished";

export type Value = boolean | number | string | Value[] | { [key: string]: Value };

export interface Diagnostic {
  severity: string;
  file?: string | null;
  line?: number | null;
  message: string;
}

export interface Option {
  name: string;
  type: "flag" | "integer" | "number" | "text" | "numbers" | "texts" | "tables";
  default: Value;
  help: string;
  values?: string[];
  minimum?: number;
  maximum?: number;
}

export interface AssetType {
  type: string;
  summary: string;
  presets: string[];
  options: Option[];
}

export interface Project {
  name: string;
  root: string;
  source: string;
  platforms: string[];
  polling: boolean;
  dialect: string;
  types: AssetType[];
}

export interface ListedAsset {
  name: string;
  type: string;
  state: State;
  changed: number;
}

export interface RunningJob {
  name: string;
  platform: string;
  elapsed: number;
  expected: number;
}

export interface Job {
  name: string;
  platform: string;
  result: "built" | "cached" | "failed" | "cancelled";
  reason: string;
  seconds: number;
  ended: number;
  products: string[];
  diagnostics: Diagnostic[];
}

export interface Activity {
  queued: number;
  queue: string[];
  running: RunningJob[];
  failed: Job[];
  finished: Job[];
  problem: Diagnostic | null;
  notices: Diagnostic[];
}

export interface Updates extends Activity {
  revision: number;
  reset: boolean;
  assets: ListedAsset[];
  removed: string[];
}

export type Settings = Record<string, { value: Value; from: string; own: boolean } | undefined>;

export interface Use {
  how: "source" | "read" | "absent" | "run" | "embed" | "require";
  name: string;
}

export interface Product {
  name: string;
  size: number;
}

export interface Details {
  name: string;
  platform: string;
  type: string;
  state: State;
  preset: string;
  source: string;
  made_by: string;
  reason: string;
  notes: string[];
  diagnostics: Diagnostic[];
  seconds: number;
  products: Product[];
  settings: Settings;
  asset_file: string | null;
  uses: Use[];
  used_by: Use[];
}

/** A change to an asset file. Null removes a key. */
export interface Edit {
  preset?: string | null;
  settings: Record<string, Value | null>;
  only_for?: string;
}

export interface McaFields {
  type?: string;
  displayName?: string;
  contentFiles?: string[];
  gameFiles?: string[];
  credits?: string;
}

export interface McaFile {
  file: string;
  exists: boolean;
  fields: McaFields;
}

export interface Extent {
  width: number;
  height: number;
}

export interface TextureDump extends Extent {
  container: string;
  /** A PNG product is described as an image, which has none of the keys below. */
  format?: string;
  colorspace?: string;
  alpha?: string;
  shape?: string;
  layers?: number;
  levels?: Extent[];
}

export interface Preview {
  id: number | string;
  size: number;
  texture: TextureDump;
  source: TextureDump | null;
  psnr: { channel: string; db: number | null }[];
  settings: Settings;
  notes: string[];
  diagnostics: Diagnostic[];
}

export interface TextureSlot {
  file: string;
  uv_set: number;
  wrap: [string, string];
  scale: [number, number];
  rotation: number;
  offset: [number, number];
}

export interface MaterialDump {
  alpha_mode: "opaque" | "mask" | "blend";
  alpha_cutoff: number;
  double_sided: boolean;
  textures: Record<string, TextureSlot | undefined>;
  parameters: Record<string, Value | undefined>;
}

export interface ClipDump {
  skeleton: string;
  rate: number;
  duration: number;
  additive: boolean;
  /** By frame, then by joint: a translation, a rotation and a scale. */
  frames: number[][][];
  morphs?: { node: string; targets: number }[];
  weights?: number[][];
}

export interface SoundDump {
  format: string;
  rate: number;
  channels: number;
  frames: number;
  seconds: number;
  loop: { start: number; end: number } | null;
}

export interface ImportPlan {
  assets: { name: string; type: string; asset_file: string | null }[];
  files: { path: string; state: "new" | "same" | "clashes"; upload: string | null }[];
  diagnostics: Diagnostic[];
  written?: string[];
  skipped?: string[];
}
