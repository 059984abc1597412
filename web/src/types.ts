// Short names for the API's types, which the build generates from schemas/openapi.json.
import type { components } from "../generated/openapi";

type Schemas = components["schemas"];

export type Alert = Schemas["Alert"];
export type Case = Schemas["Case"];
export type Change = Schemas["Change"];
export type Commits = Schemas["Commits"];
export type Comparison = Schemas["Comparison"];
export type Diff = Schemas["Diff"];
export type ErrorReply = Schemas["Error"];
export type ExclusionRequest = Schemas["ExclusionRequest"];
export type Frame = Schemas["Frame"];
export type FunctionCost = Schemas["FunctionCost"];
export type History = Schemas["History"];
export type Job = Schemas["Job"];
export type JobLog = Schemas["JobLog"];
export type JobRequest = Schemas["JobRequest"];
export type KnownCommit = Schemas["KnownCommit"];
export type Ladders = Schemas["Ladders"];
export type LadderValues = Schemas["LadderValues"];
export type Ledger = Schemas["Ledger"];
export type MachineClass = Schemas["Class"];
export type Metrics = Schemas["Metrics"];
export type Overview = Schemas["Overview"];
export type Pace = Schemas["Pace"];
export type Profile = Schemas["Profile"];
export type ProfileNode = Schemas["ProfileNode"];
export type Report = Schemas["Report"];
export type RunListing = Schemas["Run"];
export type Scenes = Schemas["Scenes"];
export type Session = Schemas["Session"];
export type Status = Schemas["Status"];
export type Summary = Schemas["Summary"];
export type Trace = Schemas["Trace"];
export type TriageRequest = Schemas["TriageRequest"];
export type Verdict = Schemas["Verdict"];

export type Channel = NonNullable<Summary["channels"]>[string];
export type Cause = Schemas["Scopes"][number];
export type HistoryCommit = History["commits"][number];
export type Ladder = Ladders["ladders"][number];
export type Project = Status["projects"][number];
export type Series = History["series"][number];
export type Standing = Overview["projects"][number]["branches"][number];
export type Headroom = Standing["budgets"][number];

/** The lists that come in pages, each by the name that its route and its field share. */
export type Lists = Schemas["Alerts"] &
  Commits &
  Schemas["Comparisons"] &
  Schemas["Jobs"] &
  Schemas["Runs"];
