// Which of a comparison's cases matter, and which one it opens on.
import { address, isSameCase } from "../../address";
import { caseName } from "../../format";
import type { Case, Change, Report } from "../../types";

/** A ladder's own metrics have no frames to show. */
const isOfLadder = ({ metric }: Change): boolean => /^(marginal_us|smooth_60_up_to)$/.test(metric);

/** Those that both builds played, worst first. */
export function casesOf({ changes }: Report): Case[] {
  const inBoth = changes.filter(
    (one) => one.base !== null && one.head !== null && !isOfLadder(one),
  );
  return [...new Map(inBoth.map((change) => [caseName(change), change])).values()];
}

/** What sets a case apart, each with how much that matters. */
function findingsIn({ changes, divergences }: Report, subject: Case): [string, number][] {
  const own = changes.filter((one) => isSameCase(one, subject));
  const divergence = divergences.find((one) => isSameCase(one, subject));
  const findings: [string, number, unknown][] = [
    ["fails", 16, own.some(({ verdict }) => verdict === "fail")],
    ["picture differs", 8, divergence?.pixels_changed_percent],
    ["state differs", 4, divergence?.state_changed],
    ["inconclusive", 2, own.some(({ verdict }) => verdict === "inconclusive")],
    ["moved", 1, own.some(({ moved }) => moved)],
  ];
  const found = findings.filter(([, , holds]) => holds);
  return found.map(([words, weight]) => [words, weight]);
}

export const remarkOn = (report: Report, subject: Case): string =>
  findingsIn(report, subject)
    .map(([words]) => words)
    .filter((words, _index, all) => words !== "moved" || all.length === 1)
    .join(", ");

/** Of equals, the one that the reader was looking at, and then the worst. */
export function mostTelling(report: Report, cases: Case[]): Case | undefined {
  const { near } = address();
  const weightOf = (subject: Case): number =>
    findingsIn(report, subject).reduce((sum, [, weight]) => sum + weight, 0) +
    (caseName(subject) === near ? 0.5 : 0);
  return cases
    .map((subject) => ({ subject, weight: weightOf(subject) }))
    .sort((a, b) => b.weight - a.weight)[0]?.subject;
}
