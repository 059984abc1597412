import type { JSX } from "preact";

import { address, Link, type Parameters, routeOfId } from "../../address";
import { useFetch, useLive } from "../../api/loading";
import { ProfileCard } from "../../flame/profile";
import { scaleFor } from "../../metric";
import { Await } from "../../parts/await";
import { Card, ClassTag, Facts, Heading } from "../../parts/basics";
import { CommitLine, Describing } from "../../parts/commits";
import { Excerpt } from "../../parts/listing";
import { usePlaceInAddress } from "../../parts/pickers";
import type { Alert, Diff } from "../../types";
import { changeParameters, ChangeTable } from "../compare/changes";
import { JOBS } from "../jobs/list";
import { Triage } from "./triage";
import { ALERT_TONES, AlertKind, AlertState, suspectsOf } from "./words";

/** The history of its worst check, on the values that the broken budget holds. */
function historyOf(alert: Alert): Parameters {
  const { project, branch, landed_in, crept_to, good } = alert;
  const [worst] = alert.changes;
  const where = { page: "history", project, branch, class: alert.class };
  // Sameness takes two builds to read, so it has no history.
  if (!worst || /_changed/.test(worst.metric)) return { ...where, commit: landed_in };
  const { max, min } = worst.budget ?? {};
  return {
    ...where,
    ...changeParameters(worst),
    scale: scaleFor(max === undefined && min === undefined),
    commit: crept_to ?? landed_in,
    base: good,
  };
}

function Culprit({ alert }: { alert: Alert }): JSX.Element {
  const { project, branch, kind, culprit, landed_in, good, fixed_by } = alert;
  const suspects = suspectsOf(alert);
  const line = (hash: string): JSX.Element => (
    <CommitLine key={hash} project={project} hash={hash} />
  );
  const title = suspects.length > 1 ? "Suspects" : "Culprit";
  return (
    <Card
      title={kind === "creep" ? "The commit that added most" : title}
      aside={<Link to={historyOf(alert)}>See it in the history</Link>}
    >
      {suspects.length > 1 && (
        <p class="muted">One of these did it. perfd could not judge them one by one.</p>
      )}
      <Describing hashes={[landed_in, good, fixed_by, ...suspects]}>
        <Facts
          of={{
            [suspects.length > 1 ? "Commits" : "Commit"]: suspects.map(line),
            "Merged in": landed_in !== culprit.hash && line(landed_in),
            [kind === "creep" ? "Since" : "Last good"]: line(good),
            "Fixed by": fixed_by && line(fixed_by),
            Branch: `${branch} of ${project}`,
            "Machine class": alert.class,
          }}
        />
      </Describing>
    </Card>
  );
}

function Evidence({ alert: { comparison, changes } }: { alert: Alert }): JSX.Element {
  const to = { page: "compare", id: comparison };
  return (
    <>
      <Card title="Evidence" aside={<Link to={to}>The whole comparison</Link>}>
        <ChangeTable changes={changes} to={to} />
      </Card>
      <Await what="the profile" loaded={useFetch<Diff>(`comparisons/${comparison}`)}>
        {({ report: { profile } }) => profile && <ProfileCard profile={profile} />}
      </Await>
    </>
  );
}

export function AlertPage(): JSX.Element {
  const loaded = useLive<Alert>(routeOfId("alerts"));
  usePlaceInAddress(loaded.value);
  return (
    <>
      <Heading title={`Alert ${address().id}`}>
        {loaded.value && (
          <span class="links">
            <AlertKind alert={loaded.value} />
            <ClassTag of={loaded.value} />
            <AlertState alert={loaded.value} />
          </span>
        )}
      </Heading>
      <Await what="the alert" loaded={loaded}>
        {(alert) => (
          <>
            <p class={`verdict sentence ${ALERT_TONES[alert.state]}`}>{alert.summary}</p>
            <div class="grid">
              <Culprit alert={alert} />
              <Triage alert={alert} />
            </div>
            {alert.comparison > 0 ? (
              <Evidence alert={alert} />
            ) : (
              <Excerpt
                list={JOBS}
                filter={{ project: alert.project, class: alert.class, commit: alert.culprit.hash }}
              />
            )}
          </>
        )}
      </Await>
    </>
  );
}
