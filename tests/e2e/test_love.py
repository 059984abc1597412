"""The LÖVE adapter, with the real engine."""
import shutil

import pytest

from harness import ROOT, Repo, config
from newcomer import broken_by, follow

LOVE = ROOT / "game/bench/love"


@pytest.fixture
def moths(tmp_path, display):
    game = Repo.create(tmp_path / "moths", tmp_path)
    shutil.copytree(LOVE / "example", game.path, dirs_exist_ok=True)
    shutil.copy(LOVE / "perfd.lua", game.path)
    game.env["DISPLAY"] = display
    return game


def test_the_love_example_goes_from_init_to_a_caught_regression(moths):
    assert "ok       determinism" in follow(moths, "love.md", "perfctl init")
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
