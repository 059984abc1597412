"""Makes real edits to Lanternfall, and counts how often the failing gate names the right function.

    profile_bench.py FOLDER_OF_PROGRAMS SCRATCH_FOLDER [quiet|noisy] [EDIT...] [identical]

profile_edits.toml has the edits. Each report is kept, in profile/reports.jsonl.
"""
import itertools
import json
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edited_game import Builder, Edit, load_edits
from gate import Row, load
from gate_rig import Gate, Rig

IDENTICAL_PROFILES = 20
# Identical builds are profiled in the cases of these edits, and on their metrics.
IDENTICAL_CASES = ["seeded_rain", "rounded_grid", "readback", "polite_sleep", "searched_cache"]

Sides = tuple[Path, Path]


@dataclass
class Outcome:
    edit: Edit
    gate: Gate

    @property
    def change(self) -> dict[str, Any]:
        return next(change for change in self.gate.report["changes"] if change["budget"])

    @property
    def profile(self) -> dict[str, Any]:
        return self.gate.report.get("profile") or {}

    @property
    def functions(self) -> list[dict[str, Any]]:
        return self.change.get("functions", []) if self.gate.verdict == "fail" else []

    @property
    def rank(self) -> int | None:
        return next((rank for rank, function in enumerate(self.functions, 1)
                     if self.edit.is_answered_by(function)), None)

    @property
    def added_s(self) -> float:
        return self.profile["seconds"] if self.profile else 0

    @property
    def judging_s(self) -> float:
        return self.gate.seconds - self.added_s

    @property
    def allowed_s(self) -> float:
        return max(self.judging_s, 10)


def listing(functions: list[dict[str, Any]]) -> str:
    return ", ".join(f"{one['name']} {one['delta']:+.4f} ms" for one in functions) or "nothing"


def describe(outcome: Outcome) -> str:
    edit, change = outcome.edit, outcome.change
    lines = [f"{edit.name}: {edit.what}",
             f"{edit.case}, {edit.metric}: {change['base']:.4f} to {change['head']:.4f} ms "
             f"({change['change']:+.1%}); {outcome.judging_s:.1f} s, and "
             f"{outcome.gate.seconds:.1f} s with the profile"]
    if outcome.gate.verdict != "fail":
        lines.append(f"a miss: the gate did not fail, but said {outcome.gate.verdict}")
    else:
        explained = outcome.profile.get("explained")
        share = "" if explained is None else f"; {explained:.0%} explained"
        place = f"number {outcome.rank}" if outcome.rank else "not named"
        lines += [f"named {listing(outcome.functions)}{share}", *outcome.profile.get("notes", []),
                  f"{edit.function} is {place}"]
    return "\n    ".join(lines)


@dataclass
class Bench:
    perfctl: Path
    scratch: Path
    load_name: str

    def ask(self, trial: str, sides: Sides, *arguments: str) -> tuple[dict[str, Any], float]:
        started = time.monotonic()
        report = Rig.ask(self.perfctl, [*arguments, "--base-dir", sides[0], "--head-dir", sides[1]],
                         self.scratch)
        seconds = time.monotonic() - started
        with (self.scratch / "reports.jsonl").open("a") as log:
            print(json.dumps({"trial": trial, "load": self.load_name, "wall_seconds": seconds,
                              **report}), file=log)
        return report, seconds

    def edited(self, builds: list[tuple[Edit, Sides]]) -> Iterator[Row]:
        outcomes = []
        for edit, sides in builds:
            outcomes.append(Outcome(edit, Gate(*self.ask(edit.name, sides, "gate"))))
            print(describe(outcomes[-1]), flush=True)

        total = len(outcomes)
        costs = [outcome.change["change"] for outcome in outcomes]
        print(f"The edits cost {min(costs):+.1%} to {max(costs):+.1%}, and are meant for 3 to 10%.")
        for what, places, in_twenty in ("first", 1, 18), ("among the first three", 3, 19):
            hits = sum(one.rank is not None and one.rank <= places for one in outcomes)
            yield (f"the right function is {what}", f"in {hits} of {total}", f"{in_twenty} in 20",
                   20 * hits >= in_twenty * total)
        worst = max(outcomes, key=lambda outcome: outcome.added_s / outcome.allowed_s)
        yield ("the most of its allowance that a profile took",
               f"{worst.added_s:.1f} s of {worst.allowed_s:.1f} s, in {worst.edit.name}",
               "the gate's own time, or 10 s", worst.added_s <= worst.allowed_s)

    def identical(self, builds: list[tuple[Edit, Sides]]) -> Iterator[Row]:
        named = 0
        for edit, (base, _) in itertools.islice(itertools.cycle(builds), IDENTICAL_PROFILES):
            profile, _ = self.ask("identical", (base, base), "profile", "--metric", edit.metric)
            if not profile["tree"]:
                sys.exit(f"nothing was profiled in {edit.case}: {' '.join(profile['notes'])}")
            print(f"identical: {edit.case}, {edit.metric}: named {listing(profile['functions'])}",
                  flush=True)
            named += bool(profile["functions"])
        yield ("identical builds", f"a function is named in {named} of {IDENTICAL_PROFILES}",
               "at most 1", named <= 1)


def main(programs: Path, scratch: Path, words: list[str]) -> int:
    edits = load_edits()
    loads, trials = ["quiet", "noisy"], [*edits, "identical"]
    if unknown := set(words) - {*loads, *trials}:
        sys.exit(f"no edit or trial {unknown.pop()}; choose among {', '.join([*loads, *trials])}")
    chosen = [trial for trial in trials if trial in words] or trials

    builder = Builder(scratch)
    # A stale edit should stop the benchmark before the compiling, not after it.
    for edit in edits.values():
        edit.applied_to(builder.game)
    edited = [(edit, builder.sides(edit)) for edit in edits.values() if edit.name in chosen]
    unedited = [(edits[name], builder.sides(edits[name]))
                for name in IDENTICAL_CASES if "identical" in chosen]

    rows: list[tuple[str, Row]] = []
    for name in [one for one in loads if one in words] or loads:
        bench = Bench(programs / "perfctl", scratch, name)
        with load(name, programs):
            for trial, builds in (bench.edited, edited), (bench.identical, unedited):
                if builds:
                    rows += [(name, row) for row in trial(builds)]
    for name, (what, figure, target, met) in rows:
        print(f"{'met   ' if met else 'MISSED'} {name}: {what}: {figure} ({target})")
    return 0 if all(met for _, (*_, met) in rows) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve() / "profile",
                  sys.argv[3:]))
