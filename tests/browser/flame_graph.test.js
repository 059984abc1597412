// A regression in a sliver of the frame, as the saved page and the dashboard show it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import { pathToFileURL } from "node:url";

import {
  BIN,
  launchChromium,
  openPage,
  QUICKLY,
  Repository,
  scratchFolder,
  scrollWidth,
  startPerfd,
  violations,
} from "./harness.js";

const CONFIG = `name = "stacks"
run = "python3 -S game.py"
[suites.default]
sizes = ["320x180"]
warmup_frames = 2
frames = 10
[[budgets]]
metric = "frame_ms.median"
max_increase = "1%"
`;
const HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>\u2028&amp;";
const LAYERS = [...Array(12).keys()].map((number) => `layer_${number}`);
/** Each is one line of world.lua. Any other function is a library's. */
const GAME = ["main", "draw", "update", "find_pair", "old_hash", "steer", HOSTILE, ...LAYERS];

function stack(ms, ...names) {
  const frames = names.map((name) => {
    const line = GAME.indexOf(name) + 1;
    return line ? { name, file: "world.lua", line, first_line: line, last_line: line } : { name };
  });
  return { ms, frames };
}
const underUpdate = (ms, ...names) => stack(ms, "main", ...LAYERS, "update", ...names);
const UNCHANGED = [
  stack(19, "main", "draw", "rasterize"),
  underUpdate(0.3, "steer"),
  underUpdate(0.2, HOSTILE),
];
const BASE = [...UNCHANGED, underUpdate(0.2, "find_pair", "qsort"), underUpdate(0.3, "old_hash")];
const HEAD = [...UNCHANGED, underUpdate(1, "find_pair", "qsort")];

