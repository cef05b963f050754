// Checks what ktx-parse finds in our KTX2 files: node ktx_parse_test.mjs SAMPLE_FOLDER NPM_FOLDER
// What to expect is worked out from the name that Vulkan gives each format.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const [folder, npmFolder] = process.argv.slice(2);
const ktx = await import(pathToFileURL(createRequire(resolve(npmFolder, "package.json")).resolve("ktx-parse")));
const load = (name) => readFileSync(resolve(folder, name));

const vulkanNames = {
    bc1: "BC1_RGB_UNORM_BLOCK", bc1a: "BC1_RGBA_UNORM_BLOCK", bc2: "BC2_UNORM_BLOCK", bc3: "BC3_UNORM_BLOCK",
    bc4: "BC4_UNORM_BLOCK", bc4s: "BC4_SNORM_BLOCK", bc5: "BC5_UNORM_BLOCK", bc5s: "BC5_SNORM_BLOCK",
    bc6h: "BC6H_UFLOAT_BLOCK", bc7: "BC7_UNORM_BLOCK",
    etc2: "ETC2_R8G8B8_UNORM_BLOCK", etc2a: "ETC2_R8G8B8A8_UNORM_BLOCK",
    eac_r: "EAC_R11_UNORM_BLOCK", eac_rg: "EAC_R11G11_UNORM_BLOCK",
    r8: "R8_UNORM", rg8: "R8G8_UNORM", rgba8: "R8G8B8A8_UNORM", bgra8: "B8G8R8A8_UNORM",
    l8: "R8_UNORM", la8: "R8G8_UNORM", r16: "R16_UNORM", rg16: "R16G16_UNORM", rgba16: "R16G16B16A16_UNORM",
    r16f: "R16_SFLOAT", rg16f: "R16G16_SFLOAT", rgba16f: "R16G16B16A16_SFLOAT", rgb9e5: "E5B9G9R9_UFLOAT_PACK32",
};

const ALPHA = ktx.KHR_DF_CHANNEL_RGBSDA_ALPHA;

// From the Data Format Specification: the colour model, the bits of each sample, and the samples' channels.
const blockFormats = {
    BC1_RGB: [128, 64, [0]], BC1_RGBA: [128, 64, [1]], BC2: [129, 64, [ALPHA, 0]], BC3: [130, 64, [ALPHA, 0]],
    BC4: [131, 64, [0]], BC5: [132, 64, [0, 1]], BC6H: [133, 128, [0]], BC7: [134, 128, [0]],
    ETC2_R8G8B8: [ktx.KHR_DF_MODEL_ETC2, 64, [2]], ETC2_R8G8B8A8: [ktx.KHR_DF_MODEL_ETC2, 64, [ALPHA, 2]],
    EAC_R11: [ktx.KHR_DF_MODEL_ETC2, 64, [0]], EAC_R11G11: [ktx.KHR_DF_MODEL_ETC2, 64, [0, 1]],
};

function vulkanName({ format, srgb }) {
    const name = vulkanNames[format] ?? `ASTC_${format.slice("astc".length)}_UNORM_BLOCK`;
    return srgb ? name.replace("UNORM", "SRGB") : name;
}

function sample(bitOffset, bits, channelType, sampleLower, sampleUpper) {
    return { bitOffset, bitLength: bits - 1, channelType, samplePosition: [0, 0, 0, 0], sampleLower, sampleUpper };
}

function describe(name) {
    const [, layout, number, suffix] = name.match(/^(.*)_(UNORM|SNORM|SRGB|UFLOAT|SFLOAT)_?(.*)$/);
    if (suffix === "PACK32") {
        const exponent = (channel) => sample(27, 5, channel | ktx.KHR_DF_SAMPLE_DATATYPE_EXPONENT, 15, 31);
        const samples = [0, 1, 2].flatMap((channel) => [sample(9 * channel, 9, channel, 0, 8448), exponent(channel)]);
        return { model: ktx.KHR_DF_MODEL_RGBSDA, sides: [1, 1], bytes: 4, typeSize: 4, samples };
    }
    const isAstc = layout.startsWith("ASTC");
    const numbers = layout.match(/\d+/g).map(Number);
    const rgbaChannels = () => layout.match(/[RGBA]/g).map((name) => (name === "A" ? ALPHA : "RGB".indexOf(name)));
    const [model, bits, channels] = isAstc
        ? [ktx.KHR_DF_MODEL_ASTC, 128, [0]]
        : (blockFormats[layout] ?? [ktx.KHR_DF_MODEL_RGBSDA, numbers[0], rgbaChannels()]);

    const [SIGNED, FLOAT, ONE] = [ktx.KHR_DF_SAMPLE_DATATYPE_SIGNED, ktx.KHR_DF_SAMPLE_DATATYPE_FLOAT, 0x3f800000];
    const [flags, lower, upper] = {
        SNORM: [SIGNED, 1 << 31, 2 ** 31 - 1],
        UFLOAT: [FLOAT, 0, ONE],
        SFLOAT: [FLOAT | SIGNED, ONE | (1 << 31), ONE],
    }[number] ?? [0, 0, 2 ** Math.min(bits, 32) - 1];
    const linear = (channel) => (number === "SRGB" && channel === ALPHA ? ktx.KHR_DF_SAMPLE_DATATYPE_LINEAR : 0);
    return {
        model,
        sides: isAstc ? numbers : suffix ? [4, 4] : [1, 1],
        bytes: (bits * channels.length) / 8,
        typeSize: suffix ? 1 : bits / 8,
        samples: channels.map((channel, i) => sample(i * bits, bits, channel | flags | linear(channel), lower, upper)),
    };
}

