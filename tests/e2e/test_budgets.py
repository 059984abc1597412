"""What breaks a budget, for each way in which a metric is measured."""
import tomllib

import pytest

from harness import config, failures

FPS = '[channels.fps]\nbetter = "higher"\nunit = "fps"\n'


def budget(metric, limit):
    return f'[[budgets]]\nmetric = "{metric}"\n{limit}\n'


def gate(repo, budgets, base, head, *options, status):
    repo.commit(files={"perf.toml": config(budgets=budgets)}, script=base)
    repo.write(script=head)
    return repo.json("gate", "--base", "HEAD", *options, status=status)


@pytest.mark.parametrize("fps, status", [(30, 1), (59, 0), (120, 0)])
def test_a_rate_may_rise_but_not_fall(repo, fps, status):
    report = gate(repo, FPS + budget("fps.median", 'max_decrease = "3%"'),
                  {"counters": {"fps": 60}}, {"counters": {"fps": fps}}, status=status)
    change = next(change for change in report["changes"] if change["budget"])
    assert (change["unit"], change["better"], change["head"]) == ("fps", "higher", fps)


def test_a_rate_that_differs_by_chance_in_the_first_rounds_does_not_fail(repo):
    gate(repo, FPS + budget("fps.median", 'max_decrease = "3%"'),
         {"counters": {"fps": [59.9] * 3 + [29.9] * 3}},
         {"counters": {"fps": [29.9] * 3 + [59.9] * 3}}, "--max-rounds", 12, status=3)


def test_init_guards_a_frame_rate_against_falling_and_guesses_no_other_direction(repo):
    names = ["fps", "avgFps", "fps_drops", "allocations_per_second", "snipers"]
    repo.write(script={"counters": dict.fromkeys(names, 60)})
    repo.perfctl("init", "--force", "--run", "python3 -S game.py")
    written = tomllib.loads((repo.path / "perf.toml").read_text())
    higher = {"better": "higher", "unit": "fps"}
    assert written["channels"] == {"fps": higher, "avgFps": higher}
    assert [one for one in written["budgets"] if one["metric"].split(".")[0] in names] == [
        {"metric": "avgFps.median", "max_decrease": "10%"},
        {"metric": "fps.median", "max_decrease": "10%"},
        {"metric": "snipers.mean", "max_increase": "10%"}]


def test_a_budget_on_a_rise_in_the_frame_rate_is_warned_of(repo):
    report = gate(repo, budget("fps.mean", 'max_increase = "10%"'),
                  {"counters": {"fps": 60}}, {"counters": {"fps": 30}}, status=0)
    assert any("passes any fall in fps" in warning for warning in report["warnings"])


def test_describing_a_channel_is_not_called_loosening_its_budget(repo):
    floor = budget("fps.mean", "min = 50")
    repo.commit(files={"perf.toml": config(budgets=floor)}, script={"counters": {"fps": 60}})
    repo.write({"perf.toml": config(budgets=FPS + floor)})
    warnings = repo.json("gate", "--base", "HEAD")["warnings"]
    assert [one for one in warnings if "this change" in one] == [
        "this change edits `channels`; the base's applied"]


def test_two_of_the_servers_runs_show_one_more_draw_call(repo, serve):
    toml = config(budgets=budget("draw_calls.max", "max_increase = 0"))
    repo.commit(files={"perf.toml": toml})
    settings = repo.scratch / "perfd.toml"
    settings.write_text(f'[projects.game]\nrepo = "{repo.path}"\npoll_s = 0.2\n')
    server = serve(repo, config=settings)
    runs = [server.run_of(repo.commit(script={"counters": {"draw_calls": calls}}))
            for calls in (99, 100, 101)]
    repo.perfctl("diff", *runs[1:], status=1)


def test_a_fall_in_a_rate_raises_an_alert_that_its_fix_resolves(repo, serve):
    toml = config(budgets=FPS + budget("fps.median", 'max_decrease = "3%"'))
    repo.commit(files={"perf.toml": toml}, script={"counters": {"fps": 60}})
    repo.commit(script={"counters": {"fps": 90}})
    culprit = repo.commit(script={"counters": {"fps": 45}})
    server = serve(repo)
    server.settle(culprit)
    [alert] = server.get("alerts")["alerts"]
    assert (alert["culprit"]["hash"], alert["state"]) == (culprit, "open")

    fix = repo.commit(script={"counters": {"fps": 90}})
    server.settle(fix)
    assert server.get(f"alerts/{alert['id']}")["fixed_by"] == fix


def test_a_count_that_differs_by_chance_in_the_first_rounds_does_not_fail(repo):
    report = gate(repo, budget("voices.max", "max_increase = 0"),
                  {"counters": {"voices": [2, 2, 2, 3, 3, 3]}},
                  {"counters": {"voices": [3, 3, 3, 2, 2, 2]}}, "--max-rounds", 12, status=3)
    assert not report["changes"][0]["exact"]


def test_a_count_that_repeats_fails_on_one_more_within_a_few_rounds(repo):
    report = gate(repo, budget("draw_calls.max", "max_increase = 0"),
                  {}, {"counters": {"draw_calls": 10}}, status=1)
    assert all(change["exact"] and change["rounds"] <= 8 for change in failures(report))


@pytest.mark.parametrize("limit, worse", [("min = 100", 45), ("max = 10", 55)])
def test_a_limit_that_the_base_breaks_still_fails_a_worse_head(repo, limit, worse):
    base = {"counters": {"level": [49.9, 50, 50.1]}}
    head = {"counters": {"level": [worse - 0.1, worse, worse + 0.1]}}
    report = gate(repo, budget("level.mean", limit), base, head, status=1)
    assert failures(report)[0]["note"] == "the base already breaks this limit"
    repo.write(script={**base, "name": "no worse"})
    repo.perfctl("gate", "--base", "HEAD")


def test_memory_is_charged_to_the_case_that_took_it(repo):
    report = gate(repo, budget("peak_rss_kb", "max_increase = 20000"),
                  {}, {"leaks_mb": {"horde": 50}}, status=1)
    assert {change["scene"] for change in failures(report)} == {"horde"}
    assert all(change["delta"] < 60_000 for change in failures(report))
