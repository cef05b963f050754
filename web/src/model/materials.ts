import {
  ClampToEdgeWrapping,
  DoubleSide,
  FrontSide,
  MeshStandardMaterial,
  MirroredRepeatWrapping,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
} from "three";
import { getBlob, getJson, optional } from "../api/client";
import type { MaterialDump, TextureSlot } from "../api/types";

export interface Source {
  platform: string | undefined;
  textureSize: number;
  signal: AbortSignal;
}

const wrapOf = (name: string) =>
  name === "clamp" ? ClampToEdgeWrapping : name === "mirror" ? MirroredRepeatWrapping : RepeatWrapping;

export const clay = () => new MeshStandardMaterial({ color: 0xb4b0aa, roughness: 0.7 });

function toTexture(image: ImageBitmap, { wrap, uv_set, scale: [sx, sy], rotation, offset: [x, y] }: TextureSlot) {
  const texture = new Texture(image, undefined, wrapOf(wrap[0]), wrapOf(wrap[1]));
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  texture.matrix.set(sx * cos, sy * sin, x, -sx * sin, sy * cos, y, 0, 0, 1);
  return Object.assign(texture, {
    matrixAutoUpdate: false,
    channel: Math.min(uv_set, 3),
    colorSpace: SRGBColorSpace,
    anisotropy: 4,
    flipY: false,
    needsUpdate: true,
  });
}

/** Colours only: the shaders that give the other slots their meaning are the game's. What isn't built is clay. */
export async function loadMaterials(products: string[], { platform, textureSize, signal }: Source) {
  const images = new Map<string, ImageBitmap | undefined>();
  async function loadTexture(slot: TextureSlot | undefined) {
    if (!slot) return null;
    if (!images.has(slot.file)) {
      const png = await optional(getBlob("thumbnail", { name: slot.file, platform, size: textureSize }, signal));
      images.set(slot.file, png && (await createImageBitmap(png, { premultiplyAlpha: "none" })));
    }
    const image = images.get(slot.file);
    return image ? toTexture(image, slot) : null;
  }

  const materials: MeshStandardMaterial[] = [];
  for (const name of products) {
    const material = clay();
    materials.push(material);
    const dump = name ? await optional(getJson<MaterialDump>("dump", { name, platform }, signal)) : undefined;
    if (!dump) continue;
    const { base_color: color = [1, 1, 1, 1], emissive, roughness } = dump.parameters;
    material.map = await loadTexture(dump.textures.base_color);
    material.emissiveMap = await loadTexture(dump.textures.emissive);
    if (Array.isArray(color)) {
      material.color.fromArray(color as number[]);
      material.opacity = Number(color[3] ?? 1);
    }
    if (Array.isArray(emissive) && (material.emissiveMap || !dump.textures.emissive))
      material.emissive.fromArray(emissive as number[]);
    if (typeof roughness === "number") material.roughness = Math.max(roughness, 0.3);
    material.side = dump.double_sided ? DoubleSide : FrontSide;
    material.transparent = dump.alpha_mode === "blend";
    material.alphaTest = dump.alpha_mode === "mask" ? dump.alpha_cutoff : 0;
  }
  return materials;
}