function checkHeader(found, wanted, format) {
    assert.equal(found.vkFormat, ktx[`VK_FORMAT_${vulkanName(wanted)}`]);
    assert.equal(found.typeSize, format.typeSize);
    assert.deepEqual([found.pixelWidth, found.pixelHeight, found.pixelDepth], [wanted.width, wanted.height, 0]);
    assert.deepEqual([found.levelCount, found.layerCount], [wanted.levels, wanted.layers]);
    assert.equal(found.faceCount, wanted.cube ? 6 : 1);
    assert.equal(found.supercompressionScheme, wanted.zstd ? ktx.KHR_SUPERCOMPRESSION_ZSTD : 0);
}

function checkDescriptor(found, wanted, format) {
    assert.deepEqual(found.dataFormatDescriptor, [
        {
            vendorId: ktx.KHR_DF_VENDORID_KHRONOS,
            descriptorType: ktx.KHR_DF_KHR_DESCRIPTORTYPE_BASICFORMAT,
            versionNumber: ktx.KHR_DF_VERSION,
            colorModel: format.model,
            colorPrimaries: ktx.KHR_DF_PRIMARIES_BT709,
            transferFunction: wanted.srgb ? ktx.KHR_DF_TRANSFER_SRGB : ktx.KHR_DF_TRANSFER_LINEAR,
            flags: wanted.premultiplied ? ktx.KHR_DF_FLAG_ALPHA_PREMULTIPLIED : ktx.KHR_DF_FLAG_ALPHA_STRAIGHT,
            texelBlockDimension: [format.sides[0] - 1, format.sides[1] - 1, 0, 0],
            bytesPlane: [format.bytes, 0, 0, 0, 0, 0, 0, 0],
            samples: format.samples,
        },
    ]);
}

function checkKeys({ keyValue }, wanted) {
    assert.deepEqual(Object.keys(keyValue), Object.keys(keyValue).sort());
    assert.equal(keyValue.KTXwriter, "Smelt");
    assert.equal(keyValue.KTXswizzle, { l8: "rrr1", la8: "rrrg" }[wanted.format]);
    const metadata = Buffer.from(keyValue.SmeltProperties);
    assert.deepEqual([metadata.length, metadata.toString("latin1", 0, 4), metadata.readFloatLE(28)], [32, "SMLT", 4]);
}

function checkLevels({ levels }, wanted, format, file) {
    const texels = levels.map(({ levelData, uncompressedByteLength }, level) => {
        const blocks = (side, i) => Math.ceil(Math.max(1, side >> level) / format.sides[i]);
        const slices = Math.max(1, wanted.layers) * (wanted.cube ? 6 : 1);
        const sliceBytes = blocks(wanted.width, 0) * blocks(wanted.height, 1) * format.bytes;
        assert.equal(uncompressedByteLength, sliceBytes * slices);
        return wanted.zstd ? execFileSync("zstd", ["-d"], { input: levelData }) : levelData;
    });
    assert.deepEqual(Buffer.concat(texels), load(`${wanted.file}.levels`));

    // From the keys to the end of the file lie the levels, smallest first, with no more padding than they need.
    const alignment = wanted.zstd ? 1 : Math.max(format.bytes, 4);
    let end = file.readUInt32LE(56) + file.readUInt32LE(60);
    for (const { levelData } of [...levels].reverse()) {
        const offset = levelData.byteOffset - file.byteOffset;
        assert.equal(offset, Math.ceil(end / alignment) * alignment);
        end = offset + levelData.length;
    }
    assert.equal(end, file.length);
}

const samples = JSON.parse(load("samples.json")).filter(({ file }) => file.endsWith(".ktx2"));
assert.ok(samples.length > 80);
for (const wanted of samples) {
    test(wanted.file, () => {
        const file = load(wanted.file);
        const [found, format] = [ktx.read(file), describe(vulkanName(wanted))];
        for (const check of [checkHeader, checkDescriptor, checkKeys, checkLevels]) check(found, wanted, format, file);
    });
}
