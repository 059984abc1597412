// A team's server, after months of use: three projects, with alerts, uploads and mishaps.
//
//   const team = await startTeam();
//   await page.goto(`${team.url}?page=alerts&id=${team.alerts.pause}`);
//   await page.getByText(team.commits.pauseCulprit.subject).waitFor();
//   await team.stop();
//
// Projects are in order of name, so an address with no `project` shows "bare", not "game".
// Each call serves a copy of its own. team/histories.js names the commits, and team/build.js the
// tokens, runs, jobs, comparisons and alerts. To look at it, building it if FOLDER is new:
//
//   node tests/browser/team.js FOLDER PORT
//
// With PERFD_TEAM=FOLDER, tests copy that one, whichever perfd built it.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { BIN, scratchFolder, SCRIPTED_GAME, TOKEN } from "./harness.js";
import { buildTeam } from "./team/build.js";
import { TeamServer } from "./team/server.js";

export { LOAD, LONG_LABEL, OTHER_CPU, SLOWDOWN } from "./team/build.js";
export {
  BUILD_ERROR,
  HITCH,
  LONG_SCOPE,
  LONG_TAG,
  NOISY_CASE,
  PAUSE_MAX_MS,
  REPAINTED_CASE,
  STRAY_CASE,
} from "./team/histories.js";
export { COMMIT_URL } from "./team/server.js";

const isBuilt = (folder) => existsSync(join(folder, "facts.json"));
const digest = (...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");

/** Changes with anything that would build another world. */
function fingerprint() {
  const sources = ["tests/browser/team", "tests/browser/harness"].flatMap((folder) =>
    readdirSync(folder).map((name) => join(folder, name)),
  );
  const files = [`${BIN}/perfd`, `${BIN}/perfctl`, ...sources].map((file) => readFileSync(file));
  return digest(...files, SCRIPTED_GAME, `${availableParallelism()} of ${cpus()[0].model}`);
}

/** Test files run side by side, so the first to get the lock builds it for them all. */
async function sharedWorld() {
  // Each folder of programs keeps only its newest world.
  const shelf = resolve("build/team", digest(BIN));
  const folder = join(shelf, fingerprint());
  mkdirSync(shelf, { recursive: true });
  // It holds the lock until its input closes, which happens even if this process is killed.
  const lock = spawn("flock", [`${shelf}.lock`, "sh", "-c", "echo; cat"]);
  await once(lock.stdout, "data");
  try {
    if (!isBuilt(folder)) {
      rmSync(shelf, { recursive: true });
      await buildTeam(folder);
    }
  } finally {
    lock.stdin.end();
  }
  return folder;
}

async function serveTeam(folder, port) {
  const facts = JSON.parse(readFileSync(join(folder, "facts.json")));
  const team = Object.assign(await new TeamServer(folder, port).start(), facts);
  await team.idle();
  return team;
}

/** An idle `TeamServer` on a fresh copy, with the facts as its properties. */
export async function startTeam() {
  const copy = scratchFolder();
  cpSync(process.env.PERFD_TEAM ?? (await sharedWorld()), copy, { recursive: true });
  return serveTeam(copy);
}

async function main(folder, port) {
  if (!isBuilt(folder)) {
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      throw new Error(`${folder} holds something else; name an empty folder`);
    }
    await buildTeam(folder);
  }
  if (port === undefined) return;
  const team = await serveTeam(folder, port);
  console.log(`Serving ${team.url}. The admin token is ${TOKEN}; see also ${folder}/facts.json.`);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => team.stop());
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, port] = process.argv.slice(2);
  if (folder) await main(resolve(folder), port);
  else console.error("usage: node tests/browser/team.js FOLDER [PORT]");
}
