"""A measurement that cannot be trusted says so, in every form, and advice is worth taking."""
import re
import shlex

import pytest

from harness import MEDIAN_BUDGET, config

GPU_BUDGET = '[[budgets]]\nmetric = "gpu_ms.median"\n{}\n'
MEAN_BUDGET = MEDIAN_BUDGET.replace("median", "mean")


def kinds(report):
    return [doubt["kind"] for doubt in report["doubts"]]


@pytest.mark.parametrize("limit, base_ms", [('max_increase = "3%"', 0), ("max = 4", 0),
                                            ('max_increase = "3%"', 2.5)])
def test_a_timer_that_is_always_zero_earns_no_pass(repo, limit, base_ms):
    repo.commit(files={"perf.toml": config(budgets=GPU_BUDGET.format(limit))},
                script={"counters": {"gpu_ms": base_ms}})
    repo.write(script={"counters": {"gpu_ms": 0}})
    report = repo.json("gate", "--base", "HEAD", status=3)
    assert kinds(report) == ["dead_channel"] and "settle" not in report


@pytest.mark.parametrize("form", ["text", "markdown", "csv", "junit"])
def test_a_doubt_is_in_every_form(repo, form):
    repo.commit(files={"perf.toml": config(budgets=GPU_BUDGET.format("max_increase = 1"))},
                script={"counters": {"gpu_ms": 0}})
    printed = repo.perfctl("gate", "--format", form, status=3).stdout
    assert "mend the timer, or drop the budget (dead_channel)" in printed


def test_frames_that_all_last_a_sixtieth_of_a_second_earn_no_pass(repo):
    repo.commit(script={"ai_ms": 1000 / 60 - 2.5, "entity_us": 0})
    assert kinds(repo.json("gate", status=3)) == ["frame_cap"]
    assert "doubt: frames are held to 60 fps" in repo.perfctl("run", "--rounds", 1).stdout


def test_a_stall_in_the_first_launch_is_reported_and_does_not_decide(repo):
    repo.commit(files={"perf.toml": config(budgets=MEAN_BUDGET)})
    repo.write(script={"first_launch_ms": 400})
    report = repo.json("gate", "--base", "HEAD")
    assert kinds(report) == ["first_launch"] and report["changes"][0]["rounds"] == 3


def test_a_game_that_ignores_its_seed_is_not_told_to_play_on(repo):
    repo.write(script={"hash_of": "process", "wobble": 0.3})
    report = repo.json("gate", "--max-rounds", 5, status=3)
    assert kinds(report) == ["not_deterministic"] and "settle" not in report
    text = repo.perfctl("gate", "--max-rounds", 5, status=3).stdout
    assert text.count("not deterministic") == 1


def test_a_game_that_allows_one_copy_is_measured_all_the_same(repo):
    lock = {"lock": str(repo.scratch / "lock")}
    repo.commit(script=lock)
    repo.write(script={**lock, "ai_ms": 2})
    assert kinds(repo.json("gate", "--base", "HEAD", status=1)) == ["single_instance"]


def test_a_reply_that_is_never_flushed_gets_a_hint(repo):
    repo.write({"perf.toml": config("timeout_s = 0.5")}, {"never_flushes": True})
    assert "must also flush it" in repo.error("run")


def test_more_rounds_are_advised_with_their_time_and_only_if_they_would_settle_it(repo):
    repo.write(script={"ai_ms": 0.9, "wobble": 0.2})
    report = repo.json("gate", "--max-rounds", 3, status=3)
    assert report["settle_s"] > 0
    repo.perfctl(*shlex.split(report["settle"])[1:])

    repo.commit(files={"perf.toml": config(suite='cores = "all"')}, script={})
    repo.write(script={"ai_ms": 0.2, "wobble": 2.2})
    report = repo.json("gate", "--max-rounds", 16, "--scene", "pause", status=3)
    assert "settle" not in report and "play more frames" in report["advice"]


def test_diff_leads_with_a_gain_and_stops_once_it_is_clear(repo):
    repo.write(script={"ai_ms": 0})
    report = repo.json("diff", "main")
    assert report["summary"] == ("In pause at 320x180, frame_ms.median went from 3.50 to 2.50 ms "
                                 "(-28.6%). No budget is broken.")
    assert report["changes"][0]["rounds"] == 3


def test_a_log_gets_few_lines_and_a_terminal_gets_estimates_in_place(repo):
    repo.write(script={"ai_ms": 0.9, "wobble": 0.2})
    log = repo.perfctl("gate").stderr
    assert 1 <= log.count("round ") <= 4 and "\x1b" not in log

    screen = repo.on_a_terminal("gate")
    assert re.search(rb"pause at 320x180 +frame_ms.median +\S+% +\S+% to \S+% +3", screen)
    assert b"\x1b[4A\x1b[J" in screen and b" left" in screen
