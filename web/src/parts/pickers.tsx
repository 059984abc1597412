// The menus that choose what a page shows.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { address, amend, amendInPlace, caseParameters, go, place } from "../address";
import { useProjectNamed, useServer } from "../api/server";
import { caseName } from "../format";
import type { Case, Project } from "../types";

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

/**
 * For a page that is found by an id, so that the links to other pages stay in its project. With one
 * project, its name would only lengthen the address.
 */
export function useProjectInAddress(name: string | undefined): void {
  const isOneOfSeveral = useServer().status.projects.length > 1;
  const project = useProjectNamed(name)?.name;
  useEffect(() => {
    if (isOneOfSeveral && project && address().project !== project) amendInPlace({ project });
  });
}

export function BranchPickers(): JSX.Element {
  const { projects } = useServer().status;
  const { name, branches, classes } = useChosenProject();
  const { page, branch, class: machineClass } = address();
  return (
    <>
      <Picker
        label="Project"
        value={name}
        options={projects.map((one) => one.name)}
        onPick={(project) => go({ page, project })}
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
