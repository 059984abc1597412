// A profile's call tree, and the questions that the graph and the table ask of it.
import type { FunctionCost, Profile, ProfileNode } from "../types";

export type Side = "base" | "head";
export type Amounts = Record<Side, number>;

/** One box of the graph. Its `base` and `head` include its children. */
export interface Frame extends ProfileNode {
  id: number;
  parent?: Frame;
  /** Widest first, in one order for both sides. */
  children: Frame[];
  /** For a function of the game's, this includes the library code and waits that it calls. */
  self: Amounts;
  /** The function of the game's that this library code or wait is charged to. */
  owner?: Frame;
  /** Its function's entry in the profile's `functions`. */
  named?: FunctionCost;
}

export interface Tree {
  /** Stands above the threads. */
  root: Frame;
  /** All the others, in preorder. */
  frames: Frame[];
}

export type FunctionName = Pick<ProfileNode, "name" | "file">;

const SIDES: Side[] = ["base", "head"];

/** Two files may each have a function of one name. */
export const keyOf = ({ name, file }: FunctionName): string => JSON.stringify([name, file]);

export const growth = ({ base, head }: Amounts): number => head - base;

export const sum = (amounts: Amounts[]): Amounts => ({
  base: amounts.reduce((total, { base }) => total + base, 0),
  head: amounts.reduce((total, { head }) => total + head, 0),
});

/** Nearest first. */
export function callersOf(frame: Frame): Frame[] {
  const callers = [];
  for (let caller = frame.parent; caller; caller = caller.parent) callers.push(caller);
  return callers;
}

export function buildTree({ tree: nodes, functions }: Profile): Tree {
  const root: Frame = {
    id: 0,
    depth: -1,
    name: "all threads",
    kind: "thread",
    file: null,
    line: null,
    changed: false,
    children: [],
    self: sum([]),
    ...sum(nodes.filter(({ depth }) => depth === 0)),
  };
  const named = new Map(functions.map((cost) => [keyOf(cost), cost]));
  const stack = [root];
  const frames = nodes.map((node, index) => {
    stack.splice(node.depth + 1);
    const parent = stack.at(-1)!;
    const frame: Frame = { ...node, id: index + 1, parent, children: [], self: sum([]) };
    frame.named = named.get(keyOf(node));
    if (node.kind !== "game") frame.owner = parent.kind === "game" ? parent : parent.owner;
    parent.children.push(frame);
    stack.push(frame);
    return frame;
  });
  for (const frame of [root, ...frames]) {
    frame.children.sort((a, b) => b.base + b.head - (a.base + a.head));
    const below = sum(frame.children);
    for (const side of SIDES) {
      // Rounding can leave the children a little wider than their parent.
      const self = Math.max(frame[side] - below[side], 0);
      frame.self[side] += self;
      if (frame.owner) frame.owner.self[side] += self;
    }
  }
  return { root, frames };
}

/** Of the places where a function is called, the one where it changed most, or costs most. */
export function chiefFrameOf({ frames }: Tree, wanted: FunctionName): Frame | undefined {
  const weight = ({ named, self }: Frame): number =>
    named ? growth(self) * Math.sign(named.delta) : Math.max(self.base, self.head);
  return frames
    .filter(({ name, file }) => name === wanted.name && file === wanted.file)
    .sort((a, b) => weight(b) - weight(a))[0];
}

/** Each function with its self cost from every caller, costliest first. */
export function selfCosts({ frames }: Tree): ProfileNode[] {
  const functions = new Map<string, ProfileNode>();
  for (const frame of frames) {
    if (frame.owner) continue;
    const earlier = functions.get(keyOf(frame));
    functions.set(keyOf(frame), { ...frame, ...sum([frame.self, earlier ?? sum([])]) });
  }
  const cost = ({ base, head }: Amounts): number => Math.max(base, head);
  return [...functions.values()]
    .filter((one) => cost(one) > 1e-9)
    .sort((a, b) => cost(b) - cost(a));
}

export interface Matches {
  /** Costliest first. */
  frames: Set<Frame>;
  /** A match beneath another is counted once. */
  total: Amounts;
}

/** By part of a function's name or file, in either case. */
export function search(tree: Tree, query: string): Matches {
  const wanted = query.toLowerCase();
  const matches = ({ name, file }: Frame): boolean =>
    wanted !== "" && [name, file].some((text) => text?.toLowerCase().includes(wanted));
  const found = tree.frames.filter(matches).sort((a, b) => b.head - a.head);
  const frames = new Set(found);
  const outermost = found.filter((frame) => !callersOf(frame).some((one) => frames.has(one)));
  return { frames, total: sum(outermost) };
}
