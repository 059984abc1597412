// A profile's numbers and facts, as they are read out.
import { caseName, counted, formatAmount, formatCount } from "../format";
import type { FunctionCost, Profile } from "../types";
import { type Amounts, growth } from "./tree";

const HITCHES_LISTED = 8;

/** Subtracting totals leaves crumbs such as 1e-17, which this drops. */
export const amount = (value: number): string => formatAmount(Number(value.toFixed(4)) || 0);

export const signed = (value: number): string =>
  `${value > 0 && amount(value) !== "0" ? "+" : ""}${amount(value)}`;

export const percent = (share: number): string =>
  `${share >= 0.1 ? formatCount(100 * share) : Number((100 * share || 0).toPrecision(2))}%`;

export const placeOf = ({ file, line }: Pick<FunctionCost, "file" | "line">): string =>
  file ? `${file}${line ? `:${line}` : ""}` : "";

/** `0.4 → 0.69 ms (+0.29)`, or for one build `0.69 ms`. */
export const costText = (cost: Amounts, { paired, unit }: Profile): string =>
  paired
    ? `${amount(cost.base)} → ${amount(cost.head)} ${unit} (${signed(growth(cost))})`
    : `${amount(cost.head)} ${unit}`;

export function whatWasSampled(profile: Profile): string {
  const { scope, metric, unit, paired, frames, rounds, hitch_frames: hitches } = profile;
  const listed = hitches.slice(0, HITCHES_LISTED).join(", ");
  const unlisted = hitches.length - HITCHES_LISTED;
  return [
    `${caseName(profile)}, profiled for ${scope ? `${scope} ` : ""}${metric}:`,
    `${counted(frames, "frame")} of ${paired ? "each" : "one"} build,`,
    `in ${counted(rounds, "round")}.`,
    hitches.length > 0 &&
      `Only the frames that hitch were sampled: ${listed}${unlisted > 0 ? ` and ${unlisted} more` : ""}.`,
    `Amounts are ${unit} per frame.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function whatWasFound({ functions, explained, notes }: Profile): string {
  if (functions.length === 0)
    return notes.length > 0 ? "" : "No function stands out from the noise.";
  const s = functions.length === 1 ? "s" : "";
  const found = `${counted(functions.length, "function")} stand${s} out from the noise`;
  if (explained === null) return `${found}.`;
  // The verdict and the profile are two measurements, and either may be the larger.
  const share = explained >= 0.95 ? "all" : percent(explained);
  return `${found}, and explain${s} ${share} of the change.`;
}
