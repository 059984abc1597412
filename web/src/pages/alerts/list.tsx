import type { JSX } from "preact";

import { Link } from "../../address";
import { formatDate } from "../../format";
import { ClassTag, Heading } from "../../parts/basics";
import { CommitLine, Describing } from "../../parts/commits";
import { type List, Listing } from "../../parts/listing";
import type { Alert } from "../../types";
import { ALERT_KINDS, ALERT_STATES, AlertKind, AlertState, suspectsOf, useBlame } from "./words";

function AlertRow({ alert }: { alert: Alert }): JSX.Element {
  const { id, project, branch, created_at, summary, fixed_by } = alert;
  const { what, who } = useBlame(alert);
  return (
    <li>
      <div>
        <Link to={{ page: "alerts", id }}>{what}</Link>{" "}
        <span class="muted">
          by {who}, on {branch} of {project}
        </span>{" "}
        <ClassTag of={alert} />
        <small>
          <AlertKind alert={alert} />, raised {formatDate(created_at)} · {summary}
        </small>
        {fixed_by && <CommitLine project={project} hash={fixed_by} role="Fixed by" />}
      </div>
      <AlertState alert={alert} />
    </li>
  );
}

export const ALERTS: List<"alerts"> = {
  name: "alerts",
  page: "alerts",
  choices: { state: ALERT_STATES, kind: ALERT_KINDS },
  empty: (
    <>
      None. One appears here when commits break a budget of <code>perf.toml</code>, or the game
      itself.
    </>
  ),
  Rows: ({ items }) => (
    <Describing hashes={items.flatMap((alert) => [...suspectsOf(alert), alert.fixed_by])}>
      <ul class="rows" aria-label="Alerts">
        {items.map((alert) => (
          <AlertRow key={alert.id} alert={alert} />
        ))}
      </ul>
    </Describing>
  ),
};

export const AlertsPage = (): JSX.Element => (
  <>
    <Heading title="Alerts" />
    <Listing list={ALERTS} />
  </>
);
