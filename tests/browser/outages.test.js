import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { readerOfTeam } from "./reader.js";

describe("outages are noticed, and got over", () => {
  const reader = readerOfTeam({ expected: /net::ERR|status of (401|502)/ });
  const { see, gone, link, button } = reader;
  const OUT_OF_DATE = "This page is out of date";

  it("says so while perfd is frozen, and loads what was opened meanwhile", async () => {
    await reader.open("overview");
    reader.team.freeze();
    await see(`${OUT_OF_DATE}: perfd has not answered for 5 s`);
    await link(/^Alerts$/).click();
    await see("Loading the alerts");
    reader.team.thaw();
    await see(reader.team.commits.pauseCulprit.subject);
    await gone(OUT_OF_DATE);
  });

  it("loads a view that was opened while perfd was down", async () => {
    await reader.open("compare");
    await reader.team.stop();
    await link(`Comparison ${reader.team.comparisons.repainted}`).click();
    await see("Cannot load the comparison: perfd cannot be reached");
    await reader.team.start();
    await see("25% of the pixels differ");
    await gone(OUT_OF_DATE);
  });

  it("asks again for frames and pictures that a proxy refused", async () => {
    const { page, team } = reader;
    const refuse = (route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" });
    for (const part of [/\/trace\?/, /\/picture\?/]) await page.route(part, refuse);
    await reader.open("runs", { id: team.runs.tip });
    await see("Cannot load the frames: the server answered 502");
    await page.unroute(/\/trace\?/);
    await see("No picture: the server answered 502");
    await page.unroute(/\/picture\?/);
    await page.locator("img.frame").waitFor();
  });

  it("takes back the message beside a button, and does not press it again", async () => {
    const { team } = reader;
    await reader.open("alerts", { id: team.alerts.pause });
    await reader.signIn("ann");
    await team.stop();
    await button("Acknowledge").click();
    await see("perfd cannot be reached", reader.card("Triage"));
    await see(OUT_OF_DATE);
    await team.start();
    await see("perfd is back. If nothing has changed, try again.");
    await gone("cannot be reached");
    assert.equal((await team.get(`alerts/${team.alerts.pause}`)).state, "open");
  });

  it("asks for a token where reading needs one, and says when that has been revoked", async () => {
    const { page, team } = reader;
    // From behind a proxy, nobody is trusted for being on this machine.
    await page.setExtraHTTPHeaders({ "X-Forwarded-For": "192.0.2.1" });
    await page.goto(`${team.url}?page=alerts`);
    await see("This perfd needs a token to be read.");
    await team.stop();
    await see(OUT_OF_DATE);
    await team.start();
    await gone(OUT_OF_DATE);
    await page.getByLabel("Token").fill(team.tokens.reader.secret);
    await button("Use this token").click();
    await see(team.commits.pauseCulprit.subject);

    await team.post(`tokens/${team.tokens.reader.id}/revoke`);
    await see('You have been signed out: the token "reader" has been revoked.');
    await gone(team.commits.pauseCulprit.subject);
  });

  it("does not blame a token that it could not check", async () => {
    const { page, team } = reader;
    await reader.open("overview");
    await button("Sign in").click();
    await page.getByLabel("Token").fill("no such token");
    await button("Use this token").click();
    await see("Not signed in: perfd does not know this token.");

    await team.stop();
    await see(OUT_OF_DATE);
    await page.getByLabel("Token").fill(team.tokens.ann.secret);
    await button("Use this token").click();
    await see("The token has not been checked: perfd cannot be reached.");
    await team.start();
    await gone("has not been checked");
    await button("Use this token").click();
    await button("Sign out").waitFor();
  });
});
