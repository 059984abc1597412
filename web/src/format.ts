const amounts = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });
const counts = new Intl.NumberFormat("en");
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatAmount = (value: number): string => amounts.format(value);
export const formatCount = (value: number): string => counts.format(value);
export const formatDate = (seconds: number): string => dates.format(seconds * 1000);
export const shortHash = (hash: string): string => hash.slice(0, 7);

/** Groups items by a key, keeping the order in which keys first appear. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups];
}
