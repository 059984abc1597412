"""Real gates, as CI would run them, between two builds of a burdened Lanternfall."""
import functools
import json
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from release import ROOT, build_release

# The project's own suites and budgets.
DEFAULT_SUITE = "[suites.default]" + (ROOT / "perf.toml").read_text().split("[suites.default]")[1]


def suite(scenes: str, entities: str, sizes: str) -> str:
    return (f"[suites.default]\nscenes = {scenes}\nentities = {entities}\nsizes = {sizes}\n"
            "warmup_frames = 12\nframes = 48\n")


def budget(percent: int) -> str:
    return f'[[budgets]]\nmetric = "frame_ms.median"\nmax_increase = "{percent}%"\n'


@dataclass
class Gate:
    report: dict[str, Any]
    seconds: float

    @property
    def verdict(self) -> str:
        return self.report["verdict"]

    @property
    def frame(self) -> dict[str, Any]:
        """The check on the frame's time that the report puts first."""
        return next(change for change in self.report["changes"]
                    if change["budget"] and change["metric"].startswith("frame_ms"))

    @property
    def cause(self) -> str | None:
        return next((cause["scope"] for cause in self.frame["causes"]), None)


class Rig:
    def __init__(self, programs: Path, scratch: Path) -> None:
        self.programs = programs
        self.scratch = scratch / "gate"
        self.perfctl = programs / "perfctl"

    @functools.cached_property
    def release(self) -> Path:
        """The first release's perfctl, which had four frames in a turn, and all cores."""
        return build_release(self.scratch, "perfctl") / "perfctl"

    def side(self, name: str, rules: str, options: str, program: str = "burdened_game") -> Path:
        folder = self.scratch / name
        folder.mkdir(parents=True, exist_ok=True)
        run = f"exec {shlex.quote(str(self.programs / program))} {options}"
        (folder / "perf.toml").write_text(f'name = "lanternfall"\nrun = {json.dumps(run)}\n{rules}')
        return folder

    def gate(self, rules: str, base: str = "", head: str = "", head_program: str = "burdened_game",
             program: Path | None = None) -> Gate:
        """With every setting of perfctl at its default. Each report is kept, in gates.jsonl."""
        sides = ["--base-dir", self.side("base", rules, base),
                 "--head-dir", self.side("head", rules, head, head_program)]
        started = time.monotonic()
        report = self.ask(program or self.perfctl, ["gate", *sides], self.scratch)
        gate = Gate(report, time.monotonic() - started)
        with (self.scratch / "gates.jsonl").open("a") as log:
            print(json.dumps({"head_options": head, "seconds": gate.seconds, **report}), file=log)
        return gate

    def calibrate(self, program: Path, rules: str, rounds: int) -> list[dict[str, Any]]:
        folder = self.side("calibrated", rules, "")
        subprocess.run("git init -q && git add perf.toml && git -c user.name=bench -c user.email= "
                       "commit -q --allow-empty -m Calibrate", shell=True, cwd=folder, check=True)
        return self.ask(program, ["calibrate", "--rounds", str(rounds)], folder)["metrics"]

    @staticmethod
    def ask(program: Path, arguments: list[str | Path], folder: Path) -> dict[str, Any]:
        done = subprocess.run([program, *arguments, "--format", "json"], cwd=folder, text=True,
                              capture_output=True)
        if not done.stdout:
            raise RuntimeError(done.stderr)
        return json.loads(done.stdout)
