import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { post } from "../../api/request";
import { formatDate } from "../../format";
import { Action } from "../../parts/action";
import { Card, Pill } from "../../parts/basics";
import type { Alert, TriageRequest } from "../../types";
import { ALERT_STATES, ALERT_TONES } from "./words";

const DECISIONS: [TriageRequest["state"], string][] = [
  ["acknowledged", "Acknowledge"],
  ["accepted", "Accept the cost"],
  ["false", "Mark as false"],
  ["open", "Reopen"],
];

const Events = ({ alert: { history = [] } }: { alert: Alert }): JSX.Element => (
  <ol class="rows" aria-label="History, newest first" reversed>
    {history
      .map(({ state, by, note, at }, index) => (
        <li key={index}>
          <div>
            {note ?? (index === 0 && "Raised")}
            <small>{[by ?? "perfd", at && formatDate(at)].filter(Boolean).join(", ")}</small>
          </div>
          {state !== history[index - 1]?.state && (
            <Pill tone={ALERT_TONES[state]}>{ALERT_STATES[state]}</Pill>
          )}
        </li>
      ))
      .reverse()}
  </ol>
);

/** By the alert, so that a look at the evidence does not lose a note half written. */
const drafts = new Map<number, string>();

/** The buttons come before the history and are always all there, so that none ever moves. */
export function Triage({ alert }: { alert: Alert }): JSX.Element {
  const [note, showNote] = useState(drafts.get(alert.id) ?? "");
  function setNote(text: string): void {
    drafts.set(alert.id, text);
    showNote(text);
  }
  async function send(state?: TriageRequest["state"]): Promise<void> {
    const request = { state, note: note.trim() || undefined, seen: alert.history?.length };
    await post(`alerts/${alert.id}/triage`, request satisfies TriageRequest);
    // More may have been typed meanwhile.
    if (drafts.get(alert.id) === note) setNote("");
  }
  return (
    <Card title="Triage">
      {alert.state !== "resolved" && (
        <form class="controls">
          <label class="wide">
            Note
            <input
              value={note}
              onInput={(event) => setNote(event.currentTarget.value)}
              maxLength={2000}
              placeholder="Who is on it, or why it may stay"
            />
          </label>
          <Action act={() => send()} disabled={note.trim() === ""}>
            Add the note
          </Action>
          {DECISIONS.map(([state, words]) => (
            <Action
              key={state}
              act={() => send(state)}
              primary={state === "acknowledged"}
              disabled={state === alert.state}
            >
              {words}
            </Action>
          ))}
        </form>
      )}
      <Events alert={alert} />
    </Card>
  );
}
