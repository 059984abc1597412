"""Runs live gates on Lanternfall, and holds them to their targets. docs/figures.md has the method.

    gate.py FOLDER_OF_PROGRAMS SCRATCH_FOLDER [quiet|noisy] [TRIAL...]
"""
import contextlib
import math
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from gate_rig import DEFAULT_SUITE, Gate, Rig, budget, suite

# What was measured, the figure, the target, and whether it was met.
Row = tuple[str, str, str, bool]

SMALL = suite('["horde"]', "[100]", '["160x90"]')
LARGE = suite('["horde"]', "[1000]", '["320x180"]')
JOB = "--job 4000000"


def count(gates: list[Gate], verdict: str) -> int:
    return sum(gate.verdict == verdict for gate in gates)


def tally(gates: list[Gate]) -> str:
    change = statistics.median(gate.frame["change"] for gate in gates)
    seconds = statistics.median(gate.seconds for gate in gates)
    return (f"{count(gates, 'pass')} pass and {count(gates, 'fail')} fail of {len(gates)}; "
            f"{change:+.1%} in {seconds:.0f} s")


def round_error(rig: Rig) -> Iterator[Row]:
    """The two programs take turns, so that both meet the same hours of the machine."""
    errors: dict[tuple[str, Path], list[float]] = {}
    for cases in [SMALL, LARGE] * 3:
        for program in rig.release, rig.perfctl:
            for metric in rig.calibrate(program, cases, rounds=20):
                errors.setdefault((metric["metric"], program), []).append(metric["round_error"])
    for metric in "frame_ms.median", "frame_ms.mean":
        then, now = (math.sqrt(statistics.mean(error**2 for error in errors[metric, program]))
                     for program in (rig.release, rig.perfctl))
        yield (f"a round's error in {metric}", f"{now:.1%} against {then:.1%}: {then / now:.1f} "
               "times less", "5 times less", then >= 5 * now)


def two_percent(rig: Rig) -> Iterator[Row]:
    gates = [rig.gate(SMALL + budget(1), head="--work 0.02") for _ in range(20)]
    named = sum(gate.cause == "update/burden" for gate in gates)
    yield ("2% more work under a budget of 1%", f"{tally(gates)}; {named} name the scope",
           "19 fail", count(gates, "fail") >= 19)


def identical(rig: Rig) -> Iterator[Row]:
    gates = [rig.gate(SMALL + budget(1)) for _ in range(20)]
    yield ("identical builds under 1%", tally(gates), "none fails, 18 pass",
           count(gates, "fail") == 0 and count(gates, "pass") >= 18)


def moved_code(rig: Rig) -> Iterator[Row]:
    cases = suite('["horde"]', "[100, 10000]", '["160x90"]') + budget(3)
    gates = [rig.gate(cases, head_program=f"moved_game_{edit}") for edit in range(1, 11)]
    yield "ten harmless edits under 3%", tally(gates), "none fails", count(gates, "fail") == 0


def threads(rig: Rig) -> Iterator[Row]:
    for what, base, head, verdict in [
        ("a lost thread", f"{JOB} --helper", JOB, "fail"),
        ("a held lock", f"{JOB} --helper", f"{JOB} --helper --lock", "fail"),
        ("a sleep 5% longer", "--sleeps", "--sleeps --oversleep 0.05", "fail"),
        ("a new thread, and 5% more work", JOB, f"{JOB} --helper --work 0.05", "pass"),
    ]:
        gates = [rig.gate(SMALL + budget(3), base, head) for _ in range(5)]
        yield f"{what}, under 3%", tally(gates), f"all {verdict}", count(gates, verdict) == 5


def doubled(rig: Rig) -> Iterator[Row]:
    head = "--work 1 --entities 1000 --width 160"
    gates = [rig.gate(DEFAULT_SUITE, head=head) for _ in range(20)]
    quick = sum(gate.verdict == "fail" and gate.frame["rounds"] <= 3 for gate in gates)
    yield ("one case of twelve twice as slow", f"{tally(gates)}; {quick} in three rounds",
           "19 in three rounds", quick >= 19)


def default_suite(rig: Rig) -> Iterator[Row]:
    then, now = [], []
    for _ in range(2):
        now.append(rig.gate(DEFAULT_SUITE))
        then.append(rig.gate(DEFAULT_SUITE, program=rig.release))
        now.append(rig.gate(DEFAULT_SUITE))
    before, after = (statistics.mean(gate.seconds for gate in gates) for gates in (then, now))
    yield ("the default suite, identical builds",
           f"{after:.0f} s against {before:.0f} s: {after / before:.0%}; {count(now, 'pass')} of "
           f"{len(now)} pass against {count(then, 'pass')} of {len(then)}", "25% of the time",
           4 * after <= before and count(now, "fail") == 0)


TRIALS: dict[str, Callable[[Rig], Iterator[Row]]] = {
    trial.__name__: trial for trial in (round_error, two_percent, identical, moved_code, threads,
                                        doubled, default_suite)}


@contextlib.contextmanager
def load(name: str, programs: Path) -> Iterator[None]:
    neighbour = subprocess.Popen([programs / "neighbour"]) if name == "noisy" else None
    try:
        yield
    finally:
        if neighbour:
            neighbour.kill()
            neighbour.wait()


def main(programs: Path, scratch: Path, words: list[str]) -> int:
    loads = ["quiet", "noisy"]
    if unknown := set(words) - {*loads, *TRIALS}:
        sys.exit(f"no trial {unknown.pop()}; choose among {', '.join([*loads, *TRIALS])}")
    rig = Rig(programs, scratch)
    all_met = True
    for name in [one for one in loads if one in words] or loads:
        with load(name, programs):
            for trial in [one for one in TRIALS if one in words] or TRIALS:
                for what, figure, target, met in TRIALS[trial](rig):
                    print(f"{'met   ' if met else 'MISSED'} {name}: {what}: {figure} ({target})",
                          flush=True)
                    all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:]))
