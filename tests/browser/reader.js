// Somebody who reads the team's dashboard. Each test gets a fresh page, on one server for the file.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach } from "node:test";

import { launchChromium, openPage, until } from "./harness.js";
import { startTeam } from "./team.js";

export const PAUSE = { scene: "pause", size: "640x360" };
export const short = ({ hash }) => hash.slice(0, 7);

const squeezed = (text) => text.replace(/\s+/g, " ").trim();
export const textOf = async (locator) => squeezed(await locator.innerText());
export const textsOf = async (locator) => (await locator.allInnerTexts()).map(squeezed);

class Reader {
  team;
  browser;
  page;

  /** In the project "game", unless the address says otherwise. */
  async open(page, parameters = {}) {
    const query = new URLSearchParams({ page, project: "game", ...parameters });
    await this.page.goto(`${this.team.url}?${query.toString().replace(/project=(&|$)/, "")}`);
    await this.loaded();
  }

  async loaded() {
    await this.page.locator("main :is(.card, .empty:not(.loading), .notice)").first().waitFor();
    await until(
      "the page to load",
      async () => (await this.page.locator(".loading").count()) === 0,
    );
  }

  async signIn(name) {
    await this.button("Sign in").click();
    await this.page.getByLabel("Token").fill(this.team.tokens[name].secret);
    await this.button("Use this token").click();
    await this.button("Sign out").waitFor();
  }

  address = () => Object.fromEntries(new URL(this.page.url()).searchParams);
  link = (name) => this.page.getByRole("link", { name }).first();
  button = (name) => this.page.getByRole("button", { name, exact: true });
  menu = (name) => this.page.getByRole("combobox", { name, exact: true });
  see = (text, within = this.page) => within.getByText(text).first().waitFor();
  gone = (text) => this.page.getByText(text).first().waitFor({ state: "detached" });
  heading = (name) => this.page.getByRole("heading", { name, exact: true }).waitFor();
  card = (name) => this.page.locator(".card", { has: this.page.getByRole("heading", { name }) });
  rows = (name) => this.page.getByRole("group", { name, exact: true }).locator("tbody tr");
  chartLabels = () => this.page.locator(".chart .label").allTextContents();
}

/** Call it inside a `describe`. `expected` are the complaints that its tests provoke. */
export function readerOfTeam({ launch = launchChromium, expected = /^$/ } = {}) {
  const reader = new Reader();
  before(async () => {
    reader.team = await startTeam();
    reader.browser = await launch();
  });
  beforeEach(async () => {
    reader.page = await openPage(reader.browser, reader.team.url);
  });
  afterEach(async () => {
    const complaints = reader.page.complaints.filter((text) => !expected.test(text));
    await reader.page.close();
    assert.deepEqual(complaints, []);
  });
  after(async () => {
    await reader.browser?.close();
    await reader.team?.stop();
  });
  return reader;
}
