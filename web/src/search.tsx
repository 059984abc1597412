// The search box at the top of every page, and the page of all that it finds.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { address, go, Link, type Parameters } from "./address";
import { together, useFetch } from "./api/loading";
import { route } from "./api/request";
import { useServer } from "./api/server";
import { useSettled } from "./events";
import { caseName } from "./format";
import { Card, Heading } from "./parts/basics";
import { Combobox, type Suggestion } from "./parts/combobox";
import { CommitSuggestion } from "./parts/commit_picker";
import { commitPage, Hash, Tags, whoAndWhen } from "./parts/commits";
import { type List, Listing } from "./parts/listing";
import type { Commits, Scenes } from "./types";

const COMMITS_SUGGESTED = 7;
const SCENES_SUGGESTED = 3;

type Scene = Scenes["scenes"][number];

const historyOf = (scene: Scene): Parameters => ({ page: "history", ...scene });
const nameOf = ({ size, ...scene }: Scene): string =>
  size ? caseName({ ...scene, size }) : scene.scene;

/** With one project, there is no need to say. */
const InProject = ({ of }: { of: { project: string } }): JSX.Element | null =>
  useServer().status.projects.length > 1 ? <span class="muted aside">{of.project}</span> : null;

function isShortcut(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey) return event.key === "k";
  const isTyping = event.target instanceof Element && event.target.matches("input, select");
  // A flame graph takes this key for its own search.
  return event.key === "/" && !isTyping && !event.defaultPrevented;
}

export function SearchBox(): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function press(event: KeyboardEvent): void {
      if (!isShortcut(event)) return;
      event.preventDefault();
      field.current?.focus();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);

  const [text, setText] = useState<string | null>(null);
  const q = text?.trim() ?? "";
  const isAsked = useSettled(q) === q && q !== "";
  const { value: found, error } = together({
    ofCommits: useFetch<Commits>(
      isAsked ? route("commits", { q, limit: COMMITS_SUGGESTED }) : null,
    ),
    ofScenes: useFetch<Scenes>(isAsked ? route("scenes", { q }) : null),
  });
  const matches: Suggestion[] = [
    ...(found?.ofScenes.scenes ?? []).slice(0, SCENES_SUGGESTED).map((scene) => ({
      words: (
        <>
          <InProject of={scene} /> The scene <b>{nameOf(scene)}</b>
        </>
      ),
      choose: () => go(historyOf(scene)),
    })),
    ...(found?.ofCommits.commits ?? []).map((commit) => ({
      words: (
        <>
          <InProject of={commit} /> <CommitSuggestion commit={commit} />
        </>
      ),
      choose: () => go(commitPage(commit)),
    })),
  ];
  const showAll = (): void => go({ page: "search", q });
  function note(): string | undefined {
    if (q === "") return "Type a hash, a subject, an author, a tag or a scene.";
    if (!found) return error?.message ?? "Searching…";
    return matches.length === 0 ? "Nothing matches." : undefined;
  }
  return (
    <Combobox
      field={field}
      label="Search"
      placeholder="Search (/ or Ctrl+K)"
      text={text}
      onText={setText}
      suggestions={
        matches.length > 1 ? [...matches, { words: "Show all matches", choose: showAll }] : matches
      }
      note={note()}
      onEnter={matches.length === 1 ? matches[0]!.choose : showAll}
    />
  );
}

const COMMITS: List<"commits"> = {
  name: "commits",
  page: "search",
  choices: {},
  empty: "No commits yet. They appear once perfd has fetched the repository.",
  Rows: ({ items }) => (
    <ul class="rows" aria-label="Commits">
      {items.map((commit) => (
        <li key={`${commit.project} ${commit.hash}`}>
          <div>
            <Hash {...commit} /> <Link to={commitPage(commit)}>{commit.subject}</Link>{" "}
            <Tags of={commit.tags} />
            <small>{whoAndWhen(commit)}</small>
          </div>
          <InProject of={commit} />
        </li>
      ))}
    </ul>
  ),
};

export function SearchPage(): JSX.Element {
  const { project, q = "" } = address();
  const words = useSettled(q);
  const { scenes = [] } =
    useFetch<Scenes>(words ? route("scenes", { project, q: words }) : null).value ?? {};
  return (
    <>
      <Heading title="Search" />
      <Listing list={COMMITS}>
        {scenes.length > 0 && (
          <Card title="Scenes">
            <ul class="rows">
              {scenes.map((scene) => (
                <li key={`${scene.project} ${scene.scene}`}>
                  <div>
                    <Link to={historyOf(scene)}>{nameOf(scene)}</Link>
                  </div>
                  <InProject of={scene} />
                </li>
              ))}
            </ul>
          </Card>
        )}
      </Listing>
    </>
  );
}
