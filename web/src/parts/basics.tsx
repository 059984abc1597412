// The small pieces that every page is made of.
import type { ComponentChildren, JSX } from "preact";

import type { MachineClass } from "../types";

export interface Parent {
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
