// How strongly each frame is coloured. The hues are in flame.css.
import { type Frame, growth, type Tree } from "./tree";

export interface Tint {
  direction: "grew" | "shrank";
  /** It holds a fair part of a change that is beyond noise. */
  strong: boolean;
  /** How much of the hue is mixed in, from 0 to 1. */
  amount: number;
}

/** The gap between these two keeps any noise from looking like a finding. */
const MOST_FOR_NOISE = 0.2;
const LEAST_FOR_FINDING = 0.7;
/** Of a named function's change. Where it is called from elsewhere, it may not have changed. */
const FAIR_PART = 0.1;

function isStrong(frame: Frame): boolean {
  const named = frame.named ?? frame.owner?.named;
  return named !== undefined && growth(frame.self) / named.delta >= FAIR_PART;
}

export function tintsOf({ frames }: Tree): Map<Frame, Tint> {
  const size = ({ self }: Frame): number => Math.abs(growth(self));
  const findings = frames.filter(isStrong);
  const largest = Math.max(...(findings.length > 0 ? findings : frames).map(size));
  return new Map(
    frames.map((frame) => {
      const strong = isStrong(frame);
      const share = Math.min(size(frame) / largest, 1) || 0;
      const amount = strong
        ? LEAST_FOR_FINDING + (1 - LEAST_FOR_FINDING) * share
        : MOST_FOR_NOISE * share;
      return [frame, { direction: growth(frame.self) > 0 ? "grew" : "shrank", strong, amount }];
    }),
  );
}
