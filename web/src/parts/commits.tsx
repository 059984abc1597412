// A commit, wherever one is named.
import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";

import { address, Link, type Parameters } from "../address";
import { useFetch, useLastValue } from "../api/loading";
import { route } from "../api/request";
import { useProjectNamed } from "../api/server";
import { distinct, formatDate, shortHash } from "../format";
import type { Commits, KnownCommit } from "../types";
import type { Parent } from "./basics";

const MOST_HASHES = 100;

const Known = createContext<KnownCommit[]>([]);

/** Asks at once about all the commits that its children will name. */
export function Describing(props: Parent & { hashes: (string | null | undefined)[] }): JSX.Element {
  const hashes = distinct(props.hashes.filter(Boolean)).slice(0, MOST_HASHES).join();
  const loaded = useFetch<Commits>(hashes ? route("commits", { hashes, limit: 1000 }) : null);
  const commits = useLastValue(loaded.value)?.commits ?? [];
  return <Known.Provider value={commits}>{props.children}</Known.Provider>;
}

/** Those that the nearest `Describing` has found so far. */
export function useDescribed(hashes: string[]): KnownCommit[] {
  const known = useContext(Known);
  return hashes.flatMap((hash) => known.find((one) => one.hash === hash) ?? []);
}

interface Named {
  project?: string;
  hash: string;
}

/** It stays on the reader's class of machine. */
export const commitPage = ({ project, hash }: Named): Parameters => ({
  page: "commit",
  project,
  class: project === (address().project ?? project) ? address().class : undefined,
  id: hash,
});

/** Leads to its page, and to the Git host where the project has one. */
export function Hash({ project, hash }: Named): JSX.Element {
  const known = useProjectNamed(project);
  return (
    <span class="hash">
      <Link to={commitPage({ project: known?.name, hash })}>
        <code title={hash}>{shortHash(hash)}</code>
      </Link>
      {known?.commit_url && (
        <a
          href={known.commit_url + hash}
          rel="noreferrer"
          aria-label={`${shortHash(hash)} on the Git host`}
        >
          ↗
        </a>
      )}
    </span>
  );
}

export const Tags = ({ of = [] }: { of?: string[] }): JSX.Element => (
  <>{of.map((tag) => [<span class="tag">{tag}</span>, " "])}</>
);

export const whoAndWhen = ({ author, branch, committed_at }: KnownCommit): string =>
  [author, branch && `on ${branch}`, formatDate(committed_at)].filter(Boolean).join(", ");

/** Needs a `Describing` around it, and is only a hash until that has an answer. */
export function CommitLine({ project, hash, role }: Named & { role?: string }): JSX.Element {
  const [commit] = useDescribed([hash]);
  return (
    <div class="commit">
      {role && <span class="muted">{role} </span>}
      <Hash project={project} hash={hash} /> {commit?.subject} <Tags of={commit?.tags} />
      <small>{commit && whoAndWhen(commit)}</small>
    </div>
  );
}

interface Pair {
  project: string;
  base: string | null;
  head: string;
}

export const CommitLines = ({ of: { project, base, head } }: { of: Pair }): JSX.Element => (
  <>
    <CommitLine project={project} hash={head} />
    {base && <CommitLine project={project} hash={base} role="against" />}
  </>
);
