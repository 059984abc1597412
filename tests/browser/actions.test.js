import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { until } from "./harness.js";
import { PAUSE, readerOfTeam, textOf, textsOf } from "./reader.js";

describe("actions do what was meant, once", () => {
  const reader = readerOfTeam({ expected: /status of 409/ });
  const { see, gone, link, button, card } = reader;

  /** Two clicks on one spot, the second after the page has answered the first. */
  async function clickTwice(target, hasAnswered) {
    const { mouse } = reader.page;
    const posts = [];
    reader.page.on(
      "request",
      (request) => request.method() === "POST" && posts.push(request.url().split("/").at(-1)),
    );
    await target.hover();
    for (const clickCount of [1, 2]) {
      await mouse.down({ clickCount });
      await mouse.up({ clickCount });
      await hasAnswered();
    }
    // Whatever the second click had sent would come before this.
    await reader.page.waitForResponse(/status/);
    return posts;
  }

  it("acknowledges on a double click, and no button moves", async () => {
    await reader.open("alerts", { id: reader.team.alerts.pause });
    await reader.signIn("ann");
    const place = await button("Accept the cost").boundingBox();
    const posts = await clickTwice(button("Acknowledge"), () =>
      see("acknowledged", card("Triage")),
    );
    assert.deepEqual(posts, ["triage"]);
    assert.deepEqual(await button("Accept the cost").boundingBox(), place);
  });

  it("retries on a double click, and does not cancel", async () => {
    const { failed } = reader.team.jobs;
    await reader.open("jobs", { id: failed });
    await reader.signIn("bob");
    assert.deepEqual(await clickTwice(button("Retry"), () => see("by bob")), ["retry"]);
    assert.equal((await reader.team.ended(failed)).state, "failed");
  });

  it("acts once for a key that is held down", async () => {
    const { page, team } = reader;
    await reader.open("runs", { id: team.runs.uploadBase });
    await reader.signIn("ann");
    const posts = [];
    page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
    await button("Exclude from the history").focus();
    await page.keyboard.down("Enter");
    await button("Put back in the history").and(page.locator("[aria-disabled=false]")).waitFor();
    await page.keyboard.down("Enter");
    await page.waitForResponse(/status/);
    assert.equal(posts.length, 1);
  });

  it("leaves the reader where they have gone when an answer is late", async () => {
    const { page, team } = reader;
    await reader.open("jobs");
    await reader.signIn("ann");
    await page.getByLabel("Revision").fill(team.commits.tip.hash);
    const held = new Promise((resolve) => page.route("**/v1/jobs", resolve));
    await button("Queue the job").click();
    await link(/^Alerts$/).click();
    await Promise.all([page.waitForResponse("**/v1/jobs"), (await held).continue()]);
    await page.waitForResponse(/status/);
    assert.equal(reader.address().page, "alerts");
    await team.idle();
  });

  it("keeps a note half written while the reader looks at the evidence", async () => {
    const { page, team } = reader;
    await reader.open("alerts", { id: team.alerts.pause });
    await page.getByLabel("Note").fill("I think that");
    await link("The whole comparison").click();
    await reader.heading("Changes, worst first");
    await page.goBack();
    assert.equal(await page.getByLabel("Note").inputValue(), "I think that");
  });

  it("adds notes to an alert's history, and overwrites nothing of a teammate's", async () => {
    const { page, team } = reader;
    const id = team.alerts.suspects;
    const bob = (request) => team.post(`alerts/${id}/triage`, request, team.tokens.bob.secret);
    await reader.open("alerts", { id });
    await reader.signIn("ann");
    await page.getByLabel("Note").fill("Mine");
    await button("Acknowledge").click();
    await see("Mine", card("Triage").getByRole("list"));

    // From here on, the page does not hear what Bob does.
    const stale = JSON.stringify(await team.get(`alerts/${id}`));
    await page.route(`**/alerts/${id}`, (route) => route.fulfill({ body: stale }));
    await bob({ state: "accepted", note: "Worth it" });
    await page.getByLabel("Note").fill("Still looking");
    await button("Add the note").click();
    await until("the note", async () => (await team.get(`alerts/${id}`)).note === "Still looking");
    await button("Mark as false").click();
    await see(/bob/, page.locator(".failure"));

    await page.unroute(`**/alerts/${id}`);
    await page.reload();
    await see("Worth it");
    const events = await textsOf(card("Triage").getByRole("listitem"));
    assert.deepEqual(
      events.map((text) => text.replace(/, .*\d{2}( [AP]M)?/, "")),
      [
        "Still looking ann",
        "Worth it bob – accepted",
        "Mine ann ● acknowledged",
        "Raised perfd ✕ open",
      ],
    );
  });

  it("says who is signed in, and drops the advice to sign in once they have", async () => {
    const { page } = reader;
    await reader.open("alerts", { id: reader.team.alerts.handheld });
    await button("Acknowledge").click();
    await see("Sign in with a write token first.");
    await reader.signIn("reader");
    assert.equal(await textOf(page.locator(".caller")), "reader read role");
    await gone("Sign in with a write token first.");
    await button("Acknowledge").click();
    await see("The token of reader can only read.");
  });

  it("shows on the ledger a job that was started there, and then its result", async () => {
    const { commits } = reader.team;
    await reader.open("history", { ...PAUSE, since: commits.v1.hash });
    await reader.signIn("ann");
    await button("Measure the two ends directly").click();
    await card("Budget ledger")
      .getByRole("link", { name: /^Job \d+$/ })
      .waitFor();
    await see("In all, measured directly");
    await reader.heading("Budget ledger since v1.0");
    await link(/^Comparison \d+/).click();
    await reader.heading("Changes, worst first");
  });

  it("says why a revoked token has signed somebody out", async () => {
    const { team } = reader;
    await reader.open("overview");
    await reader.signIn("bob");
    await team.post(`tokens/${team.tokens.bob.id}/revoke`);
    await see('You have been signed out: the token "bob" has been revoked.');
    await button("Forget the token").click();
    await gone("You have been signed out");
  });
});
