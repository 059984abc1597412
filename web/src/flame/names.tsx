// Qualified names and paths are long, and say most at their ends.
import type { JSX } from "preact";

const FIRST_QUALIFIER = /^(\w+|\(anonymous namespace\))::/;

/** Drops namespaces and classes, from the left, until it fits. */
export function shortened(name: string, letters: number): string {
  while (name.length > letters && FIRST_QUALIFIER.test(name))
    name = name.replace(FIRST_QUALIFIER, "");
  return name;
}

/** Wraps after a `::`, a `/`, a `_` or a `.`, rather than in the middle of a word. */
export const Wrapping = ({ text }: { text: string }): JSX.Element => (
  <>{text.split(/(?<=::|[/_.])/).map((part, index) => [index > 0 && <wbr />, part])}</>
);
