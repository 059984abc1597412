import type { JSX } from "preact";

import { Wrapping } from "../../flame/names";
import { distinct, formatOptional } from "../../format";
import { describeMetric } from "../../metric";
import { Card, Table } from "../../parts/basics";
import type { Channel, Metrics } from "../../types";

const STATISTICS = ["median", "mean", "p95", "p99", "max"];

interface ChannelsProps {
  /** Over all frames, and of the typical round. */
  pooled: Metrics;
  typical?: Metrics;
  /** Which rounds they are of. */
  rounds: string;
  /** Only those that perf.toml describes. */
  described?: Record<string, Channel>;
}

export function Channels({ pooled, typical, rounds, described = {} }: ChannelsProps): JSX.Element {
  const channels = distinct(
    Object.keys(pooled)
      .filter((name) => name.endsWith(".median"))
      .map((name) => name.slice(0, -".median".length)),
  );
  const isTime = (name: string): boolean =>
    described[name]?.measured ? described[name].measured === "time" : name.endsWith("_ms");
  channels.sort((a, b) => Number(isTime(b)) - Number(isTime(a)));
  const differs = (metric: string): boolean =>
    typical?.[metric] !== undefined &&
    formatOptional(typical[metric]) !== formatOptional(pooled[metric]);
  return (
    <Card title="Times and counters, per frame">
      <Table
        name="Times and counters"
        columns={["Channel", ...STATISTICS.map((name) => `>${name}`)]}
      >
        {channels.map((channel) => (
          <tr key={channel}>
            <td class="name">
              <Wrapping text={describeMetric({ metric: channel, ...described[channel] })} />
            </td>
            {STATISTICS.map((statistic) => `${channel}.${statistic}`).map((metric) => (
              <td key={metric} class="number">
                {formatOptional(pooled[metric])}
                {differs(metric) && <small>({formatOptional(typical?.[metric])})</small>}
              </td>
            ))}
          </tr>
        ))}
      </Table>
      <p class="muted">
        These are raw values, over all the frames of {rounds}.{" "}
        {Object.keys(pooled).some(differs) &&
          "In brackets is the typical round's, which is what a comparison shows."}
      </p>
      {pooled.low_1_percent_fps !== undefined && (
        <p class="muted">
          The 1% low is <b>{formatOptional(pooled.low_1_percent_fps)} fps</b>: 1000 over the mean
          time of the slowest 1% of the frames.
        </p>
      )}
    </Card>
  );
}
