import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { address, caseParameters, Link } from "../address";
import { post, useFetch, useLive } from "../api";
import { ProfileCard } from "../flame/profile";
import { formatDate } from "../format";
import {
  Action,
  Await,
  Card,
  ClassTag,
  Facts,
  Hash,
  Heading,
  Listing,
  Pill,
  type Tone,
  useProject,
} from "../parts";
import { StatePicker } from "../pickers";
import type { Alert, Diff, TriageRequest } from "../types";
import { ChangeTable } from "./changes";

const TONES: Record<Alert["state"], Tone> = {
  open: "bad",
  acknowledged: "busy",
  accepted: "quiet",
  false: "quiet",
  resolved: "good",
};

const TRIAGE: [TriageRequest["state"], string][] = [
  ["acknowledged", "Acknowledge"],
  ["accepted", "Accept the cost"],
  ["false", "Mark as false"],
  ["open", "Reopen"],
];

const stateName = (state: Alert["state"]): string => (state === "false" ? "false alarm" : state);

export const AlertState = ({ alert: { state, orphaned } }: { alert: Alert }): JSX.Element => (
  <Pill tone={orphaned ? "quiet" : TONES[state]}>
    {stateName(state)}
    {orphaned && ", orphaned"}
  </Pill>
);

const KINDS: Record<NonNullable<Alert["kind"]>, string> = {
  regression: "Regression",
  creep: "Creep",
  broken: "Broken game",
};

export const AlertKind = ({ alert }: { alert: Alert }): JSX.Element => (
  <b>{KINDS[alert.kind ?? "regression"]}</b>
);

const Events = ({ alert }: { alert: Alert }): JSX.Element => (
  <ol class="rows" aria-label="History">
    {alert.history?.map(({ state, by, note, at }, index) => (
      <li key={index}>
        <div>
          {note ?? (index === 0 && "Raised")}
          <small>{[by ?? "perfd", at && formatDate(at)].filter(Boolean).join(", ")}</small>
        </div>
        <Pill tone={TONES[state]}>{stateName(state)}</Pill>
      </li>
    ))}
  </ol>
);

function Triage({ alert }: { alert: Alert }): JSX.Element {
  const note = useRef<HTMLInputElement>(null);
  const triage = (state: TriageRequest["state"]) => async () => {
    const request: TriageRequest = { state, note: note.current?.value || undefined };
    await post(`alerts/${alert.id}/triage`, request);
    if (note.current) note.current.value = "";
    // The button that was pressed is about to go.
    note.current?.focus();
  };
  return (
    <Card title="Triage">
      <Events alert={alert} />
      {alert.state !== "resolved" && (
        <form class="controls">
          <label class="wide">
            Note
            <input ref={note} maxLength={2000} placeholder="Who is on it, or why it may stay" />
          </label>
          <Action act={triage(alert.state)}>Add the note</Action>
          {TRIAGE.filter(([state]) => state !== alert.state).map(([state, words]) => (
            <Action key={state} act={triage(state)} primary={state === "acknowledged"}>
              {words}
            </Action>
          ))}
        </form>
      )}
    </Card>
  );
}

function Culprit({ alert }: { alert: Alert }): JSX.Element {
  const { project, branch, culprit, landed_in, suspects, changes } = alert;
  const others = suspects.filter((hash) => hash !== culprit.hash);
  const [worst] = changes;
  const metric = [worst?.scope, worst?.metric].filter(Boolean).join(" ");
  return (
    <Card
      title={alert.kind === "creep" ? "The commit that added most" : "Culprit"}
      aside={
        <Link
          to={{
            page: "history",
            project,
            branch,
            class: alert.class,
            metric,
            ...caseParameters(worst),
          }}
        >
          See it in the history
        </Link>
      }
    >
      <Facts
        of={{
          Commit: (
            <>
              <Hash project={project} hash={culprit.hash} /> {culprit.subject}
            </>
          ),
          Author: `${culprit.author}, ${formatDate(culprit.committed_at)}`,
          Branch: `${branch} of ${project}`,
          "Machine class": alert.class,
          "Merged in": landed_in !== culprit.hash && <Hash project={project} hash={landed_in} />,
          Since: alert.kind === "creep" && <Hash project={project} hash={alert.good} />,
          "Fixed by": alert.fixed_by && <Hash project={project} hash={alert.fixed_by} />,
          "Or one of": others.length > 0 && (
            <>
              {others.map((hash) => (
                <span key={hash}>
                  <Hash project={project} hash={hash} />{" "}
                </span>
              ))}
              which could not be judged
            </>
          ),
        }}
      />
    </Card>
  );
}

function ProfileOf({ comparison }: { comparison: number }): JSX.Element | null {
  const profile = useFetch<Diff>(`comparisons/${comparison}`).value?.report.profile;
  return profile ? <ProfileCard profile={profile} /> : null;
}

function OneAlert({ id }: { id: string }): JSX.Element {
  const loaded = useLive<Alert>(`alerts/${encodeURIComponent(id)}`);
  useProject(loaded.value?.project);
  return (
    <>
      <Heading title={`Alert ${id}`}>
        {loaded.value && (
          <span class="links">
            <AlertKind alert={loaded.value} />
            <ClassTag of={loaded.value} />
            <AlertState alert={loaded.value} />
          </span>
        )}
      </Heading>
      <Await what="the alert" loaded={loaded}>
        {(alert) => (
          <>
            <p class={`verdict sentence ${TONES[alert.state]}`}>{alert.summary}</p>
            <div class="grid">
              <Culprit alert={alert} />
              <Triage alert={alert} />
            </div>
            {alert.kind === "broken" ? (
              <p>
                The <Link to={{ page: "jobs", state: "failed" }}>failed jobs</Link> have the logs.
              </p>
            ) : (
              <Card
                title="Evidence"
                aside={
                  <Link to={{ page: "compare", id: alert.comparison }}>The whole comparison</Link>
                }
              >
                <ChangeTable
                  changes={alert.changes}
                  to={{ page: "compare", id: alert.comparison }}
                />
              </Card>
            )}
            {alert.comparison > 0 && <ProfileOf comparison={alert.comparison} />}
          </>
        )}
      </Await>
    </>
  );
}

function AllAlerts(): JSX.Element {
  const list = (alerts: Alert[]): JSX.Element => (
    <ul class="rows">
      {alerts.map((alert) => (
        <li key={alert.id}>
          <div>
            <Link to={{ page: "alerts", id: alert.id }}>{alert.culprit.subject}</Link>{" "}
            <span class="muted">
              by {alert.culprit.author}, on {alert.branch} of {alert.project}
            </span>{" "}
            <ClassTag of={alert} />
            <small>
              <AlertKind alert={alert} /> · {alert.summary}
            </small>
          </div>
          <AlertState alert={alert} />
        </li>
      ))}
    </ul>
  );
  return (
    <>
      <Heading title="Alerts">
        <StatePicker states={Object.keys(TONES)} />
      </Heading>
      <Listing
        of="alerts"
        empty={
          <>
            None. One appears here when commits break a budget of <code>perf.toml</code>, or the
            game itself.
          </>
        }
      >
        {list}
      </Listing>
    </>
  );
}

export function AlertsPage(): JSX.Element {
  const { id } = address();
  return id ? <OneAlert id={id} /> : <AllAlerts />;
}
