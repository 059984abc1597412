import type { JSX } from "preact";

import type { Commit } from "./api";
import { formatDate, shortHash } from "./format";
import { LadderCharts } from "./ladder";

interface CommitListProps {
  commits: Commit[];
  selected?: Commit;
  measuring?: string | null;
  onPick: (commit: Commit) => void;
}

export function CommitList({ commits, selected, measuring, onPick }: CommitListProps): JSX.Element {
  function state(commit: Commit): JSX.Element {
    if (commit.hash === measuring) return <span class="state busy">measuring</span>;
    if (commit.run !== null) return <span class="state">run {commit.run}</span>;
    if (commit.failure !== null) return <span class="state failed">failed</span>;
    return <span class="state">not measured</span>;
  }
  return (
    <ol class="card commits">
      {commits.toReversed().map((commit) => (
        <li key={commit.hash}>
          <button aria-current={commit === selected} onClick={() => onPick(commit)}>
            <code>{shortHash(commit.hash)}</code>
            <span class="subject">{commit.subject}</span>
            {state(commit)}
          </button>
        </li>
      ))}
    </ol>
  );
}

export function CommitDetail({ commit }: { commit: Commit }): JSX.Element {
  return (
    <div class="stack">
      <div class="card">
        <strong>{commit.subject}</strong>
        <p class="muted">
          <code>{shortHash(commit.hash)}</code> by {commit.author},{" "}
          {formatDate(commit.committed_at)}
          {commit.run !== null && (
            <>
              {" · "}
              <a href={`api/v1/runs/${commit.run}`} download={`${commit.run}.run.json`}>
                Download run {commit.run}
              </a>
            </>
          )}
        </p>
      </div>
      {commit.failure !== null && <pre class="card problem">{commit.failure}</pre>}
      {commit.run !== null && <LadderCharts run={commit.run} />}
      {commit.run === null && commit.failure === null && (
        <p class="card empty">This commit has no run on this machine yet.</p>
      )}
    </div>
  );
}
