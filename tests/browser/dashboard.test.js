// A real perfd measures the scripted game, and Chromium reads the dashboard.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

const CONFIG = `name = "scripted"
run = "python3 game.py"
[suites.default]
scenes = ["horde"]
entities = [10, 100]
sizes = ["320x180", "640x360"]
frames = 4
`;

function makeRepository(folder) {
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=", ...words], { cwd: folder });
  git("init", "--quiet");
  copyFileSync("tests/e2e/games/scripted.py", join(folder, "game.py"));
  writeFileSync(join(folder, "perf.toml"), CONFIG);
  return (subject, script) => {
    writeFileSync(join(folder, "game.json"), JSON.stringify(script));
    git("add", "game.py", "game.json", "perf.toml");
    git("commit", "--quiet", "--no-gpg-sign", "--message", subject);
  };
}

test("the dashboard fills as commits are measured", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "perfd-test-"));
  const commit = makeRepository(folder);
  const options = ["--repo", folder, "--data", join(folder, "data"), "--poll", "0.2"];
  const perfd = spawn("build/bin/perfd", ["serve", ...options, "--listen", "127.0.0.1:0"]);
  t.after(async () => {
    perfd.kill();
    await once(perfd, "exit");
    rmSync(folder, { recursive: true });
  });
  const url = String(await once(perfd.stdout, "data")).match(/http\S+/)[0];

  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));

  await page.goto(url);
  await page.getByText("No results yet").waitFor();

  commit("Start", {});
  commit("<img src=x> breaks it", { fault_at: "start", fault: "exit" });
  commit("Slow it down", { ai_ms: 5 });
  for (const name of [/Start run \d/, /breaks it failed/, /Slow it down run \d/]) {
    await page.getByRole("button", { name }).waitFor();
  }

  const legendAtRightEdge = async (title) => {
    const chart = page.getByRole("figure").filter({ hasText: title });
    const { width } = await chart.locator(".u-over").boundingBox();
    await chart.locator(".u-over").hover({ position: { x: width - 5, y: 50 } });
    await chart.locator(".u-value:not(:empty)").first().waitFor();
    return chart.locator(".u-value").allTextContents();
  };
  const [hovered, ...times] = await legendAtRightEdge("horde at 640x360");
  assert.match(hovered, /Slow it down/);
  assert.deepEqual(times, ["7.51", "7.6"]);
  assert.deepEqual(await legendAtRightEdge("against entities"), [
    "100",
    "7.6",
    "7.6",
    "7.6",
    "7.6",
    "16.7",
  ]);

  await page.getByLabel("metric").selectOption("draw_calls.max");
  await page.getByRole("button", { name: "<img src=x> breaks it failed" }).click();
  await page.reload();
  await page.getByText("the last words of the game").waitFor();
  assert.deepEqual((await legendAtRightEdge("horde at 320x180")).slice(1), ["9", "9"]);
  assert.deepEqual(complaints, []);
});
