import itertools

import pytest

from harness import MEDIAN_BUDGET, ROUNDS, config, failures


def test_a_slowdown_fails_with_its_case_and_cause_and_its_fix_passes(repo):
    repo.commit(script={"slow_at": 100, "slow_ms": 0.36})
    report = repo.json("gate", "--base", "HEAD~1", status=1)
    [change] = failures(report)
    assert report["verdict"] == "fail"
    assert (change["scene"], change["entities"], change["size"]) == ("horde", 100, "320x180")
    assert [change["base"], change["head"], change["change"], *change["interval"]] == (
        pytest.approx([3.6, 3.96, 0.1, 0.1, 0.1]))
    assert change["causes"] == [{"scope": "update/ai", "delta_ms": pytest.approx(0.36)}]

    assert repo.perfctl("gate", "--base", "HEAD~1", status=1).stdout.splitlines()[0] == (
        "FAIL  In horde/100 at 320x180, frame_ms.median went from 3.60 to 3.96 ms (+10.0%) "
        "against a budget of +3%; look at update/ai (+0.360 ms).")
    repo.commit(script={})
    assert repo.json("gate", "--base", "HEAD~2")["verdict"] == "pass"


def test_both_sides_take_turns_at_the_same_frames_in_varying_order(repo):
    repo.commit(files={"perf.toml": config().replace("frames = 10", "frames = 40")},
                script={"name": "base"})
    repo.write(script={"name": "head"})
    repo.perfctl("gate", "--base", "HEAD")
    turns = [event["name"] for event in repo.journal("step") if event["request"]["frames"] == 1]
    assert len(turns) == ROUNDS * 3 * 2 * 40
    assert set(zip(turns[::2], turns[1::2])) == {("base", "head"), ("head", "base")}
    assert len({event["pid"] for event in repo.journal("start")}) == ROUNDS * 3 * 2


def test_only_undecided_cases_get_more_rounds_up_to_the_cap(repo):
    budgets = '[[budgets]]\nscene = "pause"\nmetric = "frame_ms.mean"\nmax_increase = 0.5\n'
    repo.commit(files={"perf.toml": config(budgets=budgets)})
    repo.write(script={"wobble": 1})
    report = repo.json("gate", "--base", "HEAD", "--max-rounds", 6, status=3)
    assert {change["scene"]: change["rounds"] for change in report["changes"]} == (
        {"horde": 3, "pause": 6})
    assert report["changes"][0]["verdict"] == "inconclusive"


def test_running_out_of_time_is_inconclusive(repo):
    assert repo.json("gate", "--time-limit", 0, status=3)["changes"][0]["rounds"] == 1


def test_a_limit_on_time_is_judged_on_builds_playing_alone(repo):
    budgets = '[[budgets]]\nscope = "update/ai"\nmetric = "scope_ms.mean"\nmax = 1.5\n'
    repo.commit(files={"perf.toml": config(budgets=budgets)}, script={"name": "base"})
    repo.write(script={"name": "head", "ai_ms": 2})
    report = repo.json("gate", "--base", "HEAD", "--no-profile", status=1)
    assert failures(report)[0]["scope"] == "update/ai"
    last = [list(events) for _, events in itertools.groupby(repo.journal(), lambda e: e["pid"])][-1]
    assert (last[0]["op"], last[-1]["op"]) == ("start", "quit")


def test_diff_shows_gains_and_what_has_no_budget(repo):
    repo.write(script={"ai_ms": 0.5, "counters": {"draw_calls": 4, "sounds": 1}})
    text = repo.perfctl("diff", "main").stdout
    rows = [line.split() for line in text.splitlines()]
    assert "better pause at 320x180 draw_calls.mean 9 4 -55.6% exact".split() in rows
    assert any(row[:5] == "pass pause at 320x180 frame_ms.median".split() for row in rows)
    assert ["Added", "channel", "sounds"] in rows


def test_a_removed_scene_does_not_pass(repo):
    repo.write(script={"scenes": [{"name": "horde", "ladder": True}, {"name": "camp"}]})
    report = repo.json("gate", "--base", "HEAD", status=1)
    assert (report["added"], report["removed"]) == (["camp at 320x180"], ["pause at 320x180"])
    assert [change["scene"] for change in failures(report)] == ["pause"]


def test_a_window_of_another_size_does_not_pass(repo):
    repo.write(script={"scale": 2})
    assert "the head at 640x360" in repo.perfctl("gate", "--base", "HEAD", status=3).stdout


def test_a_change_cannot_loosen_its_own_gate(repo):
    repo.write({"perf.toml": config(budgets=MEDIAN_BUDGET.replace("3%", "90%"))}, {"ai_ms": 2})
    repo.perfctl("gate", "--base", "HEAD", status=1)


def test_each_side_runs_by_its_own_command(repo):
    repo.git("mv", "game.py", "renamed.py")
    repo.write({"perf.toml": config().replace("game.py", "renamed.py")})
    repo.perfctl("gate", "--base", "HEAD")


def test_a_base_without_perf_toml_is_judged_by_the_heads(repo):
    repo.git("rm", "perf.toml")
    repo.commit()
    repo.commit(files={"perf.toml": config()}, script={"ai_ms": 2})
    repo.perfctl("gate", "--base", "HEAD~1", "--head", "HEAD", status=1)


def test_the_default_base_is_where_the_branch_left_main(repo):
    fork = repo.git("rev-parse", "HEAD")
    repo.commit("Main moves on", script={"ai_ms": 9})
    repo.git("checkout", "-b", "feature", fork)
    repo.commit(script={"ai_ms": 2})
    assert repo.json("gate", status=1)["base"]["commit"] == fork


def test_a_head_with_none_of_the_suites_scenes_fails_in_every_form(repo, tmp_path):
    repo.commit(files={"perf.toml": config(suite='scenes = ["horde"]')})
    repo.write(script={"scenes": [{"name": "camp"}]})
    assert "no longer has" in repo.perfctl("gate", "--save", tmp_path / "saved", status=1).stdout
    assert "the base has none" in repo.error("gate", "--scene", "camp")


def test_a_narrowed_suite_sets_aside_the_budgets_that_need_all_of_it(repo):
    ladder = '[[budgets]]\nmetric = "marginal_us"\nmax_increase = "3%"\n'
    repo.commit(files={"perf.toml": config(budgets=MEDIAN_BUDGET + ladder)})
    repo.write(script={"entity_us": 9})
    for rungs, broken in ("100", []), ("10,100", ["marginal_us"]):
        report = repo.json("diff", "main", "--entities", rungs, status=1)
        assert [c["metric"] for c in failures(report) if "entities" not in c] == broken


def test_a_file_named_like_a_branch_does_not_hide_it(repo):
    repo.write({"main": "a compiled program"})
    assert repo.json("diff", "main")["paired"]


def test_a_revision_plays_the_same_frames_as_the_stored_run(repo):
    repo.perfctl("run", "-o", "base.run.json")
    repo.write({"perf.toml": config(suite="seed = 9")})
    assert repo.json("diff", "base.run.json")["head"]["settings"]["seed"] == 1
