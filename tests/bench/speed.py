"""Large files and long histories, against the first release. docs/figures.md has the method."""
import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import long_history
from daemon import Daemon, make_repository
from release import build_release
from run_shapes import SHAPES

MIB = 1 << 20
FILE_TARGET, MEMORY_TARGET, HISTORY_TARGET = 5, 2, 10

# What was measured, the figures, and whether they meet the target.
Row = tuple[str, str, bool]


@dataclass
class Cost:
    seconds: float
    peak_mib: float
    answer: object


def show(programs: Path, file: Path) -> Cost:
    """GNU time, because a child of ours would inherit our own peak."""
    started = time.monotonic()
    done = subprocess.run(["time", "-f", "%M", programs / "perfctl", "show", file],
                          capture_output=True, check=True)
    return Cost(time.monotonic() - started, int(done.stderr) / 1024, done.stdout)


def upload(programs: Path, file: Path) -> Cost:
    """To a server that has done nothing else."""
    body, data = file.read_bytes(), file.with_name("data")
    shutil.rmtree(data, ignore_errors=True)
    with Daemon(programs, file.with_name("game"), data) as perfd:
        started = time.monotonic()
        perfd.ask("runs", body)
        seconds, peak_mib = time.monotonic() - started, perfd.peak_mib()
        summary = json.loads(perfd.ask("runs/1/summary"))
        return Cost(seconds, peak_mib, (summary["cases"], summary["ladders"]))


def measure_files(trial: str, shapes: list[str], sides: list[Path], scratch: Path) -> Iterator[Row]:
    read, size_mib = {"upload": (upload, 64), "show": (show, 256)}[trial]
    make_repository(scratch / "game", 1)
    file = scratch / "large.run.json"
    for name in shapes:
        file.write_bytes(SHAPES[name].file(size_mib * MIB))
        before, after = (read(programs, file) for programs in sides)
        assert before.answer == after.answer, f"the two read {name} differently"
        ratio, share = before.seconds / after.seconds, after.peak_mib / size_mib
        yield (f"{trial}, {name}",
               f"{before.seconds:5.1f} s to {after.seconds:4.2f} s: x{ratio:<5.1f}"
               f"{before.peak_mib:5.0f} MiB to {after.peak_mib:3.0f} MiB: {share:.2f} of the file",
               ratio >= FILE_TARGET and share <= MEMORY_TARGET)


def measure_history(loads: list[str], sides: list[Path], scratch: Path) -> Iterator[Row]:
    """Each server is started anew for each load, so its first answers count too."""
    commits = long_history.seed(sides[0], scratch)
    for name in loads:
        results, answers = [], set()
        for programs in sides:
            long_history.copy_seeded(scratch)
            with Daemon(programs, scratch / "game", scratch / "data") as perfd:
                results.append(long_history.LOADS[name].apply(perfd, commits))
                answers.add(hashlib.sha256(long_history.sample_answer(perfd)).digest())
        assert len(answers) == 1, f"the two answer differently after {name}"
        before, after = results
        ratio = before.p95_ms / after.p95_ms
        yield (f"history, {name}",
               f"{before.p95_ms:5.0f} ms to {after.p95_ms:3.0f} ms at p95: x{ratio:<5.1f}"
               f"{before.reads} to {after.reads} reads, {before.writes} to {after.writes} writes, "
               f"{before.peak_mib:.0f} to {after.peak_mib:.0f} MiB", ratio >= HISTORY_TARGET)


def main() -> int:
    trials = ["upload", "show", "history"]
    names = [*trials, *SHAPES, *long_history.LOADS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--release", type=Path, help="a folder of its programs, already built")
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(names)}")
    options = parser.parse_intermixed_args()
    if unknown := set(options.only) - set(names):
        parser.error(f"there is no {unknown.pop()}; choose among {', '.join(names)}")

    def picked(choices) -> list[str]:
        return [one for one in choices if one in options.only] or list(choices)

    release = options.release or build_release(options.scratch.resolve(), "perfd", "perfctl")
    sides = [release.resolve(), options.programs.resolve()]
    scratch = options.scratch.resolve() / "speed"
    all_met = True
    for trial in picked(trials):
        shutil.rmtree(scratch, ignore_errors=True)
        for what, figures, met in (
                measure_history(picked(long_history.LOADS), sides, scratch) if trial == "history"
                else measure_files(trial, picked(SHAPES), sides, scratch)):
            print(f"{'met   ' if met else 'MISSED'} {what:20}{figures}", flush=True)
            all_met &= met
    shutil.rmtree(scratch)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
