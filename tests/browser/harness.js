// A real perfd, and a real Chromium to read it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

import { chromium } from "playwright-core";

export const BIN = process.env.PERFD_BIN ?? "build/bin";
export const TOKEN = "a-token-for-tests";

export const startPerfd = (repo, data, ...options) => serve(data, "--repo", repo, ...options);

export async function serve(data, ...options) {
  const perfd = spawn(
    `${BIN}/perfd`,
    ["serve", "--data", data, "--listen", "127.0.0.1:0", ...options],
    { env: { ...process.env, PERFD_TOKEN: TOKEN }, stdio: ["ignore", "pipe", "pipe"] },
  );
  let log = "";
  perfd.stderr.on("data", (bytes) => (log += bytes));
  const exited = once(perfd, "close");
  const [announcement] = await Promise.race([once(perfd.stdout, "data"), exited]);
  const url = String(announcement).match(/http\S+/)?.[0];
  if (!url) throw new Error(`perfd did not start: ${log}`);
  async function stop() {
    perfd.kill();
    await exited;
  }
  return { url, stop };
}

export function launchChromium() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath });
}
