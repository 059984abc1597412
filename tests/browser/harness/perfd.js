// A real perfd on loopback, which a test can stop, freeze and start again.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const BIN = resolve(process.env.PERFD_BIN ?? "build/bin");
export const TOKEN = "a-token-for-tests";
/** Only a test that is failing waits this long. */
export const PATIENCE_MS = 120_000;
/** Options with which perfd soon sees a commit, and soon has measured it. */
export const QUICKLY = ["--poll", "0.2", "--rounds", "2", "--solo-rounds", "3"];

export const serve = (data, ...options) => new Perfd(data, options).start();
export const startPerfd = (repo, data, ...options) => serve(data, "--repo", repo, ...options);

/** Asks until the answer is truthy, and returns it. */
export async function until(what, ask) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export class Perfd {
  url;
  log = "";
  #options;
  #env;
  #port;
  #child;
  #exited;

  constructor(data, options, { env = {}, port = 0 } = {}) {
    // Workers queue at a lock in the temporary folder, and a frozen perfd would hold up the rest.
    const TMPDIR = resolve(data, "tmp");
    mkdirSync(TMPDIR, { recursive: true });
    this.#options = ["--data", data, ...options];
    this.#env = { ...process.env, PERFD_TOKEN: TOKEN, TMPDIR, ...env };
    this.#port = port;
  }

  /** After a stop it takes the same port again, so that an open page finds it. */
  async start() {
    this.#child = spawn(
      `${BIN}/perfd`,
      ["serve", "--listen", `127.0.0.1:${this.#port}`, ...this.#options],
      { env: this.#env, stdio: ["ignore", "pipe", "pipe"] },
    );
    this.#child.stderr.on("data", (bytes) => (this.log += bytes));
    this.#exited = once(this.#child, "close");
    const [announcement] = await Promise.race([once(this.#child.stdout, "data"), this.#exited]);
    this.url = String(announcement).match(/http\S+/)?.[0];
    if (!this.url) throw new Error(`perfd did not start: ${this.log}`);
    this.#port = new URL(this.url).port;
    return this;
  }

  async stop() {
    this.#child?.kill();
    this.thaw();
    await this.#exited;
  }

  /** Connections are still accepted, and never answered. */
  freeze() {
    this.#child.kill("SIGSTOP");
  }

  thaw() {
    this.#child?.kill("SIGCONT");
  }

  get(path) {
    return this.#ask(path, TOKEN, {});
  }

  post(path, body = {}, token = TOKEN) {
    return this.#ask(path, token, { method: "POST", body: JSON.stringify(body) });
  }

  /** The job, once it has ended in any way. */
  ended(id) {
    return until(`job ${id}`, async () => {
      const job = await this.get(`jobs/${id}`);
      return job.state !== "queued" && job.state !== "running" && job;
    });
  }

  async #ask(path, token, request) {
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const reply = await fetch(`${this.url}/api/v1/${path}`, { ...request, headers });
    if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
    return reply.json();
  }
}
