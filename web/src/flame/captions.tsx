// What stands beneath the graph: the figures of one frame, and the key.
import type { JSX } from "preact";

import type { Profile } from "../types";
import { Wrapping } from "./names";
import type { Frame, Side } from "./tree";
import { costText, percent, placeOf } from "./words";

const KINDS: Record<Frame["kind"], string> = {
  thread: "thread",
  game: "",
  library: "library code",
  wait: "waiting",
};

interface DetailsProps {
  profile: Profile;
  frame: Frame;
  root: Frame;
  side: Side;
}

export function Details({ profile, frame, root, side }: DetailsProps): JSX.Element {
  const remarks = [
    placeOf(frame.named ?? frame),
    frame !== root && KINDS[frame.kind],
    frame.owner && `charged to ${frame.owner.name}`,
    frame.changed && "touched",
  ];
  return (
    <div class="flame-details" role="group" aria-label="Details">
      <p>
        <b>
          <Wrapping text={frame.name} />
        </b>{" "}
        <span class="muted">
          <Wrapping text={remarks.filter(Boolean).join(" · ")} />
        </span>
      </p>
      <p class="links">
        <span>
          <span class="muted">Self</span> {costText(frame.self, profile)}
        </span>{" "}
        <span>
          <span class="muted">Total</span> {costText(frame, profile)},{" "}
          {percent(frame[side] / root[side])} of the {profile.paired ? side : "whole"}
        </span>
      </p>
    </div>
  );
}

const KINDS_KEY = [
  ["game", "game"],
  ["library", "library"],
  ["wait", "wait"],
];
const CHANGES_KEY = [
  ["game grew strong", "▲ grew"],
  ["game shrank strong", "▼ shrank"],
  ["game grew", "not singled out"],
  ["game touched", "touched"],
];

export const Key = ({ paired }: Pick<Profile, "paired">): JSX.Element => (
  <p class="flame-key" aria-hidden="true">
    {[...(paired ? CHANGES_KEY : []), ...KINDS_KEY].map(([classes, words]) => (
      <span key={words} class={`box ${classes}`}>
        {words}
      </span>
    ))}
  </p>
);
