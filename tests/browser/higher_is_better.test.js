// A project whose budget is on a frame rate, which halves.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it } from "node:test";

import { launchChromium, startPerfd } from "./harness.js";

const CONFIG = `name = "scripted"
run = "python3 -S game.py"
[suites.default]
sizes = ["320x180"]
warmup_frames = 2
frames = 10
[channels.fps]
better = "higher"
unit = "fps"
[[budgets]]
metric = "fps.median"
max_decrease = "3%"
`;

it("shows a metric that is better higher in its own unit, and its fall as a failure", async () => {
  const folder = mkdtempSync(join(tmpdir(), "perfd-test-"));
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=", ...words], { cwd: folder });
  function commit(subject, fps) {
    const script = { scenes: [{ name: "pause" }], counters: { fps } };
    writeFileSync(join(folder, "game.json"), JSON.stringify(script));
    git("add", "game.py", "game.json", "perf.toml");
    git("commit", "--quiet", "--no-gpg-sign", "--message", subject);
  }
  git("init", "--quiet", "--initial-branch", "main");
  copyFileSync("tests/e2e/games/scripted.py", join(folder, "game.py"));
  writeFileSync(join(folder, "perf.toml"), CONFIG);
  commit("Start", 60);
  commit("Halve the rate", 30);
  const perfd = await startPerfd(
    folder,
    join(folder, "data"),
    ...["--name", "scripted", "--poll", "0.2", "--rounds", "2", "--solo-rounds", "3"],
  );
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const follow = (name) => page.getByRole("link", { name }).first().click();
    const heading = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
    async function firstRowOf(name) {
      const row = page.getByRole("group", { name, exact: true }).locator("tbody tr").first();
      await row.waitFor();
      const cells = await row.locator("td").allInnerTexts();
      return cells.map((text) => text.replace(/\s+/g, " ").trim());
    }
    async function assertFallFails() {
      const [outcome, subject, base, head, change, , budget] = await firstRowOf("Changes");
      assert.deepEqual(
        [outcome, subject, base, head, change, budget],
        ["✕ fail", "pause at 320x180 fps.median, higher is better", "60", "30", "-50%", "-3%"],
      );
    }

    await page.goto(perfd.url);
    await page.getByText("1 open alert").waitFor();
    await page.getByText("Changes are since").waitFor();
    assert.deepEqual(await firstRowOf("Budgets"), [
      "fps.median -3% pause at 320x180",
      "30 fps limit 58.2",
      "none left",
      "✕ over",
    ]);

    await page.locator(".card", { hasText: "Who should look" }).getByText("Halve the rate").click();
    await heading("Alert 1");
    await assertFallFails();

    await follow("The whole comparison");
    await heading("Changes, worst first");
    await assertFallFails();

    await page.goBack();
    await follow("See it in the history");
    await heading("fps.median, in fps, of pause at 320x180; higher is better");

    await follow("Halve the rate");
    await page.getByRole("cell", { name: "fps, higher is better", exact: true }).waitFor();
  } finally {
    await browser.close();
    await perfd.stop();
    rmSync(folder, { recursive: true });
  }
});
