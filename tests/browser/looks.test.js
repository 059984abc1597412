import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { scrollWidth, violations } from "./harness.js";
import { PAUSE, readerOfTeam } from "./reader.js";
import { LONG_SCOPE, LONG_TAG, REPAINTED_CASE } from "./team.js";

const PHONE = { width: 360, height: 740 };

/** Every page, in its fullest state. */
const viewsOf = ({ runs, alerts, comparisons, jobs, commits }) => [
  ["overview", { project: "" }],
  [
    "history",
    { ...PAUSE, commit: commits.innocent.hash, base: commits.hitch.hash, since: commits.v1.hash },
  ],
  ["ladder", { against: runs.underLoad }],
  ["compare", { q: "flocking" }],
  ["compare", { id: comparisons.pause }],
  ["compare", { id: comparisons.repainted, ...REPAINTED_CASE }],
  ["compare", { base: runs.uploadBase, head: runs.uploadHead }],
  ["runs", {}],
  ["runs", { id: runs.uploadHead }],
  ["alerts", { project: "" }],
  ["alerts", { id: alerts.suspects }],
  ["jobs", { q: "flocking" }],
  ["jobs", { id: jobs.failed }],
  ["commit", { id: commits.longTag.hash }],
  ["search", { q: "pause" }],
];

/** Runs in the page: the words of its scope names that lie on two lines. */
function brokenWords() {
  const { document } = globalThis;
  return [...document.querySelectorAll("td.name")]
    .flatMap((cell) => [...cell.childNodes].filter((node) => node.nodeName === "#text"))
    .flatMap((node) =>
      [...node.data.matchAll(/[a-z]+/g)].flatMap(({ 0: word, index }) => {
        const range = document.createRange();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        return range.getClientRects().length > 1 ? [word] : [];
      }),
    );
}

describe("every page", () => {
  const reader = readerOfTeam();

  for (const [colorScheme, viewport] of [
    ["light", PHONE],
    ["dark", { width: 1280, height: 800 }],
  ]) {
    it(`is accessible and fits, in the ${colorScheme} at ${viewport.width} pixels`, async () => {
      const { page } = reader;
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(viewport);
      await reader.open("alerts");
      await reader.signIn("ann");
      async function check(view) {
        assert.deepEqual(await violations(page, "serious", "critical"), [], view);
        assert.ok((await scrollWidth(page)) <= viewport.width, view);
      }
      for (const view of viewsOf(reader.team)) {
        await reader.open(...view);
        await check(JSON.stringify(view));
      }
      await reader.menu("Search").fill("pause");
      await page.getByRole("option", { name: "Show all matches" }).waitFor();
      await check("the search box");
    });
  }

  it("fits on a phone while only one of two pictures has come", async () => {
    const { page, team } = reader;
    await page.setViewportSize(PHONE);
    let asked = 0;
    await page.route(/picture\?(?!.*against)/, (route) => asked++ === 0 && route.continue());
    await reader.open("compare", { id: team.comparisons.repainted, ...REPAINTED_CASE });
    await page.locator(".wipe img").evaluate((picture) => picture.decode());
    assert.equal(await scrollWidth(page), PHONE.width);
  });

  it("keeps a chart's labels apart on a phone", async () => {
    const { page } = reader;
    await page.setViewportSize(PHONE);
    await reader.open("history", PAUSE);
    const labels = await reader.chartLabels();
    assert.ok(
      labels.includes(LONG_TAG) && labels.some((label) => label.includes("budget")),
      `${labels}`,
    );
    const boxes = await Promise.all(
      (await page.locator(".chart .label").all()).map((one) => one.boundingBox()),
    );
    const isBefore = (a, b) => a.x + a.width <= b.x + 0.5 || a.y + a.height <= b.y + 0.5;
    for (const [index, one] of boxes.entries()) {
      for (const other of boxes.slice(0, index))
        assert.ok(isBefore(one, other) || isBefore(other, one), labels[index]);
    }
  });

  it("breaks a scope's name only between its words", async () => {
    const { page, team } = reader;
    await page.setViewportSize(PHONE);
    for (const [name, id] of [
      ["runs", team.runs.tip],
      ["compare", team.comparisons.pause],
    ]) {
      await reader.open(name, { id });
      await reader.see(LONG_SCOPE);
      assert.deepEqual(await page.evaluate(brokenWords), []);
    }
  });
});
