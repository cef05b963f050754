// Prints the errors that Khronos's validator finds in a folder's files: node validate.mjs FOLDER NPM_FOLDER

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const [folder, npmFolder] = process.argv.slice(2);
const validator = createRequire(resolve(npmFolder, "package.json"))("gltf-validator");
const errorSeverity = 0;

// Images that a file only names aren't in the folder.
const isAbsentImage = (issue) => issue.code === "IO_ERROR" && /^\/images\/\d+\/uri$/.test(issue.pointer);

for (const name of readdirSync(folder)) {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(resolve(folder, name))), { maxIssues: 0 });
    const errors = report.issues.messages.filter((issue) => issue.severity === errorSeverity && !isAbsentImage(issue));
    for (const error of errors.slice(0, 10)) console.log(`${name}: ${error.code} at ${error.pointer}: ${error.message}`);
}
