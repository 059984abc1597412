// The table beside the graph: the functions that the profile names, and then the costliest others.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { Table } from "../parts";
import type { FunctionCost, Profile } from "../types";
import { chiefFrameOf, costliestOthers, type Frame, growth, keyOf, type Tree } from "./tree";
import { amount, placeOf, signed } from "./words";

const ROWS_WANTED = 9;
const FEWEST_OTHERS = 4;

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

interface FunctionsProps {
  profile: Profile;
  tree: Tree;
  current: Frame;
  onChoose: (frame: Frame) => void;
}

export function Functions({ profile, tree, current, onChoose }: FunctionsProps): JSX.Element {
  const { functions, paired, unit } = profile;
  const rows = useMemo(() => {
    const others = costliestOthers(tree, Math.max(ROWS_WANTED - functions.length, FEWEST_OTHERS));
    const costs: Cost[] = [...functions, ...others.map((one) => ({ ...one, delta: growth(one) }))];
    return costs.map((cost) => ({ cost, frame: chiefFrameOf(tree, cost) }));
  }, [functions, tree]);

  const row = ({ cost, frame }: (typeof rows)[number], index: number): JSX.Element => (
    <tr
      key={index}
      class={paired && index < functions.length ? (cost.delta > 0 ? "grew" : "shrank") : undefined}
      aria-current={keyOf(cost) === keyOf(current) || undefined}
      onClick={() => frame && onChoose(frame)}
    >
      <td class="text">
        {/* The tree is cut to size, and may have lost a function that is spread thin. */}
        {frame ? <button class="function">{cost.name}</button> : cost.name}{" "}
        {cost.changed && <span class="pill busy">touched</span>}
        <small>{placeOf(cost)}</small>
        <small>{remarksOn(cost)}</small>
      </td>
      <td class="number">{amount(cost.head)}</td>
      {paired && (
        <td class="number">
          <span class="change">{signed(cost.delta)}</span>
          <small>{cost.interval?.map(signed).join(" to ")}</small>
        </td>
      )}
    </tr>
  );
  const drawn = rows.map(row);
  return (
    <div class="flame-functions">
      <Table
        name="Functions"
        columns={["Function", `>Self ${unit}`, ...(paired ? [">Change"] : [])]}
      >
        {drawn.slice(0, functions.length)}
        {paired && rows.length > functions.length && (
          <tr>
            <th colSpan={3} scope="colgroup">
              {functions.length > 0 ? "The costliest others" : "The costliest"}
            </th>
          </tr>
        )}
        {drawn.slice(functions.length)}
      </Table>
    </div>
  );
}
