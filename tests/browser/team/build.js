// Has a real perfd live through the team's past, and notes what came of it.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

import { BIN, scratchFolder, TOKEN, until } from "../harness.js";
import { writeHistories } from "./histories.js";
import { TeamServer } from "./server.js";

export const LONG_LABEL = "nightly_build_with_every_option_".repeat(5).slice(0, 150);
export const OTHER_CPU = "Borrowed Laptop 3000";
export const SLOWDOWN = 1.4;
export const LOAD = 4;
const COPIES = 55;

class Past {
  facts = { tokens: {}, runs: {}, jobs: {}, comparisons: {}, alerts: {} };

  constructor(folder) {
    this.facts.commits = writeHistories(folder);
    this.perfd = new TeamServer(folder);
    this.perfd.setSlowdown(1);
  }

  hash(name) {
    return this.facts.commits[name].hash;
  }

  async live() {
    await this.perfd.start();
    await this.perfd.idle();
    await this.makeTokens();
    await this.compare("thinned", "first", "underLoad");
    const thinned = await this.perfd.get(`comparisons/${this.facts.comparisons.thinned}`);
    Object.assign(this.facts.runs, {
      thinnedBase: thinned.base_run,
      thinnedHead: thinned.head_run,
    });
    await this.perfd.idle();
    await this.perfd.stop();
    this.fillLists();
    await this.perfd.start();
    const [uploads] = await Promise.all([
      this.playElsewhere(),
      this.measureGame(),
      this.measureLab("desktop"),
      this.measureLab("handheld"),
    ]);
    for (const [name, run] of Object.entries(uploads)) {
      this.facts.runs[name] = (await this.perfd.post("runs", run)).id;
    }
    await this.importCaptures();
    await this.perfd.idle();
    await this.findAlerts();
    await this.perfd.stop();
    this.markRuns();
  }

  async makeTokens() {
    for (const [name, role] of Object.entries({ ann: "write", bob: "write", reader: "read" })) {
      this.facts.tokens[name] = await this.perfd.post("tokens", { name, role });
    }
  }

  async measureGame() {
    await this.measure(["bareStart", "bareTip"], { project: "bare" });
    await this.measure(["first"]);
    this.perfd.setSlowdown(LOAD);
    await this.measure(["underLoad"]);
    this.perfd.setSlowdown(1);
    await this.measure(["smallCost", "noisy", "excluded", "v2", "drawCulprit"]);
    await this.alertOn("drawCulprit");
    await this.measure(["drawFix", "stray", "beforeSuspects", "hordeCulprit"]);
    await this.measure(["hitch", "innocent"]);
    await this.perfd.idle();

    const failed = await this.queue({ head: this.hash("broken") });
    this.facts.jobs.failed = (await this.outcome(failed, "failed")).id;
    await this.compare("inconclusive", "smallCost", "noisy");
    await this.compare("repainted", "merged", "unfollowed");
    this.perfd.setSlowdown(SLOWDOWN);
    await this.measure(["firstSlow", "longTag", "tip"]);
  }

  async measureLab(machineClass) {
    // One by one, since a lab would start them together.
    for (const name of ["labStart", "labGood", "labCulprit"]) {
      await this.measure([name], { project: "lab", class: machineClass });
    }
  }

  async queue(request) {
    const { secret } = this.facts.tokens.ann;
    return (await this.perfd.post("jobs", { project: "game", ...request }, secret)).id;
  }

  async outcome(id, state = "done") {
    const job = await this.perfd.ended(id);
    assert.equal(job.state, state, job.error);
    return job;
  }

  /** In order, and ahead of perfd's own jobs, so that it judges them all together. */
  async measure(names, where = {}) {
    const ids = [];
    for (const name of names) {
      ids.push(await this.queue({ head: this.hash(name), priority: 40 - ids.length, ...where }));
    }
    for (const [index, name] of names.entries()) {
      const runs = where.class ? (this.facts.runs[where.class] ??= {}) : this.facts.runs;
      runs[name] = (await this.outcome(ids[index])).run;
    }
  }

  async compare(name, base, head) {
    const job = await this.outcome(
      await this.queue({ base: this.hash(base), head: this.hash(head) }),
    );
    this.facts.jobs[name] = job.id;
    this.facts.comparisons[name] = job.comparison;
  }

  alertOn(name) {
    return until(`an alert on ${name}`, async () => {
      const { alerts } = await this.perfd.get("alerts");
      return alerts.find(({ culprit }) => culprit.hash === this.hash(name));
    });
  }

