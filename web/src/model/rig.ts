import { Bone, Quaternion, Vector3, type Object3D } from "three";
import type { ClipDump } from "../api/types";
import type { SkeletonFile } from "./files";

/** Takes a SmeltTransform's ten numbers. */
export function place(object: Object3D, transform: number[]) {
  object.position.fromArray(transform, 0);
  object.quaternion.fromArray(transform, 3);
  object.scale.fromArray(transform, 7);
}

/** The frames on either side of a time, and how far it lies between them. */
export function framesAt({ frames, rate }: ClipDump, time: number) {
  const position = Math.min(time * rate, frames.length - 1);
  return { before: Math.floor(position), after: Math.ceil(position), share: position % 1 };
}

const vector = new Vector3();
const turn = new Quaternion();

export class Rig {
  readonly bones: Bone[] = [];
  readonly restFooting: Vector3;

  constructor(
    private readonly file: SkeletonFile | undefined,
    root: Object3D,
  ) {
    for (const parent of file?.parents ?? []) {
      const bone = new Bone();
      (this.bones[parent] ?? root).add(bone);
      this.bones.push(bone);
    }
    this.rest();
    this.restFooting = this.footing();
  }

  fits(clip: ClipDump) {
    return clip.frames[0]?.length === this.bones.length;
  }

  /** The mean of the joints' places, on the ground. */
  footing() {
    const sum = new Vector3();
    for (const bone of this.bones) sum.add(bone.getWorldPosition(vector));
    return sum.divideScalar(this.bones.length || 1).setY(0);
  }

  rest() {
    this.file?.bindPose.forEach((transform, joint) => place(this.bones[joint], transform));
  }

  pose(clip: ClipDump, time: number) {
    const { before, after, share } = framesAt(clip, time);
    this.bones.forEach((bone, joint) => {
      const next = clip.frames[after][joint];
      place(bone, clip.frames[before][joint]);
      bone.position.lerp(vector.fromArray(next, 0), share);
      bone.quaternion.slerp(turn.fromArray(next, 3), share);
      bone.scale.lerp(vector.fromArray(next, 7), share);
      if (!clip.additive) return;
      const bind = this.file!.bindPose[joint];
      bone.position.add(vector.fromArray(bind, 0));
      bone.quaternion.premultiply(turn.fromArray(bind, 3));
      bone.scale.multiply(vector.fromArray(bind, 7));
    });
  }
}
