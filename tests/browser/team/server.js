// The team's perfd, with its settings and its lab, on a folder that has the three repositories.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { Perfd, until } from "../harness.js";
import { startNomad } from "./nomad.js";

export const COMMIT_URL = "https://forge.example/commit/";

// With a depth of 0, perfd measures only the commits that are queued, and still investigates.
// A profile would be of Python, and take 20 s.
const project = (name) => `[projects.${name}]
repo = "${name}"
depth = 0
profile = false
max_rounds = 10`;

const settings = (nomad) => `[nomad]
address = "${nomad}"

${project("game")}
commit_url = "${COMMIT_URL}"

${project("lab")}
classes = ["desktop", "handheld"]
rounds = 2

${project("bare")}
rounds = 2
`;

export class TeamServer extends Perfd {
  #nomad;

  constructor(folder, port) {
    super(join(folder, "data"), ["--config", join(folder, "perfd.toml")], {
      env: { SLOWDOWN_FILE: join(folder, "slowdown") },
      port,
    });
    this.folder = folder;
  }

  async start() {
    this.#nomad = await startNomad(join(this.folder, "nodes"), () => this.url);
    writeFileSync(join(this.folder, "perfd.toml"), settings(this.#nomad.url));
    return super.start().catch(async (error) => {
      await this.#nomad.stop();
      throw error;
    });
  }

  async stop() {
    await super.stop();
    await this.#nomad.stop();
  }

  /** From now on, whatever the server's own machine plays takes `factor` times as long. */
  setSlowdown(factor) {
    writeFileSync(join(this.folder, "slowdown"), String(factor));
  }

  /** Waits until no job is waiting or running, and perfd has drawn its conclusions. */
  idle() {
    return until("perfd to be idle", async () => {
      const { waiting, running, reviewing } = await this.get("status");
      return waiting === 0 && running.length === 0 && !reviewing;
    });
  }
}
