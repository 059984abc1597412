// The small pieces that every page is made of.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { address, Link, useProjectInAddress } from "./address";
import { type Loaded, route, useLive, useSession } from "./api";
import { shortHash } from "./format";
import type { Lists, MachineClass } from "./types";

interface Parent {
  children: ComponentChildren;
}

export type Tone = "good" | "bad" | "doubt" | "busy" | "quiet";

/** Each tone has a sign of its own, so that colour is never the only signal. */
const SIGNS: Record<Tone, string> = { good: "✓", bad: "✕", doubt: "?", busy: "●", quiet: "–" };

export const Pill = ({ tone, children }: Parent & { tone: Tone }): JSX.Element => (
  <span class={`pill ${tone}`}>
    <span aria-hidden="true">{SIGNS[tone]}</span> {children}
  </span>
);

/** Nothing for the server's own machine. */
export const ClassTag = ({ of }: { of: { class?: MachineClass } }): JSX.Element | null =>
  of.class ? <span class="machine-class">class {of.class}</span> : null;

/** With one project, its name would only lengthen the address. */
export function useProject(name: string | undefined): void {
  const { projects } = useSession().status;
  useProjectInAddress(
    projects.length > 1 ? projects.find((one) => one.name === name)?.name : undefined,
  );
}

export const Heading = ({ title, children }: Partial<Parent> & { title: string }): JSX.Element => (
  <div class="heading">
    <h1>{title}</h1>
    {children}
  </div>
);

interface CardProps extends Parent {
  title: string;
  aside?: ComponentChildren;
}

export const Card = ({ title, aside, children }: CardProps): JSX.Element => (
  <section class="card">
    <header>
      <h2>{title}</h2>
      {aside}
    </header>
    {children}
  </section>
);

export const Empty = ({ children }: Parent): JSX.Element => <p class="empty">{children}</p>;

export const Warnings = ({ of }: { of: string[] }): JSX.Element => (
  <>
    {of.map((warning) => (
      <p key={warning} class="notice doubt">
        <b>Warning:</b> {warning}
      </p>
    ))}
  </>
);

interface AwaitProps<T> {
  what: string;
  loaded: Loaded<T>;
  children: (value: T) => ComponentChildren;
}

export function Await<T>({ what, loaded, children }: AwaitProps<T>): JSX.Element {
  const { value, error } = loaded;
  if (value !== undefined) return <>{children(value)}</>;
  if (!error) return <p class="empty loading">Loading {what}…</p>;
  return (
    <p class="notice bad" role="alert">
      <b>Cannot load {what}:</b> {error.message}.{" "}
      {error.status === 409 || error.status === 410 ? (
        <>
          Queue it again from <Link to={{ page: "jobs" }}>Jobs</Link>.
        </>
      ) : error.status >= 400 && error.status < 500 ? (
        <>
          Check the address, or start from the <Link to={{}}>overview</Link>.
        </>
      ) : (
        "Reload the page; if that fails too, see perfd's log."
      )}
    </p>
  );
}

interface TableProps extends Parent {
  name: string;
  /** One that starts with `>` is of numbers, and stands to the right. */
  columns: string[];
  /** On a phone, its rows wrap and its header goes. A cell that needs one has a `data-label`. */
  wraps?: boolean;
}

/** It scrolls sideways on a phone, and so must be reachable by keyboard. */
export const Table = ({ name, columns, wraps, children }: TableProps): JSX.Element => (
  <div class="scroller" role="group" aria-label={name} tabIndex={0}>
    <table class={wraps ? "wraps" : undefined}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col" class={column.startsWith(">") ? "number" : undefined}>
              {column.replace(/^>/, "")}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);

/** Rows with nothing to say are left out. */
export const Facts = ({ of }: { of: Record<string, ComponentChildren> }): JSX.Element => (
  <dl class="facts">
    {Object.entries(of).map(
      ([name, value]) =>
        value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export const Bar = ({ share, tone }: { share: number; tone?: Tone }): JSX.Element => (
  <span class={`bar ${tone ?? ""}`} aria-hidden="true">
    <span style={{ width: `${100 * Math.min(Math.max(share, 0), 1)}%` }} />
  </span>
);

/** A link to the forge, where the project has one. */
export function Hash({ project, hash }: { project: string; hash: string }): JSX.Element {
  const url = useSession().status.projects.find(({ name }) => name === project)?.commit_url;
  const code = <code title={hash}>{shortHash(hash)}</code>;
  if (!url) return code;
  return (
    <a href={url + hash} rel="noreferrer">
      {code}
    </a>
  );
}

interface ActionProps extends Parent {
  act: () => Promise<unknown>;
  primary?: boolean;
  /** For one that needs no token. */
  harmless?: boolean;
}

/** A button that asks something of perfd, and says beside itself why that failed. */
export function Action({ act, primary, harmless, children }: ActionProps): JSX.Element {
  const { status, refresh } = useSession();
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  const allowed = harmless || status.role === "write" || status.role === "admin";
  function press(event: Event): void {
    event.preventDefault();
    if (busy) return;
    if (!allowed) return setFailure("Sign in with a write token first.");
    setBusy(true);
    void act()
      .then(
        () => setFailure(""),
        (error: Error) => setFailure(error.message),
      )
      .finally(() => {
        setBusy(false);
        refresh();
      });
  }
  return (
    <>
      <button class={primary ? "primary" : undefined} aria-busy={busy} onClick={press}>
        {children}
      </button>
      {failure && (
        <span class="failure" role="alert">
          {failure}
        </span>
      )}
    </>
  );
}

const PAGE_LENGTH = 50;

interface ListingProps<Name extends keyof Lists> {
  of: Name;
  empty: ComponentChildren;
  children: (items: Lists[Name]) => ComponentChildren;
}

/** The page of a list that the address names, with a link to the next. */
export function Listing<Name extends keyof Lists>({
  of,
  empty,
  children,
}: ListingProps<Name>): JSX.Element {
  const { before, state } = address();
  const loaded = useLive<Pick<Lists, Name>>(route(of, { limit: PAGE_LENGTH, before, state }));
  return (
    <Await what={`the ${of}`} loaded={loaded}>
      {({ [of]: items }) =>
        items.length === 0 ? (
          <Empty>{empty}</Empty>
        ) : (
          <div class="card">
            {children(items)}
            {items.length >= PAGE_LENGTH && (
              <p>
                <Link to={{ ...address(), before: items.at(-1)?.id }}>Older</Link>
              </p>
            )}
          </div>
        )
      }
    </Await>
  );
}
