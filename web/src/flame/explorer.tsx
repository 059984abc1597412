// The graph with its controls and its table, and the state that they share.
import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { formatCount } from "../format";
import type { Profile } from "../types";
import { Details, Key } from "./captions";
import { Functions } from "./functions";
import { Graph } from "./graph";
import { buildTree, chiefFrameOf, type Frame, search, type Side, type Tree } from "./tree";
import { goBack, reveal, type View, wholeView, withSide, zoomTo } from "./view";
import { costText, percent } from "./words";

/** The guilty function is often a sliver deep in the tree, so a comparison opens near it. */
function openingView({ paired, functions: [first] }: Profile, tree: Tree): View {
  const frame = paired && first && chiefFrameOf(tree, first);
  return frame ? reveal(wholeView(tree.root), frame) : wholeView(tree.root);
}

export function Explorer({ profile }: { profile: Profile }): JSX.Element {
  const tree = useMemo(() => buildTree(profile), [profile]);
  const [view, setView] = useState(() => openingView(profile, tree));
  const [hovered, setHovered] = useState<Frame>();
  const [query, setQuery] = useState("");
  const matches = useMemo(() => search(tree, query), [tree, query]);
  const graph = useRef<HTMLDivElement>(null);
  const searchBox = useRef<HTMLInputElement>(null);
  const { root } = tree;
  const { side, zoom, cursor } = view;

  function show(next: View | ((view: View) => View)): void {
    setView(next);
    setHovered(undefined);
  }
  /** For a control that may now be disabled, or be far from the graph. */
  function showAndFocus(next: View): void {
    show(next);
    graph.current?.focus();
  }

  useEffect(() => {
    function press(event: KeyboardEvent): void {
      const isTyping = (event.target as Element).matches("input, select, textarea");
      if (isTyping || event.ctrlKey || event.metaKey) return;
      if (event.key === "Escape") show(goBack);
      if (event.key !== "/") return;
      event.preventDefault();
      searchBox.current?.focus();
      searchBox.current?.select();
    }
    // Before the window has it, where the dashboard's own search box listens.
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  }, []);

  function pressInSearch({ key }: KeyboardEvent): void {
    if (key === "Enter") {
      const found = [...matches.frames];
      const next = found[found.indexOf(cursor) + 1] ?? found[0];
      if (next) show(reveal(view, next));
    } else if (key === "Escape") {
      setQuery("");
      graph.current?.focus();
    }
  }

  const shareOf = (part: number): string =>
    `${percent(part / root[side])} of the ${profile.paired ? side : "whole"}`;
  const count = matches.frames.size;
  const found =
    count === 0
      ? "Nothing matches."
      : `${formatCount(count)} ${count === 1 ? "match" : "matches"}: ` +
        `${costText(matches.total, profile)}, ${shareOf(matches.total[side])}.`;

  return (
    <div class="explorer">
      <div>
        <div class="controls">
          <button disabled={view.earlier.length === 0} onClick={() => showAndFocus(goBack(view))}>
            Back
          </button>
          <button disabled={zoom === root} onClick={() => showAndFocus(zoomTo(view, root))}>
            Show everything
          </button>
          {profile.paired && (
            <select
              aria-label="Widths"
              value={side}
              onChange={(event) => show(withSide(view, event.currentTarget.value as Side))}
            >
              <option value="head">Head's widths</option>
              <option value="base">Base's widths</option>
            </select>
          )}
          <input
            ref={searchBox}
            type="search"
            aria-label="Search functions and files"
            placeholder="Search functions and files"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
            onKeyDown={pressInSearch}
          />
        </div>
        <p class="muted" role="status">
          {zoom === root ? "Showing everything." : `Zoomed in to ${shareOf(zoom[side])}.`}{" "}
          {query && <b>{found}</b>}
        </p>
        <Graph
          profile={profile}
          tree={tree}
          view={view}
          matches={matches.frames}
          element={graph}
          onView={show}
          onHover={setHovered}
        />
        <Details profile={profile} frame={hovered ?? cursor} root={root} side={side} />
        <Key paired={profile.paired} />
        <small>Click or Enter zooms, Escape goes back, the arrows move, and / searches.</small>
      </div>
      <Functions
        profile={profile}
        tree={tree}
        current={cursor}
        onChoose={(frame) => showAndFocus(reveal(view, frame))}
      />
    </div>
  );
}
