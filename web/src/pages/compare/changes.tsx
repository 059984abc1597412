import type { JSX } from "preact";

import { caseParameters, Link, type Parameters } from "../../address";
import { Wrapping } from "../../flame/names";
import { placeOf, signed } from "../../flame/words";
import {
  caseName,
  counted,
  formatAmount,
  formatChange,
  formatDelta,
  formatOptional,
} from "../../format";
import { describeMetric, labelOf, PACES } from "../../metric";
import { Pill, Table, type Tone } from "../../parts/basics";
import type { Change, Comparison, Verdict } from "../../types";

export const VERDICT_TONES: Record<Verdict, Tone> = {
  pass: "good",
  fail: "bad",
  inconclusive: "doubt",
};

export const VerdictPill = ({ of }: { of: Comparison }): JSX.Element =>
  of.verdict === "pass" && of.has_budgets === false ? (
    <Pill tone="quiet">no budgets</Pill>
  ) : (
    <Pill tone={VERDICT_TONES[of.verdict]}>{of.verdict}</Pill>
  );

/** Such a check passes if the base was past the limit too, and the head is no worse. */
export const isPastItsLimit = ({ budget, head }: Change): boolean =>
  head !== null && (head > (budget?.max ?? Infinity) || head < (budget?.min ?? -Infinity));

const percent = (fraction: number): string => `${Number((100 * fraction).toPrecision(6))}%`;

function budgetText({ budget }: Change): string {
  if (!budget) return "";
  if (budget.max_increase_fraction !== undefined)
    return `+${percent(budget.max_increase_fraction)}`;
  if (budget.max_decrease_fraction !== undefined)
    return `-${percent(budget.max_decrease_fraction)}`;
  if (budget.max_increase !== undefined) return `+${formatAmount(budget.max_increase)}`;
  if (budget.max_decrease !== undefined) return `-${formatAmount(budget.max_decrease)}`;
  if (budget.max !== undefined) return `max ${formatAmount(budget.max)}`;
  return budget.min === undefined ? "" : `min ${formatAmount(budget.min)}`;
}

function Outcome({ change }: { change: Change }): JSX.Element {
  if (change.verdict === "pass" && isPastItsLimit(change))
    return <Pill tone="doubt">still over</Pill>;
  if (change.budget) return <Pill tone={VERDICT_TONES[change.verdict]}>{change.verdict}</Pill>;
  if (change.moved) return <Pill tone="quiet">moved</Pill>;
  return <Pill tone="quiet">{(change.same ?? change.delta === 0) ? "same" : "unclear"}</Pill>;
}

/** Even for small changes and logarithmic for large ones, so that no interval shrinks to a dot. */
const squeeze = (change: number): number => Math.asinh(change / 0.1);

/** The interval against a line at no change. `reach` is the change at either edge. */
function Whisker({ change, reach }: { change: Change; reach: number }): JSX.Element | null {
  if (change.change === null) return null;
  const place = (fraction: number): number => 50 + (48 * squeeze(fraction)) / squeeze(reach);
  const [low, high] = change.interval ?? [change.change, change.change];
  return (
    <span class={`whisker ${change.verdict}`} aria-hidden="true">
      <span style={{ left: `${place(low)}%`, right: `${100 - place(high)}%` }} />
      <i style={{ left: `${place(change.change)}%` }} />
    </span>
  );
}

/** What a comparison's address needs to open on this change. */
export const changeParameters = (change: Change): Parameters => ({
  ...caseParameters(change),
  metric: labelOf(change),
});

interface ChangeTableProps {
  name?: string;
  changes: Change[];
  /** Each row leads to its case in the comparison at this address. */
  to: Parameters;
}

export function ChangeTable({ name = "Changes", changes, to }: ChangeTableProps): JSX.Element {
  const reach = changes
    .flatMap(({ change, interval }) => [change ?? 0, ...(interval ?? [])])
    .reduce((most, change) => Math.max(most, Math.abs(change)), 0.05);
  return (
    <Table
      wraps
      name={name}
      columns={[
        "Outcome",
        "Case and metric",
        ">Base",
        ">Head",
        ">Change",
        "Interval",
        ">Budget",
        "Look at",
      ]}
    >
      {changes.map((change, index) => (
        <tr key={index}>
          <td>
            <Outcome change={change} />
          </td>
          <td class="lead wrapping">
            <Link to={{ ...to, ...changeParameters(change) }}>{caseName(change)}</Link>
            <small>
              <Wrapping text={describeMetric({ ...change, metric: labelOf(change) })} />
              {change.rounds > 0 &&
                change.pace &&
                ` · ${counted(change.rounds, "round")} ${PACES[change.pace]}`}
            </small>
          </td>
          <td class="number" data-label="Base">
            {formatOptional(change.base)}
          </td>
          <td class="number" data-label="Head">
            {formatOptional(change.head)}
          </td>
          <td class="number">
            <b>
              {change.change === null
                ? change.delta !== null && formatDelta(change.delta)
                : formatChange(change.change)}
            </b>
          </td>
          <td class="gauge interval">
            <Whisker change={change} reach={reach} />
            <small>
              {change.interval &&
                (change.interval[0] === change.interval[1]
                  ? "exact"
                  : change.interval.map(formatChange).join(" to "))}
            </small>
          </td>
          <td class="number" data-label="Budget">
            {budgetText(change)}
          </td>
          <td class="wrapping">
            {change.causes.slice(0, 1).map(({ scope, delta_ms }) => (
              <Link key={scope} to={{ ...to, ...changeParameters(change), scope }}>
                <Wrapping text={scope} />
                <small>{formatDelta(delta_ms)} ms</small>
              </Link>
            ))}
            {change.functions?.slice(0, 1).map((cost) => (
              <p key={cost.name} class="suspect">
                <Wrapping text={cost.name} />
                <small>
                  <Wrapping text={placeOf(cost)} /> {signed(cost.delta)}&nbsp;{cost.unit}
                </small>
              </p>
            ))}
            {change.note}
          </td>
        </tr>
      ))}
    </Table>
  );
}
