// The table beside the graph: the functions that the profile names, and then the next of interest.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { Table } from "../parts/basics";
import type { FunctionCost, Profile } from "../types";
import { Wrapping } from "./names";
import { chiefFrameOf, type Frame, growth, keyOf, selfCosts, type Tree } from "./tree";
import { amount, placeOf, signed } from "./words";

const OTHERS_LISTED = 4;

type Cost = Pick<FunctionCost, "name" | "file" | "line" | "changed" | "head" | "delta"> &
  Partial<FunctionCost>;

const remarksOn = ({ caller, changed, changed_caller, via }: Cost): string =>
  [
    via && `spent in ${via}`,
    caller && `called by ${caller}${caller === changed_caller ? ", which was touched" : ""}`,
    changed_caller &&
      changed_caller !== caller &&
      !changed &&
      `under ${changed_caller}, which was touched`,
  ]
    .filter(Boolean)
    .join("; ");

interface Group {
  /** The named functions come first, and need none. */
  title?: string;
  costs: Cost[];
}

function groupsOf({ functions, touched = [] }: Profile, tree: Tree): Group[] {
  const listed = new Set([...functions, ...touched].map(keyOf));
  const others = selfCosts(tree)
    .filter((one) => !listed.has(keyOf(one)))
    .slice(0, OTHERS_LISTED)
    .map((one) => ({ ...one, delta: growth(one) }));
  return [
    { costs: functions },
    { title: "Touched, but not singled out", costs: touched },
    { title: listed.size > 0 ? "The costliest others" : "The costliest", costs: others },
  ].filter(({ costs }) => costs.length > 0);
}

interface FunctionsProps {
  profile: Profile;
  tree: Tree;
  current: Frame;
  onChoose: (frame: Frame) => void;
}

export function Functions({ profile, tree, current, onChoose }: FunctionsProps): JSX.Element {
  const { paired, unit } = profile;
  const groups = useMemo(() => groupsOf(profile, tree), [profile, tree]);
  const columns = ["Function", `>Self ${unit}`, ...(paired ? [">Change"] : [])];

  function row(cost: Cost, isNamed: boolean): JSX.Element {
    // The tree is cut to size, and may have lost a function that is spread thin.
    const frame = chiefFrameOf(tree, cost);
    const name = <Wrapping text={cost.name} />;
    return (
      <tr
        key={keyOf(cost)}
        aria-current={keyOf(cost) === keyOf(current) || undefined}
        onClick={() => frame && onChoose(frame)}
      >
        <td class="text">
          {frame ? <button class="function">{name}</button> : name}{" "}
          {cost.changed && <span class="pill busy">touched</span>}
          <small>
            <Wrapping text={placeOf(cost)} />
          </small>
          <small>
            <Wrapping text={remarksOn(cost)} />
          </small>
        </td>
        <td class="number">{amount(cost.head)}</td>
        {paired && (
          <td class="number">
            <span class={isNamed ? (cost.delta > 0 ? "grew" : "shrank") : undefined}>
              {signed(cost.delta)}
            </span>
            <small>{cost.interval?.map(signed).join(" to ")}</small>
          </td>
        )}
      </tr>
    );
  }

  return (
    <div class="flame-functions">
      <Table name="Functions" columns={columns}>
        {groups.map(({ title, costs }) => [
          title && paired && (
            <tr key={title}>
              <th colSpan={columns.length}>{title}</th>
            </tr>
          ),
          costs.map((cost) => row(cost, !title)),
        ])}
      </Table>
    </div>
  );
}
