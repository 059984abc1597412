import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";

import { Link } from "../address";
import type { Loaded } from "../api/loading";
import type { Refusal } from "../api/request";
import { ServerContext } from "../api/server";

function WayOn({ error }: { error: Refusal }): JSX.Element | null {
  if (error.isPassing) return <>It will appear once perfd can give it.</>;
  if (error.status !== 404) return null;
  return (
    <>
      Check the address, or start from the <Link to={{}}>overview</Link>.
    </>
  );
}

interface AwaitProps<T> {
  what: string;
  loaded: Loaded<T>;
  children: (value: T) => ComponentChildren;
}

export function Await<T>({ what, loaded: { value, error }, children }: AwaitProps<T>): JSX.Element {
  // In an outage, one notice at the top speaks for all that is on show.
  const isNews = useContext(ServerContext)?.isAnswering || value === undefined;
  return (
    <>
      {error && isNews && (
        <p class="notice bad" role="alert">
          <b>
            Cannot {value === undefined ? "load" : "update"} {what}:
          </b>{" "}
          {error.message}. <WayOn error={error} />
        </p>
      )}
      {value !== undefined
        ? children(value)
        : !error && <p class="empty loading">Loading {what}…</p>}
    </>
  );
}
