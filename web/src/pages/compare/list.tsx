import { Link } from "../../address";
import { ClassTag, Table } from "../../parts/basics";
import { CommitLines, Describing } from "../../parts/commits";
import { asNamed, type List } from "../../parts/listing";
import { VERDICT_TONES, VerdictPill } from "./changes";

export const COMPARISONS: List<"comparisons"> = {
  name: "comparisons",
  page: "compare",
  choices: { verdict: asNamed(Object.keys(VERDICT_TONES)) },
  empty: (
    <>
      None yet. Queue one above, or pick two points in the{" "}
      <Link to={{ page: "history" }}>history</Link>.
    </>
  ),
  Rows: ({ items }) => (
    <Describing hashes={items.flatMap(({ base, head }) => [base, head])}>
      <Table wraps name="Comparisons" columns={["Comparison", "Verdict", "Commits", "Summary"]}>
        {items.map((one) => (
          <tr key={one.id}>
            <td>
              <Link to={{ page: "compare", id: one.id }}>Comparison {one.id}</Link>
              <small>
                in {one.project} <ClassTag of={one} />
              </small>
            </td>
            <td>
              <VerdictPill of={one} />
            </td>
            <td class="text half">
              <CommitLines of={one} />
            </td>
            <td class="text half muted">{one.summary}</td>
          </tr>
        ))}
      </Table>
    </Describing>
  ),
};
