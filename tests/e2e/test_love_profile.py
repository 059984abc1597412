"""LÖVE games name their own functions and lines. Every effect here dwarfs the noise."""
import json
import shutil
import subprocess

import pytest

from harness import ROOT, Repo, config, failures

MAIN = """\
local Hive = require "src.hive"
require("perfd").serve { name = "hive", scenes = {
  { name = "summer", update = function() Hive:update() end },
} }
"""
# A line that ends in `-- WORD` does the work that a test looks for.
HIVE = """\
local Hive = { bees = {} }
for index = 1, 20000 do Hive.bees[index] = { x = index } end

local function wobble(x)
  return math.sin(x) + math.sin(2 * x) + math.sin(3 * x) -- inlined
end

local function fly(bee)
  bee.y = math.sin(bee.x) + math.sin(2 * bee.x) + math.sin(3 * bee.x) -- last
end

local function take_off(bee) return fly(bee) end

Hive.rest = function()
  love.timer.sleep(0.003) -- sleep
  Hive.is_rested = true
end

local function new_cell()
  return setmetatable({ ("honey"):rep(20000) .. love.math.random() }, Hive) -- allocate
end

local function dance()
  return coroutine.wrap(function()
    love.timer.sleep(0.003) -- coroutine
  end)
end

function Hive:update()
  WORK
end

return Hive
"""


def line_of(word):
    [number] = [number for number, line in enumerate(HIVE.splitlines(), 1)
                if line.endswith(f"-- {word}")]
    return number


@pytest.fixture
def hive(tmp_path, display):
    """The game is in a subfolder. It asks for sound, whose absence makes LÖVE block signals."""
    repo = Repo.create(tmp_path / "hive", tmp_path)
    repo.env.update(DISPLAY=display, ALSOFT_DRIVERS="none")
    repo.write({"game/main.lua": MAIN, "game/src/hive.lua": HIVE.replace("WORK", "")})
    shutil.copy(ROOT / "game/bench/love/perfd.lua", repo.path / "game")
    return repo


def play(hive, work, requests):
    """The replies to these requests, which follow a setup."""
    hive.write({"game/src/hive.lua": HIVE.replace("WORK", work)})
    setup = {"op": "setup", "scene": "summer", "width": 64, "height": 64, "seed": 1}
    said = subprocess.run(["love", "game"], cwd=hive.path, env={**hive.env, "PERFD_BENCH": "1"},
                          input="".join(json.dumps(one) + "\n" for one in [setup, *requests]),
                          capture_output=True, text=True, check=True, timeout=120).stdout
    greeting, _, *replies = [json.loads(line.removeprefix("@perfd "))
                             for line in said.splitlines() if line.startswith("@perfd ")]
    assert sorted(greeting["profiles"]) == ["allocations", "time"]
    return replies


def costliest(replies, unit):
    """The update's costliest stack, as names and the line of its last Lua function."""
    totals = {}
    for stack in (stack for reply in replies for stack in reply.get("stacks", [])):
        lines = [frame["line"] for frame in stack["frames"] if "file" in frame]
        if stack.get("phase") == "update" and lines:
            key = (*(frame["name"] for frame in stack["frames"]), lines[-1])
            totals[key] = totals.get(key, 0) + stack[unit]
    return max(totals, key=totals.get)


@pytest.mark.parametrize("work, names, word", [
    ("for _, bee in ipairs(self.bees) do bee.y = wobble(bee.x) end", ["wobble"], "inlined"),
    ("for _, bee in ipairs(self.bees) do take_off(bee) end", ["fly"], "last"),
    ("pcall(self.rest)", ["Hive.rest", "love.timer.sleep"], "sleep"),
    ("dance()()", ["(function in dance)", "love.timer.sleep"], "coroutine"),
])
def test_time_is_charged_to_the_line_that_spent_it(hive, work, names, word):
    replies = play(hive, work, [{"op": "profile", "of": "time"}] * 40)
    assert costliest(replies, "ms") == ("update", "Hive:update", *names, line_of(word))


def test_allocations_add_up_to_the_frames_own_count(hive):
    step, profile = {"op": "step", "frames": 1}, {"op": "profile", "of": "allocations"}
    *_, stepped, profiled = play(hive, "self.cell = new_cell()", [step, step, step, profile])
    assert costliest([profiled], "kb") == ("update", "Hive:update", "new_cell", line_of("allocate"))
    assert sum(stack["kb"] for stack in profiled["stacks"]) == pytest.approx(
        stepped["channels"]["allocated_kb"][0], rel=0.05)


@pytest.mark.parametrize("of", ["time", "allocations"])
def test_an_error_in_a_profiled_frame_is_the_reply(hive, of):
    failed, captured = play(hive, "error('no queen')",
                            [{"op": "profile", "of": of}, {"op": "capture"}])
    assert "no queen" in failed["error"] and captured == {}


@pytest.mark.parametrize("metric, work, name, word", [
    ("update_ms.median", "self.rest()", "Hive.rest", "sleep"),
    ("allocated_kb.median", "self.cell = new_cell()", "new_cell", "allocate"),
])
def test_a_failing_gate_names_the_function_though_its_lines_moved(hive, metric, work, name, word):
    budget = f'[[budgets]]\nmetric = "{metric}"\nmax_increase = "50%"\n'
    hive.commit("Start", {"perf.toml": config(run="love game", sizes='["64x64"]', budgets=budget)})
    hive.commit("Regress", {"game/src/hive.lua": "\n\n" + HIVE.replace("WORK", work)})
    [change] = failures(hive.json("gate", "--base", "HEAD~1", status=1))
    first = change["functions"][0]
    assert (first["name"], first["file"], first["line"], first["changed_caller"]) == (
        name, "game/src/hive.lua", line_of(word) + 2, "Hive:update")
