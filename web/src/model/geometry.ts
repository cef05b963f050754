import { BufferAttribute, BufferGeometry } from "three";
import type { MeshFile, Subset } from "./files";
import type { Range } from "./reader";

/** By SmeltVertexFormat: the kind of number, and what stands for one. */
const formats = [
  [Float32Array, 1],
  [Float32Array, 1],
  [Float32Array, 1],
  [Uint16Array, 65535],
  [Uint16Array, 65535],
  [Int16Array, 32767],
  [Uint16Array, 1],
  [Uint8Array, 255],
  [Int8Array, 127],
  [Uint8Array, 1],
] as const;

/** By SmeltSemantic: three's name for each set that is drawn, and how many numbers it takes. */
const semantics: [names: string[], width: number][] = [
  [["position"], 3],
  [["normal"], 3],
  [[], 4],
  [["uv", "uv1", "uv2", "uv3"], 2],
  [["color"], 3],
  [["skinIndex"], 4],
  [["skinWeight"], 4],
];

function unpack(file: MeshFile, subset: Subset, attribute: Subset["attributes"][number], width: number) {
  const [Numbers, one] = formats[attribute.format];
  const stored = new Numbers(
    file.vertices,
    subset.vertices.offset,
    (subset.vertices.count * subset.vertexSize) / Numbers.BYTES_PER_ELEMENT,
  );
  const values = new Float32Array(subset.vertices.count * width);
  for (let vertex = 0; vertex < subset.vertices.count; vertex++) {
    const first = (vertex * subset.vertexSize + attribute.offset) / Numbers.BYTES_PER_ELEMENT;
    for (let axis = 0; axis < width; axis++)
      values[vertex * width + axis] =
        (stored[first + axis] / one) * (attribute.scale[axis] ?? 1) + (attribute.bias[axis] ?? 0);
  }
  return new BufferAttribute(values, width);
}

/** Spreads SmeltMorphDelta, which lists only the vertices that move, over all of them. */
function unpackMorph(file: MeshFile, subset: Subset, { offset, count }: Range, field: number) {
  const words = 7;
  const vertices = new Uint32Array(file.morphs, offset, count * words);
  const floats = new Float32Array(file.morphs, offset, count * words);
  const values = new Float32Array(subset.vertices.count * 3);
  for (let at = 0; at < count * words; at += words)
    values.set(floats.subarray(at + field, at + field + 3), vertices[at] * 3);
  return new BufferAttribute(values, 3);
}

/** A subset's vertices, with no triangles. */
export function unpackSubset(file: MeshFile, subset: Subset) {
  const geometry = new BufferGeometry();
  for (const attribute of subset.attributes) {
    const [names, width] = semantics[attribute.semantic];
    if (names[attribute.set]) geometry.setAttribute(names[attribute.set], unpack(file, subset, attribute, width));
  }
  if (subset.morphs.length > 0) {
    geometry.morphAttributes.position = subset.morphs.map((range) => unpackMorph(file, subset, range, 1));
    if (geometry.hasAttribute("normal"))
      geometry.morphAttributes.normal = subset.morphs.map((range) => unpackMorph(file, subset, range, 4));
  }
  return geometry;
}

/** Shares the vertices, as the levels of detail do in the file. */
export function withTriangles(vertices: BufferGeometry, file: MeshFile, subset: Subset, { offset, count }: Range) {
  const Indices = subset.indexSize === 2 ? Uint16Array : Uint32Array;
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(new Indices(file.indices, offset, count), 1));
  geometry.attributes = vertices.attributes;
  geometry.morphAttributes = vertices.morphAttributes;
  geometry.morphTargetsRelative = true;
  return geometry;
}
