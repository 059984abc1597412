import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { useFetch } from "./api/loading";
import { ask, QUICKLY, type Refusal, storeToken } from "./api/request";
import { Card } from "./parts/basics";
import type { Session, Status } from "./types";

interface Changing {
  /** The stored token has changed. */
  onChange: () => void;
}

interface SignInProps extends Changing {
  required: boolean;
  /** How often perfd has come back after an outage. */
  recoveries: number;
}

export function SignIn({ required, recoveries, onChange }: SignInProps): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [failure, setFailure] = useState("");
  useEffect(() => field.current?.focus(), []);
  useEffect(() => setFailure(""), [recoveries]);

  async function tryToken(): Promise<void> {
    const token = field.current?.value.trim() ?? "";
    setFailure("");
    try {
      const { caller, refusal } = await ask<Session>("session", { ...QUICKLY, token });
      if (caller === null) return setFailure(`Not signed in: ${refusal ?? "that is no token"}.`);
      storeToken(token);
      onChange();
    } catch (error) {
      setFailure(`The token has not been checked: ${(error as Refusal).message}.`);
    }
  }
  return (
    <Card title="Sign in">
      <p class="muted">
        {required ? "This perfd needs a token to be read." : "Triage and jobs need a write token."}{" "}
        An admin makes one with <code>perfctl tokens create NAME --role write</code>. It is kept in
        this browser.
      </p>
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          void tryToken();
        }}
      >
        <label class="wide">
          Token
          {/* A header can carry nothing else. */}
          <input ref={field} type="password" autocomplete="off" required pattern="[ -~]+" />
        </label>
        <button class="primary">Use this token</button>
        {failure && (
          <span class="failure" role="alert">
            {failure}
          </span>
        )}
      </form>
    </Card>
  );
}

const forgetToken = (onChange: () => void) => (): void => {
  storeToken("");
  onChange();
};

export const SignedIn = ({ status, onChange }: Changing & { status: Status }): JSX.Element => (
  <>
    <span class="caller" title={`Signed in as ${status.caller}`}>
      <b>{status.caller}</b> <small>{status.role} role</small>
    </span>
    <button onClick={forgetToken(onChange)}>Sign out</button>
  </>
);

/** For a stored token that perfd does not take. It stays stored, so that every tab can say why. */
export function SignedOut({ onChange }: Changing): JSX.Element | null {
  const refusal = useFetch<Session>("session").value?.refusal;
  if (!refusal) return null;
  return (
    <p class="notice doubt controls" role="alert">
      <span>
        <b>You have been signed out:</b> {refusal}.
      </span>
      <button onClick={forgetToken(onChange)}>Forget the token</button>
    </p>
  );
}
