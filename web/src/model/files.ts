// The offsets and sizes here are those of runtime/include/smelt_formats.h.

import { readBuffer } from "./buffers";
import { Reader } from "./reader";

export function readSkeleton(bytes: ArrayBuffer) {
  const file = new Reader(bytes, "SSKL");
  return { parents: file.items(20, 4, file.i32), bindPose: file.items(28, 40, (at) => file.floats(at, 10)) };
}

function readSubset(file: Reader, at: number) {
  return {
    material: file.i32(at),
    vertices: file.range(at + 28),
    vertexSize: file.u16(at + 36),
    indexSize: file.u16(at + 38),
    attributes: file.items(at + 40, 32, (at) => ({
      semantic: file.view.getUint8(at),
      set: file.view.getUint8(at + 1),
      format: file.u16(at + 2),
      offset: file.u32(at + 4),
      scale: file.floats(at + 8, 3),
      bias: file.floats(at + 20, 3),
    })),
    morphs: file.items(at + 48, 8, file.range),
  };
}

function readNode(file: Reader, at: number) {
  return {
    name: file.text(at),
    parent: file.i32(at + 8),
    joint: file.i32(at + 12),
    local: file.floats(at + 16, 10),
    isCollision: (file.u32(at + 56) & 1) !== 0,
    mesh: file.i32(at + 60),
    skin: file.i32(at + 64),
    lodOrigin: file.i32(at + 76),
    lods: file.items(at + 80, 24, (at) => ({
      level: file.u32(at),
      draws: file.items(at + 16, 16, file.range),
    })),
  };
}

export async function readMesh(bytes: ArrayBuffer) {
  const file = new Reader(bytes, "SMSH");
  return {
    bounds: file.floats(12, 6),
    skeleton: file.text(36),
    nodes: file.items(44, 96, (at) => readNode(file, at)),
    meshes: file.items(52, 24, (at) => ({
      subsets: file.items(at + 8, 56, (at) => readSubset(file, at)),
      defaultWeights: file.items(at + 16, 12, (at) => file.f32(at + 8)),
    })),
    materials: file.items(60, 16, (at) => file.text(at + 8)),
    skins: file.items(68, 16, (at) => ({
      joints: file.items(at, 4, file.i32),
      inverseBinds: file.items(at + 8, 64, (at) => file.floats(at, 16)),
    })),
    vertices: await readBuffer(file, 92),
    indices: await readBuffer(file, 112),
    morphs: await readBuffer(file, 132),
  };
}

export type SkeletonFile = ReturnType<typeof readSkeleton>;
export type MeshFile = Awaited<ReturnType<typeof readMesh>>;
export type Subset = ReturnType<typeof readSubset>;
export type MeshNode = ReturnType<typeof readNode>;
