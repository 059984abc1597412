// All that perfd knows of one commit.
import type { JSX } from "preact";

import { address, amend, Link, place } from "../address";
import { useLive } from "../api/loading";
import { route } from "../api/request";
import { useProjectNamed } from "../api/server";
import { formatDate, shortHash } from "../format";
import { Await } from "../parts/await";
import { Card, Empty, Facts, Heading } from "../parts/basics";
import { CommitLine, Describing, Tags } from "../parts/commits";
import { Excerpt } from "../parts/listing";
import { Picker, usePlaceInAddress } from "../parts/pickers";
import type { Commits, KnownCommit } from "../types";
import { ALERTS } from "./alerts/list";
import { COMPARISONS } from "./compare/list";
import { JOBS } from "./jobs/list";
import { JobButton } from "./jobs/queueing";
import { RUNS } from "./runs/list";

function Particulars({ commit }: { commit: KnownCommit }): JSX.Element {
  const { project, hash, subject, author, committed_at, branch, landed_in, tags, parents } = commit;
  const { commit_url, branches = [], classes = [] } = useProjectNamed(project) ?? {};
  const target = { project, class: address().class, head: hash };
  const links = (
    <span class="links">
      {branch && branches.includes(branch) && (
        <Link to={{ page: "history", ...place(), project, branch, commit: landed_in }}>
          See it in the history
        </Link>
      )}
      {commit_url && (
        <a href={commit_url + hash} rel="noreferrer">
          On the Git host
        </a>
      )}
    </span>
  );
  return (
    <Card title={subject} aside={links}>
      <Describing hashes={[...parents, landed_in]}>
        <Facts
          of={{
            Hash: <code>{hash}</code>,
            Author: `${author}, ${formatDate(committed_at)}`,
            Branch: `${branch ?? "none now"}, of ${project}`,
            "Merged in": landed_in && landed_in !== hash && (
              <CommitLine project={project} hash={landed_in} />
            ),
            Tags: tags.length > 0 && <Tags of={tags} />,
            After:
              parents.length > 0 &&
              parents.map((parent) => <CommitLine key={parent} project={project} hash={parent} />),
          }}
        />
      </Describing>
      <div class="controls">
        <Picker
          label="On class"
          value={target.class ?? classes[0]}
          options={classes}
          onPick={(name) => amend({ class: name })}
        />
        <JobButton {...target}>Measure it</JobButton>
        {parents[0] && (
          <JobButton {...target} base={parents[0]}>
            Compare it with its parent
          </JobButton>
        )}
      </div>
    </Card>
  );
}

const FULL_HASH = /^[0-9a-f]{40,64}$/;
const HASH_PREFIX = /^[0-9a-f]{4,64}$/;

function Known({ commit }: { commit?: KnownCommit }): JSX.Element {
  const { id = "" } = address();
  // An upload may be of a commit that was never pushed, and may name its project otherwise.
  const filter = { commit: commit?.hash ?? id };
  const inProject = { ...filter, project: commit?.project };
  return (
    <>
      {commit ? (
        <Particulars commit={commit} />
      ) : (
        <Empty>perfd's copy of the repository has no such commit. Has it been pushed?</Empty>
      )}
      {FULL_HASH.test(filter.commit) && (
        <>
          <Excerpt list={ALERTS} filter={inProject} />
          <Excerpt list={RUNS} filter={filter} />
          <Excerpt list={COMPARISONS} filter={inProject} />
          <Excerpt list={JOBS} filter={inProject} />
        </>
      )}
    </>
  );
}

export function CommitPage(): JSX.Element {
  const { project, id = "" } = address();
  const hashes = id.toLowerCase();
  const isHash = HASH_PREFIX.test(hashes);
  const loaded = useLive<Commits>(isHash ? route("commits", { project, hashes }) : null);
  usePlaceInAddress(loaded.value?.commits[0]);
  if (!isHash) {
    return (
      <Empty>
        That is not a hash. <Link to={{ page: "search", project, q: id }}>Search for {id}</Link>
      </Empty>
    );
  }
  return (
    <>
      <Heading title={`Commit ${shortHash(id)}`} />
      <Await what="the commit" loaded={loaded}>
        {({ commits: [commit] }) => <Known commit={commit} />}
      </Await>
    </>
  );
}
