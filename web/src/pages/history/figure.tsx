// The figure that a link to the history was about, in words.
import type { JSX } from "preact";

import { address, Link } from "../../address";
import { formatBeside, formatChange } from "../../format";
import { scaleFor, withUnit } from "../../metric";
import { Hash } from "../../parts/commits";
import { comparisonOf } from "./commits";
import { describeLimit, hasTwoValues, holdsShown, type Shown, valuesOf } from "./plot";
import { indexOf } from "./zoom";

const NOTABLE_DRIFT = 0.1;

function Since({
  shown,
  at,
  value,
}: {
  shown: Shown;
  at: number;
  value: number;
}): JSX.Element | null {
  const { history, series } = shown;
  const from = series.base ?? -1;
  const [before, base] = [valuesOf(shown)[from], history.commits[from]];
  if (typeof before !== "number" || !base || from === at) return null;
  return (
    <p>
      {before !== 0 && <b>{formatChange(value / before - 1)} </b>}
      from {withUnit(before, history.unit, value)} at{" "}
      <Hash project={history.project} hash={base.hash} />.{" "}
      <Link to={comparisonOf(series, base, history.commits[at]!)}>Compare the two</Link>
    </p>
  );
}

/** Far apart, the two values say that the machine was not at its usual speed. */
function Drift({ history, series, raw, at }: Shown & { at: number }): JSX.Element | null {
  const [asPlayed, steady] = [series.values[at], series.steady[at]];
  if (!asPlayed || !steady || Math.abs(asPlayed / steady - 1) < NOTABLE_DRIFT) return null;
  return (
    <p>
      Its {raw ? "steady" : "raw"} value is {withUnit(raw ? steady : asPlayed, history.unit)}, so
      the machine was not at its usual speed.
    </p>
  );
}

export function Figure(shown: Shown): JSX.Element | null {
  const { history, series, raw } = shown;
  const { commit } = address();
  if (!commit) return null;
  const asked = indexOf(history, commit) ?? -1;
  const at = series.chosen ?? asked;
  const [entry, value] = [history.commits[at], valuesOf(shown)[at]];
  if (!entry) {
    return (
      <p class="notice doubt">
        <Hash project={history.project} hash={commit} /> is not the hash of one of {history.branch}
        's own commits. It may have come in by a merge, or been rebased.
      </p>
    );
  }
  const limits = (series.budgets ?? []).filter((limit) => holdsShown(shown, limit));
  const kind = hasTwoValues(series) && `, ${raw ? "raw" : "steady"},`;
  const where = (
    <>
      <Hash project={history.project} hash={entry.hash} /> {entry.subject}
    </>
  );
  if (typeof value !== "number") return <p class="notice quiet">{where} has no such result.</p>;
  const nearest = limits
    .map(({ limit }) => limit)
    .sort((a, b) => Math.abs(a - value) - Math.abs(b - value))[0];
  return (
    <div class="notice quiet figure" role="group" aria-label="The chosen commit">
      <p>
        <strong>{withUnit(value, history.unit, nearest)}</strong>
        {kind} at {where}
      </p>
      {asked >= 0 && at !== asked && (
        <p>
          That is the first result after{" "}
          <Hash project={history.project} hash={history.commits[asked]!.hash} />, which has none of
          its own.
        </p>
      )}
      <Drift {...shown} at={at} />
      <Since shown={shown} at={at} value={value} />
      {limits.map((one, index) => (
        <p key={index}>
          <b>limit {formatBeside(one.limit, value)}</b>, by the {describeLimit(shown, one)}
        </p>
      ))}
    </div>
  );
}

/** A limit is drawn only beside the values that it holds. */
export function OtherLimits(shown: Shown): JSX.Element | null {
  const others = (shown.series.budgets ?? []).filter((limit) => !holdsShown(shown, limit));
  if (others.length === 0) return null;
  return (
    <p class="muted">
      The budget {others.map(({ budget }) => budget).join(", ")} holds the{" "}
      <Link to={{ ...address(), scale: scaleFor(shown.raw) }}>
        {shown.raw ? "steady" : "raw"} values
      </Link>
      , so it is drawn with those.
    </p>
  );
}
