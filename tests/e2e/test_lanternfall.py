"""The real game, on real OpenGL."""
import json
import shutil
import subprocess

import pytest

from harness import BIN, ROOT, Repo, conforms, failures


def lanternfall(*arguments, **options):
    return subprocess.run([BIN / "lanternfall", *arguments], capture_output=True, text=True,
                          timeout=300, **options)


def play(entities, frames, *options, path=None):
    requests = [
        {"op": "setup", "scene": "horde", "entities": entities, "width": 160, "height": 90,
         "seed": 1},
        {"op": "step", "frames": 2},
        {"op": "step", "frames": frames},
        {"op": "capture", **({"path": str(path)} if path else {})},
    ]
    output = lanternfall("--bench-serve", *options, input="\n".join(map(json.dumps, requests)))
    return [json.loads(line.removeprefix("@perfd ")) for line in output.stdout.splitlines()]


def test_ten_thousand_enemies_take_two_draw_calls_no_allocation_and_always_the_same_state(tmp_path):
    first, second = (play(10_000, 500, path=tmp_path / name) for name in "ab")
    places = ["greeting", "setup_reply", "step_reply", "step_reply", "capture_reply"]
    assert all(conforms(reply, "protocol.schema.json", place)
               for reply, place in zip(first, places, strict=True))
    channels = first[3]["channels"]
    assert (set(channels["draw_calls"]), set(channels["allocations"])) == ({2}, {0})
    assert channels["fragments"] == second[3]["channels"]["fragments"]
    assert first[4]["state_hash"] == second[4]["state_hash"]
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert len(set((tmp_path / "a").read_bytes())) > 100


def test_the_ladder_runs_to_a_hundred_thousand_and_no_further():
    assert play(100_000, 2)[3]["channels"]["draw_calls"] == [2, 2]
    assert "up to 100000" in play(100_001, 1)[1]["error"]


def test_a_switch_changes_the_cost_and_not_the_state():
    plain, fine = play(100, 1), play(100, 1, "--set", "render_scale=2")
    assert fine[3]["channels"]["fragments"][0] > 4 * plain[3]["channels"]["fragments"][0]
    assert fine[4] == plain[4]


def test_the_games_own_report_is_a_run_file(tmp_path):
    table = lanternfall("--bench", "before", "--size", "64x36", "--frames", "3", "--warmup-frames",
                        "1", cwd=tmp_path).stdout
    assert "horde 10000" in table
    assert conforms(json.loads((tmp_path / "before.run.json").read_text()), "run.schema.json")
    assert len(Repo(tmp_path, tmp_path).json("show", "before.run.json")["cases"]) == 13


@pytest.mark.parametrize("arguments, cause", [
    (["--bench", "x", "--set", "render_scal=2"], 'unknown key "render_scal"'),
    (["--bench", "x", "--set", "render_scale=big"], "render_scale must be a number from 1 to 2"),
    (["--bench", "x", "--size", "wide"], "1280x720"),
    (["--bench", "x", "--assets", "nowhere"], "nowhere/settings.toml"),
    ([], "cannot open a window"),
])
def test_bad_options_name_their_cause(tmp_path, arguments, cause):
    result = lanternfall(*arguments, cwd=tmp_path, env={})
    assert result.returncode == 2 and cause in result.stderr


def test_a_mistake_in_the_tuning_names_its_line(tmp_path):
    shutil.copytree(ROOT / "game/assets", tmp_path / "assets")
    (tmp_path / "assets/tuning.toml").write_text("[player]\n\nspeed = -1\n")
    assert "tuning.toml:3: speed" in play(1, 1, "--assets", tmp_path / "assets")[1]["error"]


def test_it_opens_a_window_and_escape_closes_it():
    script = ('"$0" --size 160x90 & game=$!; '
              "xdotool search --sync --onlyvisible --name Lanternfall mousemove --window %1 9 9; "
              "while kill -0 $game 2>/dev/null; do xdotool key Escape; sleep 0.1; done; wait $game")
    subprocess.run(["xvfb-run", "-a", "bash", "-c", script, BIN / "lanternfall"], check=True,
                   timeout=120)


def test_the_demos_deleted_metadata_breaks_the_draw_call_budget(tmp_path):
    subprocess.run([ROOT / "game/demo/history.sh", BIN / "lanternfall", tmp_path / "demo"],
                   check=True)
    demo = Repo(tmp_path / "demo", tmp_path)
    culprit = demo.git("log", "--format=%H", "--grep", "Delete metadata")
    report = demo.json("gate", "--base", culprit + "~1", "--head", culprit, "--size", "64x36",
                       "--entities", 1000, "--max-rounds", 1, status=1)
    [change] = failures(report)
    assert (change["metric"], change["base"]) == ("draw_calls.max", 2) and change["head"] > 100


def test_the_example_game_can_be_measured(repo):
    repo.write({"perf.toml": f'name = "sparks"\nrun = "\'{BIN}/sparks\'"\n'})
    case = repo.json("run", "--rounds", 1, "--size", "32x18")["cases"][0]
    assert case["metrics"]["allocations.max"] == 0 and "update/bounce" in case["scopes"]
