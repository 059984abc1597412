// How fast Chromium draws and zooms a long history. docs/figures.md has the method.
//
//   node dashboard.js SCRATCH_FOLDER
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { launchChromium, startPerfd } from "../browser/harness.js";

const COMMITS = 10_000;
const CASES = 100;
const LOADS = 11;
const ZOOMS = 8;

const percentile = (values, fraction) =>
  [...values].sort((a, b) => a - b)[Math.round(fraction * (values.length - 1))];

function check(what, figure, unit, limit) {
  const met = figure <= limit;
  const amount = `${figure.toFixed(0)} ${unit}`;
  console.log(
    `  ${what.padEnd(44)} ${amount.padEnd(10)} at most ${limit}  ${met ? "met" : "MISSED"}`,
  );
  if (!met) process.exitCode = 1;
}

/** Runs in the page. A task queued from a frame's callback runs once that frame is painted. */
function watchPaints() {
  const { MutationObserver, document, requestAnimationFrame } = globalThis;
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  globalThis.firstChart = new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(".chart canvas")) return;
      observer.disconnect();
      painted().then(() => done(performance.now()));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
  document.addEventListener("mouseup", ({ timeStamp }) => {
    globalThis.lastZoom = painted().then(() => performance.now() - timeStamp);
  });
  document.addEventListener("mousemove", ({ timeStamp }) => {
    globalThis.lastMove = painted().then(() => performance.now() - timeStamp);
  });
}

/** Each drag keeps the middle three fifths. */
async function zoomIn(page, times) {
  const { x, y, width } = await page.locator(".u-over").boundingBox();
  for (let zoom = 0; zoom < ZOOMS; zoom++) {
    const before = page.url();
    await page.mouse.move(x + 0.2 * width, y + 100);
    await page.mouse.down();
    for (const fraction of [0.4, 0.6, 0.8]) {
      await page.mouse.move(x + fraction * width, y + 100);
      times.moves.push(await page.evaluate("lastMove"));
    }
    await page.mouse.up();
    times.zooms.push(await page.evaluate("lastZoom"));
    await page.waitForURL((url) => url.href !== before && url.searchParams.has("from"));
  }
}

/** In ms, from the last key to the first suggestion. That includes the wait for more typing. */
async function search(page, words) {
  await page.getByRole("combobox", { name: "Search" }).fill(words);
  const start = performance.now();
  await page.waitForFunction(() => globalThis.document.querySelector("[role=option]"));
  return performance.now() - start;
}

async function measure(url, browser) {
  const times = { loads: [], zooms: [], moves: [], searches: [] };
  for (let load = 0; load < LOADS; load++) {
    // Each page has a context, and so a cache, of its own.
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(watchPaints);
    await page.goto(`${url}?page=history&limit=${COMMITS}`);
    times.loads.push(await page.evaluate("firstChart"));
    await page.locator(".loading").waitFor({ state: "detached" });
    await zoomIn(page, times);
    times.searches.push(await search(page, "e"));
    await page.close();
  }
  const first = times.loads.shift();
  console.log(`  the first load, which may wait for the disk: ${first.toFixed(0)} ms`);
  check("from the address to the chart, median", percentile(times.loads, 0.5), "ms", 1000);
  check("  the slowest", Math.max(...times.loads), "ms", 1000);
  check("a move of the mouse in a drag, p95", percentile(times.moves, 0.95), "ms", 33);
  check("from the release to the zoomed chart, p95", percentile(times.zooms, 0.95), "ms", 100);
  const [usual, slowest] = [0.5, 1].map((share) => percentile(times.searches, share).toFixed(0));
  console.log(`  a search for a common letter: ${usual} ms, and at most ${slowest} ms`);

  let bytes = 0;
  for (const file of ["", "main.js", "main.css", "icon.svg"]) {
    bytes += gzipSync(await (await fetch(new URL(file, url))).arrayBuffer()).length;
  }
  check("the bundle, gzipped", bytes / 1000, "KB", 150);
}

const scratch = resolve(process.argv[2], "dashboard");
console.error(`Storing ${COMMITS} simulated commits of ${CASES} cases`);
execFileSync("build/bin/bench_seed", [scratch, String(COMMITS), String(CASES)]);
const perfd = await startPerfd(join(scratch, "game"), join(scratch, "data"));
const browser = await launchChromium();
try {
  await measure(perfd.url, browser);
} finally {
  await browser.close();
  await perfd.stop();
  rmSync(scratch, { recursive: true });
}
