import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import {
  address,
  amend,
  caseParameters,
  chosenAmong,
  isSameCase,
  Link,
  type Parameters,
  place,
  routeOfId,
} from "../../address";
import { together, useFetch, useStoreVersion } from "../../api/loading";
import { route } from "../../api/request";
import { ProfileCard } from "../../flame/profile";
import { caseName, formatAmount } from "../../format";
import { labelOf } from "../../metric";
import { Await } from "../../parts/await";
import { Card, Empty, Heading, Warnings } from "../../parts/basics";
import { Listing } from "../../parts/listing";
import { CasePicker, usePlaceInAddress } from "../../parts/pickers";
import type { Case, Diff, Report } from "../../types";
import { JobForm } from "../jobs/queueing";
import { CaseInDetail, roundsOf } from "./case";
import { casesOf, mostTelling, remarkOn } from "./cases";
import { ChangeTable, isPastItsLimit, VERDICT_TONES } from "./changes";
import { COMPARISONS } from "./list";
import { isThinned, type Runs, Sides, useRuns } from "./sides";

const CHANGES_LISTED = 8;

/** The address of this comparison, with no case chosen. */
function here(): Parameters {
  const { page, id, base, head, all } = address();
  return { page, ...place(), id, base, head, all };
}

function Verdict({ report: { verdict, summary, changes } }: { report: Report }): JSX.Element {
  const isJudged = changes.some(({ budget }) => budget);
  return (
    <p class={`verdict sentence ${isJudged ? VERDICT_TONES[verdict] : "quiet"}`}>
      <strong>{isJudged ? verdict : "no budgets"}</strong> {summary}
    </p>
  );
}

function Changes({ report: { changes } }: { report: Report }): JSX.Element {
  const { all } = address();
  const notable = changes.filter(
    (change) => change.moved || change.verdict !== "pass" || isPastItsLimit(change),
  );
  const shown = all ? changes : notable.slice(0, CHANGES_LISTED);
  const toggle = (
    <button onClick={() => amend({ all: all ? null : 1 })}>
      {all ? "Show only the worst" : `Show all ${changes.length}`}
    </button>
  );
  return (
    <Card title="Changes, worst first" aside={toggle}>
      {shown.length === 0 ? (
        <Empty>Nothing moved beyond doubt.</Empty>
      ) : (
        <>
          <ChangeTable changes={shown} to={here()} />
          <p class="muted">
            {shown.length < notable.length &&
              `These are ${shown.length} of the ${notable.length} that stand out. `}
            Base and head are the typical round's. A run's page and the history take all the frames
            of a build that plays alone, so their figures can differ.
          </p>
        </>
      )}
    </Card>
  );
}

function Divergences({ report: { divergences } }: { report: Report }): JSX.Element | null {
  if (divergences.length === 0) return null;
  return (
    <Card title="Where the builds did not do the same">
      <ul class="rows">
        {divergences.map(({ state_changed, pixels_changed_percent, first_frame, ...subject }) => (
          <li key={caseName(subject)}>
            <div>
              <Link to={{ ...here(), ...caseParameters(subject) }}>{caseName(subject)}</Link>{" "}
              {[
                pixels_changed_percent &&
                  `${formatAmount(pixels_changed_percent)}% of its pixels differ`,
                state_changed && "it ended in another state, so it did other work",
                typeof first_frame === "number" && `they part at frame ${first_frame}`,
              ]
                .filter(Boolean)
                .join("; ")}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

interface JudgedProps {
  comparison: Diff;
  runs: Runs;
}

function OneCase({
  comparison,
  runs,
  cases,
  subject,
}: JudgedProps & { cases: Case[]; subject: Case }): JSX.Element {
  const { report } = comparison;
  const { metric, scope, scene, size, entities } = address();
  const top = useRef<HTMLDivElement>(null);
  // A scope brings its own row into view.
  function bringIntoView(): void {
    if (scene && !scope) top.current?.scrollIntoView();
  }
  useLayoutEffect(bringIntoView, [scene, size, entities, metric]);
  const clicked = report.changes.filter(
    (one) => isSameCase(address(), one) && labelOf(one) === metric,
  );
  return (
    <>
      <div class="heading" ref={top}>
        <h2>{caseName(subject)}</h2>
        <CasePicker
          cases={cases}
          chosen={subject}
          remarkOn={(one) => remarkOn(report, one)}
          forget={["metric", "scope", "near"]}
        />
      </div>
      {clicked.length > 0 && (
        <div class="card">
          <ChangeTable name="The chosen change" changes={clicked} to={here()} />
        </div>
      )}
      {isThinned(runs) ? (
        <Empty>Retention has dropped the frames of this comparison, and kept its verdict.</Empty>
      ) : (
        <CaseInDetail comparison={comparison} subject={subject} onShown={bringIntoView} />
      )}
    </>
  );
}

function Judged({ comparison, runs }: JudgedProps): JSX.Element {
  const { report } = comparison;
  const { doubts = [], warnings, added, removed, advice, profile } = report;
  const cases = casesOf(report);
  const subject = chosenAmong(cases) ?? mostTelling(report, cases);
  return (
    <>
      <Verdict report={report} />
      {advice && <p class="notice quiet">{advice}</p>}
      <Warnings
        of={[
          ...doubts.map((doubt) => doubt.message),
          ...warnings,
          ...added.map((what) => `only the head has ${what}`),
          ...removed.map((what) => `only the base has ${what}`),
        ]}
      />
      <Sides runs={runs} comparison={comparison} rounds={subject && roundsOf(report, subject)} />
      <Changes report={report} />
      <Divergences report={report} />
      {profile && <ProfileCard profile={profile} />}
      {subject && <OneCase comparison={comparison} runs={runs} cases={cases} subject={subject} />}
    </>
  );
}

function OneComparison(): JSX.Element {
  const { id, base, head } = address();
  // Two runs may yet be measured together, whereas a stored comparison never changes.
  const version = useStoreVersion();
  // Asked for by id, a stored comparison has all that a diff has.
  const comparison = useFetch<Diff>(
    id ? routeOfId("comparisons") : route("diff", { base, head }),
    id ?? version,
  );
  const { value, error } = comparison;
  const cannotCompare = !value && error?.status === 409;
  const runs = useRuns(
    cannotCompare ? base : value?.base_run,
    cannotCompare ? head : value?.head_run,
  );
  usePlaceInAddress(value);
  return (
    <>
      <Await what="the comparison" loaded={together({ comparison, runs })}>
        {(both) => <Judged {...both} />}
      </Await>
      {cannotCompare && runs.value && <Sides runs={runs.value} />}
    </>
  );
}

/** Of a stored comparison, by `id`, or of two runs, by `base` and `head`. With neither, a list. */
export function ComparePage(): JSX.Element {
  const { id, base, head } = address();
  return (
    <>
      <Heading title="Compare" />
      {id || (base && head) ? (
        <OneComparison />
      ) : (
        <>
          <JobForm />
          <Listing list={COMPARISONS} />
        </>
      )}
    </>
  );
}
