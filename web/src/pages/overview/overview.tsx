import type { JSX } from "preact";

import { address, amend, Link, queryOf } from "../../address";
import { useLive } from "../../api/loading";
import { useServer } from "../../api/server";
import { caseName, counted, formatDate } from "../../format";
import { formatEntities } from "../../metric";
import { Await } from "../../parts/await";
import { ClassTag, Empty, type Tone, Warnings } from "../../parts/basics";
import { Hash } from "../../parts/commits";
import { Picker } from "../../parts/pickers";
import type { Overview, Standing } from "../../types";
import { Budgets } from "./budgets";
import { Moved, OpenAlerts, Unknowns } from "./news";
import { type BranchProps, placeOf } from "./place";

const VERDICTS: Record<Standing["state"], [Tone, string]> = {
  empty: ["quiet", "No results"],
  within: ["good", "✓ In budget"],
  unconfirmed: ["doubt", "? In doubt"],
  over: ["bad", "✕ Over budget"],
};

function verdictOn({ state, has_budgets, failed_since, budgets }: Standing): [Tone, string] {
  if (state === "within" && !has_budgets) return ["quiet", "No budgets"];
  if (state === "over" && failed_since > 0 && budgets.every((row) => row.state !== "over"))
    return ["bad", "✕ Broken"];
  return VERDICTS[state];
}

function Tiles(props: BranchProps): JSX.Element {
  const { alerts, entities_at_60_fps, newest } = props.branch;
  const [tone, words] = verdictOn(props.branch);
  return (
    <div class="tiles">
      <div class={`tile verdict ${tone}`}>
        <strong>{words}</strong>
        {counted(alerts.length, "open alert")}
      </div>
      {entities_at_60_fps.map((ladder) => (
        <Link
          key={caseName(ladder)}
          class="tile"
          to={{ page: "ladder", ...placeOf(props), run: newest?.run, scene: ladder.scene }}
        >
          <strong>{formatEntities(ladder.steady ?? null, ladder.top_rung)}</strong>
          entities at 60 fps, {caseName(ladder)}
        </Link>
      ))}
    </div>
  );
}

function Branch(props: BranchProps): JSX.Element {
  const { project, branch } = props;
  const { newest } = branch;
  // A link cannot carry a token, and without one it is known to work.
  const signedIn = useServer().status.caller !== null;
  const badge = `api/v1/badge.svg${queryOf(placeOf(props))}`;
  const jobs = { page: "jobs", ...placeOf(props) };
  return (
    <section class="stack">
      <div class="heading">
        <h1>
          {project} <span class="tag">{branch.name}</span> <ClassTag of={branch} />
        </h1>
        {newest && (
          <p class="muted">
            <Hash project={project} hash={newest.hash} />{" "}
            <Link to={{ page: "runs", id: newest.run }}>{newest.subject}</Link>,{" "}
            {formatDate(newest.committed_at)}
          </p>
        )}
      </div>
      {newest ? (
        <>
          {branch.failed_since > 0 && (
            <p class="notice bad">
              <b>This is out of date:</b> {counted(branch.failed_since, "newer commit")} could not
              be measured. See the <Link to={{ ...jobs, state: "failed" }}>failed jobs</Link>.
            </p>
          )}
          <Tiles {...props} />
          <div class="columns">
            <Budgets {...props} />
            <div class="stack">
              <OpenAlerts {...props} />
              <Unknowns {...props} />
              <Moved {...props} />
            </div>
          </div>
          <p class="muted">
            Measured on {branch.machine}{" "}
            {!signedIn && (
              <>
                · <a href={badge}>Badge for a README</a>
              </>
            )}
          </p>
        </>
      ) : (
        <>
          <Empty>
            No results yet. They appear as perfd measures commits; <Link to={jobs}>Jobs</Link> shows
            how that is going. Uploaded runs are in the{" "}
            <Link to={{ page: "history", ...placeOf(props) }}>history</Link>.
          </Empty>
          <Unknowns {...props} />
        </>
      )}
    </section>
  );
}

function Project({ name, branches }: Overview["projects"][number]): JSX.Element {
  const live = branches.filter(({ orphaned }) => !orphaned);
  return live.length > 0 ? (
    <>
      {live.map((branch) => (
        <Branch key={`${branch.name} ${branch.class}`} project={name} branch={branch} />
      ))}
    </>
  ) : (
    <section>
      <h1>{name}</h1>
      <Empty>
        No results yet. Push a commit with a <code>perf.toml</code>, and perfd will measure it.
      </Empty>
    </section>
  );
}

function Running(): JSX.Element | null {
  const { running, waiting } = useServer().status;
  if (running.length === 0) return null;
  return (
    <div class="notice busy">
      {running.map((one) => (
        <div key={one.job}>
          <b>Running:</b> <Link to={{ page: "jobs", id: one.job }}>job {one.job}</Link> on{" "}
          <Hash hash={one.commit} />, {one.activity ?? "starting"} <ClassTag of={one} />
        </div>
      ))}
      {waiting > running.length && `${waiting - running.length} more waiting`}
    </div>
  );
}

export function OverviewPage(): JSX.Element {
  const names = useServer().status.projects.map(({ name }) => name);
  const { project } = address();
  const chosen = names.find((name) => name === project);
  return (
    <>
      {names.length > 1 && (
        <div class="heading">
          <Picker
            label="Project"
            value={chosen}
            options={[["", "all"], ...names]}
            onPick={(name) => amend({ project: name, branch: null, class: null })}
          />
        </div>
      )}
      <Warnings of={project && !chosen ? [`perfd has no project “${project}”`] : []} />
      <Running />
      <Await what="the overview" loaded={useLive<Overview>("overview")}>
        {({ projects }) =>
          projects
            .filter(({ name }) => name === (chosen ?? name))
            .map((one) => <Project key={one.name} {...one} />)
        }
      </Await>
    </>
  );
}
