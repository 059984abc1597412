"""A newcomer's afternoon: the C++ example, `init` and `doctor`, by the commands in the docs."""
import shutil
import subprocess
import tomllib

import pytest

from harness import BIN, ROOT, Repo, config, failures
from newcomer import broken_by, follow


def test_the_cpp_example_goes_from_a_git_url_to_a_caught_regression(tmp_path):
    library = Repo.create(tmp_path / "perfd", tmp_path)
    shutil.copy(ROOT / "CMakeLists.txt", library.path)
    shutil.copytree(ROOT / "game/bench", library.path / "game/bench")
    library.commit()
    game = Repo.create(tmp_path / "sparks", tmp_path)
    shutil.copytree(ROOT / "game/bench/example", game.path, dirs_exist_ok=True)
    # Each checkout compiles the library again.
    game.env.update(CMAKE_CXX_COMPILER_LAUNCHER="ccache", CCACHE_BASEDIR=str(tmp_path))

    said = follow(game, "adding-a-game.md", "echo build/", PERFD_REPOSITORY=library.path.as_uri())
    assert "ok       determinism" in said
    assert "allocations.mean" in broken_by(game, "sparks.cpp", "    for (Spark& spark : sparks_) {",
                                           "    sparks_ = std::vector(sparks_);\n"
                                           "    for (Spark& spark : sparks_) {")


def test_tcp_carries_the_protocol_and_leaves_the_output_as_a_log(repo):
    repo.write({"perf.toml": config('transport = "tcp"', run=f"echo @perfd {{}}; {BIN}/sparks")})
    assert len(repo.json("run", "--rounds", 1)["cases"]) == 2
    repo.write({"perf.toml": config('transport = "tcp"\ntimeout_s = 0.2', run="sleep 60")})
    assert "did not connect to PERFD_CONNECT" in repo.error("run")


def test_init_fits_the_suite_and_the_budgets_to_the_game(repo):
    assert "--force" in repo.error("init", "--run", "true")
    repo.write(script={"entity_us": 20, "counters": {"draw_calls": 9, 'odd "one"': 0}})
    repo.perfctl("init", "--force", "--run", "python3 -S 'game.py' # \"quoted\"")
    written = tomllib.loads((repo.path / "perf.toml").read_text())
    assert (written["name"], written["suites"]["default"]["entities"]) == (
        "scripted", [100, 300, 1000])
    assert {budget["metric"]: budget["max_increase"] for budget in written["budgets"]} == {
        "frame_ms.median": "3%", "frame_ms.mean": "10%", "update_ms.median": "10%",
        "draw_calls.mean": "10%", 'odd "one".mean': 0}
    repo.commit()
    assert repo.json("gate", "--base", "HEAD")["verdict"] == "pass"


@pytest.mark.parametrize("script, rungs", [
    ({"entity_us": 1000}, [10, 30, 100]),
    ({"ai_ms": 80}, [100, 1000, 10000])])
def test_init_gives_a_ladder_three_rungs_however_slow_it_is(repo, script, rungs):
    repo.write(script=script)
    repo.perfctl("init", "--force", "--no-wrap", "--run", "python3 -S game.py", "--scene", "horde")
    suite = tomllib.loads((repo.path / "perf.toml").read_text())["suites"]["default"]
    assert (suite["scenes"], suite["entities"]) == (["horde"], rungs)


def test_init_gives_a_counter_that_varies_a_budget_that_holds(repo):
    counters = {"a_little": [100, 101, 102], "more": [100, 110, 105], "near_zero": [0, 0.2, 0.1],
                "wildly": [5, 900, 60]}
    script = {"scenes": [{"name": "menu"}], "counters": counters}
    repo.write(script=script)
    repo.perfctl("init", "--force", "--no-wrap", "--run", "python3 -S game.py")
    budgets = tomllib.loads((repo.path / "perf.toml").read_text())["budgets"]
    limits = {one["metric"]: one["max_increase"] for one in budgets if "_ms" not in one["metric"]}
    assert limits == {"a_little.mean": "10%", "more.mean": "20%", "near_zero.mean": 1}
    repo.commit()
    assert repo.json("gate", "--base", "HEAD")["verdict"] == "pass"
    repo.write(script={**script, "counters": {**counters, "a_little": [130, 131, 132]}})
    report = repo.json("gate", "--base", "HEAD", status=1)
    assert [change["metric"] for change in failures(report)] == ["a_little.mean"]


def test_init_writes_nothing_for_a_game_that_does_not_answer(repo):
    before = (repo.path / "perf.toml").read_text()
    assert "before it replied" in repo.error("init", "--force", "--run", "true")
    assert (repo.path / "perf.toml").read_text() == before


@pytest.mark.parametrize("script, status, complaint", [
    ({}, 0, None),
    ({"fault_at": "step", "fault": '@perfd {"channels": {}}'}, 1, ("protocol", "frame_ms")),
    ({"hash_of": "process"}, 1, ("determinism", "in each process")),
    ({"hash_of": "setups"}, 1, ("determinism", "after a second setup")),
    ({"ai_ms": 14.16}, 1, ("vsync", "60 fps")),
    ({"greeting": {"debug": True}}, 0, ("build", "unoptimised")),
    ({"scale": 2}, 0, ("window", "640x360")),
    ({"wobble": 30}, 0, ("noise", "inconclusive")),
])
def test_doctor_names_what_to_fix(repo, script, status, complaint):
    repo.write(script={"scenes": [{"name": "horde", "ladder": True}], **script})
    unwell = [check for check in repo.json("doctor", status=status)["checks"]
              if check["state"] != "ok"]
    assert [check["check"] for check in unwell] == ([complaint[0]] if complaint else [])
    assert all(complaint[1] in check["found"] and check["advice"] for check in unwell)


@pytest.mark.parametrize("typed, offered", [
    ("ga", "gate"), ("gate --inc", "--inconclusive"), ("show --format ''", "text json csv"),
    ("jobs c", "cancel"), ("completion f", "fish"), ("import -o ''", "")])
def test_bash_completes_commands_flags_and_choices(typed, offered):
    script = (f'PATH={BIN}:$PATH; source <(perfctl completion bash); COMP_WORDS=(perfctl {typed});'
              'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _perfctl; echo "${COMPREPLY[@]}"')
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered


def test_every_command_has_examples(repo):
    for command in repo.perfctl("complete", "--", "").stdout.split():
        assert f"perfctl {command}" in repo.perfctl(command, "--help").stdout.split("Examples:")[1]
