import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { BROWSERS, Repository, unfit, until } from "./harness.js";
import { PAUSE, readerOfTeam, short, textOf, textsOf } from "./reader.js";

for (const [name, launch] of Object.entries(BROWSERS)) {
  describe(`the search box, in ${name}`, { skip: unfit(name) }, () => {
    const reader = readerOfTeam({ launch });
    const { see, card } = reader;

    async function search(keys, text) {
      await reader.page.keyboard.press(keys);
      await reader.page.keyboard.type(text);
    }
    async function chooseFirst(text) {
      await reader.page.getByRole("option", { name: text }).first().waitFor();
      await reader.page.keyboard.press("ArrowDown");
      await reader.page.keyboard.press("Enter");
    }

    it("finds a hash, a subject, an author, a tag and a scene, by the keyboard alone", async () => {
      const { costly, merged, unfollowed, v1, labCulprit } = reader.team.commits;
      await reader.open("overview");
      for (const [text, commit] of [
        [costly.hash.slice(0, 8), costly],
        ["add SNOW", merged],
        ["dana bloom", unfollowed],
        ["v1.0", v1],
        ["whole map", labCulprit],
      ]) {
        await search("/", text);
        await chooseFirst(commit.subject);
        await reader.heading(commit.subject);
      }
      await search("Control+k", "hor");
      await chooseFirst("The scene horde");
      await see(/of horde\/10000 at/);

      await search("/", "Müller\n");
      await reader.heading("Search");
      await see(reader.team.commits.pauseCulprit.subject);
    });

    it("has a page for a commit, with its alerts, runs, comparisons and jobs", async () => {
      const { commits, alerts, runs, comparisons } = reader.team;
      await reader.open("commit", { id: short(commits.drawCulprit) });
      const linkIn = (title, href) => card(title).locator(`a[href="?${href}"]`).first().waitFor();
      await linkIn("Alerts", `page=alerts&id=${alerts.resolved}`);
      await linkIn("Runs", `page=runs&id=${runs.drawCulprit}`);
      await linkIn("Comparisons", `page=compare&id=${comparisons.resolved}`);
      await see("measure, in game", card("Jobs"));
      for (const row of await textsOf(reader.rows("Runs")))
        assert.ok(row.includes(short(commits.drawCulprit)), row);
    });

    it("lists the run and the job of a culprit that only a bisection has played", async () => {
      await reader.open("commit", { id: short(reader.team.commits.pauseCulprit) });
      await see("compared, in game", card("Runs"));
      await see("investigate, in game", card("Jobs"));
    });
  });
}

