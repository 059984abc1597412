import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { address, amend, isSameCase, Link, place } from "../../address";
import { type Loaded, together, useFetch, useLive } from "../../api/loading";
import { route } from "../../api/request";
import { distinct, listed, shortHash } from "../../format";
import { Await } from "../../parts/await";
import { Empty, Heading, Warnings } from "../../parts/basics";
import { CommitPicker } from "../../parts/commit_picker";
import { Describing, useDescribed } from "../../parts/commits";
import { BranchPickers, Picker, usePlaceInAddress } from "../../parts/pickers";
import type { Commits, Ladder, Ladders, RunListing, Summary } from "../../types";
import { type Side, SizeCard } from "./size";

interface Measured {
  run: RunListing;
  summary: Summary;
  ladders: Ladders;
}

function useMeasured(id: string | number | undefined): Loaded<Measured> {
  const path = (part: string): string | null =>
    id ? `runs/${encodeURIComponent(id)}/${part}` : null;
  return together({
    run: useLive<RunListing>(path("listing")),
    summary: useFetch<Summary>(path("summary")),
    ladders: useFetch<Ladders>(path("ladders")),
  });
}

const nameOf = ({ id, commit, dirty }: RunListing): string =>
  commit && !dirty ? shortHash(commit) : `run ${id}`;

const hasSteady = ({ ladders }: Measured): boolean => ladders.ladders.every(({ steady }) => steady);

/** What would make these figures mislead. */
function warningsOf(both: Measured[], raw: boolean): string[] {
  const [one, other] = both.map(({ run }) => run) as [RunListing, RunListing?];
  const ofEach = both.flatMap(({ run, summary }) =>
    [
      run.under_load &&
        (raw || !run.anchor
          ? "it was measured while the machine was under load, so these times read too high"
          : "it was measured while the machine was under load. Steady values correct for that"),
      run.excluded && "its run has been excluded from the history",
      ...summary.warnings,
    ].flatMap((warning) => (warning ? [`${nameOf(run)}: ${warning}`] : [])),
  );
  if (other && other.machine !== one.machine) {
    const machines = [one, other].map(({ machine }) => machine || "an unknown machine");
    return [`these are from different machines: ${listed(machines)}`, ...ofEach];
  }
  if (other && raw)
    return ["raw times differ by whatever the machine was doing at each measurement", ...ofEach];
  return ofEach;
}

function sidesOf(ladder: Ladder, both: Measured[], raw: boolean): Side[] {
  return both.flatMap(({ run, ladders }) => {
    const own = ladders.ladders.find((one) => isSameCase(one, ladder));
    const values = raw ? own?.raw : own?.steady;
    return own && values ? [{ ...values, run, name: nameOf(run), topRung: own.top_rung }] : [];
  });
}

function Sizes({
  both,
  scene,
  raw,
}: {
  both: Measured[];
  scene?: string;
  raw: boolean;
}): JSX.Element {
  const [main, overlay] = both as [Measured, Measured?];
  const cards = useMemo(
    () =>
      main.ladders.ladders
        .filter((ladder) => ladder.scene === scene)
        .map((ladder) => ({ ladder, sides: sidesOf(ladder, both, raw) })),
    [main.ladders, main.run, overlay?.ladders, overlay?.run, scene, raw],
  );
  if (cards.length === 0) {
    return (
      <Empty>
        This run has no ladder. A game offers one by marking a scene as <code>ladder</code>.
      </Empty>
    );
  }
  return (
    <>
      <Warnings of={warningsOf(both, raw)} />
      {overlay && cards.every(({ sides }) => sides.length < 2) && (
        <Warnings of={[`${nameOf(overlay.run)} has no such ladder, so nothing is overlaid`]} />
      )}
      <p class="muted">
        A count fits 60 fps if its <code>frame_ms.p95</code> is within 16.7 ms. These are{" "}
        {raw ? "raw values, as each build played alone" : "steady values, as in the history"}.
      </p>
      <div class="grid">
        {cards.map((card) => (
          <SizeCard key={card.ladder.size} {...card} raw={raw} />
        ))}
      </div>
    </>
  );
}

function RunPicker({
  label,
  parameter,
  run,
}: {
  label: string;
  parameter: string;
  run?: RunListing;
}): JSX.Element {
  const [commit] = useDescribed(run?.commit ? [run.commit] : []);
  return (
    <CommitPicker
      label={label}
      value={run ? `${nameOf(run)} ${commit?.subject ?? ""}` : ""}
      onPick={(picked) => amend({ [parameter]: picked.run })}
    />
  );
}

export function LadderPage(): JSX.Element {
  const { against, scale = "", ...chosen } = address();
  const newest = useLive<Commits>(
    chosen.run ? null : route("commits", { ...place(), measured: 1, limit: 1 }),
  );
  const id = chosen.run ?? newest.value?.commits[0]?.run;
  const [main, overlay] = [useMeasured(id), useMeasured(against)];
  usePlaceInAddress(chosen.run ? main.value?.run : undefined);
  const both = [main.value, overlay.value].filter((one) => one !== undefined);
  const scenes = distinct(main.value?.ladders.ladders.map(({ scene }) => scene) ?? []);
  const scene = scenes.find((name) => name === chosen.scene) ?? scenes[0];
  const canBeSteady = both.every(hasSteady);
  return (
    <>
      <Heading title="Ladder">
        <span class="links">
          {id && <Link to={{ page: "runs", id }}>Run {id}</Link>}
          {against && (
            <Link to={{ page: "compare", base: against, head: id }}>Compare these two</Link>
          )}
        </span>
      </Heading>
      <div class="controls">
        <BranchPickers />
        <Describing hashes={both.map(({ run }) => run.commit)}>
          <RunPicker label="Commit" parameter="run" run={main.value?.run} />
          <RunPicker label="Overlay" parameter="against" run={overlay.value?.run} />
        </Describing>
        {against && <button onClick={() => amend({ against: null })}>Remove the overlay</button>}
        <Picker
          label="Scene"
          value={scene}
          options={scenes}
          onPick={(value) => amend({ scene: value })}
        />
        {canBeSteady && (
          <Picker
            label="Values"
            value={scale}
            options={[["", "steady"], "raw"]}
            onPick={(value) => amend({ scale: value })}
          />
        )}
      </div>
      {overlay.error && (
        <Await what="the overlay" loaded={overlay}>
          {() => null}
        </Await>
      )}
      {id ? (
        <Await what="the run" loaded={main}>
          {() => <Sizes both={both} scene={scene} raw={scale === "raw" || !canBeSteady} />}
        </Await>
      ) : (
        <Await what="the history" loaded={newest}>
          {() => (
            <Empty>
              No results yet. See <Link to={{ page: "jobs", ...place() }}>Jobs</Link> for what perfd
              is measuring.
            </Empty>
          )}
        </Await>
      )}
    </>
  );
}
