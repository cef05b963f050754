import {
  Box3,
  Group,
  Matrix4,
  Mesh,
  Object3D,
  Skeleton,
  SkeletonHelper,
  SkinnedMesh,
  Vector3,
  Color,
  type BufferGeometry,
  type MeshStandardMaterial,
} from "three";
import type { ClipDump } from "../api/types";
import type { MeshFile, MeshNode, SkeletonFile, Subset } from "./files";
import { unpackSubset, withTriangles } from "./geometry";
import { clay } from "./materials";
import { framesAt, place, Rig } from "./rig";

/** A subset of a node at one level of detail. */
interface Part {
  object: Mesh<BufferGeometry, MeshStandardMaterial>;
  node: MeshNode;
  level: number;
  defaultWeights: number[];
}

/** A mesh, a skeleton or both, as a scene that can be posed. */
export class Model {
  readonly root = new Group();
  readonly rig: Rig;
  readonly skeletonLines: SkeletonHelper;
  private readonly parts: Part[] = [];
  /** By LOD origin, the coarsest level of the nodes that share it. */
  private readonly lastLevels = new Map<number, number>();
  private readonly vertices = new Map<Subset, BufferGeometry>();
  private readonly skins: (Skeleton | undefined)[];

  constructor(
    private readonly file: MeshFile | undefined,
    skeleton: SkeletonFile | undefined,
    private readonly materials: MeshStandardMaterial[],
  ) {
    this.rig = new Rig(skeleton, this.root);
    const { bones } = this.rig;
    // A skin whose skeleton isn't built is drawn as it was bound.
    this.skins = (file?.skins ?? []).map(({ joints, inverseBinds }) =>
      joints.every((joint) => bones[joint])
        ? new Skeleton(
            joints.map((joint) => bones[joint]),
            inverseBinds.map((matrix) => new Matrix4().fromArray(matrix)),
          )
        : undefined,
    );
    const holders: Object3D[] = [];
    for (const node of file?.nodes ?? []) {
      const holder = new Object3D();
      (bones[node.joint] ?? holders[node.parent] ?? this.root).add(holder);
      if (!bones[node.joint]) place(holder, node.local);
      holders.push(holder);
      if (node.mesh >= 0 && !node.isCollision) this.addParts(file!, node, holder);
    }
    this.skeletonLines = new SkeletonHelper(this.root);
    this.skeletonLines.setColors(new Color(0xff7a1a), new Color(0x3fa9ff));
    this.skeletonLines.frustumCulled = false;
    this.root.add(this.skeletonLines);
    this.skeletonLines.visible = !this.hasMesh;
    this.showLevel(0);
    this.pose(undefined, 0);
  }

  private addParts(file: MeshFile, node: MeshNode, holder: Object3D) {
    const { subsets, defaultWeights } = file.meshes[node.mesh];
    const skin = this.skins[node.skin];
    for (const { level, draws } of node.lods) {
      this.lastLevels.set(node.lodOrigin, Math.max(level, this.lastLevels.get(node.lodOrigin) ?? 0));
      subsets.forEach((subset, index) => {
        if (!this.vertices.has(subset)) this.vertices.set(subset, unpackSubset(file, subset));
        const geometry = withTriangles(this.vertices.get(subset)!, file, subset, draws[index]);
        const material = this.materials[subset.material]?.clone() ?? clay();
        material.vertexColors = geometry.hasAttribute("color");
        material.flatShading = !geometry.hasAttribute("normal");
        const isSkinned = skin !== undefined && geometry.hasAttribute("skinWeight");
        const object = isSkinned ? new SkinnedMesh(geometry, material) : new Mesh(geometry, material);
        if (object instanceof SkinnedMesh) {
          object.bind(skin!, new Matrix4());
          // Only the four strongest joints are drawn.
          object.normalizeSkinWeights();
        }
        object.frustumCulled = false;
        (isSkinned ? this.root : holder).add(object);
        this.parts.push({ object, node, level, defaultWeights });
      });
    }
  }

  get hasMesh() {
    return this.parts.length > 0;
  }

  private isDrawn({ node, level }: Part, wanted: number) {
    return level === Math.min(wanted, this.lastLevels.get(node.lodOrigin)!);
  }

  /** For each level of detail. */
  triangleCounts() {
    const levels = this.parts.reduce((most, part) => Math.max(most, part.level + 1), 0);
    return Array.from({ length: levels }, (_, level) =>
      this.parts.reduce(
        (sum, part) => sum + (this.isDrawn(part, level) ? part.object.geometry.index!.count / 3 : 0),
        0,
      ),
    );
  }

  showLevel(level: number) {
    for (const part of this.parts) part.object.visible = this.isDrawn(part, level);
  }

  showWires(on: boolean) {
    for (const { object } of this.parts) object.material.wireframe = on;
  }

  /** No clip gives the pose of rest. */
  pose(clip: ClipDump | undefined, time: number) {
    if (clip && this.rig.fits(clip)) this.rig.pose(clip, time);
    else this.rig.rest();
    const weights = clip ? weightsAt(clip, time) : undefined;
    for (const { object, node, defaultWeights } of this.parts) {
      if (object.morphTargetInfluences) object.morphTargetInfluences = weights?.get(node.name) ?? defaultWeights;
    }
  }

  /** Of the mesh at rest, or else of the joints as they are posed. */
  bounds() {
    if (this.file && this.hasMesh) return new Box3().setFromArray(this.file.bounds);
    return new Box3().setFromPoints(this.rig.bones.map((bone) => bone.getWorldPosition(new Vector3())));
  }

  dispose() {
    for (const { object } of this.parts) {
      for (const resource of [object.geometry, object.material, object.material.map, object.material.emissiveMap])
        resource?.dispose();
    }
    for (const resource of [...this.skins, this.skeletonLines]) resource?.dispose();
  }
}

/** The weights of morph targets, by the name of their node. */
function weightsAt(clip: ClipDump, time: number) {
  const { before, after, share } = framesAt(clip, time);
  const { weights, morphs = [] } = clip;
  const all = weights?.[before].map((weight, at) => weight + (weights[after][at] - weight) * share) ?? [];
  return new Map(morphs.map(({ node, targets }) => [node, all.splice(0, targets)]));
}
