import type { JSX } from "preact";

import { caseParameters, Link, type Parameters, queryOf } from "../address";
import { useLive, useSession } from "../api";
import {
  caseName,
  counted,
  formatAmount,
  formatChange,
  formatCount,
  formatDate,
  shortHash,
} from "../format";
import { withUnit } from "../metric";
import { Await, Bar, Card, ClassTag, Empty, Hash, Pill, Table, type Tone } from "../parts";
import type { Alert, Headroom, Overview, Standing } from "../types";
import { AlertKind, AlertState } from "./alerts";

interface BranchProps {
  project: string;
  branch: Standing;
}

const placeOf = ({ project, branch }: BranchProps): Parameters => ({
  project,
  branch: branch.name,
  class: branch.class,
});

const HEADROOM: Record<Headroom["state"], [Tone, string]> = {
  within: ["good", "within"],
  unconfirmed: ["doubt", "unconfirmed"],
  over: ["bad", "over"],
};

function BudgetRow({ budget, where }: { budget: Headroom; where: Parameters }): JSX.Element {
  const [tone, word] = HEADROOM[budget.state];
  const left = Math.round(100 * (1 - Math.max(budget.used, 0)));
  return (
    <tr>
      <td class="lead">
        <Link to={{ page: "history", ...where, metric: budget.metric, ...caseParameters(budget) }}>
          {budget.metric}
        </Link>{" "}
        <span class="muted">{budget.budget}</span>
        <small>{caseName(budget)}</small>
      </td>
      <td class="number">
        {withUnit(budget.value, budget.unit)}
        <small>limit {formatAmount(budget.limit)}</small>
      </td>
      <td class="gauge">
        <Bar share={budget.used} tone={tone} />
        <small>{left > 0 ? `${left}% left` : "none left"}</small>
      </td>
      <td>
        <Pill tone={tone}>{word}</Pill>
      </td>
    </tr>
  );
}

function Budgets({ project, branch }: BranchProps): JSX.Element {
  const limitsDecrease = branch.budgets.some(({ base, limit }) => base !== null && limit < base);
  const since =
    branch.since &&
    `${limitsDecrease ? "Changes" : "Increases"} are since ${shortHash(branch.since)}`;
  return (
    <Card title="Budgets, each in its tightest case" aside={<span class="muted">{since}</span>}>
      {branch.budgets.length === 0 ? (
        <Empty>
          None applies yet. Add <code>[[budgets]]</code> to <code>perf.toml</code>; one on an
          increase or a decrease needs two results, and one on state or pixels shows only in
          comparisons.
        </Empty>
      ) : (
        <Table wraps name="Budgets" columns={["Budget", ">Now", "Headroom", "State"]}>
          {branch.budgets.map((budget, index) => (
            <BudgetRow key={index} budget={budget} where={placeOf({ project, branch })} />
          ))}
        </Table>
      )}
    </Card>
  );
}

function OpenAlert({ id }: { id: number }): JSX.Element {
  return (
    <li>
      <Await what={`alert ${id}`} loaded={useLive<Alert>(`alerts/${id}`)}>
        {(alert) => (
          <>
            <div>
              <Link to={{ page: "alerts", id }}>{alert.culprit.subject}</Link>
              <small>
                <AlertKind alert={alert} /> · {alert.culprit.author} · {alert.summary}
              </small>
            </div>
            <AlertState alert={alert} />
          </>
        )}
      </Await>
    </li>
  );
}

const ALERTS_SHOWN = 4;

const OpenAlerts = ({ branch }: BranchProps): JSX.Element => (
  <Card title="Who should look" aside={<Link to={{ page: "alerts" }}>All alerts</Link>}>
    {branch.alerts.length === 0 ? (
      <Empty>Nobody: no alert is open.</Empty>
    ) : (
      <ul class="rows">
        {branch.alerts
          .slice(-ALERTS_SHOWN)
          .reverse()
          .map((id) => (
            <OpenAlert key={id} id={id} />
          ))}
      </ul>
    )}
  </Card>
);

