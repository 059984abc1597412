"""The LÖVE adapter, with the real engine."""
import shutil
import subprocess

import pytest

from harness import ROOT, Repo, config
from newcomer import broken_by, follow

LOVE = ROOT / "game/bench/love"
RELEASE = "55654f7"


@pytest.fixture
def moths(tmp_path, display):
    game = Repo.create(tmp_path / "moths", tmp_path)
    shutil.copytree(LOVE / "example", game.path, dirs_exist_ok=True)
    shutil.copy(LOVE / "perfd.lua", game.path)
    game.env["DISPLAY"] = display
    return game


def test_the_love_example_goes_from_init_to_a_caught_regression(moths):
    quicker = {"perfctl init": "perfctl init --size 160x90", "doctor": "doctor --entities 100"}
    assert "ok       determinism" in follow(moths, "love.md", "perfctl init", **quicker)
    batched = "love.graphics.draw(wings, moth.x, moth.y)"
    unbatched = batched + " love.graphics.points(moth.x, moth.y)"
    assert "draw_calls.mean" in broken_by(moths, "main.lua", batched, unbatched)


@pytest.mark.parametrize("transport", ["stdio", "tcp"])
def test_love_reports_its_counters_scopes_params_and_errors(moths, transport):
    game = (moths.path / "main.lua").read_text().replace("release(case.entities)", """
        release(case.entities)
        assert(case.params.words[2] == 'a "b"\\n\\1é' and case.params.on == true)
        love.update = function()
          kept = love.math.random() .. ("x"):rep(100000)
          collectgarbage()
        end""")
    moths.write({"main.lua": game, "perf.toml": config(
        f'transport = "{transport}"', 'params = { on = true, words = [1, "a \\"b\\"\\n\\u0001é"] }',
        run="love .", entities="[10]")})
    run = moths.json("run", "--rounds", 1)
    [case] = run["cases"]
    assert (run["gpu_sync"], run["warnings"], case["metrics"]["draw_calls.max"]) == (True, [], 2)
    assert 97 < case["metrics"]["allocated_kb.median"] < 400
    assert case["metrics"]["texture_kb.max"] > 0 and "draw/moths" in case["scopes"]

    moths.write({"main.lua": game.replace("kept = ", "error('out of moths') kept = ")})
    assert "out of moths" in moths.error("run")
    moths.write({"main.lua": game.replace("release(500)", "error('no lamp')")})
    assert "no lamp" in moths.error("run")


def released(name):
    shown = subprocess.run(["git", "show", f"{RELEASE}:game/bench/love/{name}"], cwd=ROOT,
                           capture_output=True, text=True)
    if shown.returncode != 0:
        pytest.skip(f"commit {RELEASE} is not in this clone")
    return shown.stdout


def test_a_released_game_plays_alike_with_its_own_adapter_and_with_todays(moths):
    budgets = "".join(f'[[budgets]]\nmetric = "{metric}"\nmax = {limit}\n' for metric, limit in [
        ("state_changed", 0), ("pixels_changed_percent", 0), ("draw_calls.max", 2)])
    moths.commit("Start", {
        "perfd.lua": released("perfd.lua"),
        "main.lua": released("example/main.lua"),
        "conf.lua": released("example/conf.lua"),
        "perf.toml": config(suite='cores = "one"', run="love .", entities="[10]", budgets=budgets)})
    moths.commit("Update the adapter", {"perfd.lua": (LOVE / "perfd.lua").read_text()})
    report = moths.json("gate", "--base", "HEAD~1")
    verdicts = {change["metric"]: change["verdict"] for change in report["changes"]}
    assert [verdicts[metric] for metric in (
        "state_changed", "pixels_changed_percent", "draw_calls.max")] == ["pass"] * 3
