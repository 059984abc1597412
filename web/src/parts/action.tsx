import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { Refusal } from "../api/request";
import { useServer } from "../api/server";
import { useWindowEvent } from "../events";
import type { Parent } from "./basics";

/**
 * An action changes the page, and another button may then be under the pointer. So all of them rest
 * after a press, and again after its answer, until the reader has had time to see what it did.
 */
const REST_MS = 700;
let rests = 0;

function rest(): void {
  const count = (change: number): void => {
    rests += change;
    dispatchEvent(new Event("restchange"));
  };
  count(1);
  setTimeout(() => count(-1), REST_MS);
}

interface Failure {
  error: Error;
  caller: string | null;
  recoveries: number;
  harmless?: boolean;
}

/** It goes once its cause has. */
function Explanation({ error, caller, recoveries, harmless }: Failure): JSX.Element | null {
  const server = useServer();
  if (server.status.caller !== caller) return null;
  if (error instanceof Refusal && error.isPassing && server.recoveries !== recoveries) {
    return (
      <span class="muted" role="status">
        perfd is back. If nothing has changed, try again.
      </span>
    );
  }
  return (
    <span class="failure" role="alert">
      {error.message}
      {!harmless && error instanceof Refusal && error.isPassing && ". It may still do this."}
    </span>
  );
}

interface ActionProps extends Parent {
  act: () => Promise<unknown>;
  primary?: boolean;
  /** For one that needs no token. */
  harmless?: boolean;
  /** It keeps its place, and the keyboard's focus. */
  disabled?: boolean;
}

/** A button that asks something of perfd, once, and says beside itself why that failed. */
export function Action({ act, primary, harmless, disabled, children }: ActionProps): JSX.Element {
  useWindowEvent("restchange");
  const { status, recoveries, refresh } = useServer();
  const { caller, role } = status;
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const fail = (error: Error): void => setFailure({ error, caller, recoveries, harmless });
  const isDeaf = disabled || busy || rests > 0;

  function press(event: MouseEvent): void {
    event.preventDefault();
    const isSecondClick = event.detail > 1;
    if (isDeaf || isSecondClick) return;
    if (!harmless && role !== "write" && role !== "admin") {
      const reason = caller === null ? "" : `The token of ${caller} can only read. `;
      return fail(new Error(`${reason}Sign in with a write token first.`));
    }
    setFailure(undefined);
    setBusy(true);
    rest();
    void act()
      .catch(fail)
      .finally(() => {
        setBusy(false);
        refresh();
        rest();
      });
  }
  return (
    <>
      <button
        class={[primary && "primary", disabled && "unavailable"].filter(Boolean).join(" ")}
        aria-disabled={isDeaf}
        aria-busy={busy}
        onClick={press}
        // A key that is held down would press it again and again.
        onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
      >
        {children}
      </button>
      {failure && <Explanation {...failure} />}
    </>
  );
}
