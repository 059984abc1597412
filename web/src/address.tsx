// The page's whole state is its query string, so any view can be pasted to a colleague.
import type { ComponentChildren, JSX } from "preact";

import type { Case } from "./types";

export type Parameters = Record<string, string | number | null | undefined>;

export function queryOf(parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== null && value !== undefined && value !== "") query.set(name, String(value));
  }
  return `?${query.toString()}`;
}

export const address = (): Record<string, string | undefined> =>
  Object.fromEntries(new URLSearchParams(location.search));

export function go(to: Parameters): void {
  // Or a double click would take two presses of Back to undo.
  if (queryOf(to) === queryOf(address())) return;
  history.replaceState(scrollY, "");
  history.pushState(0, "", queryOf(to));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** How far down the reader was, on leaving this address. */
export const scrollToRestore = (): number => Number(history.state);

/** The route of the thing that the address names by its id. */
export const routeOfId = (list: string): string => `${list}/${encodeURIComponent(address().id!)}`;

/** Which history the address is about, to carry to another page or to the API. */
export function place(): Parameters {
  const { project, branch, class: machineClass } = address();
  return { project, branch, class: machineClass };
}

/** Stays on the page. */
export const amend = (changes: Parameters): void => go({ ...address(), ...changes });

/** The same, without adding a step for the Back button. */
export function amendInPlace(changes: Parameters): void {
  history.replaceState(history.state, "", queryOf({ ...address(), ...changes }));
  dispatchEvent(new PopStateEvent("popstate"));
}

export const caseParameters = (subject?: Case): Parameters => ({
  scene: subject?.scene,
  size: subject?.size,
  entities: subject?.entities,
});

export const isSameCase = (one: Parameters | Case, other: Case): boolean =>
  one.scene === other.scene &&
  one.size === other.size &&
  String(one.entities) === String(other.entities);

/** The one in the address. Where that names only a scene or a ladder, its top rung. */
export function chosenAmong<Some extends Case>(cases: Some[]): Some | undefined {
  const wanted = address();
  return cases
    .filter((one) => one.scene === wanted.scene && one.size === (wanted.size ?? one.size))
    .filter(({ entities }) => String(entities) === (wanted.entities ?? String(entities)))
    .sort((a, b) => (b.entities ?? 0) - (a.entities ?? 0))[0];
}

interface LinkProps {
  to: Parameters;
  children: ComponentChildren;
  class?: string;
  current?: boolean;
}

export function Link({ to, children, class: className, current }: LinkProps): JSX.Element {
  function follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  }
  return (
    <a href={queryOf(to)} class={className} aria-current={current && "page"} onClick={follow}>
      {children}
    </a>
  );
}
