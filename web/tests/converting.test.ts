import assert from "node:assert/strict";
import { asset, built, button, inspector, lists, reaches, scenario } from "./harness";
import { art } from "./project";

const crate = art("props/crate.png");
const copyRule = '[[rule]]\nmatch = "**/*.txt"\ntype = "copy"\n';

scenario(
  "a failure shows first, with its log, and clears once the file is fixed",
  { "content/broken.png": "no image", "content/sound.png": crate },
  async (page, project) => {
    await page.goto(project.address);
    await reaches(page, "broken.png", "Failed");
    await reaches(page, "sound.png", built);
    const jobs = page.getByRole("list", { name: "Jobs" });
    await jobs.locator("[data-result=built]").first().waitFor();
    await jobs.locator("[data-result=failed]").waitFor();
    assert.equal(await jobs.locator(".job").first().getAttribute("data-result"), "failed");
    await button(jobs, "Log of broken.png").click();
    await jobs.locator(".log .diagnostics .bad").waitFor();
    await asset(page, "broken.png").click();
    await inspector(page).locator(".diagnostics .bad").first().waitFor();

    project.write("content/broken.png", crate);
    await reaches(page, "broken.png", built);
    await jobs.locator("[data-result=failed]").waitFor({ state: "detached" });
    await inspector(page).getByText("PSNR", { exact: true }).waitFor();
    await inspector(page).locator(".diagnostics .bad").first().waitFor({ state: "detached" });
    await asset(page, "broken.png").locator("img").waitFor();
  },
);

scenario(
  "the page outlasts the agent, and then forces conversions of fresh assets",
  { "smelt.toml": copyRule, "content/a.txt": "a", "content/b.txt": "b", "content/c.txt": "c", "content/d.txt": "d" },
  async (page, project) => {
    await page.goto(project.address);
    for (const name of "abcd") await reaches(page, `${name}.txt`, built);
    await project.stop();
    await page.getByText("Disconnected").waitFor();
    project.remove("content/d.txt");
    await project.start();
    await page.getByText("Disconnected").waitFor({ state: "detached" });
    await lists(page, ["a.txt", "b.txt", "c.txt"]);
    for (const name of "abc") await reaches(page, `${name}.txt`, "Up to date");

    await asset(page, "a.txt").click({ button: "right" });
    assert.ok((await page.getByRole("menu").boundingBox())!.width < 400);
    await page.getByRole("menuitem", { name: "Convert" }).click();
    await reaches(page, "a.txt", "Converted");
    await reaches(page, "b.txt", "Up to date");

    for (const key of ["ArrowRight", "Shift+ArrowRight", "Shift+F10"]) await page.keyboard.press(key);
    await page.getByRole("menuitem", { name: "Convert 2 assets" }).press("Enter");
    await reaches(page, "b.txt", "Converted");
    await reaches(page, "c.txt", "Converted");
  },
);

scenario("a mistake in the project shows until it is mended", {}, async (page, project) => {
  await page.goto(project.address);
  await page.getByText("No assets yet").waitFor();
  project.write("smelt.toml", "[[rule\n");
  await page.getByRole("alert").getByText("smelt.toml:1").waitFor();
  project.write("smelt.toml", copyRule);
  project.write("content/a.txt", "a");
  await page.getByRole("alert").waitFor({ state: "detached" });
  await reaches(page, "a.txt", built);
});

scenario("the token leaves the address, lasts through a reload, and is needed", {}, async (page, project) => {
  const bare = `${new URL(project.address).origin}/`;
  await page.goto(`${bare}?token=wrong`);
  await page.getByText("lacks the agent's token").waitFor();
  await page.goto(project.address);
  await page.getByText("No assets yet").waitFor();
  assert.equal(page.url(), bare);
  await page.reload();
  await page.getByText("No assets yet").waitFor();
});

const markup = "<b id=planted>bold & 100% + #1";
scenario(
  "names and tool output that look like HTML are shown as text",
  {
    "smelt.toml": copyRule,
    [`content/<i id=planted>/${markup}.txt`]: markup,
    "content/bad.frag": "#version 450\n#error <u id=planted>\nvoid main() {}\n",
  },
  async (page, project) => {
    await page.goto(`${project.address}#asset=${encodeURIComponent(`<i id=planted>/${markup}.txt`)}`);
    await inspector(page)
      .getByRole("heading", { name: `${markup}.txt` })
      .waitFor();
    await inspector(page).getByText(markup, { exact: true }).waitFor();
    await page.getByRole("treeitem", { name: "<i id=planted>" }).waitFor();
    await page
      .getByRole("list", { name: "Jobs" })
      .getByText(/<\s*u id\s*=\s*planted\s*>/)
      .first()
      .waitFor();
    assert.equal(await page.locator("#planted").count(), 0);
  },
);

const slowRule = `[[rule]]
match = "*.txt"
type = "command"
run = ["sh", "-c", 'test -e ../hurry || sleep 600; cp "$$1" "$$2"', "sh", "$(Input)", "$(Output)"]
`;

scenario(
  "a running job can be cancelled, and then retried",
  { "smelt.toml": slowRule, "content/slow.txt": "slow" },
  async (page, project) => {
    await page.goto(project.address);
    await page.getByRole("progressbar", { name: "Progress of slow.txt" }).waitFor();
    await reaches(page, "slow.txt", "Converting");
    await button(page, "Cancel slow.txt").click();
    await reaches(page, "slow.txt", "Unknown");
    await page.getByRole("progressbar").waitFor({ state: "detached" });
    project.write("../hurry", "");
    await button(page, "Retry slow.txt").click();
    await reaches(page, "slow.txt", built);
  },
);
