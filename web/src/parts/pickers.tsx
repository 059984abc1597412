// The menus that choose what a page shows.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { address, amend, amendInPlace, caseParameters, go, place, queryOf } from "../address";
import { useProjectNamed, useServer } from "../api/server";
import { caseName } from "../format";
import type { Case, MachineClass, Project } from "../types";

interface PickerProps {
  label: string;
  value: string | number | undefined;
  /** A value, or a value and its words. */
  options: (string | [string | number, string])[];
  onPick: (value: string) => void;
}

/** With nothing to choose between, it is left out. */
export function Picker({ label, value, options, onPick }: PickerProps): JSX.Element | null {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  if (value && !pairs.some(([key]) => String(key) === String(value)))
    pairs.unshift([value, `${value}`]);
  if (pairs.length < 2) return null;
  return (
    <label>
      {label}
      <select value={value ?? ""} onChange={(event) => onPick(event.currentTarget.value)}>
        {pairs.map(([key, words]) => (
          <option key={key} value={key}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

interface CasePickerProps {
  cases: Case[];
  chosen?: Case;
  /** What sets a case apart, to follow its name. */
  remarkOn?: (subject: Case) => string;
  /** The parameters that meant something only in the last case. */
  forget?: string[];
}

export function CasePicker({ cases, chosen, remarkOn, forget = [] }: CasePickerProps): JSX.Element {
  const option = (one: Case): [string, string] => [
    caseName(one),
    [caseName(one), remarkOn?.(one)].filter(Boolean).join(": "),
  ];
  return (
    <Picker
      label="Case"
      value={chosen && caseName(chosen)}
      options={[...(chosen ? [] : [["", "choose one"] as [string, string]]), ...cases.map(option)]}
      onPick={(name) =>
        amend({
          ...Object.fromEntries(forget.map((parameter) => [parameter, null])),
          ...caseParameters(cases.find((one) => caseName(one) === name)),
        })
      }
    />
  );
}

/** The one that the address names, or else the first. */
export function useChosenProject(): Project {
  const { projects } = useServer().status;
  return useProjectNamed(address().project) ?? projects[0]!;
}

interface Placed {
  project: string;
  branch?: string | null;
  class?: MachineClass;
}

/**
 * For a page that is found by an id, so that the links to other pages stay in its project, branch
 * and class. Where there is no choice, a name would only lengthen the address.
 */
export function usePlaceInAddress(thing: Placed | undefined): void {
  const { projects } = useServer().status;
  const project = useProjectNamed(thing?.project);
  useEffect(() => {
    if (!thing || !project) return;
    const now = place();
    const kept = (now.project ?? project.name) === project.name ? now : {};
    const choice = (names: string[], name: unknown): string | undefined =>
      names.length > 1 ? names.find((one) => one === name) : undefined;
    const wanted = {
      project: projects.length > 1 ? project.name : kept.project,
      branch: choice(project.branches, thing.branch) ?? kept.branch,
      class: choice(project.classes, thing.class) ?? kept.class,
    };
    if (queryOf(wanted) !== queryOf(now)) amendInPlace(wanted);
  });
}

export function BranchPickers(): JSX.Element {
  const { projects } = useServer().status;
  const { name, branches, classes } = useChosenProject();
  const { page, project = name, branch, class: machineClass } = address();
  return (
    <>
      <Picker
        label="Project"
        value={project}
        options={projects.map((one) => one.name)}
        onPick={(value) => go({ page, project: value })}
      />
      <Picker
        label="Branch"
        value={branch ?? branches[0]}
        options={branches}
        onPick={(value) => go({ page, ...place(), branch: value })}
      />
      <Picker
        label="Class"
        value={machineClass ?? classes[0]}
        options={classes}
        onPick={(value) => amend({ class: value, machine: null, run: null, against: null })}
      />
    </>
  );
}
