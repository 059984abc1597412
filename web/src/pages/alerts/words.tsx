// How an alert is named, wherever it appears.
import type { JSX } from "preact";

import { counted, distinct, listed } from "../../format";
import { Pill, type Tone } from "../../parts/basics";
import { useDescribed } from "../../parts/commits";
import type { Alert } from "../../types";

export const ALERT_TONES: Record<Alert["state"], Tone> = {
  open: "bad",
  acknowledged: "busy",
  accepted: "quiet",
  false: "quiet",
  resolved: "good",
};

export const ALERT_STATES: Record<Alert["state"], string> = {
  open: "open",
  acknowledged: "acknowledged",
  accepted: "accepted",
  false: "false alarm",
  resolved: "resolved",
};

export const ALERT_KINDS: Record<NonNullable<Alert["kind"]>, string> = {
  regression: "Regression",
  creep: "Creep",
  broken: "Broken game",
};

export const awaitsFix = (state: Alert["state"]): boolean =>
  state === "open" || state === "acknowledged";

export const AlertState = ({ alert: { state, orphaned } }: { alert: Alert }): JSX.Element => (
  <Pill tone={orphaned ? "quiet" : ALERT_TONES[state]}>
    {ALERT_STATES[state]}
    {orphaned && ", orphaned"}
  </Pill>
);

export const AlertKind = ({ alert }: { alert: Alert }): JSX.Element => (
  <b>{ALERT_KINDS[alert.kind ?? "regression"]}</b>
);

export const suspectsOf = ({ culprit, suspects }: Alert): string[] =>
  distinct([culprit.hash, ...suspects]);

/** What an alert blames, and whose that is. Needs a `Describing` of its suspects. */
export function useBlame(alert: Alert): { what: string; who: string } {
  const { subject, author } = alert.culprit;
  const suspects = suspectsOf(alert);
  const described = useDescribed(suspects);
  const authors = distinct([author, ...described.map((one) => one.author)]);
  return {
    what:
      suspects.length > 1
        ? `One of ${counted(suspects.length, "commit")}, up to “${subject}”`
        : subject,
    who: listed(
      described.length < suspects.length && suspects.length > 1
        ? [...authors, "perhaps others"]
        : authors,
    ),
  };
}
