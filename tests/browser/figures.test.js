import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { PAUSE, readerOfTeam, short, textOf, textsOf } from "./reader.js";
import { NOISY_CASE, PAUSE_MAX_MS, STRAY_CASE } from "./team.js";

/** Runs in the page: each link, with the figures that stand beside it. */
function linksWithFigures() {
  const own = globalThis.document.querySelectorAll("main a[href^='?']");
  return [...own].map((link) => {
    const cell = link.closest("tr")?.querySelector("td.number");
    const figures = [
      ...(cell?.innerText.split("\n") ?? []),
      link.querySelector("strong")?.innerText,
      link.innerText.match(/^[-+][\d.]+%$/)?.[0],
      link.parentElement.querySelector("small")?.innerText.split(" · ")[2],
    ];
    return { href: link.href, figures: figures.filter(Boolean) };
  });
}

describe("every figure is true, and says what it is", () => {
  const reader = readerOfTeam();
  const { see, link, card, rows, chartLabels } = reader;

  it("shows the figure that was clicked, after every link from the overview", async () => {
    const { page, team } = reader;
    await reader.open("overview", { project: "" });
    await see(team.commits.pauseCulprit.subject, card("What moved lately"));
    const links = await page.evaluate(linksWithFigures);
    const pages = new Set();
    for (const { href, figures } of links) {
      await page.goto(href);
      await reader.loaded();
      assert.equal(await page.getByText("Cannot load").count(), 0, href);
      const { page: name } = reader.address();
      const where = { history: ".figure", ladder: ".tiles", alerts: ".verdict" }[name] ?? "main";
      const shown = (await textsOf(page.locator(where))).join(" ");
      for (const figure of figures) {
        assert.ok(
          ` ${shown.replace(/,(?= )/g, "")} `.includes(` ${figure.replace(/,(?= )/g, "")} `),
          `${href}: "${figure}" is not in "${shown}"`,
        );
        pages.add(name);
      }
    }
    assert.deepEqual([...pages].sort(), ["alerts", "history", "ladder"]);
  });

  it("draws a limit beside the values that it holds, on a machine that has slowed", async () => {
    await reader.open("overview");
    const row = rows("Budgets").filter({ hasText: "frame_ms.p95" });
    const [value] = (await textOf(row.locator("td.number"))).split(" ");
    assert.ok(Number(value) > PAUSE_MAX_MS);
    await row.getByRole("link").click();
    await see(`${value} ms, raw, at`);
    assert.ok((await chartLabels()).includes(`budget: max ${PAUSE_MAX_MS}`));

    await reader.menu("Values").selectOption("steady");
    await see(`The budget max ${PAUSE_MAX_MS} holds the raw values`);
    assert.ok(!(await chartLabels()).some((label) => label.includes("budget")));
  });

  it("puts the tightest budget first, and gives no headroom or verdict that is not there", async () => {
    await reader.open("overview");
    const budgets = await textsOf(rows("Budgets"));
    assert.deepEqual(
      budgets.map((row) => row.split(" ").slice(-1)[0]),
      ["over", "over", "within", "within"],
    );
    assert.match(budgets[2], /max 0 .* at the limit/);
    assert.match(budgets[3], /draw_calls.* 100% left/);

    await reader.open("overview", { project: "bare" });
    assert.match(await textOf(reader.page.locator(".tile.verdict")), /^No budgets/);
    const { runs } = reader.team;
    await reader.open("compare", { base: runs.bareStart, head: runs.bareTip });
    assert.match(await textOf(reader.page.locator(".sentence.quiet")), /^NO BUDGETS/);
  });

  it("blames the commit that the alert does, or all the suspects", async () => {
    const { pauseCulprit, innocent, broken, stillBroken, hordeCulprit } = reader.team.commits;
    await reader.open("overview");
    await see(pauseCulprit.subject, card("What moved lately"));
    assert.ok(!(await textOf(card("What moved lately"))).includes(innocent.subject));

    await reader.open("alerts");
    const row = reader.page.getByRole("listitem").filter({ hasText: "One of 3 commits" });
    for (const { author } of [broken, stillBroken, hordeCulprit]) await see(author, row);
    await row.getByRole("link").click();
    for (const { subject } of [broken, stillBroken, hordeCulprit])
      await see(subject, card("Suspects"));
  });

  it("says when a ledger cannot start from its tag", async () => {
    const { first } = reader.team.commits;
    await reader.open("history", PAUSE);
    await reader.menu("Since").selectOption("v1.0");
    await see(`This is not the change since v1.0, which has no result for this case.`);
    await see("20 commits later");
    await reader.heading(`Budget ledger since ${short(first)}`);
  });

  it("overlays steady values on a ladder, and warns of raw ones taken under load", async () => {
    const { runs, commits } = reader.team;
    await reader.open("ladder", { run: runs.first, against: runs.underLoad });
    await see(`${short(commits.underLoad)}: it was measured while the machine was under load`);
    const lowest = async () =>
      (await textsOf(rows("Each rung, in ms").first().locator("td"))).slice(1, 3).map(Number);
    const [main, overlaid] = await lowest();
    assert.equal(overlaid, main);

    await reader.menu("Values").selectOption("raw");
    await see("these times read too high");
    assert.ok((await lowest())[1] > 3.9 * main);
  });

  it("has on a run's page both its own p99 and a comparison's", async () => {
    const { page, team } = reader;
    const { beforeSuspects, stray } = team.runs;
    const { cases } = await team.get(`runs/${stray}/summary`);
    const { metrics } = cases.find(
      (one) => one.size === STRAY_CASE.size && one.entities === STRAY_CASE.entities,
    );
    const { report } = await team.get(`diff?base=${beforeSuspects}&head=${stray}`);
    const { head } = report.changes.find(
      (one) =>
        one.metric === "frame_ms.p99" &&
        one.size === STRAY_CASE.size &&
        one.entities === STRAY_CASE.entities,
    );
    const [pooled, typical] = [metrics["frame_ms.p99"], head].map((ms) =>
      Number(ms.toPrecision(3)),
    );
    assert.notEqual(pooled, typical);

    await reader.open("compare", {
      base: beforeSuspects,
      head: stray,
      ...STRAY_CASE,
      metric: "frame_ms.p99",
    });
    assert.equal(
      await textOf(rows("The chosen change").locator("[data-label=Head]")),
      `${typical}`,
    );
    await link(`Run ${stray}`).click();
    await see("In brackets is the typical round's, which is what a comparison shows.");
    const row = rows("Times and counters").filter({
      has: page.getByText("frame_ms", { exact: true }),
    });
    assert.equal(await textOf(row.locator("td").nth(4)), `${pooled} (${typical})`);
  });

  it("flags an excluded run in a comparison, and links to it from the history", async () => {
    const { excluded, v2 } = reader.team.runs;
    await reader.open("compare", { base: excluded, head: v2 });
    await see(`run ${excluded} has been excluded`);

    await reader.open("history", { commit: reader.team.commits.excluded.hash });
    await link("run excluded").click();
    await reader.heading(`Run ${excluded}`);
  });

  it("marks an alert only on its own charts, and a closed one as closed", async () => {
    const { pause, suspects, resolved } = reader.team.alerts;
    const alertsOn = async (parameters) => {
      await reader.open("history", parameters);
      return (await chartLabels()).filter((label) => label.includes("alert"));
    };
    assert.deepEqual(await alertsOn(PAUSE), [`alert ${pause}`]);
    assert.deepEqual(await alertsOn(STRAY_CASE), [`alert ${suspects}`]);
    await see(`alert ${pause}, open, not on this chart`);
    assert.deepEqual(await alertsOn({ ...PAUSE, metric: "draw_calls.max" }), [
      `alert ${resolved}, resolved`,
      `fix of alert ${resolved}`,
    ]);
  });

  it("keeps the band above 0 ms", async () => {
    const { page, team } = reader;
    const { hash, subject } = team.commits.noisy;
    const { series, commits } = await team.get(
      `history?project=game&detail=1&limit=200&${new URLSearchParams(NOISY_CASE)}`,
    );
    const at = commits.findIndex((one) => one.hash === hash);
    assert.ok(series[0].steady[at] < 2 * series[0].errors[at]);

    await reader.open("history", {
      ...NOISY_CASE,
      from: commits[at - 1].hash,
      to: commits[at + 1].hash,
    });
    await page.locator(".u-over").hover();
    await see(subject, page.locator(".u-legend"));
    assert.equal(
      await textOf(page.locator(".u-series", { hasText: "band from" }).locator(".u-value")),
      "0",
    );
  });

  it("keeps each class's figures apart", async () => {
    await reader.open("overview", { project: "lab" });
    assert.deepEqual(await textsOf(reader.page.locator(".tile.verdict strong")), [
      "✓ In budget",
      "✕ Over budget",
    ]);
  });

  it("compares two results as the history does, though the machine had slowed", async () => {
    const { page } = reader;
    await reader.open("overview");
    await reader.link("frame_ms.median").click();
    const change = await textOf(
      page.getByRole("group", { name: "The chosen commit" }).locator("b").first(),
    );
    await reader.link("Compare the two").click();
    await reader.see("their times have been scaled to the history's steady values");
    assert.ok((await textOf(page.locator(".verdict"))).includes(`(${change})`), change);
  });

  it("shows an alert's cost in the history, though its culprit has no result there", async () => {
    const { page, team } = reader;
    await reader.open("alerts", { id: team.alerts.pause });
    await reader.link("See it in the history").click();
    const figure = await textOf(page.getByRole("group", { name: "The chosen commit" }));
    assert.match(figure, /^5\.22 ms.*first result after.*\+10\.6% from 4\.72 ms.*limit 4\.86/);
  });

  it("does not call a pass what had no budgets, or is still past a limit", async () => {
    const { commits, runs } = reader.team;
    await reader.open("compare", { base: runs.longTag, head: runs.tip });
    await reader.see("No budget is newly broken");
    await reader.see("still over", reader.rows("Changes"));

    const request = { project: "bare", base: commits.bareStart.hash, head: commits.bareTip.hash };
    await reader.team.ended((await reader.team.post("jobs", request)).id);
    await reader.open("compare", { project: "bare" });
    assert.match(await textOf(reader.rows("Comparisons")), /– no budgets/);
  });

  it("stays on a thing's own class and project when it is opened by its id", async () => {
    const { page, team } = reader;
    await reader.open("alerts", { project: "", id: team.alerts.handheld });
    await page.locator(".facts .hash a").first().click();
    await reader.link("See it in the history").click();
    await reader.see("class handheld");

    await reader.open("ladder", { project: "", run: team.runs.tip });
    assert.equal(await reader.menu("Project").inputValue(), "game");
  });
});