describe("the flame graph", () => {
  const folder = scratchFolder();
  const repo = new Repository();
  const urls = {};
  let perfd, browser, page;

  function commit(subject, stacks, edited) {
    const source = GAME.map((name, index) => `f${index}(${name === edited ? "edited" : ""})\n`);
    repo.commit(subject, {
      "game.py": readFileSync("tests/e2e/games/scripted_stacks.py", "utf8"),
      "perf.toml": CONFIG,
      "world.lua": source.join(""),
      "stacks.json": stacks,
    });
  }
  function savedBy(status, command, ...options) {
    const saved = join(folder, command);
    const result = spawnSync(join(BIN, "perfctl"), [command, ...options, "--save", saved], {
      cwd: repo.folder,
      env: { ...process.env, XDG_CACHE_HOME: join(folder, "cache") },
    });
    assert.equal(result.status, status, String(result.stderr));
    return pathToFileURL(join(saved, "profile.html")).href;
  }

  const graph = () => page.getByRole("tree", { name: "Flame graph" });
  const box = (name) => graph().getByRole("treeitem", { name: `${name}, ` });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const seeStatus = (text) => page.getByRole("status").getByText(text).waitFor();
  const details = () => page.getByRole("group", { name: "Details" });
  const classesOf = async (name) => (await box(name).getAttribute("class")).split(" ");
  const tidy = (text) => text.replace(/\s+/g, " ").trim();
  async function open(url) {
    await page.goto(url);
    await graph().waitFor();
  }
  async function percentOfWidth(name) {
    const [part, whole] = [await box(name).boundingBox(), await graph().boundingBox()];
    return Math.round((100 * part.width) / whole.width);
  }
  /** The name that a screen reader would then say. */
  async function press(key) {
    await page.keyboard.press(key);
    const id = await graph().getAttribute("aria-activedescendant");
    return (await page.locator(`[id="${id}"]`).getAttribute("aria-label")).split(", ")[0];
  }

  before(async () => {
    commit("Start", BASE);
    commit("Sort the pairs", HEAD, "update");
    urls.saved = savedBy(1, "gate", "--base", "HEAD~1");
    urls.oneBuild = savedBy(0, "profile", "--time-limit", "1");
    perfd = await startPerfd(repo.folder, scratchFolder(), ...QUICKLY);
    urls.alert = `${perfd.url}?page=alerts&id=1`;

    browser = await launchChromium();
    page = await openPage(browser, perfd.url, urls.saved, urls.oneBuild);
    await page.goto(perfd.url);
    await page.getByText("1 open alert").waitFor();
  });

  afterEach(() => assert.deepEqual(page.complaints.splice(0), []));

  after(async () => {
    await browser?.close();
    await perfd?.stop();
  });

  for (const place of ["saved", "alert"]) {
    describe(`on the ${place} page`, () => {
      beforeEach(async () => {
        await page.mouse.move(0, 0);
        await open(urls[place]);
      });

      it("opens near the function that grew, with what was touched marked", async () => {
        await seeStatus("Zoomed in to 7.3% of the head.");
        assert.equal(await percentOfWidth("find_pair"), 67);
        assert.deepEqual(await classesOf("find_pair"), ["box", "game", "grew", "strong"]);
        assert.deepEqual(await classesOf("qsort"), ["box", "library", "grew", "strong"]);
        assert.ok(!(await classesOf("steer")).includes("strong"));
        assert.ok((await classesOf("update")).includes("touched"));
        const row = page.getByRole("group", { name: "Functions" }).locator("tbody tr").first();
        assert.match(
          tidy(await row.innerText()),
          /^find_pair world.lua:4 spent in qsort; called by update, which was touched 1 \+0.8 /,
        );
      });

      it("zooms on a click, goes back, and describes what is pointed at", async () => {
        await box("steer").click();
        await seeStatus("Zoomed in to 1.5% of the head.");
        assert.equal(await percentOfWidth("steer"), 100);
        await button("Back").click();
        await seeStatus("Zoomed in to 7.3% of the head.");
        await button("Show everything").click();
        assert.equal(await percentOfWidth("find_pair"), 5);
        await box("rasterize").hover();
        await details().getByText("library code · charged to draw").waitFor();
        await details().getByText("Total 19 → 19 ms (0), 93% of the head").waitFor();
      });

      it("shows a function that is gone at the base's widths", async () => {
        assert.equal(await box("old_hash").count(), 0);
        await button("old_hash").click();
        await seeStatus("Zoomed in to 5% of the base.");
        assert.equal(await percentOfWidth("old_hash"), 30);
        assert.deepEqual(await classesOf("old_hash"), ["box", "game", "shrank"]);
        await page.keyboard.press("Enter");
        await page.getByLabel("Widths").selectOption("head");
        await details().getByText("update", { exact: true }).waitFor();
      });

      it("is moved through by keyboard", async () => {
        await graph().focus();
        assert.equal(await press("ArrowDown"), "qsort");
        assert.equal(await press("ArrowDown"), "qsort");
        assert.equal(await press("ArrowUp"), "find_pair");
        assert.equal(await press("End"), HOSTILE);
        assert.equal(await press("ArrowLeft"), "steer");
        await press("Enter");
        await seeStatus("Zoomed in to 1.5% of the head.");
        await press("Escape");
        await seeStatus("Zoomed in to 7.3% of the head.");
        assert.equal(await press("Escape"), "steer");
        await seeStatus("Showing everything.");
      });

      it("sums nested matches once, and visits each", async () => {
        await graph().focus();
        await page.keyboard.type("/LAYER_1");
        await seeStatus("3 matches: 1 → 1.5 ms (+0.5), 7.3% of the head.");
        assert.ok((await classesOf("layer_10")).includes("match"));
        assert.equal(await press("Enter"), "layer_1");
        assert.equal(await press("Enter"), "layer_10");
        await page.keyboard.type("/");
        await seeStatus("Nothing matches.");
        await press("Escape");
        assert.equal(await page.getByRole("searchbox").inputValue(), "");
        assert.equal(await press("ArrowDown"), "layer_11");
      });

      it("keeps a hostile name as text", async () => {
        await page.locator("button.function", { hasText: "onerror" }).click();
        assert.equal(await details().locator("b").textContent(), HOSTILE);
        assert.equal(await graph().getByText("onerror").textContent(), HOSTILE);
        assert.equal(await page.locator("main img, main script").count(), 0);
      });

      it("is accessible in both themes, and fits a phone", async () => {
        for (const [colorScheme, width] of [
          ["dark", 360],
          ["light", 1280],
        ]) {
          await page.emulateMedia({ colorScheme });
          await page.setViewportSize({ width, height: 720 });
          await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
          assert.deepEqual(await violations(page), []);
          assert.ok((await scrollWidth(page)) <= width);
        }
      });
    });
  }

  it("is on the alert's comparison too, whose change names the function", async () => {
    await open(urls.alert);
    await page.getByRole("link", { name: "The whole comparison" }).click();
    await page.getByRole("heading", { name: "Compare" }).waitFor();
    await box("find_pair").waitFor();
    const change = page.getByRole("group", { name: "Changes" }).locator("tbody tr").first();
    assert.match(tidy(await change.innerText()), /find_pair world.lua:4 \+0.8 ms/);
  });

  it("gives way to the notes where nothing was sampled, and is absent with no profile", async () => {
    const answer = await perfd.get("alerts/1");
    const path = `comparisons/${answer.comparison}`;
    const comparison = await perfd.get(path);
    async function openWith(profile) {
      const json = { ...comparison, report: { ...comparison.report, profile } };
      await page.route(`**/${path}`, (route) => route.fulfill({ json }), { times: 1 });
      await page.goto(`${perfd.url}?page=compare&id=${answer.comparison}`);
      await page.getByRole("heading", { name: "Changes, worst first" }).waitFor();
    }
    const card = page.locator(".card", { hasText: "by function" });
    await openWith({ ...comparison.report.profile, tree: [], functions: [], notes: ["no ptrace"] });
    assert.equal(tidy(await card.innerText()), "What changed, by function Note: no ptrace");
    await openWith(undefined);
    assert.equal(await card.count(), 0);
  });

  it("shows one build whole, with no colours of change", async () => {
    await open(urls.oneBuild);
    await seeStatus("Showing everything.");
    assert.equal(await percentOfWidth("draw"), 93);
    assert.equal(await page.locator(".grew, .shrank, select").count(), 0);
  });
});
