// Checks what vtf-js finds in our VTF files: node vtf_js_test.mjs SAMPLE_FOLDER NPM_FOLDER

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";

const [folder, npmFolder] = process.argv.slice(2);
const find = (name) => import(pathToFileURL(createRequire(resolve(npmFolder, "package.json")).resolve(name)));
const { Vtf, VFlags } = await find("vtf-js");
const { setCompressionMethod } = await find("vtf-js/utils");
const load = (name) => new Uint8Array(readFileSync(resolve(folder, name)));

// Older releases of Node have no zstd.
const ZSTD = 93;
const inflate = (input, method) => (method === ZSTD ? execFileSync("zstd", ["-d"], { input }) : inflateSync(input));
setCompressionMethod(undefined, (input, method) => new Uint8Array(inflate(input, method)));

const samples = JSON.parse(readFileSync(resolve(folder, "samples.json"))).filter(({ file }) => file.endsWith(".vtf"));
assert.ok(samples.length > 0);

for (const { file, format, width, height, levels, layers, cube } of samples) {
    test(file, async () => {
        const [, version, variant] = file.match(/\.(\d)-(\w+)\.vtf$/);
        const header = await Vtf.decode(load(file).buffer, { headerOnly: true });
        const [frames, faces] = [Math.max(layers, 1), cube ? 6 : 1];
        assert.deepEqual(
            [header.version, header.width, header.height, header.mipmaps, header.frames],
            [Number(version), width, height, levels, frames],
        );
        assert.equal(header.flags & (VFlags.ClampS | VFlags.ClampT), VFlags.ClampT);
        assert.equal(header.thumb_width > 0, variant !== "bare");

        // Decoders round a block's blended colours differently.
        const tolerance = format.startsWith("bc") ? 2 : 0;
        const hasNoAlpha = ["rgb888", "bgr888"].includes(variant);
        const { body } = await Vtf.decode(load(file).buffer);
        const expected = load(`${file}.rgba`);
        let at = 0;
        for (let level = 0; level < levels; ++level) {
            for (let slice = 0; slice < frames * faces; ++slice) {
                const image = body.getImage(level, Math.floor(slice / faces), slice % faces, 0).convert(Uint8Array);
                for (const value of image.data) {
                    const isCutOut = format === "bc1a" && expected[at | 3] === 0;
                    const counts = !isCutOut && (!hasNoAlpha || at % 4 !== 3);
                    assert.ok(!counts || Math.abs(value - expected[at]) <= tolerance, `level ${level}, byte ${at}`);
                    ++at;
                }
            }
        }
        assert.equal(at, expected.length);
    });
}
