// A project whose budget is on a frame rate, which halves.
import assert from "node:assert/strict";
import { it } from "node:test";

import {
  launchChromium,
  openPage,
  QUICKLY,
  Repository,
  scratchFolder,
  SCRIPTED_GAME,
  startPerfd,
} from "./harness.js";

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
  const repo = new Repository();
  const at = (fps) => ({ "game.json": { scenes: [{ name: "pause" }], counters: { fps } } });
  repo.commit("Start", { "game.py": SCRIPTED_GAME, "perf.toml": CONFIG, ...at(60) });
  repo.commit("Halve the rate", at(30));
  const perfd = await startPerfd(repo.folder, scratchFolder(), ...QUICKLY);
  const browser = await launchChromium();
  try {
    const page = await openPage(browser, perfd.url);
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
        [outcome, subject.split(" · ")[0], base, head, change, budget],
        ["✕ fail", "pause at 320x180 fps.median, higher is better", "60", "30", "-50%", "-3%"],
      );
    }

    await page.goto(perfd.url);
    await page.getByText("1 open alert").waitFor();
    assert.deepEqual(await firstRowOf("Budgets"), [
      `fps.median -3% pause at 320x180, since ${repo.git("rev-parse", "--short=7", "HEAD~")}`,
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
    assert.deepEqual(page.complaints, []);
  } finally {
    await browser.close();
    await perfd.stop();
  }
});
