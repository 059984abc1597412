import type { JSX } from "preact";

import { Link } from "../../address";
import { formatDate } from "../../format";
import { ClassTag, Heading, Pill, Table, type Tone } from "../../parts/basics";
import { CommitLine, Describing } from "../../parts/commits";
import { type List, Listing } from "../../parts/listing";
import type { RunListing } from "../../types";

const FLAGS = [
  ["excluded", "doubt"],
  ["under_load", "doubt"],
  ["dirty", "quiet"],
  ["thinned", "quiet"],
  ["orphaned", "quiet"],
] satisfies [keyof RunListing, Tone][];

export const measuredAt = (run: RunListing): string =>
  formatDate(Date.parse(run.measured_at) / 1000);

export const RunFlags = ({ run }: { run: RunListing }): JSX.Element => (
  <>
    {FLAGS.filter(([flag]) => run[flag]).map(([flag, tone]) => [
      <Pill tone={tone}>{flag.replace("_", " ")}</Pill>,
      " ",
    ])}
  </>
);

export const RUNS: List<"runs"> = {
  name: "runs",
  page: "runs",
  choices: {
    source: { measured: "measured", uploaded: "uploaded", compared: "sides of comparisons" },
    excluded: { 1: "only excluded" },
  },
  empty: (
    <>
      None yet. Push a commit, or use <code>perfctl run --upload</code>.
    </>
  ),
  Rows: ({ items }) => (
    <Describing hashes={items.map(({ commit }) => commit)}>
      <Table wraps name="Runs" columns={["Run", "Commit", "Measured", "Notes"]}>
        {items.map((run) => (
          <tr key={run.id}>
            <td>
              <Link to={{ page: "runs", id: run.id }}>Run {run.id}</Link>
              <small>
                {run.source}, in {run.project} <ClassTag of={run} />
              </small>
            </td>
            <td class="text half">
              {run.commit && <CommitLine project={run.project} hash={run.commit} />}
            </td>
            <td>{measuredAt(run)}</td>
            <td class="text half">
              {run.label} <RunFlags run={run} />
            </td>
          </tr>
        ))}
      </Table>
    </Describing>
  ),
};

export const RunsPage = (): JSX.Element => (
  <>
    <Heading title="Runs" />
    <Listing list={RUNS} />
  </>
);
