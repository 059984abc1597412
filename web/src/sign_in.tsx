import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { get, setToken } from "./api";
import { Card } from "./parts";
import type { Status } from "./types";

export function SignIn({
  required,
  onDone,
}: {
  required: boolean;
  onDone: () => void;
}): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [refused, setRefused] = useState(false);
  useEffect(() => field.current?.focus(), []);

  async function tryToken(): Promise<void> {
    setToken(field.current?.value.trim() ?? "");
    const status = await get<Status>("status").catch(() => undefined);
    if (status?.caller) return onDone();
    setToken("");
    setRefused(true);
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
          <input ref={field} type="password" autocomplete="off" required />
        </label>
        <button class="primary">Use this token</button>
        {refused && (
          <span class="failure" role="alert">
            perfd did not take that token. It may have been revoked.
          </span>
        )}
      </form>
    </Card>
  );
}

export function SignOut({ caller, onDone }: { caller: string; onDone: () => void }): JSX.Element {
  function signOut(): void {
    setToken("");
    onDone();
  }
  return (
    <button onClick={signOut} title={`Signed in as ${caller}`}>
      Sign out
    </button>
  );
}
