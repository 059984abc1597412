// Which page an address names.
import type { JSX } from "preact";

import { shortHash } from "../format";
import { Empty } from "../parts/basics";
import { SearchPage } from "../search";
import { AlertPage } from "./alerts/alert";
import { AlertsPage } from "./alerts/list";
import { CommitPage } from "./commit";
import { ComparePage } from "./compare/compare";
import { HistoryPage } from "./history/history";
import { JobPage } from "./jobs/job";
import { JobsPage } from "./jobs/list";
import { LadderPage } from "./ladder/ladder";
import { OverviewPage } from "./overview/overview";
import { RunsPage } from "./runs/list";
import { RunPage } from "./runs/run";

interface View {
  title: string;
  Page: () => JSX.Element;
}

const MAIN: [string, View][] = [
  ["overview", { title: "Overview", Page: OverviewPage }],
  ["history", { title: "History", Page: HistoryPage }],
  ["ladder", { title: "Ladder", Page: LadderPage }],
  ["compare", { title: "Compare", Page: ComparePage }],
  ["runs", { title: "Runs", Page: RunsPage }],
  ["alerts", { title: "Alerts", Page: AlertsPage }],
  ["jobs", { title: "Jobs", Page: JobsPage }],
];

export const MAIN_PAGES = MAIN.map(([name, { title }]) => [name, title] as const);

const WITHOUT_ID = new Map([...MAIN, ["search", { title: "Search", Page: SearchPage }]]);

const WITH_ID = new Map<string, View>([
  ["compare", { title: "Comparison", Page: ComparePage }],
  ["runs", { title: "Run", Page: RunPage }],
  ["alerts", { title: "Alert", Page: AlertPage }],
  ["jobs", { title: "Job", Page: JobPage }],
  ["commit", { title: "Commit", Page: CommitPage }],
]);

const NOT_FOUND: View = {
  title: "Not found",
  Page: () => <Empty>There is no such page. Pick one above.</Empty>,
};

export function pageAt(page: string, id: string | undefined): View {
  const one = WITH_ID.get(page);
  if (id && one) return { ...one, title: `${one.title} ${page === "commit" ? shortHash(id) : id}` };
  return WITHOUT_ID.get(page) ?? NOT_FOUND;
}
