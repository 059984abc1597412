// With a depth of 0 nothing is measured, so this needs no Nomad.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";

import { launchChromium, openPage, scratchFolder, serve } from "./harness.js";

it("keeps classes of machine apart, and stays on the one that was picked", async () => {
  const folder = scratchFolder();
  const settings = join(folder, "perfd.toml");
  execFileSync("git", [
    "clone",
    "--quiet",
    "tests/fixtures/schema-3/game.bundle",
    join(folder, "game"),
  ]);
  writeFileSync(
    settings,
    '[projects.game]\nrepo = "game"\nclasses = ["desktop", "handheld"]\ndepth = 0\n',
  );
  const perfd = await serve(join(folder, "data"), "--config", settings);
  const browser = await launchChromium();
  try {
    const page = await openPage(browser, perfd.url);
    await page.goto(perfd.url);
    await page.getByText("class handheld").waitFor();
    assert.deepEqual(await page.locator("h1 .machine-class").allTextContents(), [
      "class desktop",
      "class handheld",
    ]);

    await page.getByRole("link", { name: "History", exact: true }).click();
    await page.getByText("class desktop").waitFor();
    await page.getByLabel("Class").selectOption("handheld");
    await page.getByText("class handheld").waitFor();
    await page.getByRole("navigation").getByRole("link", { name: "Jobs" }).click();
    await page.getByText("Measure or compare").waitFor();
    for (const name of ["Class", "On class"]) {
      assert.equal(
        await page.getByRole("combobox", { name, exact: true }).inputValue(),
        "handheld",
      );
    }
    assert.deepEqual(page.complaints, []);
  } finally {
    await browser.close();
    await perfd.stop();
  }
});
