"""Slows a small LÖVE game by ordinary edits, and checks that the gate names each one's line.

    love_profile.py FOLDER_OF_PROGRAMS SCRATCH_FOLDER [edits|identical]
"""
import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Edit:
    what: str
    file: str
    function: str
    old: str
    new: str
    metric: str = "update_ms.median"
    budget: str = "1%"

    def lines(self, edited: str) -> list[int]:
        """The numbers of the lines that the edit wrote."""
        first = edited[:edited.index(self.new)].count("\n") + 1
        return [first + index for index, line in enumerate(self.new.splitlines())
                if line not in self.old.splitlines()]


EDITS = [
    Edit("a quadratic loop", "src/food.lua", "Food:update", """\
    self.world:move(pellet, dt)
""", """\
    self.world:move(pellet, dt)
    for index = 1, #self do
      local other = self[index]
      pellet.glow = pellet.glow + 1e-6 * math.abs(other.x - pellet.x) * dt
    end
"""),
    Edit("a sort in a loop", "src/sharks.lua", "Sharks:choose_prey", """\
  local prey = seen[1]
  for _, fish in ipairs(seen) do
    if fish.range < prey.range then prey = fish end
  end
  return prey
""", """\
  table.sort(seen, function(a, b) return a.range < b.range end)
  return seen[1]
"""),
    Edit("string building", "src/world.lua", "World:update", """\
  self.food:update(dt)
""", """\
  self.food:update(dt)
  self.replay = ""
  for index = 1, #self.shoal.fish, 20 do
    self.replay = self.replay .. ("%.1f;"):format(self.shoal.fish[index].x)
  end
"""),
    Edit("a costlier helper, inlined", "src/geometry.lua", "geometry.limit_speed", """\
  local scale = math.min(1, limit / math.sqrt(body.dx * body.dx + body.dy * body.dy))
""", """\
  local scale = (1 + ((body.dx * body.dx + body.dy * body.dy) / limit ^ 2) ^ 20.5) ^ (-1 / 41)
"""),
    Edit("a new call into C", "src/hud.lua", "hud.draw", """\
  love.graphics.setColor(1, 1, 1)
""", """\
  love.graphics.setColor(1, 1, 1)
  local _, rows = love.graphics.getFont():getWrap(HELP:rep(36), love.graphics.getWidth())
  hud.help_rows = #rows
""", "frame_ms.median"),
    Edit("a table for each shark", "src/sharks.lua", "Sharks:update", """\
    self.world:move(shark, dt)
""", """\
    self.world:move(shark, dt)
    shark.wake = { x = shark.x, y = shark.y }
""", "allocated_kb.median", "10%"),
]


class Game:
    def __init__(self, perfctl: Path, folder: Path, display: str) -> None:
        self.program, self.folder = perfctl, folder
        self.env = {**os.environ, "DISPLAY": display}
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(ROOT / "tests/bench/love_game", folder)
        shutil.copy(ROOT / "game/bench/love/perfd.lua", folder)
        self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-m", "Start")

    def git(self, *arguments: str) -> None:
        subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=", *arguments],
                       cwd=self.folder, check=True, capture_output=True)

    def commit(self, edit: Edit) -> list[int]:
        """Commits the edit's budget, and then the edit. Returns its lines."""
        self.git("checkout", "-B", "edit", "main")
        with (self.folder / "perf.toml").open("a") as config:
            print(f'[[budgets]]\nmetric = "{edit.metric}"\nmax_increase = "{edit.budget}"',
                  file=config)
        self.git("commit", "-am", "Set a budget")
        text = (self.folder / edit.file).read_text()
        assert text.count(edit.old) == 1, edit.what
        text = text.replace(edit.old, edit.new)
        (self.folder / edit.file).write_text(text)
        self.git("commit", "-am", f"Add {edit.what}")
        return edit.lines(text)

    def perfctl(self, *arguments: str) -> dict[str, Any]:
        """Each report is kept, in love_profiles.jsonl."""
        done = subprocess.run([self.program, *arguments, "--format", "json"], cwd=self.folder,
                              env=self.env, text=True, capture_output=True)
        if not done.stdout:
            raise RuntimeError(done.stderr)
        report = json.loads(done.stdout)
        with (self.folder.parent / "love_profiles.jsonl").open("a") as log:
            print(json.dumps(report), file=log)
        return report


@contextlib.contextmanager
def virtual_display() -> Iterator[str]:
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


def edits(game: Game) -> bool:
    """Only the first function counts. A callback written in the edit counts as its function."""
    print("| edit | cost | gate | named first | right |\n| --- | --- | --- | --- | --- |")
    hits = 0
    for edit in EDITS:
        lines = game.commit(edit)
        started = time.monotonic()
        report = game.perfctl("gate", "--base", "HEAD~1")
        cost = ", ".join(f"{change['metric']} {change['change']:+.1%}"
                         for change in report["changes"] if change["metric"] == edit.metric)
        named, right = "nothing", "no"
        for first in [change["functions"][0] for change in report["changes"]
                      if change["functions"]]:
            named = (f"`{first['name']}`, {first['file']}:{first['line']}, "
                     f"{first['delta']:+.2f} {first['unit']}")
            if first["file"] == edit.file and first["name"] in (
                    edit.function, f"(function in {edit.function})"):
                right = "yes" if first["line"] in lines else "the function only"
        hits += right == "yes"
        print(f"| {edit.what} | {cost} | {report['verdict']} in {time.monotonic() - started:.0f} s "
              f"| {named} | {right} |", flush=True)
    print(f"\n{hits} of {len(EDITS)} were named by function and line. The target is all.\n")
    return hits == len(EDITS)


def identical(game: Game) -> bool:
    game.git("checkout", "main")
    profiles = [game.perfctl("profile", "HEAD", "HEAD") for _ in range(20)]
    # A profile that failed would name nothing too.
    quiet = sum(bool(profile["tree"]) and not profile["functions"] for profile in profiles)
    print(f"Identical builds: nothing was named in {quiet} of {len(profiles)}. The target is 19.")
    return quiet >= 19


def main(programs: str, scratch: str, *wanted: str) -> int:
    perfctl = Path(programs).resolve() / "perfctl"
    with virtual_display() as display:
        game = Game(perfctl, Path(scratch).resolve() / "shoal", display)
        met = [trial(game) for trial in (edits, identical)
               if not wanted or trial.__name__ in wanted]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
