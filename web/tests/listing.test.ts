import assert from "node:assert/strict";
import { asset, assets, button, lists, reaches, scenario, until } from "./harness";
import { art } from "./project";

scenario(
  "the search, folders and filters narrow the list, and groups order it",
  {
    "content/notes.doc": "notes",
    "content/props/bad.png": "no image",
    "content/props/plants/leaf.png": art("props/leaf.png"),
    "content/shaders/leaf.frag": "#version 450\nvoid main() {}\n",
  },
  async (page, project) => {
    const [notes, bad, leaf, shader] = ["notes.doc", "props/bad.png", "props/plants/leaf.png", "shaders/leaf.frag"];
    await page.goto(project.address);
    await reaches(page, notes, "Not convertible");
    await reaches(page, bad, "Failed");
    await reaches(page, leaf, "Converted");
    await reaches(page, shader, "Converted");

    await page.getByLabel("Grouping").selectOption("state");
    await lists(page, [bad, leaf, shader, notes]);
    await page.getByLabel("Grouping").selectOption("type");
    await lists(page, [notes, shader, bad, leaf]);

    const filters = page.getByRole("navigation", { name: "Filters" });
    await page.getByLabel("Search assets").fill("LEAF");
    await lists(page, [shader, leaf]);
    await filters.getByRole("button", { name: "Texture" }).click();
    await lists(page, [leaf]);
    await filters.getByRole("button", { name: "Failed" }).click();
    await button(page, "Clear the search and filters").click();
    await filters.getByRole("treeitem", { name: "props" }).click();
    await lists(page, [bad, leaf]);
    for (const key of ["ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
    await lists(page, [leaf]);
  },
);

scenario("100,000 assets take few elements, and thumbnails only where they show", {}, async (page, project) => {
  const nameOf = (index: number) =>
    `set_${String(Math.floor(index / 100)).padStart(3, "0")}/tile_${String(index).padStart(5, "0")}.png`;
  const listed = Array.from({ length: 100_000 }, (_, index) => ({
    name: nameOf(index),
    type: "texture",
    state: "no_change",
    changed: 0,
  }));
  const asked = new Set<string>();
  const picture = art("props/leaf.png");
  await page.route("**/api/assets", (route) => route.fulfill({ json: { revision: 0, assets: listed } }));
  await page.route("**/api/thumbnail?*", (route) => {
    asked.add(new URL(route.request().url()).searchParams.get("asset")!);
    return route.fulfill({ contentType: "image/png", body: picture });
  });

  const list = page.getByRole("listbox", { name: "Assets" });
  const seen = new Set<string>();
  async function checkScreenWith(index: number) {
    await asset(page, nameOf(index)).locator("img").waitFor();
    const onScreen = await list.evaluate((list) => {
      const frame = list.getBoundingClientRect();
      return [...list.querySelectorAll<HTMLElement>("[role=option]")]
        .filter(
          (item) => item.getBoundingClientRect().bottom > frame.top && item.getBoundingClientRect().top < frame.bottom,
        )
        .map((item) => item.title);
    });
    for (const name of onScreen) seen.add(name);
    await until("all on screen have been asked for", () => onScreen.every((name) => asked.has(name)));
    assert.deepEqual(asked, seen);
    assert.ok((await assets(page).count()) < 100);
    assert.ok((await page.locator("*").count()) < 2000);
  }

  await page.goto(project.address);
  await page.getByText("100,000 assets").waitFor();
  await checkScreenWith(0);
  await list.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await checkScreenWith(99_999);
  await page.getByLabel("Search assets").fill("tile_54321");
  await lists(page, [nameOf(54_321)]);
  await button(page, "List").click();
  await checkScreenWith(54_321);
});
