// A profile as the dashboard and the saved page both show it.
import type { JSX } from "preact";

import { Card } from "../parts/basics";
import type { Profile } from "../types";
import { Explorer } from "./explorer";
import { whatWasFound, whatWasSampled } from "./words";

export function ProfileCard({ profile }: { profile: Profile }): JSX.Element {
  const hasSamples = profile.tree.length > 0;
  return (
    <Card title={profile.paired ? "What changed, by function" : "What each function costs"}>
      {hasSamples && (
        <p class="flame-summary">
          {profile.paired && <b>{whatWasFound(profile)} </b>}
          <span class="muted">{whatWasSampled(profile)}</span>
        </p>
      )}
      {profile.notes.map((note) => (
        <p key={note} class="notice busy">
          <b>Note:</b> {note}
        </p>
      ))}
      {/* The key starts it afresh for another profile, whose frames are other objects. */}
      {hasSamples && <Explorer key={profile} profile={profile} />}
    </Card>
  );
}
