// One story, told in order: perfd measures the scripted game, and a person reads the dashboard.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { gzipSync } from "node:zlib";

import axe from "axe-core";

import { launchChromium, startPerfd, TOKEN } from "./harness.js";

const SCENE = "<img src=x onerror=alert(1)>";
const CULPRIT = "Think <b>harder</b><img src=x>";
const LAST_WORDS = "<script>alert(1)</script><img src=x>";
const CONFIG = `name = "scripted"
run = "python3 -S game.py"
[suites.default]
entities = [10, 100]
sizes = ["320x180"]
warmup_frames = 2
frames = 10
[[budgets]]
metric = "frame_ms.median"
max_increase = "3%"
`;
const PAGES = [
  "overview",
  "history",
  "ladder",
  "compare",
  "compare&id=1",
  "runs",
  "runs&id=1",
  "alerts",
  "alerts&id=1",
  "jobs",
  "jobs&id=1",
];

describe("the dashboard", () => {
  const folder = mkdtempSync(join(tmpdir(), "perfd-test-"));
  const complaints = [];
  let perfd, browser, page;

  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=", ...words], { cwd: folder });
  function commit(subject, script, config = CONFIG) {
    const scenes = [{ name: "horde", ladder: true }, { name: SCENE }];
    writeFileSync(join(folder, "game.json"), JSON.stringify({ scenes, shade: 0, ...script }));
    writeFileSync(join(folder, "perf.toml"), config);
    git("add", "game.py", "game.json", "perf.toml");
    git("commit", "--quiet", "--no-gpg-sign", "--allow-empty", "--message", subject);
  }
  const open = (view) => page.goto(`${perfd.url}?page=${view}`);
  const link = (name) => page.getByRole("link", { name }).first();
  const button = (name) => page.getByRole("button", { name, exact: true });
  const see = (text) => page.getByText(text).first().waitFor();
  const seeState = (state) => page.locator(".heading .pill", { hasText: state }).waitFor();

  async function pointAt(fraction) {
    const plot = page.locator(".u-over").first();
    const { width } = await plot.boundingBox();
    const position = { x: fraction * width, y: 60 };
    await plot.hover({ position });
    return { plot, position };
  }

  before(async () => {
    git("init", "--quiet", "--initial-branch", "main");
    copyFileSync("tests/e2e/games/scripted.py", join(folder, "game.py"));
    perfd = await startPerfd(
      folder,
      join(folder, "data"),
      ...["--name", "scripted", "--poll", "0.2", "--rounds", "2", "--solo-rounds", "3"],
      ...["--commit-url", "https://forge.example/commit/"],
    );
    browser = await launchChromium();
    page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("request", (request) => {
      if (!request.url().replace("blob:", "").startsWith(perfd.url)) complaints.push(request.url());
    });
  });

  afterEach(() => assert.deepEqual(complaints.splice(0), []));

  after(async () => {
    await browser?.close();
    await perfd?.stop();
    rmSync(folder, { recursive: true });
  });

  it("starts empty, under a strict policy, and fills by itself", async () => {
    const policy = (await open("overview")).headers()["content-security-policy"];
    assert.match(policy, /default-src '(self|none)'/);
    assert.doesNotMatch(policy, /unsafe|\*/);
    await see("No results yet");

    commit("Start");
    git("tag", "v1");
    await see("In budget");
    // They land together, or a poll could find the broken one at the tip, and raise an alert for it.
    git("checkout", "--quiet", "--detach");
    commit("Break the build", {}, `build = "echo '${LAST_WORDS}'; false"\n${CONFIG}`);
    commit("Mend the build");
    commit(CULPRIT, { ai_ms: 2, shade: 255 });
    git("checkout", "--quiet", "-B", "main");
    await see("1 open alert");
    await see("Over budget");
  });

  it("leads from the overview to an alert, its comparison and the culprit scope", async () => {
    await page.locator(".card", { hasText: "Who should look" }).getByText(CULPRIT).click();
    await page.getByRole("heading", { name: "Alert 1" }).waitFor();
    const hash = git("rev-parse", "HEAD").toString().trim();
    const toForge = await link(hash.slice(0, 7)).getAttribute("href");
    assert.equal(toForge, `https://forge.example/commit/${hash}`);

    await link("The whole comparison").click();
    await page.getByRole("heading", { name: "Compare" }).waitFor();
    await see(/^fail In .*look at update\/ai/);
    await link("update/ai").click();
    // The address alone must be enough to come back here.
    await page.reload();
    const marked = page.locator("tr[aria-current] td");
    await marked.first().waitFor();
    const [scope, , , difference] = await marked.allTextContents();
    assert.deepEqual([scope, difference], ["update/ai", "+1"]);
    await see("25% of the pixels differ");
    await page.locator("img.frame").nth(2).waitFor();
  });

  it("triages an alert, once signed in", async () => {
    await open("alerts&id=1");
    await button("Acknowledge").click();
    await see("Sign in with a write token first.");

    await button("Sign in").focus();
    await page.keyboard.press("Enter");
    await page.locator("input[type=password]:focus").waitFor();
    await page.keyboard.type(`${TOKEN}\n`);
    await button("Sign out").waitFor();

    await page.getByLabel("Note").fill("<i>mine</i>");
    await button("Acknowledge").click();
    await seeState("acknowledged");
    await see("<i>mine</i>");
  });

  it("queues a job and watches it end", async () => {
    await link(/^Jobs$/).click();
    await page.getByLabel("Revision").fill("main");
    await page.getByLabel("Compare against").fill("v1");
    await button("Queue the job").click();
    await seeState("done");
    await page.getByLabel("The job's log").waitFor();
    await link(/^Comparison \d/).click();
    await see(/^fail In /);
  });

  it("opens a run from a point of the history, and a comparison from two", async () => {
    await open("history&scene=horde&entities=100&size=320x180&scale=raw");
    const newest = await pointAt(0.9);
    await page.locator(".u-value", { hasText: CULPRIT }).waitFor();
    assert.equal(await page.locator(".u-value").last().textContent(), "4.6");
    await newest.plot.click({ position: newest.position });
    await page.getByRole("heading", { name: "Frame trace" }).waitFor();
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      button("Download the run file").click(),
    ]);
    assert.equal(JSON.parse(readFileSync(await file.path())).cases.length, 3);

    await page.goBack();
    await page.getByRole("heading", { name: "Budget ledger since v1" }).waitFor();
    for (const [fraction, outcome] of [
      [0.1, "Now pick a second point"],
      [0.9, /look at update\/ai/],
    ]) {
      const { plot, position } = await pointAt(fraction);
      await plot.click({ position, modifiers: ["Shift"] });
      await see(outcome);
    }
  });

  it("shows markup in subjects, scene names and logs as text", async () => {
    const strayMarkup = () => page.locator("main :is(img:not(.frame), script)").count();
    await open(`runs&id=1&size=320x180&scene=${encodeURIComponent(SCENE)}`);
    await page.getByRole("heading", { name: SCENE }).waitFor();
    assert.equal(await strayMarkup(), 0);

    await open("history");
    await link(CULPRIT).waitFor();
    assert.equal(await strayMarkup(), 0);

    await open("jobs&state=failed");
    await link(/^Job \d/).click();
    await page.getByLabel("The job's log").getByText(LAST_WORDS).waitFor();
    assert.equal(await strayMarkup(), 0);
  });

  for (const [colorScheme, width] of [
    ["light", 1280],
    ["dark", 375],
  ]) {
    it(`is accessible and fits, in the ${colorScheme} at ${width} pixels`, async () => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      for (const view of PAGES) {
        await open(view);
        await page.locator(".card").first().waitFor();
        await page.locator(".loading").first().waitFor({ state: "detached" });
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate("axe.run({ preload: false })");
        const serious = violations
          .filter(({ impact }) => impact === "serious" || impact === "critical")
          .map(({ id, nodes }) => `${view}: ${id}: ${nodes[0].html}`);
        assert.deepEqual(serious, []);
        assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= width, view);
      }
    });
  }

  it("is under 150 KB gzipped", async () => {
    let bytes = 0;
    for (const file of ["", "main.js", "main.css", "icon.svg"]) {
      const reply = await page.request.get(new URL(file, perfd.url).href);
      assert.ok(reply.ok(), file);
      bytes += gzipSync(await reply.body()).length;
    }
    assert.ok(bytes < 150_000, `${bytes} bytes`);
  });

  it("says so when perfd has gone", async () => {
    await perfd.stop();
    await see("This page is out of date");
    await page.close();
    assert.ok(complaints.splice(0).every((text) => text.includes("net::ERR")));
  });
});
