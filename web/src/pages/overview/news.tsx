// What has happened to a branch: its open alerts, what is unknown, and what moved.
import type { JSX } from "preact";

import { caseParameters, Link } from "../../address";
import { useLive } from "../../api/loading";
import { caseName, counted, formatChange, formatDate } from "../../format";
import { Await } from "../../parts/await";
import { Card, Empty } from "../../parts/basics";
import { CommitLines, commitPage, Describing } from "../../parts/commits";
import type { Alert, Standing } from "../../types";
import { AlertKind, AlertState, suspectsOf, useBlame } from "../alerts/words";
import { type BranchProps, historyOf } from "./place";

const ALERTS_SHOWN = 4;

function WithAlert({
  id,
  Row,
}: {
  id: number;
  Row: (props: { alert: Alert }) => JSX.Element;
}): JSX.Element {
  return (
    <Await what={`alert ${id}`} loaded={useLive<Alert>(`alerts/${id}`)}>
      {(alert) => (
        <Describing hashes={alert.suspects.length > 1 ? suspectsOf(alert) : []}>
          <Row alert={alert} />
        </Describing>
      )}
    </Await>
  );
}

function OpenAlert({ alert }: { alert: Alert }): JSX.Element {
  const { what, who } = useBlame(alert);
  return (
    <>
      <div>
        <Link to={{ page: "alerts", id: alert.id }}>{what}</Link>
        <small>
          <AlertKind alert={alert} /> · {who} · {alert.summary}
        </small>
      </div>
      <AlertState alert={alert} />
    </>
  );
}

export function OpenAlerts({ project, branch }: BranchProps): JSX.Element {
  const { alerts } = branch;
  const more = alerts.length - ALERTS_SHOWN;
  const all = (
    <Link to={{ page: "alerts", project, class: branch.class }}>
      {more > 0 ? `${more} more, and all others` : "All alerts"}
    </Link>
  );
  return (
    <Card title="Who should look" aside={all}>
      {alerts.length === 0 ? (
        <Empty>Nobody: no alert is open.</Empty>
      ) : (
        <ul class="rows">
          {alerts
            .slice(-ALERTS_SHOWN)
            .reverse()
            .map((id) => (
              <li key={id}>
                <WithAlert id={id} Row={OpenAlert} />
              </li>
            ))}
        </ul>
      )}
    </Card>
  );
}

export function Unknowns({ project, branch: { unknown = [] } }: BranchProps): JSX.Element | null {
  if (unknown.length === 0) return null;
  return (
    <Card title="Not known yet">
      <Describing hashes={unknown.flatMap(({ base, head }) => [base, head])}>
        <ul class="rows">
          {unknown.map(({ what, base, head, job, retry_at }) => (
            <li key={`${what} ${base} ${head}`}>
              <div>
                <b>{what}</b>{" "}
                {job !== null && <Link to={{ page: "jobs", id: job }}>Job {job}</Link>}{" "}
                {retry_at !== null && <span class="muted">Next try {formatDate(retry_at)}</span>}
                <CommitLines of={{ project, base, head }} />
              </div>
            </li>
          ))}
        </ul>
      </Describing>
    </Card>
  );
}

const Blamed = ({ alert }: { alert: Alert }): JSX.Element => (
  <div>
    <Link to={{ page: "alerts", id: alert.id }}>{useBlame(alert).what}</Link>
  </div>
);

/** After skipped commits, the one that was measured is only the last of the suspects. */
function Move({ move, ...props }: BranchProps & { move: Standing["moved"][number] }): JSX.Element {
  const { hash, subject, before, commits = 1, alerts = [], change, cases } = move;
  const to = { ...historyOf(props), commit: hash, base: before, ...caseParameters(move.case) };
  const span = `${counted(commits, "commit")} that were measured as one`;
  return (
    <li>
      <div>
        {alerts.map((id) => (
          <WithAlert key={id} id={id} Row={Blamed} />
        ))}
        {alerts.length === 0 &&
          (commits > 1 ? (
            `One or more of ${span}`
          ) : (
            <Link to={commitPage({ project: props.project, hash })}>{subject}</Link>
          ))}
        <small>
          {caseName(move.case)}
          {cases > 1 && `, and ${cases - 1} more`}
          {alerts.length > 0 && commits > 1 && `, among ${span}`}
        </small>
      </div>
      <Link to={to} class={change > 0 ? "total worse" : "total better"}>
        {formatChange(change)}
      </Link>
    </li>
  );
}

export const Moved = (props: BranchProps): JSX.Element => (
  <Card title="What moved lately" aside={<span class="muted">Median frame time</span>}>
    {props.branch.moved.length === 0 ? (
      <Empty>Nothing has, among the newest results on this machine.</Empty>
    ) : (
      <ul class="rows">
        {props.branch.moved.map((move) => (
          <Move key={move.hash} move={move} {...props} />
        ))}
      </ul>
    )}
  </Card>
);
