"""A newcomer's afternoon: the examples, `init` and `doctor`, by the commands in the docs."""
import re
import shutil
import subprocess
import tomllib

import pytest

from harness import BIN, ROOT, Repo, config, failures

LOVE = ROOT / "game/bench/love"


def follow(repo, page, first_words, **replacements):
    """Runs the page's shell example that starts with these words."""
    [script] = re.findall(rf"```sh\n({re.escape(first_words)}.*?)```",
                          (ROOT / "docs" / page).read_text(), re.DOTALL)
    for old, new in replacements.items():
        script = script.replace(old, str(new))
    env = {**repo.env, "PATH": f"{BIN}:{repo.env['PATH']}"}
    result = subprocess.run(["sh", "-ec", script], cwd=repo.path, env=env, text=True,
                            capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def broken_by(repo, file, old, new):
    """The metrics that fail once `old` is replaced. Only counters are sure to."""
    text = (repo.path / file).read_text()
    assert old in text
    repo.commit("Regress", {file: text.replace(old, new)})
    report = repo.json("gate", "--base", "HEAD~1", "--entities", 100, status=1)
    return {change["metric"] for change in failures(report)}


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


@pytest.fixture
def moths(tmp_path):
    game = Repo.create(tmp_path / "moths", tmp_path)
    shutil.copytree(LOVE / "example", game.path, dirs_exist_ok=True)
    shutil.copy(LOVE / "perfd.lua", game.path)
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as display:
        game.env["DISPLAY"] = ":" + display.stdout.readline().strip()
        yield game
        display.terminate()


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
    assert (written["name"], written["suites"]["default"]["entities"]) == ("scripted", [100, 1000])
    assert {budget["metric"]: budget["max_increase"] for budget in written["budgets"]} == {
        "frame_ms.median": "3%", "frame_ms.mean": "10%", "update_ms.median": "10%",
        "draw_calls.mean": "10%", 'odd "one".mean': 0}
    repo.commit()
    assert repo.json("gate", "--base", "HEAD")["verdict"] == "pass"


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