const Unknowns = ({ project, branch }: BranchProps): JSX.Element | null =>
  !branch.unknown?.length ? null : (
    <Card title="Not known yet">
      <ul class="rows">
        {branch.unknown.map(({ what, base, head, job, retry_at }) => (
          <li key={`${what} ${base} ${head}`}>
            <div>
              {what}
              <small>
                {base && (
                  <>
                    <Hash project={project} hash={base} /> to{" "}
                  </>
                )}
                <Hash project={project} hash={head} />
                {job !== null && (
                  <>
                    {" "}
                    · <Link to={{ page: "jobs", id: job }}>job {job}</Link>
                  </>
                )}
                {retry_at !== null && ` · next try ${formatDate(retry_at)}`}
              </small>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );

const Moved = ({ branch }: BranchProps): JSX.Element => (
  <Card title="What moved lately" aside={<span class="muted">Median frame time</span>}>
    {branch.moved.length === 0 ? (
      <Empty>Nothing has, in the last 20 results.</Empty>
    ) : (
      <ul class="rows">
        {branch.moved.map((step) => (
          <li key={step.hash}>
            <div>
              <Link
                to={{
                  page: "compare",
                  base: step.before_run,
                  head: step.run,
                  ...caseParameters(step.case),
                }}
              >
                {step.subject}
              </Link>
              <small>
                {caseName(step.case)}
                {step.cases > 1 && `, and ${step.cases - 1} more`}
              </small>
            </div>
            <b class={step.change > 0 ? "worse" : "better"}>{formatChange(step.change)}</b>
          </li>
        ))}
      </ul>
    )}
  </Card>
);

const VERDICTS: Record<Standing["state"], [Tone, string]> = {
  empty: ["quiet", "No results"],
  within: ["good", "✓ In budget"],
  unconfirmed: ["doubt", "? In doubt"],
  over: ["bad", "✕ Over budget"],
};

function Tiles({ project, branch }: BranchProps): JSX.Element {
  const [tone, words] = VERDICTS[branch.state];
  return (
    <div class="tiles">
      <div class={`tile verdict ${tone}`}>
        <strong>{words}</strong>
        {counted(branch.alerts.length, "open alert")}
      </div>
      {branch.entities_at_60_fps.map((ladder) => (
        <Link
          key={caseName(ladder)}
          class="tile"
          to={{ page: "ladder", ...placeOf({ project, branch }), scene: ladder.scene }}
        >
          <strong>
            {ladder.count === null || ladder.count > ladder.top_rung
              ? `${formatCount(ladder.top_rung)}+`
              : formatCount(ladder.count)}
          </strong>
          entities at 60 fps, {caseName(ladder)}
        </Link>
      ))}
    </div>
  );
}

function Branch(props: BranchProps): JSX.Element {
  const { project, branch } = props;
  const { newest } = branch;
  // A link cannot carry a token, and without one it is known to work.
  const signedIn = useSession().status.caller !== null;
  const badge = `api/v1/badge.svg${queryOf(placeOf(props))}`;
  return (
    <section class="stack">
      <div class="heading">
        <h1>
          {project} <span class="branch">{branch.name}</span> <ClassTag of={branch} />
        </h1>
        {newest && (
          <p class="muted">
            <Hash project={project} hash={newest.hash} />{" "}
            <Link to={{ page: "runs", id: newest.run }}>{newest.subject}</Link>,{" "}
            {formatDate(newest.committed_at)}
          </p>
        )}
      </div>
      {newest ? (
        <>
          {branch.failed_since > 0 && (
            <p class="notice bad">
              <b>This is out of date:</b> {counted(branch.failed_since, "newer commit")} could not
              be measured. See the <Link to={{ page: "jobs", state: "failed" }}>failed jobs</Link>.
            </p>
          )}
          <Tiles {...props} />
          <div class="columns">
            <Budgets {...props} />
            <div class="stack">
              <OpenAlerts {...props} />
              <Unknowns {...props} />
              <Moved {...props} />
            </div>
          </div>
          <p class="muted">
            Measured on {branch.machine}{" "}
            {!signedIn && (
              <>
                · <a href={badge}>Badge for a README</a>
              </>
            )}
          </p>
        </>
      ) : (
        <Empty>
          No results yet. They appear as perfd measures commits;{" "}
          <Link to={{ page: "jobs" }}>Jobs</Link> shows how that is going. Uploaded runs are in the{" "}
          <Link to={{ page: "history", ...placeOf(props) }}>history</Link>.
        </Empty>
      )}
      {!newest && <Unknowns {...props} />}
    </section>
  );
}

function Running(): JSX.Element | null {
  const { running, waiting } = useSession().status;
  if (running.length === 0) return null;
  return (
    <div class="notice busy">
      {running.map((one) => (
        <div key={one.job}>
          <b>Running:</b> <Link to={{ page: "jobs", id: one.job }}>job {one.job}</Link> on{" "}
          <code>{shortHash(one.commit)}</code>, {one.activity ?? "starting"} <ClassTag of={one} />
        </div>
      ))}
      {waiting > running.length && `${waiting - running.length} more waiting`}
    </div>
  );
}

export function OverviewPage(): JSX.Element {
  return (
    <>
      <Running />
      <Await what="the overview" loaded={useLive<Overview>("overview")}>
        {({ projects }) =>
          projects.map(({ name, branches }) => {
            const live = branches.filter(({ orphaned }) => !orphaned);
            return live.length > 0 ? (
              live.map((branch) => (
                <Branch
                  key={`${name} ${branch.name} ${branch.class}`}
                  project={name}
                  branch={branch}
                />
              ))
            ) : (
              <section key={name}>
                <h1>{name}</h1>
                <Empty>
                  No results yet. Push a commit with a <code>perf.toml</code>, and perfd will
                  measure it.
                </Empty>
              </section>
            );
          })
        }
      </Await>
    </>
  );
}
