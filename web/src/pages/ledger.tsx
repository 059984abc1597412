import type { JSX } from "preact";

import { address, amend, caseParameters } from "../address";
import { queueJob, route, useLive } from "../api";
import { caseName, counted, formatAmount, formatDelta, shortHash } from "../format";
import { Action, Await, Card, Empty, Hash, Table } from "../parts";
import { Picker } from "../pickers";
import type { Case, Cause, History, Ledger } from "../types";

const COMMITS_LISTED = 20;

/** The server's name for what the named scopes leave. */
const OTHER = "(other)";

type Row = Ledger["cases"][number]["commits"][number];

function Scopes({ of }: { of: Cause[] }): JSX.Element | null {
  if (of.every(({ scope }) => scope === OTHER)) return null;
  return (
    <small>
      {of.map(({ scope, delta_ms }) => `${scope}\u00a0${formatDelta(delta_ms)}`).join(", ")}
    </small>
  );
}

function Commits({ project, row }: { project: string; row: Row }): JSX.Element {
  const last = <Hash project={project} hash={row.hash} />;
  if (row.kind === "commit") {
    return (
      <>
        {last} {row.subject}
      </>
    );
  }
  return (
    <>
      <em>
        {row.kind === "drift" ? "Spread over" : "One of"} these {counted(row.count, "commit")}:
      </em>{" "}
      <Hash project={project} hash={row.first} /> to {last}
    </>
  );
}

const Spent = ({ ms }: { ms: number }): JSX.Element => <td class="number">{formatDelta(ms)}</td>;

function Entries({ ledger }: { ledger: Ledger }): JSX.Element {
  const { project, since, until } = ledger;
  // Of a whole ladder, its top rung.
  const entry = ledger.cases.at(-1);
  if (!entry) return <Empty>This case has no results since then. Pick another start.</Empty>;
  const bySize = [...entry.commits].sort((a, b) => Math.abs(b.delta_ms) - Math.abs(a.delta_ms));
  const smaller = new Set(bySize.slice(COMMITS_LISTED));
  return (
    <>
      <Table
        name="Ledger"
        columns={[
          `${caseName(entry)}, from a mean frame of ${formatAmount(entry.start_ms)} ms`,
          ">ms",
        ]}
      >
        {entry.commits
          .filter((commit) => !smaller.has(commit))
          .map((commit) => (
            <tr key={commit.hash}>
              <td class="text">
                <Commits project={project} row={commit} />
                <Scopes of={commit.scopes} />
              </td>
              <Spent ms={commit.delta_ms} />
            </tr>
          ))}
        {smaller.size > 0 && (
          <tr>
            <td class="muted">{counted(smaller.size, "smaller step")}</td>
            <Spent ms={[...smaller].reduce((sum, { delta_ms }) => sum + delta_ms, 0)} />
          </tr>
        )}
        <tr>
          <td class="muted">Unattributed</td>
          <Spent ms={entry.unattributed_ms} />
        </tr>
        <tr class="total">
          <td class="text">
            In all, {entry.direct ? "measured directly" : "by the history"}
            <Scopes of={entry.scopes} />
          </td>
          <Spent ms={entry.total_ms} />
        </tr>
      </Table>
      {!entry.direct && since !== until && (
        <div class="controls">
          <Action
            act={() =>
              queueJob({ project, class: ledger.class ?? undefined, base: since, head: until })
            }
          >
            Measure the two ends directly
          </Action>
        </div>
      )}
    </>
  );
}

/** The server reads at most 2,000 results. */
const REACH = 2000;

export function LedgerCard({ history, subject }: { history: History; subject: Case }): JSX.Element {
  const { project, branch } = history;
  const commits = history.commits.slice(-REACH);
  const oldest = commits.find(
    ({ run }, index) =>
      run !== null && history.series[0]?.steady.at(index - commits.length) !== null,
  )?.hash;
  const starts = commits
    .flatMap(({ hash, tags = [] }): [string, string][] =>
      tags.length > 0 ? [[hash, tags.join(", ")]] : [],
    )
    .reverse();
  if (oldest && !starts.some(([hash]) => hash === oldest)) starts.push([oldest, shortHash(oldest)]);
  const since = address().since ?? starts[0]?.[0];
  const loaded = useLive<Ledger>(
    oldest
      ? route("ledger", {
          project,
          branch,
          class: history.class,
          since,
          ...caseParameters(subject),
        })
      : null,
  );
  const name = starts.find(([hash]) => hash === since)?.[1] ?? since;
  return (
    <Card
      title={name ? `Budget ledger since ${name}` : "Budget ledger"}
      aside={
        <Picker
          label="Since"
          value={since}
          options={starts}
          onPick={(hash) => amend({ since: hash })}
        />
      }
    >
      {oldest ? (
        <Await what="the ledger" loaded={loaded}>
          {(ledger) => <Entries ledger={ledger} />}
        </Await>
      ) : (
        <Empty>The ledger needs commits that perfd has measured itself.</Empty>
      )}
    </Card>
  );
}
