import assert from "node:assert/strict";
import { asset, built, button, inspector, reaches, scenario, survey, until } from "./harness";
import { art } from "./project";

const crate = art("props/crate.png");
const assetFile = "# Seen from close up.\nmax_size = 64 # and no larger\n";

scenario(
  "a preset is previewed before it is saved, and saving keeps the comments",
  { "content/crate.png": crate, "content/crate.png.asset": assetFile },
  async (page, project) => {
    await page.goto(`${project.address}#asset=crate.png`);
    await reaches(page, "crate.png", built);
    const panel = inspector(page);
    const figure = (text: string | RegExp) => panel.locator(".figures").getByText(text, { exact: true }).waitFor();
    await figure("BC7");
    await figure(/^\d+\.\d dB$/);
    await panel.locator("[data-key=max_size]").getByText("crate.png.asset:2").waitFor();
    const product = project.read("game/pc/crate.dds");

    await panel.getByLabel("Preset", { exact: true }).selectOption("ui");
    await figure("RGBA8");
    await figure("Lossless");
    assert.equal(await panel.getByLabel("Format", { exact: true }).inputValue(), "rgba8");
    assert.equal(String(project.read("content/crate.png.asset")), assetFile);
    assert.deepEqual(project.read("game/pc/crate.dds"), product);

    await panel.getByLabel("Live preview").uncheck();
    await panel.getByRole("img", { name: "As last built" }).waitFor();
    await figure("BC7");

    await button(panel, "Save").click();
    await figure("RGBA8");
    const saved = String(project.read("content/crate.png.asset"));
    assert.match(saved, /^preset = "ui"$/m);
    for (const line of assetFile.split("\n")) assert.ok(saved.includes(line), line);

    await panel.getByLabel("Max size", { exact: true }).fill("0");
    await panel.getByText("The least is 1").waitFor();
    await panel.getByLabel("Max size", { exact: true }).fill("32");
    await button(panel, "Generate").click();
    await figure("32×32, 1 mip");
    assert.match(String(project.read("content/crate.png.asset")), /^max_size = 32 # and no larger$/m);
  },
);

scenario(
  "a texture's panes zoom together, and show channels, mips and the difference",
  { "content/crate.png": crate },
  async (page, project) => {
    await page.goto(`${project.address}#asset=crate.png`);
    const panel = inspector(page);
    const pane = (name: string) => panel.getByRole("img", { name, exact: true });
    const caption = (text: string) => panel.locator("figcaption").getByText(text, { exact: true });
    await until("the result is drawn", async () => (await survey(pane("Result"))).coloured > 1000);
    const result = await survey(pane("Result"));

    await panel.getByLabel("View", { exact: true }).selectOption({ label: "Difference ×4" });
    await until("the difference is faint, but there", async () => {
      const { sum } = await survey(pane("Difference"));
      return sum > 0 && sum < result.sum / 4;
    });
    await panel.getByLabel("View", { exact: true }).selectOption({ label: "Result" });
    await button(panel, "G").click();
    await until("one channel is grey", async () => (await survey(pane("Result"))).coloured === 0);

    await pane("Source").press("1");
    await caption("100%").nth(1).waitFor();
    await panel.getByLabel("Mip", { exact: true }).selectOption("1");
    await caption("200%").waitFor();
  },
);

scenario(
  "models are drawn with their levels, skeletons and clips, and lead to what they use",
  {
    "smelt.toml": '[[rule]]\nmatch = "robot.glb"\nlod_ratios = [0.1]\nmesh_compression = true\n',
    "content/robot.glb": art("robot.glb"),
    "content/robot_shell.png": art("robot_shell.png"),
  },
  async (page, project) => {
    await page.goto(project.address);
    await reaches(page, "robot_shell.png", built);
    await asset(page, "robot.glb").locator("img").waitFor();
    await asset(page, "robot.glb").click();
    const panel = inspector(page);
    const canvas = panel.getByRole("img", { name: "3D preview" });
    await until("the robot is drawn", async () => (await survey(canvas)).opaque > 2000);

    async function changesPicture(what: string, act: () => Promise<unknown>) {
      const before = await survey(canvas);
      await act();
      await until(`${what} shows`, async () => {
        const after = await survey(canvas);
        return after.sum !== before.sum && after.opaque > 2000;
      });
    }
    await changesPicture("the coarser level", () => panel.getByLabel("Level of detail").selectOption("1"));
    await changesPicture("the skeleton", () => panel.getByRole("checkbox", { name: "Skeleton 11 joints" }).check());
    await changesPicture("the clip", () =>
      panel.getByRole("combobox", { name: "Clip", exact: true }).selectOption({ label: "wave" }),
    );
    await changesPicture("its playing", () => button(panel, "Play").click());
    await button(panel, "Pause").click();

    await panel.getByRole("tab", { name: "Uses" }).click();
    await panel.getByRole("list", { name: "Uses" }).getByRole("link", { name: "robot_shell.png" }).first().click();
    await panel.getByRole("heading", { name: "robot_shell.png" }).waitFor();
    await panel.getByRole("list", { name: "Used by" }).getByRole("link", { name: "robot.glb" }).first().waitFor();
  },
);

scenario(
  "a setting can be saved for one platform, and reset",
  { "smelt.toml": 'platforms = ["pc", "android"]\n', "content/crate.png": crate, "content/crate.png.asset": assetFile },
  async (page, project) => {
    await page.goto(`${project.address}#asset=crate.png`);
    const panel = inspector(page);
    const figure = (text: string) => panel.locator(".figures").getByText(text, { exact: true }).waitFor();
    const save = async () => {
      await button(panel, "Save").click();
      await button(panel, "Revert").waitFor({ state: "detached" });
    };
    await panel.getByLabel("Platform", { exact: true }).selectOption("android");
    await figure("ETC2");
    await panel.getByLabel("Reduce", { exact: true }).fill("3");
    await panel.getByLabel("Only for android").check();
    await save();
    await figure("32×32, 6 mips");
    await panel.getByLabel("Platform", { exact: true }).selectOption("pc");
    await figure("64×64, 7 mips");

    await button(panel, "Reset max_size").click();
    await save();
    await figure("256×256, 9 mips");
    assert.doesNotMatch(String(project.read("content/crate.png.asset")), /max_size/);
  },
);

/** Half a second of a tone, as mono 16-bit PCM. */
function tone() {
  const rate = 22050;
  const samples = Int16Array.from({ length: rate / 2 }, (_, at) => 12000 * Math.sin(at / 8));
  const chunk = (tag: string, ...parts: Buffer[]) => {
    const body = Buffer.concat(parts);
    return Buffer.concat([Buffer.from(tag), Buffer.from(Uint32Array.of(body.length).buffer), body]);
  };
  const format = Buffer.from(Uint16Array.of(1, 1, rate, 0, 2 * rate, 0, 2, 16).buffer);
  return chunk("RIFF", Buffer.from("WAVE"), chunk("fmt ", format), chunk("data", Buffer.from(samples.buffer)));
}

scenario(
  "a sound's product loads into the player, and follows its settings",
  { "content/tone.wav": tone() },
  async (page, project) => {
    await page.goto(`${project.address}#asset=tone.wav`);
    const panel = inspector(page);
    await panel.getByText("22050 Hz, mono").waitFor();
    await until("the player has it", () =>
      panel.locator("audio").evaluate((audio: HTMLAudioElement) => Math.abs(audio.duration - 0.5) < 0.1),
    );
    await panel.getByLabel("Channel count", { exact: true }).fill("2");
    await page.keyboard.press("Control+s");
    await panel.getByText("22050 Hz, stereo").waitFor();
  },
);
