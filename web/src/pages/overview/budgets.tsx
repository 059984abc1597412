import type { JSX } from "preact";

import { caseParameters, Link, type Parameters } from "../../address";
import { Wrapping } from "../../flame/names";
import { caseName, formatBeside, shortHash } from "../../format";
import { scaleFor, withUnit } from "../../metric";
import { Bar, Card, Empty, Pill, Table, type Tone } from "../../parts/basics";
import type { Headroom } from "../../types";
import { type BranchProps, historyOf } from "./place";

const TONES: Record<Headroom["state"], Tone> = {
  within: "good",
  unconfirmed: "doubt",
  over: "bad",
};

function roomLeft(used: number): string {
  if (used > 1) return "none left";
  if (used === 1) return "at the limit";
  return used > 0.99 ? "under 1% left" : `${Math.round(100 * (1 - Math.max(used, 0)))}% left`;
}

/** The page that has this very figure, and its limit. */
function sourceOf(budget: Headroom, props: BranchProps): Parameters {
  const check = { metric: budget.metric, ...caseParameters(budget) };
  if (budget.comparison) return { page: "compare", id: budget.comparison, ...check };
  const isRelative = budget.base !== null;
  return { ...historyOf(props), ...check, scale: scaleFor(isRelative), base: budget.since };
}

function Basis({ budget: { base, since, comparison } }: { budget: Headroom }): JSX.Element | null {
  if (comparison) return <>, by comparison {comparison}</>;
  return base !== null && since ? <>, since {shortHash(since)}</> : null;
}

function BudgetRow({ budget, ...props }: BranchProps & { budget: Headroom }): JSX.Element {
  const { metric, value, limit, unit, used, state } = budget;
  return (
    <tr>
      <td class="lead wrapping">
        <Link to={sourceOf(budget, props)}>
          <Wrapping text={metric} />
        </Link>{" "}
        <span class="muted">{budget.budget}</span>
        <small>
          {caseName(budget)}
          <Basis budget={budget} />
        </small>
      </td>
      <td class="number">
        {withUnit(value, unit, limit)}
        <small>limit {formatBeside(limit, value)}</small>
      </td>
      <td class="gauge">
        <Bar share={used} tone={TONES[state]} />
        <small>{roomLeft(used)}</small>
      </td>
      <td>
        <Pill tone={TONES[state]}>{state}</Pill>
      </td>
    </tr>
  );
}

export function Budgets(props: BranchProps): JSX.Element {
  const { budgets, has_budgets } = props.branch;
  return (
    <Card title="Budgets, each in its tightest case">
      {budgets.length > 0 ? (
        <Table wraps name="Budgets" columns={["Budget", ">Now", "Headroom", "State"]}>
          {budgets.map((budget, index) => (
            <BudgetRow key={index} budget={budget} {...props} />
          ))}
        </Table>
      ) : has_budgets ? (
        <Empty>
          None has a figure yet. One on an increase or a decrease needs two results on this machine,
          and one on state or pixels shows only in comparisons.
        </Empty>
      ) : (
        <Empty>
          None applies, so nothing can fail. Add <code>[[budgets]]</code> to <code>perf.toml</code>.
        </Empty>
      )}
    </Card>
  );
}
