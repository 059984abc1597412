// One series of a history, as a chart.
import type { Guide, Mark, Plot } from "../../chart/plot";
import { shortHash } from "../../format";
import { isBetterHigher } from "../../metric";
import type { History, Series } from "../../types";
import { ALERT_STATES, awaitsFix } from "../alerts/words";

const ERRORS_IN_BAND = 2;

type Limit = NonNullable<Series["budgets"]>[number];

/** A series, and how it is shown. */
export interface Shown {
  history: History;
  series: Series;
  raw: boolean;
}

/** Uploads have no anchor. */
export const isAnchored = (series: Series): boolean => series.steady.some((one) => one !== null);

/** A counter's two values are the same. */
export const hasTwoValues = ({ values, steady }: Series): boolean =>
  steady.some((one, index) => one !== null && one !== values[index]);

export const valuesOf = ({ series, raw }: Shown): (number | null)[] =>
  raw ? series.values : series.steady;

/** A budget on a change holds steady values, and any other raw ones. */
export const holdsShown = ({ series, raw }: Shown, { relative }: Limit): boolean =>
  relative !== raw || !hasTwoValues(series);

export function describeLimit({ history, series }: Shown, { budget, relative }: Limit): string {
  if (!relative) return `budget: ${budget}`;
  const base = history.commits[series.base ?? -1];
  return base ? `budget: ${budget} on ${shortHash(base.hash)}` : `next commit's budget: ${budget}`;
}

function guidesOf(shown: Shown): Guide[] {
  const { budgets = [], top_rung } = shown.series;
  return [
    ...budgets
      .filter((limit) => holdsShown(shown, limit))
      .map((limit) => ({
        y: limit.limit,
        label: describeLimit(shown, limit),
        labelBelow: isBetterHigher(shown.history),
      })),
    ...(top_rung !== undefined && valuesOf(shown).includes(top_rung)
      ? [{ y: top_rung, label: "top rung; more may fit" }]
      : []),
  ];
}

/** Only the alerts that are about this series, the open ones first. */
function marksOf(
  { history: { commits }, series }: Shown,
  named: Record<string, string | undefined>,
): Mark[] {
  const places = new Map(commits.map(({ hash }, x) => [hash, x]));
  const mark = (hash: string | null | undefined, label: string, color: string): Mark[] => {
    const x = places.get(hash ?? "");
    return x === undefined ? [] : [{ x, label, color }];
  };
  const alerts = (series.alerts ?? []).filter(({ concerns_it }) => concerns_it);
  return [
    ...alerts
      .filter(({ state }) => awaitsFix(state))
      .flatMap(({ id, landed_in }) => mark(landed_in, `alert ${id}`, "bad")),
    ...Object.entries(named).flatMap(([label, hash]) => mark(hash, label, "text")),
    ...alerts
      .filter(({ state }) => !awaitsFix(state))
      .flatMap(({ id, state, landed_in, fixed_by }) => [
        ...mark(landed_in, `alert ${id}, ${ALERT_STATES[state]}`, "muted"),
        ...mark(fixed_by, `fix of alert ${id}`, "good"),
      ]),
    ...commits.flatMap(({ tags = [] }, x) => tags.map((label) => ({ x, label, color: "accent" }))),
    ...(series.change_points ?? []).map((x) => ({ x, label: "step", color: "doubt" })),
  ];
}

function bandOf({ steady, errors = [] }: Series): Plot["band"] {
  // A time or a count is never below 0, however unsure it is.
  const floor = steady.some((value) => value !== null && value < 0) ? -Infinity : 0;
  const edge = (sign: number): (number | null)[] =>
    steady.map((value, x) =>
      value === null ? null : Math.max(value + sign * ERRORS_IN_BAND * (errors[x] ?? 0), floor),
    );
  return { label: "band", low: edge(-1), high: edge(1) };
}

/** `named` are commits to mark, by their labels. */
export function plotOf(shown: Shown, named: Record<string, string | undefined>): Plot {
  const { commits, metric } = shown.history;
  const tickLabel = (x: number): string => shortHash(commits[x]?.hash ?? "");
  return {
    x: commits.map((_commit, x) => x),
    xName: "commit",
    tickLabel,
    hoverLabel: (x) => `${tickLabel(x)} ${commits[x]?.subject ?? ""}`,
    lines: [{ label: metric, values: valuesOf(shown) }],
    band: shown.raw ? undefined : bandOf(shown.series),
    guides: guidesOf(shown),
    marks: marksOf(shown, named),
    scale: "fitted",
  };
}
