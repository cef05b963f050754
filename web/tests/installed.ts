// Not a part of `npm test`: tests/install runs this on each way of installing Smelt.

import { asset, built, inspector, reaches, scenario, survey, until } from "./harness";
import { art } from "./project";

scenario(
  "the program brings its whole browser",
  { "content/robot.glb": art("robot.glb"), "content/robot_shell.png": art("robot_shell.png") },
  async (page, project) => {
    await page.goto(`${project.address}#asset=robot.glb`);
    await reaches(page, "robot.glb", built);
    await asset(page, "robot_shell.png").locator("img").waitFor();
    const preview = inspector(page).getByRole("img", { name: "3D preview" });
    await until("the robot is drawn", async () => (await survey(preview)).opaque > 2000);
  },
);
