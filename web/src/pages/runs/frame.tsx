// One frame of a run, beside a usual one.
import type { JSX } from "preact";

import { address, amendInPlace, type Parameters } from "../../address";
import { useFetch, useLastLoaded } from "../../api/loading";
import { route } from "../../api/request";
import { Wrapping } from "../../flame/names";
import { formatAmount, formatDelta } from "../../format";
import { Await } from "../../parts/await";
import { Card, Table } from "../../parts/basics";
import type { Frame } from "../../types";

const Values = ({ name, of }: { name: string; of: Frame["scopes"] }): JSX.Element => (
  <Table name={`${name}s of the frame`} columns={[name, ">This frame", ">Usually", ">More"]}>
    {of.map(({ name: row, value, usual, stands_out }) => (
      <tr key={row} class={stands_out ? "total worse" : undefined}>
        <td class="name">
          <Wrapping text={row} />
        </td>
        <td class="number">{formatAmount(value)}</td>
        <td class="number">{formatAmount(usual)}</td>
        <td class="number">{formatDelta(value - usual)}</td>
      </tr>
    ))}
  </Table>
);

function Finding({ frame: { frame, channels, scopes } }: { frame: Frame }): JSX.Element {
  const { value, usual } = channels[0]!;
  const blamed = scopes.find(({ stands_out }) => stands_out);
  return (
    <p role="status">
      Frame {frame} took <b>{formatAmount(value)} ms</b>, and those around it usually{" "}
      {formatAmount(usual)}.{" "}
      {blamed && (
        <>
          Look at{" "}
          <b>
            <Wrapping text={blamed.name} />
          </b>
          , which took {formatAmount(blamed.value - blamed.usual)} ms more.
        </>
      )}
    </p>
  );
}

interface FrameCardProps {
  run: number;
  /** The case and its rounds. */
  query: Parameters;
  frames: number;
}

export function FrameCard({ run, query, frames }: FrameCardProps): JSX.Element {
  const { frame } = address();
  const path = `runs/${run}/frame`;
  const loaded = useFetch<Frame>(route(path, { ...query, frame }));
  const shown = useLastLoaded(loaded, route(path, query));
  const field = (
    <label>
      Frame
      <input
        type="number"
        min={0}
        max={frames - 1}
        value={frame ?? ""}
        placeholder={frame ? undefined : shown.value?.frame.toString()}
        onInput={(event) => amendInPlace({ frame: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <Card title={frame ? "One frame" : "The slowest frame"} aside={field}>
      <Await what="the frame" loaded={shown}>
        {(one) => (
          <>
            <Finding frame={one} />
            {one.scopes.length > 0 && <Values name="Scope" of={one.scopes} />}
            <Values name="Channel" of={one.channels} />
          </>
        )}
      </Await>
    </Card>
  );
}