  async findAlerts() {
    for (const [name, culprit] of Object.entries({
      resolved: "drawCulprit",
      suspects: "hordeCulprit",
      pause: "pauseCulprit",
      handheld: "labCulprit",
    })) {
      const alert = await this.alertOn(culprit);
      this.facts.alerts[name] = alert.id;
      this.facts.comparisons[name] = alert.comparison;
    }
  }

  perfctl(...words) {
    return promisify(execFile)(`${BIN}/perfctl`, words, {
      cwd: join(this.perfd.folder, "game"),
      env: {
        ...process.env,
        XDG_CACHE_HOME: scratchFolder(),
        PERFD_URL: this.perfd.url,
        PERFD_TOKEN: TOKEN,
      },
    });
  }

  async playElsewhere() {
    const runs = {};
    const file = join(scratchFolder(), "run.json");
    for (const [name, commit, label] of [
      ["uploadBase", "hitch", "laptop"],
      ["uploadHead", "innocent", LONG_LABEL],
    ]) {
      await this.perfctl("run", "--rev", this.hash(commit), "--label", label, "--output", file);
      runs[name] = JSON.parse(readFileSync(file));
      runs[name].machine.cpu = OTHER_CPU;
    }
    return runs;
  }

  async importCaptures() {
    const folder = scratchFolder();
    for (const [name, commit, ms] of [
      ["importBase", "v2", 10],
      ["importHead", "tip", 15],
    ]) {
      const files = [0, 1, 2, 3, 4].map((round) => {
        const file = join(folder, `${name}-${round}.csv`);
        const row = (_, frame) => `game.exe,1,0x1,${ms + round / 100 + (frame % 4) / 4}\n`;
        const rows = Array.from({ length: 60 }, row).join("");
        writeFileSync(file, `Application,ProcessID,SwapChainAddress,MsBetweenPresents\n${rows}`);
        return file;
      });
      await this.perfctl(
        "import",
        ...files,
        "--rev",
        this.hash(commit),
        "--label",
        name,
        "--upload",
      );
      this.facts.runs[name] = (await this.perfd.get("runs?limit=1")).runs[0].id;
    }
  }

  /** Only while perfd is stopped. Python has SQLite, and Node 18 does not. */
  sql(script) {
    const program = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
    execFileSync("/usr/bin/python3", [
      "-c",
      program,
      join(this.perfd.folder, "data/perfd.db"),
      script,
    ]);
  }

  /** Real ones would take a minute. These are the oldest, so they hide nothing on a first page. */
  fillLists() {
    const { jobs, comparisons } = this.facts;
    const copy = `
      INSERT INTO comparisons SELECT * FROM comparison;
      UPDATE job SET comparison_id = last_insert_rowid();
      INSERT INTO jobs SELECT * FROM job;`;
    this.sql(`BEGIN;
      CREATE TEMP TABLE job AS SELECT * FROM jobs WHERE id = ${jobs.thinned};
      CREATE TEMP TABLE comparison AS SELECT * FROM comparisons WHERE id = ${comparisons.thinned};
      UPDATE job SET id = NULL;
      UPDATE comparison SET id = NULL;
      ${copy.repeat(COPIES)}
      COMMIT`);
  }

  /**
   * The real load on this machine must not decide which runs are flagged. Excluding by the API
   * would measure the commit again, and retention would thin the old results too.
   */
  markRuns() {
    const { runs } = this.facts;
    this.sql(`
      UPDATE runs SET under_load = (id = ${runs.underLoad}), excluded = (id = ${runs.excluded});
      UPDATE runs SET thinned = 1 WHERE id IN (${runs.thinnedBase}, ${runs.thinnedHead});
      DELETE FROM run_files WHERE run_id IN (SELECT id FROM runs WHERE thinned)`);
  }
}

/** Fills `folder`. Its facts.json comes last, so a folder that has one is whole. */
export async function buildTeam(folder) {
  const past = new Past(folder);
  try {
    await past.live();
  } catch (error) {
    throw new Error(`${error.message}\nperfd's log ends:\n${past.perfd.log.slice(-3000)}`, {
      cause: error,
    });
  } finally {
    await past.perfd.stop();
  }
  // Checkouts know their own paths, so a copy must make its own.
  const checkouts = ["game", "bare"].map((name) => `data/projects/${name}/checkouts`);
  for (const name of ["nodes", ...checkouts]) rmSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, "facts.json"), JSON.stringify(past.facts, null, 2));
}
