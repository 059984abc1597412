import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { place } from "../address";
import { useFetch } from "../api/loading";
import { route } from "../api/request";
import { useSettled } from "../events";
import { shortHash } from "../format";
import type { Commits, KnownCommit } from "../types";
import { Combobox } from "./combobox";
import { Tags, whoAndWhen } from "./commits";

const SUGGESTED = 12;

export const CommitSuggestion = ({ commit }: { commit: KnownCommit }): JSX.Element => (
  <>
    <code>{shortHash(commit.hash)}</code> {commit.subject} <Tags of={commit.tags} />
    <small>{whoAndWhen(commit)}</small>
  </>
);

interface CommitPickerProps {
  label: string;
  /** The chosen one, in words. */
  value: string;
  onPick: (commit: KnownCommit) => void;
}

/** Finds any commit that has a run in the history that the address names, however old. */
export function CommitPicker({ label, value, onPick }: CommitPickerProps): JSX.Element {
  const [text, setText] = useState<string | null>(null);
  const q = useSettled(text ?? "");
  const query = { ...place(), measured: 1, q, limit: SUGGESTED + 1 };
  const { value: found, error } = useFetch<Commits>(text === q ? route("commits", query) : null);
  const commits = found?.commits ?? [];
  // Enter may come before the matches do.
  const [entered, setEntered] = useState<string | null>(null);
  useEffect(() => {
    if (entered === null || !found) return;
    setEntered(null);
    if (entered !== text || !commits[0]) return;
    setText(null);
    onPick(commits[0]);
  }, [entered, found]);
  function enter(): void {
    setText(text);
    setEntered(text);
  }
  function note(): string | undefined {
    if (!found) return error?.message ?? "Searching…";
    if (commits.length === 0) return "No commit with a result matches.";
    return commits.length > SUGGESTED ? "There are older ones. Type to find them." : undefined;
  }
  return (
    <div class="field">
      <span aria-hidden="true">{label}</span>
      <Combobox
        label={label}
        placeholder="Hash, subject, author or tag"
        text={text}
        onText={setText}
        value={value}
        suggestions={commits.slice(0, SUGGESTED).map((commit) => ({
          words: <CommitSuggestion commit={commit} />,
          choose: () => onPick(commit),
        }))}
        note={note()}
        onEnter={enter}
      />
    </div>
  );
}
