// The menus that choose what a page shows.
import type { JSX } from "preact";

import { address, amend, caseParameters, go, place } from "./address";
import { useSession } from "./api";
import { caseName } from "./format";
import type { Case } from "./types";

interface PickerProps {
  label: string;
  value: string | number | undefined;
  /** A value, or a value and its words. */
  options: (string | [string | number, string])[];
  onPick: (value: string) => void;
}

export function Picker({ label, value, options, onPick }: PickerProps): JSX.Element | null {
  if (options.length < 2) return null;
  const keys = options.map((option) => String(typeof option === "string" ? option : option[0]));
  return (
    <label>
      {label}
      <select value={value ?? ""} onChange={(event) => onPick(event.currentTarget.value)}>
        {value && !keys.includes(String(value)) && <option>{value}</option>}
        {options.map((option) => {
          const [key, words] = typeof option === "string" ? [option, option] : option;
          return (
            <option key={key} value={key}>
              {words}
            </option>
          );
        })}
      </select>
    </label>
  );
}

export const CasePicker = ({ cases, chosen }: { cases: Case[]; chosen?: Case }): JSX.Element => (
  <Picker
    label="Case"
    value={chosen && caseName(chosen)}
    options={[...(chosen ? [] : [""]), ...cases.map(caseName)]}
    onPick={(name) => amend(caseParameters(cases.find((one) => caseName(one) === name)))}
  />
);

export const ClassPicker = ({ classes }: { classes: string[] }): JSX.Element => (
  <Picker
    label="Class"
    value={address().class ?? classes[0]}
    options={classes}
    onPick={(name) => amend({ class: name, machine: null, run: null, against: null })}
  />
);

export function BranchPickers(): JSX.Element {
  const { projects } = useSession().status;
  const { page, project, branch } = address();
  const chosen = projects.find(({ name }) => name === project) ?? projects[0];
  return (
    <>
      <Picker
        label="Project"
        value={chosen?.name}
        options={projects.map(({ name }) => name)}
        onPick={(name) => go({ page, project: name })}
      />
      <Picker
        label="Branch"
        value={branch ?? chosen?.branches[0]}
        options={chosen?.branches ?? []}
        onPick={(name) => go({ page, ...place(), branch: name })}
      />
      <ClassPicker classes={chosen?.classes ?? []} />
    </>
  );
}

export const StatePicker = ({ states }: { states: string[] }): JSX.Element => (
  <Picker
    label="State"
    value={address().state}
    options={[["", "all"], ...states]}
    onPick={(state) => amend({ state, before: null })}
  />
);
