import assert from "node:assert/strict";
import fs from "node:fs";
import { asset, built, button, inspector, reaches, scenario, until } from "./harness";

const files = {
  "smelt.toml": 'dialect = "dagor"\n',
  "application.blk": 'assets{ base:t="content" }',
  "content/gun.dynmodel.blk": [25, 60, 150].map((range) => `lod{ range:r=${range}; fname:t="gun.dag" }\n`).join(""),
  "content/gun.dag": fs.readFileSync(
    new URL("../../examples/dagor/develop/assets/tank/gun_a.lod00.dag", import.meta.url),
  ),
};

scenario("a model's levels are shown whole, a line each, and can be edited", files, async (page, project) => {
  await page.goto(project.address);
  await reaches(page, "gun", built);
  await asset(page, "gun").click();
  const levels = inspector(page).locator("#setting-lod");
  const text = await levels.inputValue();
  assert.equal(text.split("\n").filter((line) => line.includes("range")).length, 3);
  assert.ok(await levels.evaluate((box) => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth));

  await levels.fill(text.replace("150", "175"));
  await button(inspector(page), "Save").click();
  await until("it is saved", () => String(project.read("content/gun.dynmodel.blk")).includes("range:r=175"));
});
