import assert from "node:assert/strict";
import { asset, built, button, inspector, reaches, scenario, until } from "./harness";
import { art } from "./project";

const files = {
  "smelt.toml": 'dialect = "source"\n',
  "content/mod/art/crate.png": art("props/crate.png"),
  "game/mod/materials/box.vmt": "LightmappedGeneric { $basetexture box }",
};

scenario("an .mca file is created for an image, and edited", files, async (page, project) => {
  await page.goto(project.address);
  await reaches(page, "mod/materials/box.vmt", "Not convertible");
  await button(page, "New asset").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Image").fill("mod/art/crate.png");
  await button(dialog, "Next").click();
  await dialog.getByLabel("Game files").fill("../box.vtf");
  await button(dialog, "Create").click();
  await dialog.getByText("doesn't lead to a file inside").waitFor();
  await dialog.getByLabel("Game files").fill("materials/box.vtf");
  await button(dialog, "Create").click();
  await reaches(page, "mod/art/crate.png", built);
  await until("the texture is there", () => project.has("game/mod/materials/box.vtf"));

  await asset(page, "mod/art/crate.png").click();
  await button(inspector(page), "Edit the .mca file").click();
  await dialog.getByLabel("Display name").fill("Old crate");
  await button(dialog, "Save").click();
  await inspector(page).getByText("Old crate").waitFor();
  const { displayName, contentFiles } = JSON.parse(String(project.read("content/mod/art/crate.mca")));
  assert.deepEqual([displayName, contentFiles], ["Old crate", ["art/crate.png"]]);
});
