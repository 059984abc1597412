// Where the overview's links lead.
import type { Parameters } from "../../address";
import type { Standing } from "../../types";

export interface BranchProps {
  project: string;
  branch: Standing;
}

export const placeOf = ({ project, branch }: BranchProps): Parameters => ({
  project,
  branch: branch.name,
  class: branch.class,
});

/** At the newest result, by name, so that the link opens the same figure after the next one. */
export const historyOf = (props: BranchProps): Parameters => ({
  page: "history",
  ...placeOf(props),
  commit: props.branch.newest?.hash,
});
