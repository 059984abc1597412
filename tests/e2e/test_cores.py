"""One core measures the work, all cores guard it, and the driver reads the CPU's clock."""
import json
import shutil
import subprocess

import pytest

from harness import BIN, GAMES, HAS_CORES_TO_CHOOSE, config, conforms, failures

needs_cores = pytest.mark.skipif(not HAS_CORES_TO_CHOOSE, reason="this machine has one core")


def core_counts(repo):
    return [len(start["cores"]) for start in repo.journal("start")]


@needs_cores
def test_a_gate_plays_a_round_on_all_cores_and_then_starts_both_games_on_one(repo, tmp_path):
    report = repo.json("gate", "--save", tmp_path / "saved")
    assert [count > 1 for count in core_counts(repo)] == [True] * 6 + [False] * 18
    assert len({start["cores"][0] for start in repo.journal("start")[6:]}) == 1
    assert {change["pace"] for change in report["changes"] if change["budget"]} == {"one_core"}

    run = json.loads((tmp_path / "saved/head.run.json").read_text())
    assert conforms(run, "run.schema.json")
    assert [len(run["cases"][0][key]) for key in ("lockstep_rounds", "one_core_rounds")] == [1, 3]


@needs_cores
@pytest.mark.parametrize("cores, is_confined", [("one", True), ("all", False)])
def test_a_suite_can_choose_its_cores(repo, cores, is_confined):
    repo.commit(files={"perf.toml": config(suite=f'cores = "{cores}"')})
    repo.perfctl("gate")
    playing = {event["pid"] for event in repo.journal("step")}
    assert {len(start["cores"]) == 1 for start in repo.journal("start")
            if start["pid"] in playing} == {is_confined}


def test_a_mistyped_choice_of_cores_is_named(repo):
    repo.write({"perf.toml": config(suite="cores = 1")})
    assert '"auto", "one" or "all"' in repo.error("run")


@needs_cores
def test_a_lost_thread_fails_on_all_cores_and_a_gained_one_passes(repo):
    parallel, serial = {"shared_ms": 8, "ai_ms": 1}, {"ai_ms": 9}
    repo.commit(script=parallel)
    repo.write(script=serial)
    report = repo.json("gate", "--base", "HEAD", status=1)
    assert failures(report)[0]["pace"] == "lockstep" and "on all cores" in report["summary"]

    repo.commit(script=serial)
    repo.write(script={**parallel, "shared_ms": 9})
    assert "(-" in repo.json("diff", "HEAD")["summary"]


@needs_cores
def test_the_server_sees_a_lost_thread_against_its_anchor(repo, serve):
    repo.commit(script={"shared_ms": 8})
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    culprit = repo.commit(script={"ai_ms": 9})
    server.settle(culprit)
    assert culprit in [alert["culprit"]["hash"] for alert in server.get("alerts")["alerts"]]


@needs_cores
def test_a_game_with_a_channel_for_each_core_is_judged_on_all(repo):
    repo.commit(script={"channel_for_each_core": True})
    assert [doubt["kind"] for doubt in repo.json("gate")["doubts"]] == ["needs_all_cores"]


def own_network():
    """Claims on cores are names in the network's namespace, where other tests have theirs."""
    wrapper = ["unshare", "--net", "--map-root-user"]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("cannot have a network namespace of its own")
    return wrapper


@needs_cores
def test_two_gates_on_one_machine_take_different_cores(repo):
    # The first stops in its first round on one core, until the second has ended.
    repo.commit(script={"holds_on_one_core": True})
    hold = repo.scratch / "hold"
    script = (f'HOLD="{hold}" GATE=first "$0" gate & until [ -e "{hold}" ]; do sleep 0.05; done; '
              f'GATE=second "$0" gate; rm "{hold}"; wait')
    subprocess.run([*own_network(), "sh", "-c", script, BIN / "perfctl"], cwd=repo.path,
                   env=repo.env, check=True, capture_output=True, timeout=300)
    first, second = ({start["cores"][0] for start in repo.journal("start")
                      if len(start["cores"]) == 1 and start["env"]["GATE"] == gate}
                     for gate in ("first", "second"))
    assert len(first) == len(second) == 1 and first != second


@pytest.mark.parametrize("way, least_ms, most_ms", [
    ("work_ms", 29, 60), ("thread_ms", 29, 60), ("child_ms", 25, 90), ("sleep_ms", 0, 15)])
def test_cpu_ms_counts_every_thread_and_process_and_no_sleep(repo, way, least_ms, most_ms):
    shutil.copy(GAMES / "working.py", repo.path / "game.py")
    repo.write(script={way: 30})
    [case] = repo.json("run", "--rounds", 1)["cases"]
    assert least_ms < case["metrics"]["cpu_ms.mean"] < most_ms


def test_a_game_keeps_its_own_cpu_ms(repo):
    repo.write(script={"counters": {"cpu_ms": 77}})
    assert repo.json("run", "--rounds", 1)["cases"][0]["metrics"]["cpu_ms.max"] == 77


def test_no_case_inherits_a_process_unless_the_suite_says_so(repo):
    repo.commit(script={"hash_of": "setups"})
    assert {case["state_hash"] for case in repo.json("run", "--rounds", 1)["cases"]} == {"1"}

    repo.commit(files={"perf.toml": config(suite="reuse_process = true")})
    assert {case["state_hash"] for case in repo.json("run", "--rounds", 1)["cases"]} == set("123")
    repo.write(script={"hash_of": "setups", "slow_at": 100, "slow_ms": 1})
    reproduce = repo.json("gate", "--base", "HEAD", status=1)["reproduce"]
    assert "--scene horde --scene pause --entities 10,100" in reproduce
