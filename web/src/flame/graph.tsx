// The boxes. To the keyboard and to a screen reader they are one control, with a cursor in it.
import type { JSX, RefObject } from "preact";
import { useId, useLayoutEffect, useMemo, useState } from "preact/hooks";

import type { Profile } from "../types";
import { type Box, layOut, neighbour } from "./layout";
import { shortened } from "./names";
import { type Tint, tintsOf } from "./tint";
import { type Frame, growth, type Tree } from "./tree";
import { moveTo, type View, zoomTo } from "./view";
import { costText, signed } from "./words";

const ROW_PX = 22;
/** About, at the boxes' font size. */
const LETTER_PX = 7.5;
const NARROWEST_BOX_PX = 1;
const NARROWEST_LABEL_PX = 28;

function useWidth(element: RefObject<HTMLElement>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current!.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element.current!);
    measure();
    return () => observer.disconnect();
  }, []);
  return width;
}

/** Scrolls the graph alone, where `scrollIntoView` would move the page too. */
function scrollToRow(graph: HTMLElement, row: number): void {
  const least = (row + 3) * ROW_PX - graph.clientHeight;
  graph.scrollTop = Math.min(Math.max(graph.scrollTop, least), (row - 1) * ROW_PX);
}

function labelOf({ frame, folded }: Box, widthPx: number, tint?: Tint): string {
  if (widthPx < NARROWEST_LABEL_PX) return "";
  if (folded) return `… ${folded} more › ${frame.name}`;
  const letters = widthPx / LETTER_PX;
  if (!tint?.strong) return shortened(frame.name, letters);
  const [arrow, change] = [tint.direction === "grew" ? "▲" : "▼", signed(growth(frame.self))];
  return `${arrow} ${shortened(frame.name, letters - `${arrow}  ${change}`.length)} ${change}`;
}

const spokenLabelOf = (frame: Frame, profile: Profile, tint?: Tint): string =>
  [
    frame.name,
    frame.kind !== "game" && frame.kind,
    costText(frame, profile),
    tint?.strong && `${tint.direction} beyond noise`,
    frame.changed && "touched",
  ]
    .filter(Boolean)
    .join(", ");

interface GraphProps {
  profile: Profile;
  tree: Tree;
  view: View;
  matches: Set<Frame>;
  element: RefObject<HTMLDivElement>;
  onView: (view: View) => void;
  onHover: (frame?: Frame) => void;
}

export function Graph(props: GraphProps): JSX.Element {
  const { profile, tree, view, matches, element, onView, onHover } = props;
  const prefix = useId();
  const widthPx = useWidth(element);
  const tints = useMemo(() => (profile.paired ? tintsOf(tree) : undefined), [profile, tree]);
  const boxes = useMemo(() => layOut(view.zoom, view.side), [view.zoom, view.side]);
  const cursor = boxes.find(({ frame }) => frame === view.cursor)!;
  useLayoutEffect(() => scrollToRow(element.current!, cursor.row), [cursor]);

  const placeOf = ({ row, left, width }: Box): JSX.CSSProperties => ({
    top: row * ROW_PX,
    left: `${100 * left}%`,
    width: `${100 * width}%`,
  });

  function draw(box: Box): JSX.Element {
    const { frame } = box;
    const tint = tints?.get(frame);
    const classes = [
      frame.kind,
      tint?.direction,
      tint?.strong && "strong",
      frame.changed && "touched",
      box.folded !== undefined && "caller",
      matches.has(frame) && "match",
    ];
    return (
      <div
        key={frame.id}
        id={`${prefix}-${frame.id}`}
        data-frame={frame.id}
        role="treeitem"
        aria-level={frame.depth + 2}
        aria-label={spokenLabelOf(frame, profile, tint)}
        class={["box", ...classes].filter(Boolean).join(" ")}
        style={{ ...placeOf(box), "--amount": `${100 * (tint?.amount ?? 0)}%` }}
      >
        {labelOf(box, box.width * widthPx, tint)}
      </div>
    );
  }
  const isWorthDrawing = ({ frame, width }: Box): boolean =>
    width * widthPx >= NARROWEST_BOX_PX || matches.has(frame) || !!tints?.get(frame)?.strong;
  // Neither the pointer nor the cursor draws thousands of boxes again.
  const drawn = useMemo(() => boxes.filter(isWorthDrawing).map(draw), [boxes, matches, widthPx]);

  function frameAt({ target }: Event): Frame | undefined {
    const id = Number((target as HTMLElement).dataset.frame);
    return boxes.find(({ frame }) => frame.id === id)?.frame;
  }
  function click(event: MouseEvent): void {
    const frame = frameAt(event);
    if (frame) onView(zoomTo(view, frame));
  }
  function press(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (!/^(Arrow.*|Home|End|Enter)$/.test(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") return onView(zoomTo(view, view.cursor));
    onView(moveTo(view, neighbour(boxes, view.cursor, event.key) ?? view.cursor));
  }

  return (
    <div
      ref={element}
      class="flame"
      role="tree"
      aria-label="Flame graph"
      aria-activedescendant={`${prefix}-${view.cursor.id}`}
      tabIndex={0}
      onClick={click}
      onKeyDown={press}
      onMouseMove={(event) => onHover(frameAt(event))}
      onMouseLeave={() => onHover()}
    >
      <div style={{ height: ROW_PX * (1 + Math.max(...boxes.map(({ row }) => row))) }}>
        <>{drawn}</>
        {!isWorthDrawing(cursor) && draw(cursor)}
        <div class="cursor" style={placeOf(cursor)} />
      </div>
    </div>
  );
}
