import assert from "node:assert/strict";
import { built, button, reaches, scenario } from "./harness";
import { art } from "./project";

scenario("a dropped model is listed first, and only the ticked types are imported", {}, async (page, project) => {
  await page.goto(project.address);
  await page.getByText("No assets yet").waitFor();
  const files = ["robot.glb", "robot_shell.png"].map((name) => [name, art(name).toString("base64")]);
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files)
      transfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
    return transfer;
  }, files);
  await page.dispatchEvent("body", "drop", { dataTransfer });

  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Folder").fill("cast");
  await dialog.getByText("cast/robot/wave.anim", { exact: true }).waitFor();
  await dialog.getByRole("checkbox", { name: "Animation" }).uncheck();
  assert.ok(!project.has("content/cast"));
  await button(dialog, "Import").click();
  await button(dialog, "Convert 2 assets").waitFor();
  await reaches(page, "cast/robot.glb", "Unknown");
  assert.ok(!project.has("game/pc/cast/robot.mesh"));

  await button(dialog, "Convert 2 assets").click();
  await reaches(page, "cast/robot.glb", built);
  await reaches(page, "cast/robot_shell.png", built);
  assert.ok(project.has("game/pc/cast/robot.mesh"));
  assert.ok(!project.has("game/pc/cast/robot/wave.anim"));
});

const [crate, leaf] = [art("props/crate.png"), art("props/leaf.png")];

scenario("a file that clashes is overwritten only when asked", { "content/a.png": crate }, async (page, project) => {
  await page.goto(project.address);
  await reaches(page, "a.png", built);
  const dialog = page.getByRole("dialog");
  for (const overwrite of [false, true]) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import").click()]);
    await chooser.setFiles({ name: "a.png", mimeType: "image/png", buffer: leaf });
    await dialog.getByText("Clashes").waitFor();
    await dialog.getByLabel("Overwrite 1 clashing file").setChecked(overwrite);
    await button(dialog, "Import").click();
    await dialog
      .getByText(overwrite ? "Wrote" : "Skipped")
      .first()
      .waitFor();
    assert.ok(project.read("content/a.png").equals(overwrite ? leaf : crate));
    await button(dialog, "Close").click();
  }
});
