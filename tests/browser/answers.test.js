import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { until } from "./harness.js";
import { PAUSE, readerOfTeam, short, textOf, textsOf } from "./reader.js";
import { BUILD_ERROR, HITCH, REPAINTED_CASE } from "./team.js";

const REPAINTED = "horde/1000 at 1280x720";

describe("each page answers the question that brought the reader", () => {
  const reader = readerOfTeam({ expected: /status of 409/ });
  const { see, link, button, card, rows, menu } = reader;

  const isInView = async (locator) => {
    const { y } = await locator.boundingBox();
    return y >= 0 && y < reader.page.viewportSize().height;
  };

  it("says how many entities fit 60 fps, for each size and both commits, and over time", async () => {
    const { page, team } = reader;
    await reader.open("ladder", { run: team.runs.hordeCulprit, against: team.runs.beforeSuspects });
    await see(`entities at 60 fps, in ${short(team.commits.beforeSuspects)}`);
    // The scripted frame is 4.6 ms, 0.5 ns for each pixel, and 2 or 2.5 µs for each entity.
    const fit = (pixels, us) =>
      Math.floor((1000 * (16.7 - 4.6 - pixels / 2e6)) / us).toLocaleString("en");
    const counts = [640 * 360, 1280 * 720].flatMap((pixels) => [fit(pixels, 2.5), fit(pixels, 2)]);
    assert.deepEqual(await textsOf(page.locator(".tile strong")), counts);

    await page.getByRole("group", { name: "Entities at 60 fps in horde at 1280x720" }).waitFor();
    await link("Open in the history").click();
    await see(`${counts[0]} entities`, page.locator(".figure"));
    assert.ok((await reader.chartLabels()).includes(`alert ${team.alerts.suspects}`));
  });

  it("names the scope behind a slow frame with two rounds, and opens any other frame", async () => {
    const { page, team } = reader;
    await reader.open("runs", { id: team.runs.hitch, ...PAUSE });
    await see("Of 2 rounds, played alone");
    assert.match(
      await textOf(rows("Slow frames")),
      RegExp(`^Frame ${HITCH.frame} .* ${HITCH.scope} yes: a hitch$`),
    );
    await see(`Look at ${HITCH.scope}, which took ${HITCH.ms} ms more`);
    assert.equal(
      await textOf(rows("Channels of the frame").filter({ hasText: HITCH.counter })),
      `${HITCH.counter} 900 4 +896`,
    );

    await page
      .locator(".u-over")
      .first()
      .click({ position: { x: 5, y: 100 } });
    await see("Frame 0 took");
    await page.getByRole("spinbutton", { name: "Frame" }).fill("3");
    await page.reload();
    await see("Frame 3 took");
    assert.equal(await page.getByText("Look at").count(), 0);
  });

  it("opens a comparison on the case whose picture changed, and marks it", async () => {
    await reader.open("compare", { id: reader.team.comparisons.repainted });
    await reader.heading(REPAINTED);
    await see("25% of the pixels differ");
    const marked = (await menu("Case").locator("option").allTextContents()).filter((name) =>
      name.includes(":"),
    );
    assert.deepEqual(marked, [`${REPAINTED}: picture differs`]);
  });

  it("opens on the case that failed, rather than the history's", async () => {
    const { commits } = reader.team;
    await reader.open("history", REPAINTED_CASE);
    await reader.page.getByLabel(`Compare ${short(commits.hitch)}`).check();
    await reader.page.getByLabel(`Compare ${short(commits.innocent)}`).click();
    await reader.heading("Changes, worst first");
    assert.match(await textOf(menu("Case").locator("option:checked")), /^pause at .*: fails/);
  });

  it("brings a chosen case into view, and keeps it in links", async () => {
    const { page, team } = reader;
    await page.setViewportSize({ width: 1280, height: 500 });
    await reader.open("compare", { id: team.comparisons.suspects });
    const chosen = page.getByRole("heading", { name: REPAINTED });
    await rows("Changes").getByRole("link", { name: REPAINTED }).first().click();
    await until("the case to come into view", () => isInView(chosen));
    await page.reload();
    await until("the case to come into view again", () => isInView(chosen));

    await card("The two builds").getByRole("link", { name: /^Run/ }).first().click();
    await see("Frame trace, in ms");
    assert.equal(await menu("Case").inputValue(), REPAINTED);
  });

  it("colours only the scopes that explain a change beyond doubt", async () => {
    const { comparisons } = reader.team;
    const coloured = () =>
      rows("Scope differences")
        .filter({ has: reader.page.locator(".bar:is(.bad, .good)") })
        .locator("td.name")
        .allTextContents();
    await reader.open("compare", { id: comparisons.inconclusive });
    assert.match(await textOf(rows("Scope differences").first()), /update\/ai .* [-+]\d/);
    assert.deepEqual(await coloured(), []);
    await reader.open("compare", { id: comparisons.pause });
    assert.deepEqual(await coloured(), ["update/ai"]);
  });

  it("gives a commit's subject, author, branch and date wherever it is named", async () => {
    const { commits, alerts, comparisons, jobs } = reader.team;
    const described = ({ subject, author }, branch) =>
      RegExp(`${subject}\\s*${author}, on ${branch}, .*2024`);
    for (const [name, id] of [
      ["jobs"],
      ["jobs", jobs.repainted],
      ["compare"],
      ["compare", comparisons.repainted],
    ]) {
      await reader.open(name, id && { id });
      await see(described(commits.unfollowed, "experiment/bloom"));
      await see(described(commits.merged, "main"));
    }
    await reader.open("alerts", { id: alerts.resolved });
    await see(described(commits.drawFix, "main"));
  });

  it("gives a failed job's error in its row, and its output in order and plain", async () => {
    const { failed } = reader.team.jobs;
    await reader.open("jobs", { state: "failed" });
    await see(BUILD_ERROR, rows("Jobs").filter({ hasText: `Job ${failed}` }));
    await link(`Job ${failed}`).click();
    const log = await textOf(reader.page.getByLabel("The job's log"));
    assert.ok(log.includes(`part 3 ${BUILD_ERROR} Compiling part 4 warning: part 4 has`), log);
    assert.doesNotMatch(await textOf(reader.page.locator("main")), /\[\d+m/);
  });

  it("offers to measure a thinned comparison again, and shows how that goes", async () => {
    const { comparisons, runs } = reader.team;
    await reader.open("compare", { id: comparisons.inconclusive });
    await button("Measure them again").waitFor();
    await reader.open("runs", { id: runs.thinnedHead });
    await button("Measure its commit again").waitFor();

    await reader.open("compare", { id: comparisons.thinned });
    await reader.signIn("ann");
    await button("Measure them again").click();
    await link(/^Comparison \d+: nothing failed/).click();
    await see("Frame by frame");
  });

  it("leads from another machine's uploads to what perfd makes of their commits", async () => {
    const { uploadBase: base, uploadHead: head } = reader.team.runs;
    await reader.open("compare", { base, head });
    await see("only on its own machine");
    await reader.signIn("ann");
    await button("Measure them on perfd's machine").click();
    const result = link(/^Comparison \d+: fail/);
    const [name] = (await textOf(result)).split(":");
    await reader.page.reload();
    await link(name).click();
    await see("Measured in lockstep");
  });

  it("compares two imported captures, and names their machine", async () => {
    const { importBase: base, importHead: head } = reader.team.runs;
    await reader.open("compare", { base, head });
    assert.match(await textOf(reader.page.locator(".sentence")), /^FAIL /);
    await see(/Warning:.*draw_calls|Warning:.*budget/);

    await reader.open("history");
    assert.ok((await menu("Machine").locator("option").allTextContents()).every(Boolean));
    await menu("Machine").selectOption("unknown machine");
    await link(reader.team.commits.tip.subject)
      .and(reader.page.locator(`[href*="id=${head}&"]`))
      .click();
    await reader.heading(`Run ${head}`);
  });
});
