// The commits in view, as a table, and the picking of two to compare.
import type { JSX } from "preact";

import { address, amend, caseParameters, go, Link, type Parameters } from "../../address";
import type { Range } from "../../chart/plot";
import { caseName, formatAmount, formatDate, shortHash } from "../../format";
import { Card, Pill, Table } from "../../parts/basics";
import { commitPage, Hash, Tags } from "../../parts/commits";
import type { History, HistoryCommit, Series } from "../../types";
import { ALERT_STATES, ALERT_TONES } from "../alerts/words";
import { hasTwoValues, type Shown } from "./plot";
import { indexOf } from "./zoom";

const COMMITS_LISTED = 25;

/** It opens on this case only if no other matters more. */
export const comparisonOf = (
  series: Series,
  base: HistoryCommit,
  head: HistoryCommit,
): Parameters => ({
  page: "compare",
  base: base.run,
  head: head.run,
  near: caseName(series),
});

/** The first pick is kept in the address, and the second opens the comparison. */
export function pickForComparison({ history, series }: Shown, commit: HistoryCommit): void {
  const first = history.commits.find(({ hash }) => hash === address().pick);
  if (!first || first === commit) return amend({ pick: first ? null : commit.hash });
  const [base, head] = history.commits.filter((one) => one === first || one === commit);
  go(comparisonOf(series, base!, head!));
}

function Notes({ commit, series }: { commit: HistoryCommit; series: Series }): JSX.Element {
  const alerts = series.alerts?.filter(({ landed_in }) => landed_in === commit.hash);
  return (
    <>
      <Tags of={commit.tags} />
      {alerts?.map(({ id, state, concerns_it }) => [
        <Link to={{ page: "alerts", id }}>
          <Pill tone={concerns_it ? ALERT_TONES[state] : "quiet"}>
            alert {id}, {ALERT_STATES[state]}
            {!concerns_it && ", not on this chart"}
          </Pill>
        </Link>,
        " ",
      ])}
      {commit.under_load && <Pill tone="doubt">under load</Pill>}
      {commit.failure && (
        <details>
          <summary>Could not be measured</summary>
          <pre>{commit.failure}</pre>
        </details>
      )}
    </>
  );
}

/** Why a commit has no value. */
function Gap({ commit, history }: { commit: HistoryCommit; history: History }): JSX.Element {
  const { run, excluded_run, failure } = commit;
  if (excluded_run) return <Link to={{ page: "runs", id: excluded_run }}>run excluded</Link>;
  // A new driver makes a new machine, and the older results stay with the old one.
  const unmeasured = history.machines.length > 1 ? "none on this machine" : "not measured";
  return <span class="muted">{run ? "not in its run" : failure ? "failed" : unmeasured}</span>;
}

/** Of too many, those that have something to show: the newest, or those around the chosen one. */
function indexesToList({ history, series }: Shown, [first, last]: Range, chosen: number): number[] {
  const all = Array.from({ length: last - first + 1 }, (_none, offset) => first + offset);
  if (all.length <= COMMITS_LISTED) return all;
  const blamed = new Set(series.alerts?.map(({ landed_in }) => landed_in));
  const telling = all.filter((index) => {
    const { hash, run, excluded_run, failure, tags } = history.commits[index]!;
    return index === chosen || blamed.has(hash) || (run ?? excluded_run ?? failure ?? tags);
  });
  const place = telling.indexOf(chosen);
  const end = Math.max(place + Math.ceil(COMMITS_LISTED / 2), COMMITS_LISTED);
  return (place < 0 ? telling : telling.slice(0, end)).slice(-COMMITS_LISTED);
}

export function CommitTable({ view, ...shown }: Shown & { view: Range }): JSX.Element {
  const { history, series } = shown;
  const { project, commits } = history;
  const chosen = indexOf(history, address().commit) ?? NaN;
  const listed = indexesToList(shown, view, chosen);
  const columns: [string, (number | null)[]][] = hasTwoValues(series)
    ? [
        ["Steady", series.steady],
        ["Raw", series.values],
      ]
    : [["Value", series.values]];
  function row(commit: HistoryCommit, index: number): JSX.Element {
    const { hash, run, subject, author, committed_at } = commit;
    const to = run
      ? { page: "runs", id: run, ...caseParameters(series) }
      : commitPage({ project, hash });
    return (
      <tr key={hash} aria-current={index === chosen || undefined}>
        <td>
          {run && (
            <input
              type="checkbox"
              aria-label={`Compare ${shortHash(hash)}`}
              checked={address().pick === hash}
              onChange={() => pickForComparison(shown, commit)}
            />
          )}
        </td>
        <td>
          <Hash project={project} hash={hash} />
        </td>
        <td class="text last">
          <Link to={to}>{subject}</Link> <Notes commit={commit} series={series} />
          <small>
            {author}, {formatDate(committed_at)}
          </small>
        </td>
        {series.values[index] === null ? (
          <td class="number" colSpan={columns.length}>
            <Gap commit={commit} history={history} />
          </td>
        ) : (
          columns.map(([name, values]) => (
            <td key={name} class="number" data-label={name}>
              {values[index] === null ? (
                <span class="muted">uploaded</span>
              ) : (
                formatAmount(values[index]!)
              )}
            </td>
          ))
        )}
      </tr>
    );
  }
  const rows = listed.map((index) => row(commits[index]!, index));
  const isAll = listed.length > view[1] - view[0];
  return (
    <Card
      title={isAll ? "Commits" : `${rows.length} of the commits in view`}
      aside={!isAll && <span class="muted">Zoom in for others</span>}
    >
      <Table
        wraps
        name="Commits"
        columns={["Compare", "Commit", "Subject", ...columns.map(([name]) => `>${name}`)]}
      >
        {rows.reverse()}
      </Table>
    </Card>
  );
}
