import assert from "node:assert/strict";
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export type Files = Record<string, string | Buffer>;

/** A file of the demo's. */
export const art = (name: string) =>
  fs.readFileSync(fileURLToPath(new URL(`../../examples/crates/content/${name}`, import.meta.url)));

/** A project in a temporary folder, with a cache and an agent of its own. */
export class Project {
  readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), "smelt-browser-"));
  readonly root = path.join(this.folder, "project");
  address = "";
  private agent?: ChildProcess;

  constructor(files: Files) {
    fs.mkdirSync(path.join(this.root, "content"), { recursive: true });
    for (const [name, content] of Object.entries({ "smelt.toml": "", ...files })) this.write(name, content);
  }

  /** All at once, so that the agent never sees half a file. */
  write(name: string, content: string | Buffer) {
    const [draft, target] = [path.join(this.folder, "draft"), path.join(this.root, name)];
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(draft, content);
    fs.renameSync(draft, target);
  }

  read = (name: string) => fs.readFileSync(path.join(this.root, name));
  has = (name: string) => fs.existsSync(path.join(this.root, name));
  remove = (name: string) => fs.rmSync(path.join(this.root, name));

  /** A second start takes the same port. */
  async start() {
    assert.ok(process.env.SMELT, "Set SMELT to the path of the smelt executable");
    const port = this.address ? new URL(this.address).port : "0";
    const agent = spawn(path.resolve(process.env.SMELT), ["watch", "--port", port], {
      cwd: this.root,
      env: { ...process.env, SMELT_CACHE_DIR: path.join(this.folder, "cache") },
    });
    this.agent = agent;
    let errors = "";
    agent.stderr.on("data", (text) => (errors += text));
    this.address = await new Promise((resolve, reject) => {
      createInterface(agent.stdout).on("line", (line) => {
        const address = /http:\/\/127\.0\.0\.1:\S+/.exec(line);
        if (address) resolve(address[0]);
      });
      agent.on("error", reject).on("close", () => reject(new Error(`The agent ended: ${errors}`)));
    });
  }

  async stop() {
    const { agent } = this;
    if (!agent?.pid || agent.exitCode !== null || agent.signalCode !== null) return;
    agent.kill();
    const lastResort = setTimeout(() => agent.kill("SIGKILL"), 60_000);
    await once(agent, "exit");
    clearTimeout(lastResort);
  }

  async dispose() {
    await this.stop();
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
