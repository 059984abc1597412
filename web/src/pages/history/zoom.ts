// Which commits are in view. The address names both ends, so a link shows the same ones for good.
// An end that has not been loaded yet is written as git would: `HASH~50` is 50 commits before HASH.
import { address, amend } from "../../address";
import type { Range } from "../../chart/plot";
import type { History } from "../../types";

const USUAL_LIMIT = 100;
const HASH_DIGITS = 12;

export const limitInAddress = (): number => Number(address().limit ?? USUAL_LIMIT);

/** Below 0 for one before the first that is loaded. Nothing if the history lacks the hash. */
export function indexOf({ commits, older = 0 }: History, end?: string): number | undefined {
  if (!end) return undefined;
  const [prefix = "", back = 0] = end.split("~");
  const index = commits.findIndex(({ hash }) => hash.startsWith(prefix));
  return index < 0 || !Number.isInteger(Number(back))
    ? undefined
    : Math.max(index - Number(back), -older);
}

/** What must be loaded, beyond the newest commits, to show the view that the address names. */
export function endsNeeded(): string[] {
  const { from, to, commit, pick } = address();
  const limit = limitInAddress();
  const start = from ?? (to ? `${to}~${limit - 1}` : commit && `${commit}~${limit / 2}`);
  return [start, to, pick].filter((end) => end !== undefined);
}

/** Indexes of its first and last commit. With no zoom: the newest, or those around a chosen one. */
export function viewOf(history: History): Range {
  const { from, to, commit } = address();
  const [limit, tip] = [limitInAddress(), history.commits.length - 1];
  const chosen = indexOf(history, commit) ?? tip;
  const last = indexOf(history, to) ?? (from ? tip : Math.min(chosen + limit / 2 - 1, tip));
  const first =
    indexOf(history, from) ??
    Math.max(Math.min(last - limit + 1, history.series[0]?.base ?? tip), 0);
  return [Math.min(first, last), Math.max(first, last)];
}

/** Keeps the range's width where it can, by sliding it back inside the branch. */
export function zoomTo({ commits, older = 0 }: History, [from, to]: Range): void {
  const width = Math.max(Math.round(to) - Math.round(from), 1);
  const last = Math.min(Math.max(Math.round(from), -older) + width, commits.length - 1);
  const name = (index: number): string =>
    commits[Math.max(index, 0)]!.hash.slice(0, HASH_DIGITS) + (index < 0 ? `~${-index}` : "");
  amend({ from: name(Math.max(last - width, -older)), to: name(last) });
}

/** About the selected commit if that is in view, and otherwise about the middle. */
export function zoomBy(history: History, factor: number): void {
  const [first, last] = viewOf(history);
  const { pick, commit } = address();
  const selected = indexOf(history, pick ?? commit) ?? NaN;
  const centre = selected >= first && selected <= last ? selected : (first + last) / 2;
  const width = Math.floor(factor * (last - first));
  const from = Math.floor(centre - width / 2);
  zoomTo(history, [from, from + width]);
}
