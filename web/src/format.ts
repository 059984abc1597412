import type { Case } from "./types";

const numbers = (options: Intl.NumberFormatOptions): ((value: number) => string) => {
  const format = new Intl.NumberFormat("en", options);
  return (value) => format.format(value);
};
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatCount = numbers({ maximumFractionDigits: 0 });
const threeDigits = numbers({ maximumSignificantDigits: 3 });
/** Three digits, but never at the cost of a whole number's own. */
export const formatAmount = (value: number): string =>
  Math.abs(value) < 1000 ? threeDigits(value) : formatCount(value);
/** With enough digits to tell it from `other`, so that 4.004 does not seem to keep to 4. */
export function formatBeside(value: number, other: number | undefined): string {
  if (other === undefined || formatAmount(value) !== formatAmount(other))
    return formatAmount(value);
  const finer = [4, 5, 6].map((maximumSignificantDigits) => numbers({ maximumSignificantDigits }));
  return (finer.find((format) => format(value) !== format(other)) ?? formatAmount)(value);
}
const compact = numbers({ maximumSignificantDigits: 3, notation: "compact" });
const scientific = numbers({ maximumSignificantDigits: 3, notation: "scientific" });
export const formatTick = (value: number): string =>
  value !== 0 && Math.abs(value) < 0.001 ? scientific(value) : compact(value);
export const formatDelta = numbers({ maximumFractionDigits: 3, signDisplay: "exceptZero" });
const percent = (maximumFractionDigits: number): ((value: number) => string) =>
  numbers({ style: "percent", maximumFractionDigits, signDisplay: "exceptZero" });
const [tenthsOfPercent, wholePercent] = [percent(1), percent(0)];
export const formatChange = (change: number): string =>
  Math.abs(change) < 1 ? tenthsOfPercent(change) : wholePercent(change);
/** For a column of times in ms, whose points should line up. */
export const formatMs = numbers({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
export const formatDate = (seconds: number): string => dates.format(seconds * 1000);
export const formatOptional = (value: number | null | undefined): string =>
  value === null || value === undefined ? "–" : formatAmount(value);

export const shortHash = (hash: string): string => hash.slice(0, 7);
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const firstLine = (text: string): string => text.split("\n", 1)[0]!;
/** `a, b and c`. */
export const listed = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);

/** An imported case that has none. */
const NO_SIZE = "1x1";

/** `horde/1000 at 640x360`, as perfctl writes it. */
export const caseName = ({ scene, size, entities }: Case): string =>
  `${scene}${entities === undefined ? "" : `/${entities}`}${size === NO_SIZE ? "" : ` at ${size}`}`;

/** Keeps the order in which they first appear. */
export const distinct = <T>(items: T[]): T[] => [...new Set(items)];
