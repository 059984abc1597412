import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { address, amend, caseParameters, Link } from "../../address";
import { useLive } from "../../api/loading";
import { route } from "../../api/request";
import { Wrapping } from "../../flame/names";
import { caseName, counted, formatAmount, formatDelta, shortHash } from "../../format";
import { Await } from "../../parts/await";
import { Card, Empty, Table } from "../../parts/basics";
import { Hash } from "../../parts/commits";
import { Picker } from "../../parts/pickers";
import type { Cause, History, Ledger, Series } from "../../types";
import { JobButton } from "../jobs/queueing";

const COMMITS_LISTED = 20;

/** The server's name for what the named scopes leave. */
const OTHER = "(other)";

type Entry = Ledger["cases"][number];
type Row = Entry["commits"][number];

function Scopes({ of }: { of: Cause[] }): JSX.Element | null {
  if (of.every(({ scope }) => scope === OTHER)) return null;
  return (
    <small>
      {of.map(({ scope, delta_ms }, index) => [
        index > 0 && ", ",
        <Wrapping text={scope} />,
        `\u00a0${formatDelta(delta_ms)}`,
      ])}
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

/** `asked` is the name of the tag or commit that the ledger was to start from. */
function OtherStart({
  project,
  entry,
  asked,
}: {
  project: string;
  entry: Entry;
  asked: string;
}): JSX.Element | null {
  const { commits_late: late, counts_from } = entry;
  if (!late || !counts_from) return null;
  return (
    <p class="notice doubt">
      <b>This is not the change since {asked},</b> which has no result for this case. It counts from{" "}
      <Hash project={project} hash={counts_from} />, {counted(Math.abs(late), "commit")}{" "}
      {late > 0 ? "later, and leaves out" : "earlier, and includes"} whatever those cost.
    </p>
  );
}

function Entries({ ledger, asked }: { ledger: Ledger; asked: string }): JSX.Element {
  const { project, since, until } = ledger;
  // Of a whole ladder, its top rung.
  const entry = ledger.cases.at(-1);
  if (!entry) return <Empty>This case has no results since then. Pick another start.</Empty>;
  const bySize = [...entry.commits].sort((a, b) => Math.abs(b.delta_ms) - Math.abs(a.delta_ms));
  const smaller = new Set(bySize.slice(COMMITS_LISTED));
  return (
    <>
      <OtherStart project={project} entry={entry} asked={asked} />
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
      {entry.direct && (
        <p class="muted">
          The total is by the proportions of{" "}
          <Link to={{ page: "compare", id: ledger.comparison, near: caseName(entry) }}>
            Comparison {ledger.comparison}
          </Link>
          .
        </p>
      )}
      {since !== until && !entry.direct && (
        <JobButton project={project} class={ledger.class} base={since} head={until}>
          Measure the two ends directly
        </JobButton>
      )}
    </>
  );
}

/** The server reads at most 2,000 results. */
const REACH = 2000;

/** Every tag of the branch, newest first, and the oldest result in reach; and the usual choice. */
function startsOf(
  { commits, tags = [] }: History,
  { steady }: Series,
): [[string, string][], string | undefined] {
  const oldest = commits.find(
    (_commit, index) => index >= commits.length - REACH && steady[index] !== null,
  )?.hash;
  const names = new Map<string, string>();
  for (const { hash, name } of tags)
    names.set(hash, names.has(hash) ? `${names.get(hash)}, ${name}` : name);
  if (oldest && !names.has(oldest)) names.set(oldest, shortHash(oldest));
  // Since a tag at the tip, nothing can have changed.
  const usual = tags.find(({ age }) => age > 0 && age < REACH)?.hash ?? oldest;
  return [[...names], oldest && usual];
}

export function LedgerCard({ history, series }: { history: History; series: Series }): JSX.Element {
  const { project, branch } = history;
  const [starts, usual] = useMemo(() => startsOf(history, series), [history]);
  const since = address().since ?? usual;
  const query = { project, branch, class: history.class, since, ...caseParameters(series) };
  const loaded = useLive<Ledger>(usual ? route("ledger", query) : null);
  const named = starts.find(([hash]) => hash === since)?.[1];
  const asked = named ?? since?.replace(/^[0-9a-f]{40,}$/, shortHash);
  const entry = loaded.value?.cases.at(-1);
  const start = entry?.commits_late && entry.counts_from ? shortHash(entry.counts_from) : asked;
  return (
    <Card
      title={start ? `Budget ledger since ${start}` : "Budget ledger"}
      aside={
        <Picker
          label="Since"
          value={since}
          options={named || !since || !asked ? starts : [...starts, [since, asked]]}
          onPick={(hash) => amend({ since: hash })}
        />
      }
    >
      {usual ? (
        <Await what="the ledger" loaded={loaded}>
          {(ledger) => <Entries ledger={ledger} asked={asked ?? ""} />}
        </Await>
      ) : (
        <Empty>The ledger needs commits that perfd has measured itself.</Empty>
      )}
    </Card>
  );
}
