"""What the wrapper adds to a 2 ms frame: one program, timing itself and wrapped, in lockstep.

    wrap.py FOLDER_OF_PROGRAMS SCRATCH_FOLDER [FRAMES]
"""
import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from gate_rig import Rig
from love_profile import virtual_display

FRAME_MS, TARGET = 2, 0.02
METRICS = "frame_ms.median", "cpu_ms.mean"


class Comparison:
    def __init__(self, programs: Path, scratch: Path) -> None:
        self.programs, self.scratch = programs, scratch

    def side(self, name: str, steps: int, frames: int, wrap: bool) -> Path:
        folder = self.scratch / name
        folder.mkdir(parents=True, exist_ok=True)
        run = f"exec {shlex.quote(str(self.programs / 'wrap_game'))} {steps}"
        (folder / "perf.toml").write_text(
            f'name = "busy"\nrun = {json.dumps(run)}\nwrap = {json.dumps(wrap)}\n'
            f'[suites.default]\nsizes = ["160x120"]\nwarmup_frames = 60\nframes = {frames}\n'
            + "".join(f'[[budgets]]\nmetric = "{metric}"\nmax_increase = "{TARGET:.0%}"\n'
                      for metric in METRICS))
        return folder

    def changes(self, steps: int, frames: int, wrap: bool, rounds: int = 40) -> dict[str, Any]:
        """By metric. The base always times itself."""
        report = Rig.ask(self.programs / "perfctl", [
            "diff", "--base-dir", self.side("base", steps, frames, False),
            "--head-dir", self.side("head", steps, frames, wrap),
            "--max-rounds", str(rounds), "--no-profile"], self.scratch)
        return {change["metric"]: change for change in report["changes"]}

    def steps_to_fill_a_frame(self) -> int:
        many = 400_000
        idle, busy = (self.changes(steps, 60, False, rounds=3)["frame_ms.median"]["base"]
                      for steps in (0, many))
        return max(0, round(many * (FRAME_MS - idle) / (busy - idle)))


def print_rows(head: str, changes: dict[str, Any]) -> None:
    for metric in METRICS:
        change = changes[metric]
        low, high = change["interval"]
        print(f"| {head} | {metric} | {change['base']:.3f} | {change['head']:.3f} "
              f"| {1 + change['change']:.4f} | {1 + low:.4f} to {1 + high:.4f} "
              f"| {change['rounds']} |", flush=True)


def main(programs: str, scratch: str, frames: str = "1000") -> int:
    comparison = Comparison(Path(programs).resolve(), Path(scratch).resolve() / "wrap")
    with virtual_display() as os.environ["DISPLAY"]:
        steps = comparison.steps_to_fill_a_frame()
        print("A frame has 100 draw calls, 300 allocations, 30 clock reads, a poll of X, and "
              f"{steps} steps of arithmetic.\n")
        print("| head | metric | base, ms | head, ms | ratio | interval | rounds |")
        print("| --- | --- | --- | --- | --- | --- | --- |")
        print_rows("timing itself too", comparison.changes(steps, int(frames), wrap=False))
        wrapped = comparison.changes(steps, int(frames), wrap=True)
        print_rows("wrapped", wrapped)
    frame, cpu = (wrapped[metric]["interval"][1] for metric in METRICS)
    print(f"\nThe wrapper changes the frame by at most {frame:+.2%}. The target is under "
          f"{TARGET:.0%}.\nCPU time, which includes the talk with the driver between frames, "
          f"changes by at most {cpu:+.2%}.")
    return 0 if frame < TARGET else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