describe("anything can be found", () => {
  const reader = readerOfTeam();
  const { see, link, button, rows, menu } = reader;
  const inView = (first, last) => see(`Commits ${first} to ${last} of`);

  it("pages through every comparison, and ends on a page that is exactly full", async () => {
    const { comparisons } = await reader.team.get("comparisons?project=game&limit=1000");
    const listed = () => textsOf(rows("Comparisons").locator("td:first-child a"));
    await reader.open("compare");
    const newest = await listed();
    await link("Older").click();
    await link("Newest").waitFor();
    assert.deepEqual(
      [...newest, ...(await listed())],
      comparisons.map(({ id }) => `Comparison ${id}`),
    );

    await reader.open("compare", { before: comparisons.at(-51).id });
    assert.equal((await listed()).length, 50);
    assert.equal(await link("Older").count(), 0);
  });

  it("keeps every list to the chosen project and class", async () => {
    const { page } = reader;
    await reader.open("history", { project: "lab" });
    await menu("Class").selectOption("handheld");
    for (const name of ["Runs", "Compare", "Alerts", "Jobs"]) {
      await page.getByRole("navigation").getByRole("link", { name }).click();
      await reader.heading(name);
      await reader.loaded();
      const items = await textsOf(page.locator("main :is(tbody tr, .rows li)"));
      assert.ok(
        items.length > 0 && items.every((text) => text.includes("lab class handheld")),
        `${name}: ${items}`,
      );
    }
  });

  it("filters each list", async () => {
    const { page, team } = reader;
    const items = page.locator("main :is(tbody tr, .rows li)");
    const narrowsTo = (count) =>
      until(`${count} rows`, async () => (await items.count()) === count);
    for (const [name, words, count, text] of [
      ["runs", "laptop", 1, `Run ${team.runs.uploadBase}`],
      ["compare", "bloom", 1, `Comparison ${team.comparisons.repainted}`],
      ["jobs", "bloom", 1, `Job ${team.jobs.repainted}`],
      ["alerts", "zoë blur", 1, team.commits.pauseCulprit.subject],
    ]) {
      await reader.open(name);
      await page.getByRole("searchbox").fill(words);
      await narrowsTo(count);
      await see(text, items);
    }
    await menu("State").selectOption("resolved");
    await see("No alerts match");
    await link("Show all").click();
    await narrowsTo(4);
  });

  it("picks a commit that is older than the newest 100", async () => {
    const { commits, runs } = reader.team;
    await reader.open("ladder");
    await menu("Overlay").click();
    await see("There are older ones");
    await reader.page.keyboard.type("second level");
    await reader.page.getByRole("option", { name: commits.first.subject }).click();
    await see(`entities at 60 fps, in ${short(commits.first)}`);
    assert.equal(reader.address().against, `${runs.first}`);
  });

  it("takes a commit that is typed and entered at once, and then another", async () => {
    const { page, team } = reader;
    await reader.open("ladder");
    await menu("Overlay").focus();
    for (const name of ["underLoad", "smallCost"]) {
      await page.keyboard.type(team.commits[name].subject);
      await page.keyboard.press("Enter");
      await see(`entities at 60 fps, in ${short(team.commits[name])}`);
    }
  });

  it("goes back to where the reader was in a list, though its rows grow late", async () => {
    const { page } = reader;
    const top = () => page.evaluate("scrollY");
    const described = rows("Comparisons").locator(".commit small:not(:empty)").first();
    await reader.open("compare");
    await described.waitFor();
    const far = rows("Comparisons").nth(20).getByRole("link").first();
    await far.scrollIntoViewIfNeeded();
    const before = await top();
    await far.click();
    await reader.heading("Changes, worst first");
    assert.equal(await top(), 0);

    // The place is held for some seconds, which a busy machine must not use up.
    await page.evaluate(`{
      const later = setTimeout;
      window.setTimeout = (action, ms) => (ms >= 1000 ? 0 : later(action, ms));
    }`);
    const held = [];
    await page.route("**/commits?*", (route) => held.push(route));
    await page.goBack();
    const isBack = async () => before > 0 && (await top()) === before;
    await until("the same place", async () => held.length > 0 && (await isBack()));
    await Promise.all(held.map((route) => route.continue()));
    await described.waitFor();
    await until("the same place in the grown list", isBack);

    await page.keyboard.press("Home");
    await until("the top", async () => (await top()) === 0);
    await page.evaluate(`new Promise((grown) => {
      document.body.style.minHeight = "99999px";
      new ResizeObserver(grown).observe(document.body);
    }).then(() => null)`);
    assert.equal(await top(), 0);
  });

  it("leads from a merged commit to its merge in the history", async () => {
    const { merged, merge } = reader.team.commits;
    await reader.open("commit", { id: short(merged).toUpperCase() });
    await link("See it in the history").click();
    assert.equal(reader.address().commit, merge.hash);
  });

  it("zooms out past what was loaded, and in about the selection", async () => {
    await reader.open("history", PAUSE);
    await inView(161, 260);
    await button("Zoom out").click();
    await inView(62, 260);
    await button("Zoom out").click();
    await inView(1, 260);
    await button("Newest").click();

    const { innocent } = reader.team.commits;
    await reader.page.getByLabel(`Compare ${short(innocent)}`).check();
    for (let times = 0; times < 4; times++) await button("Zoom in").click();
    await inView(innocent.position + 1 - 3, innocent.position + 1 + 3);
  });

  it("zooms by a drag of one finger, and by a pinch", async () => {
    const { page } = reader;
    const device = await page.context().newCDPSession(page);
    await device.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 2 });
    await reader.open("history", PAUSE);
    const { x, y, width } = await page.locator(".u-over").boundingBox();
    async function slide(...stages) {
      const touch = (type, fractions) =>
        device.send("Input.dispatchTouchEvent", {
          type,
          touchPoints: fractions.map((fraction, id) => ({
            id,
            x: x + fraction * width,
            y: y + 150,
          })),
        });
      for (const [index, stage] of stages.entries())
        await touch(index ? "touchMove" : "touchStart", stage);
      await touch("touchEnd", []);
    }
    await slide([0.205], [0.4], [0.605]);
    await inView(181, 221);
    await slide([0.3, 0.7], [0.35, 0.65], [0.4, 0.6]);
    await inView(160, 242);
  });

  it("shows the same commits in a shared zoom, after 150 more", async () => {
    const { page, team } = reader;
    await reader.open("history", PAUSE);
    await button("Zoom in").click();
    await button("Later").click();
    await inView(211, 260);
    const listed = await textOf(rows("Commits").first());

    const repo = new Repository(`${team.folder}/game`);
    for (let count = 0; count < 150; count++)
      repo.git("commit", "--allow-empty", "--no-gpg-sign", "-m", "More");
    await team.stop();
    await team.start();
    await until(
      "the new commits",
      async () =>
        (await team.get("overview")).projects[1].branches[0].tip === repo.git("rev-parse", "HEAD"),
    );
    page.complaints.length = 0;
    await page.reload();
    await see("Commits 211 to 260 of 410");
    assert.equal(await textOf(rows("Commits").first()), listed);
  });
});
