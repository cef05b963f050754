import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { ZSTDDecoder } from "three/addons/libs/zstddec.module.js";
import type { Reader } from "./reader";

// SmeltCodec
const [vertexCodec, triangleCodec, octahedral8] = [0, 1, 2];

let zstd: Promise<ZSTDDecoder> | undefined;

async function startZstd() {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return decoder;
}

/** meshopt_decodeFilterOct, which three's decoder applies only to attributes that aren't interleaved. */
function undoOctahedral(items: Int8Array | Int16Array, first: number, count: number, stride: number) {
  const most = 2 ** (8 * items.BYTES_PER_ELEMENT - 1) - 1;
  for (let at = first; at < first + count * stride; at += stride) {
    const z = items[at + 2] - Math.abs(items[at]) - Math.abs(items[at + 1]);
    const unfold = (value: number) => value + (value >= 0 ? 1 : -1) * Math.min(z, 0);
    const [x, y] = [unfold(items[at]), unfold(items[at + 1])];
    const scale = most / Math.hypot(x, y, z);
    items.set([Math.round(x * scale), Math.round(y * scale), Math.round(z * scale)], at);
  }
}

/** The contents of the SmeltBuffer at `at`. */
export async function readBuffer(file: Reader, at: number): Promise<ArrayBuffer> {
  const stored = file.bytes(file.range(at + 4));
  const steps = file.items(at + 12, 20, (step) => [0, 4, 8, 12, 16].map((field) => file.u32(step + field)));
  if (steps.length === 0) return stored.slice().buffer;

  await MeshoptDecoder.ready;
  let input = (await (zstd ??= startZstd())).decode(
    stored,
    steps.reduce((sum, [, size]) => sum + size, 0),
  );
  const output = new ArrayBuffer(file.u32(at));
  for (const [codec, inputSize, offset, count, stride] of steps) {
    const [source, target] = [input.subarray(0, inputSize), new Uint8Array(output, offset)];
    if (codec === vertexCodec) MeshoptDecoder.decodeVertexBuffer(target, count, stride, source);
    else if (codec === triangleCodec) MeshoptDecoder.decodeIndexBuffer(target, count, stride, source);
    else if (codec === octahedral8) undoOctahedral(new Int8Array(output), offset, count, stride);
    else undoOctahedral(new Int16Array(output), offset / 2, count, stride / 2);
    input = input.subarray(inputSize);
  }
  return output;
}
