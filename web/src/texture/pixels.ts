import type { Extent } from "../api/types";

/** 8-bit RGBA with straight alpha. */
export interface Pixels extends Extent {
  data: Uint8ClampedArray<ArrayBuffer>;
}

export type Channels = "rgba" | "rgb" | "r" | "g" | "b" | "a";

export function readPixels(answer: ArrayBuffer): Pixels {
  const header = new DataView(answer);
  const [width, height] = [header.getUint32(0, true), header.getUint32(4, true)];
  return { width, height, data: new Uint8ClampedArray(answer, 8, width * height * 4) };
}

/** Fills in what a format leaves to the shader: grey from one channel, and a normal's Z from two. */
export function complete(pixels: Pixels, format: string, holdsNormals: boolean): Pixels {
  const isGrey = /^(bc4s?|eac_r|r8|r16f?)$/.test(format);
  if (!isGrey && !(holdsNormals && /^(bc5s?|eac_rg|rg8|rg16f?)$/.test(format))) return pixels;
  const data = pixels.data.slice();
  const signed = (byte: number) => byte / 127.5 - 1;
  for (let at = 0; at < data.length; at += 4) {
    if (isGrey) data[at + 1] = data[at + 2] = data[at];
    else data[at + 2] = 127.5 * (1 + Math.sqrt(Math.max(1 - signed(data[at]) ** 2 - signed(data[at + 1]) ** 2, 0)));
  }
  return { ...pixels, data };
}

/** One channel is shown as grey. */
export function isolate(pixels: Pixels, channels: Channels): Pixels {
  if (channels === "rgba") return pixels;
  const data = pixels.data.slice();
  const only = channels === "rgb" ? -1 : "rgba".indexOf(channels);
  for (let at = 0; at < data.length; at += 4) {
    if (only >= 0) data[at] = data[at + 1] = data[at + 2] = data[at + only];
    data[at + 3] = 255;
  }
  return { ...pixels, data };
}

/** Black where the two agree. With all four channels shown, an error in alpha is grey. */
export function difference(a: Pixels, b: Pixels, channels: Channels, gain: number): Pixels {
  const data = new Uint8ClampedArray(a.data.length);
  for (let at = 0; at < data.length; at++) data[at] = Math.abs(a.data[at] - b.data[at]) * gain;
  if (channels !== "rgba") return isolate({ ...a, data }, channels);
  for (let at = 0; at < data.length; at += 4) {
    for (let channel = at; channel < at + 3; channel++) data[channel] = Math.max(data[channel], data[at + 3]);
    data[at + 3] = 255;
  }
  return { ...a, data };
}

export function toCanvas({ width, height, data }: Pixels) {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")!.putImageData(new ImageData(data, width, height), 0, 0);
  return canvas;
}

/** The texel at a point whose coordinates run from 0 to 1, as text. */
export function describeTexel({ width, height, data }: Pixels, u: number, v: number) {
  const [x, y] = [Math.floor(u * width), Math.floor(v * height)];
  const at = (y * width + x) * 4;
  return `${x}, ${y}: ${data.subarray(at, at + 4).join(" ")}`;
}
