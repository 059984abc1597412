// The parts of schemas/openapi.json that the pages read.

export interface Case {
  scene: string;
  size: string;
  entities?: number;
}

export interface Commit {
  hash: string;
  author: string;
  committed_at: number;
  subject: string;
}

export interface Status {
  job: number | null;
  running: { job: number; commit: string; class: string | null; activity: string | null }[];
  waiting: number;
  problem: string | null;
  caller: string | null;
  role: "read" | "write" | "admin" | null;
  changes: number;
  projects: { name: string; commit_url: string | null; branches: string[]; classes: string[] }[];
}

export interface Headroom extends Case {
  metric: string;
  budget: string;
  state: "within" | "unconfirmed" | "over";
  value: number;
  limit: number;
  used: number;
}

export interface Standing {
  name: string;
  class: string | null;
  orphaned: boolean;
  machine: string | null;
  state: "empty" | Headroom["state"];
  failed_since: number;
  newest: (Commit & { run: number }) | null;
  since: string | null;
  alerts: number[];
  budgets: Headroom[];
  entities_at_60_fps: (Case & { count: number | null; top_rung: number })[];
  moved: (Commit & {
    run: number;
    before_run: number;
    change: number;
    case: Case;
    cases: number;
  })[];
}

export interface Overview {
  projects: { name: string; branches: Standing[] }[];
}

export interface HistoryCommit extends Commit {
  run: number | null;
  failure: string | null;
  under_load: boolean;
  tags?: string[];
  alert?: number;
}

type Column = (number | null)[];

export interface Series extends Case {
  values: Column;
  steady: Column;
  errors: Column;
  change_points: number[];
  budgets: { budget: string; limit: number; relative: boolean }[];
}

export interface History {
  project: string;
  class: string | null;
  branch: string;
  orphaned: boolean;
  metric: string;
  metrics: string[];
  machine: string;
  machines: string[];
  cases: Case[];
  commits: HistoryCommit[];
  series: Series[];
}

export interface Cause {
  scope: string;
  delta_ms: number;
}

export interface Ledger {
  project: string;
  class: string | null;
  since: string;
  until: string;
  cases: (Case & {
    start_ms: number;
    total_ms: number;
    unattributed_ms: number;
    direct: boolean;
    scopes: Cause[];
    commits: (Commit & { delta_ms: number; scopes: Cause[] })[];
  })[];
}

export type Metrics = Record<string, number>;

export interface RunListing {
  id: number;
  project: string;
  class: string | null;
  label: string;
  commit: string | null;
  measured_at: string;
  source: string;
  dirty: boolean;
  under_load: boolean;
  excluded: boolean;
  thinned: boolean;
  orphaned: boolean;
}

export interface Summary {
  renderer: string;
  machine: { cpu: string; cores: number; memory_mb: number; os: string };
  settings: { frames: number; warmup_frames: number; seed: number };
  cases: (Case & { metrics: Metrics })[];
  warnings: string[];
  imported?: { tool: string; column: string };
}

export interface Trace {
  rounds: number;
  frame_ms: number[];
  fastest_ms: number[];
  slowest_ms: number[];
  histogram: { centers_ms: number[]; counts: number[] };
  hitches: { frame: number; frame_ms: number; usual_ms: number; scope: string | null }[] | null;
  scopes: { scope: string; self_ms: number }[];
  has_picture: boolean;
}

export type Verdict = "pass" | "fail" | "inconclusive";

export interface Change extends Case {
  metric: string;
  scope?: string;
  verdict: Verdict;
  budget: Metrics | null;
  base: number | null;
  head: number | null;
  delta: number | null;
  change: number | null;
  interval: [number, number] | null;
  moved: boolean;
  note?: string;
  causes: Cause[];
}

export interface Comparison {
  project: string;
  class: string | null;
  base: string | null;
  head: string | null;
  base_run: number;
  head_run: number;
  report: {
    verdict: Verdict;
    summary: string;
    paired: boolean;
    warnings: string[];
    added: string[];
    removed: string[];
    changes: Change[];
    divergences: (Case & { state_changed: boolean; pixels_changed_percent: number | null })[];
  };
}

export interface Alert {
  id: number;
  project: string;
  class: string | null;
  branch: string;
  state: "open" | "acknowledged" | "accepted" | "false" | "resolved";
  culprit: Commit;
  suspects: string[];
  landed_in: string;
  comparison: number;
  summary: string;
  changes: Change[];
  created_at: number;
  triaged_by: string | null;
  note: string | null;
  fixed_by: string | null;
  orphaned: boolean;
}

export interface Job {
  id: number;
  project: string;
  class: string | null;
  nomad_job: string | null;
  kind: string;
  state: "queued" | "running" | "done" | "failed" | "cancelled" | "skipped";
  base: string | null;
  head: string;
  requested_by: string | null;
  created_at: number;
  started_at: number | null;
  finished_at: number | null;
  error: string | null;
  run: number | null;
  comparison: number | null;
  alert: number | null;
}
