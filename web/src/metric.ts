// A metric's unit and direction are the server's to say. These put them into words.
import { formatBeside, formatCount } from "./format";
import type { Change, Pace } from "./types";

type Metric = Pick<Change, "metric" | "unit" | "better">;

/** Reports stored by earlier versions do not say, and then only one metric was better higher. */
export const isBetterHigher = ({ metric, better }: Metric): boolean =>
  better ? better === "higher" : metric === "smooth_60_up_to";

/** As a history names it. */
export const labelOf = ({ scope, metric }: Pick<Change, "scope" | "metric">): string =>
  scope ? `${scope} ${metric}` : metric;

/** A budget on a change holds steady values, and a `max` or `min` holds raw ones. */
export const scaleFor = (isRelative: boolean): string | undefined =>
  isRelative ? undefined : "raw";

/** `beside` is a figure that it must not seem to equal. */
export const withUnit = (value: number, unit = "", beside?: number): string =>
  `${formatBeside(value, beside)}${unit === "" || unit === "%" ? "" : " "}${unit}`;

export const ENTITIES_AT_60_FPS = "entities_at_60_fps";

/** Nothing above the top rung has been measured. */
export const formatEntities = (count: number | null, topRung: number): string =>
  count === null || count >= topRung ? `${formatCount(topRung)}+` : formatCount(count);

export const PACES: Record<Pace, string> = {
  alone: "alone",
  lockstep: "in turns on all cores",
  one_core: "in turns on one core",
};

/** `speed.median, in fps, higher is better`, but `frame_ms.median` says all that is needed. */
export function describeMetric(described: Metric): string {
  const { metric, unit } = described;
  const isUnitInName = unit && metric.split(/[_.]/).includes(unit.toLowerCase());
  return [
    metric,
    unit && !isUnitInName && `in ${unit}`,
    isBetterHigher(described) && "higher is better",
  ]
    .filter(Boolean)
    .join(", ");
}
