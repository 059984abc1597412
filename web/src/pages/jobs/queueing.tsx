// The two ways to start a job: a form for any, and a button for the one that a page calls for.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { address, go, Link } from "../../address";
import { useLive } from "../../api/loading";
import { post, route } from "../../api/request";
import { useProjectNamed, useServer } from "../../api/server";
import { Action } from "../../parts/action";
import { Card, type Parent } from "../../parts/basics";
import { Picker, useChosenProject } from "../../parts/pickers";
import type { Job, JobRequest, Lists, MachineClass } from "../../types";
import { hasEnded, JobNews, JobState } from "./words";

const queueJob = (job: JobRequest): Promise<Job> => post("jobs", job);

export function JobForm(): JSX.Element {
  const { projects } = useServer().status;
  const [picked, setPicked] = useState<{ project?: string; class?: string }>({});
  const ofAddress = useChosenProject();
  useEffect(() => setPicked({}), [ofAddress.name, address().class]);
  const { name: project, classes } = useProjectNamed(picked.project) ?? ofAddress;
  const machineClass = classes.find((one) => one === (picked.class ?? address().class));
  const [head, base] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  async function queue(): Promise<void> {
    const [revision, against] = [head, base].map(
      (field) => field.current?.value.trim() || undefined,
    );
    if (!revision) throw new Error("Name a revision first.");
    const job = await queueJob({ project, class: machineClass, head: revision, base: against });
    // The reader may have moved on meanwhile.
    if (head.current) go({ page: "jobs", id: job.id });
  }
  const asTyped = { autocapitalize: "off", spellcheck: false } as const;
  return (
    <Card title="Measure or compare">
      <form class="controls">
        <Picker
          label="In project"
          value={project}
          options={projects.map(({ name }) => name)}
          onPick={(name) => setPicked({ project: name })}
        />
        <Picker
          label="On class"
          value={machineClass ?? classes[0]}
          options={classes}
          onPick={(name) => setPicked({ project, class: name })}
        />
        <label>
          Revision
          <input ref={head} placeholder="A commit, branch or tag" {...asTyped} />
        </label>
        <label>
          Compare against
          <input ref={base} placeholder="Leave empty to measure" {...asTyped} />
        </label>
        <Action act={queue} primary>
          Queue the job
        </Action>
      </form>
    </Card>
  );
}

interface JobButtonProps extends Parent {
  project: string;
  class?: MachineClass;
  /** Full hashes. */
  base?: string;
  head: string;
}

/** Shows the job's progress beside itself, whoever started it, and then what came of it. */
export function JobButton(props: JobButtonProps): JSX.Element | null {
  const { base, head, children } = props;
  const project = useProjectNamed(props.project);
  const wanted = { project: project?.name, class: props.class ?? project?.classes[0] };
  const query = { ...wanted, commit: head, kind: base ? "compare" : "measure" };
  const { jobs = [] } =
    useLive<Pick<Lists, "jobs">>(project ? route("jobs", query) : null).value ?? {};
  const [followed, follow] = useState<number>();
  const same = jobs.filter((one) => one.head === head && (one.base ?? undefined) === base);
  const underWay = same.find((one) => !hasEnded(one));
  if (underWay && underWay.id !== followed) follow(underWay.id);
  const job = same.find(({ id }) => id === followed);
  if (!project) return null;
  return (
    <div class="controls">
      <Action
        act={async () => follow((await queueJob({ ...wanted, base, head })).id)}
        disabled={underWay !== undefined}
      >
        {children}
      </Action>
      <p class="news" role="status">
        {job && (
          <>
            <Link to={{ page: "jobs", id: job.id }}>Job {job.id}</Link>
            <JobState job={job} />
            <JobNews job={job} />
          </>
        )}
      </p>
    </div>
  );
}
