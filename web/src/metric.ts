// A metric's unit and direction are the server's to say. These put them into words.
import { formatAmount } from "./format";
import type { Change } from "./types";

type Metric = Pick<Change, "metric" | "unit" | "better">;

/** Reports stored by earlier versions do not say, and then only one metric was better higher. */
export const isBetterHigher = ({ metric, better }: Metric): boolean =>
  better ? better === "higher" : metric === "smooth_60_up_to";

export const withUnit = (value: number, unit = ""): string =>
  `${formatAmount(value)}${unit === "" || unit === "%" ? "" : " "}${unit}`;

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
