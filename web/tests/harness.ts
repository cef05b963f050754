import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { chromium, type Browser, type Locator, type Page } from "playwright-core";
import { Project, type Files } from "./project";

const patience = 60_000;

let browser: Browser;
before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    // WebGL in software, for machines with no GPU.
    args: ["--disable-quic", "--enable-unsafe-swiftshader"],
  });
});
after(() => browser.close());

/** SMELT_BROWSER_BUNDLE names a folder from `npm run bundle`, to try without building the executable again. */
async function substituteBundle(page: Page) {
  const folder = process.env.SMELT_BROWSER_BUNDLE;
  if (!folder) return;
  await page.route(
    ({ pathname }) => ["/", "/main.js", "/main.css"].includes(pathname),
    async (route) => {
      const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
      await route.fulfill({ response: await route.fetch(), path: path.join(folder, name) });
    },
  );
}

/** A test with a running agent and a blank page. It also fails if the page throws or breaks its security policy. */
export function scenario(name: string, files: Files, run: (page: Page, project: Project) => Promise<void>) {
  test(name, { timeout: 5 * patience }, async (context) => {
    const project = new Project(files);
    // Without motion, clips start paused and nothing spins, which spares a loaded machine.
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, reducedMotion: "reduce" });
    context.after(async () => {
      await page.unrouteAll({ behavior: "ignoreErrors" });
      await page.close();
      await project.dispose();
    });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.setDefaultTimeout(patience);
    await substituteBundle(page);
    await project.start();
    await run(page, project);
    assert.deepEqual(faults, []);
  });
}

export async function until(what: string, holds: () => unknown) {
  const deadline = Date.now() + patience;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}`);
    await setTimeout(50);
  }
}

export const assets = (page: Page) => page.getByRole("listbox", { name: "Assets" }).getByRole("option");
export const asset = (page: Page, name: string) => assets(page).and(page.getByTitle(name, { exact: true }));
export const inspector = (page: Page) => page.getByRole("complementary", { name: "Inspector" });
export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });

/** Either will do after a file is written, since a late event has the agent check a converted asset again. */
export const built = /^(Converted|Up to date)$/;

export function reaches(page: Page, name: string, state: string | RegExp) {
  return asset(page, name).getByText(state, { exact: true }).waitFor();
}

export async function lists(page: Page, names: string[]) {
  const shown = () => assets(page).evaluateAll((items) => items.map((item) => item.getAttribute("title")));
  await until(`the list is ${names}`, async () => String(await shown()) === String(names));
}

/** How many of a canvas's pixels are opaque, how many of those have a colour, and their sum. */
export function survey(canvas: Locator) {
  return canvas.evaluate((element: HTMLCanvasElement) => {
    const { data } = element.getContext("2d")!.getImageData(0, 0, element.width || 1, element.height || 1);
    const totals = { opaque: 0, coloured: 0, sum: 0 };
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 255) continue;
      totals.opaque += 1;
      totals.coloured += Number(Math.abs(data[at] - data[at + 2]) > 24);
      totals.sum += data[at] + data[at + 1] + data[at + 2];
    }
    return totals;
  });
}
