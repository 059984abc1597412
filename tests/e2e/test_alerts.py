"""From a push to a confirmed culprit, with nobody watching."""
import json
import sys

import jsonschema

from harness import ROOT, config, wait_until

SLOW = {"ai_ms": 2}
BROKEN = {"perf.toml": config('build = "echo no compiler; false"')}
MENDED = {"perf.toml": config()}


def harmless(repo, count):
    return [repo.commit(f"Tidy {number}") for number in range(count)][-1]


def test_thirty_commits_raise_one_alert_and_the_revert_resolves_it(repo, serve, listener):
    repo.env["PERFD_WEBHOOK_URL"] = listener.url
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))

    repo.git("checkout", "-b", "unpushed")
    harmless(repo, 10)
    culprit = repo.commit("Think harder", script=SLOW)
    harmless(repo, 5)
    broken = repo.commit("Break the build", BROKEN)
    repo.commit("Mend the build", MENDED)
    tip = harmless(repo, 12)
    assert repo.git("rev-list", "--count", "main..HEAD") == "30"
    repo.git("checkout", "-B", "main")
    server.settle(tip, patience_s=900)

    [alert] = server.get("alerts")["alerts"]
    assert (alert["state"], alert["suspects"]) == ("open", [culprit])
    assert (alert["culprit"]["hash"], alert["culprit"]["author"]) == (culprit, "test")
    assert len(alert["changes"]) == 3 and "update/ai" in alert["summary"]
    assert [job["head"] for job in server.jobs(state="failed")] == [broken]
    assert len(server.get("runs")["runs"]) == 30
    assert server.get("overview")["projects"][0]["branches"][0]["alerts"] == [alert["id"]]
    assert {change["commit"] for change in server.get("changepoints")["changes"]} == {culprit}

    repo.git("revert", "--no-edit", culprit)
    revert = repo.git("rev-parse", "HEAD")
    server.settle(harmless(repo, 1))
    [alert] = server.get("alerts")["alerts"]
    assert (alert["state"], alert["fixed_by"]) == ("resolved", revert)

    wait_until(lambda: len(listener.received) == 2)
    assert [letter["event"] for letter in listener.received] == ["alert.raised", "alert.resolved"]
    components = json.loads((ROOT / "schemas/openapi.json").read_text())["components"]
    for letter in listener.received:
        jsonschema.validate(letter, {**components["schemas"]["WebhookEvent"],
                                     "components": components})


def test_a_gap_is_bisected_for_each_regression_that_it_hides(repo, serve):
    server = serve(repo, "--depth", 1)
    server.settle(repo.git("rev-parse", "HEAD"))
    repo.git("checkout", "-b", "unpushed")
    harmless(repo, 2)
    first = repo.commit("Think harder", script=SLOW)
    harmless(repo, 1)
    broken = repo.commit("Break the build", BROKEN)
    second = repo.commit("Mend it, and think harder still", MENDED, script={"ai_ms": 4})
    tip = harmless(repo, 2)
    repo.git("checkout", "-B", "main")
    server.settle(tip)
    assert [alert["suspects"] for alert in server.get("alerts")["alerts"]] == [
        [second, broken], [first]]
    # The skipped commits were measured only afterwards, with nothing else to do.
    assert [job["priority"] for job in server.jobs(kind="measure")] == [10] * 2 + [-50] * 7
    assert [commit["hash"] for commit in server.get("history")["commits"]
            if not commit["run"]] == [broken]
    assert f"{broken[:10]}, which could not be judged" in repo.perfctl("alerts", "show", 2).stdout


def test_a_regression_that_comes_with_a_change_of_machine_is_not_lost(repo, serve):
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    culprit = repo.commit(script={**SLOW, "greeting": {"renderer": "another driver"}})
    server.settle(culprit)
    assert [alert["suspects"] for alert in server.get("alerts")["alerts"]] == [[culprit]]


def test_a_merged_culprit_is_named_with_its_merge(repo, serve):
    server = serve(repo)
    repo.git("checkout", "-b", "feature")
    culprit = repo.commit("Think harder", script=SLOW)
    harmless(repo, 1)
    repo.git("checkout", "main")
    repo.git("merge", "--no-ff", "--no-edit", "feature")
    merge = repo.git("rev-parse", "HEAD")
    server.settle(merge)
    [alert] = server.get("alerts")["alerts"]
    assert (alert["culprit"]["hash"], alert["landed_in"]) == (culprit, merge)

    repo.git("reset", "--hard", "HEAD~1")
    server.settle(repo.git("rev-parse", "HEAD"))
    assert server.get("alerts/1")["orphaned"]
    assert [run["commit"] for run in server.get("runs")["runs"] if run["orphaned"]] == [merge]


def test_a_machine_that_drifts_moves_the_raw_times_alone(repo, serve):
    weather = repo.scratch / "weather"
    repo.env["SLOWDOWN_FILE"] = str(weather)
    weather.write_text("1")
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    weather.write_text("2")
    server.settle(harmless(repo, 1))
    [pause] = server.get("history?scene=pause&detail=1")["series"]
    assert (pause["values"], pause["steady"], pause["anchor"]) == ([3.5, 7], [3.5, 3.5], [None, 7])
    assert not server.jobs(kind="investigate")


def test_a_step_that_a_direct_comparison_denies_raises_nothing(repo, serve):
    weather, tool = repo.scratch / "weather", repo.scratch / "tool"
    repo.env["SLOWDOWN_FILE"] = str(weather)
    weather.write_text("1")
    once = f"! rm '{tool}' 2>/dev/null && exec {sys.executable} -S game.py"
    server = serve(repo, "--depth", 0)
    repo.commit(files={"perf.toml": config(run=once)})
    repo.perfctl("queue", "main", "--wait")

    # The anchor fails once, so the next point is raw.
    tool.touch()
    weather.write_text("2")
    repo.commit(files={"perf.toml": config()})
    repo.perfctl("queue", "main", "--wait")
    server.settle(repo.git("rev-parse", "HEAD"))

    assert server.get("history?scene=pause")["series"][0]["steady"] == [None, 3.5, 7]
    [investigation] = server.jobs(kind="investigate")
    assert server.get(f"comparisons/{investigation['comparison']}")["verdict"] == "pass"
    assert server.get("alerts") == {"alerts": []} and standing(server)["state"] == "within"


def test_people_triage_an_alert_and_it_keeps_who_did_what(repo, serve):
    culprit = repo.commit("Think \x1b[31mharder", script=SLOW)
    server = serve(repo)
    server.settle(culprit)
    listing = repo.perfctl("alerts", "--state", "open").stdout
    assert culprit[:10] in listing and "\x1b" not in listing
    for action, state in [("acknowledge", "acknowledged"), ("false", "false"), ("reopen", "open"),
                          ("accept", "accepted")]:
        alert = repo.json("alerts", action, 1, "--note", f"I {action} it")
        assert (alert["state"], alert["triaged_by"]) == (state, "admin")
    shown = repo.perfctl("alerts", "show", 1).stdout
    assert "acknowledged by admin: I acknowledge it" in shown and alert["note"] == "I accept it"
    assert [(event["state"], event["by"]) for event in alert["history"]] == [
        ("open", None), ("acknowledged", "admin"), ("false", "admin"), ("open", "admin"),
        ("accepted", "admin")]
    assert all(event["at"] >= alert["created_at"] - 1 for event in alert["history"])

    evidence = shown.split("perfctl ")[1].splitlines()[0].split()
    launches = len(repo.journal("start"))
    assert "update/ai" in repo.perfctl(*evidence, status=1).stdout
    assert len(repo.journal("start")) == launches


def test_excluding_a_run_measures_again_and_putting_it_back_restores_it(repo, serve):
    tip = repo.git("rev-parse", "HEAD")
    server = serve(repo)
    server.settle(tip)
    assert "Job 2 is queued" in repo.perfctl("runs", "exclude", 1).stdout
    server.settle(tip)
    assert server.get("history")["commits"][0]["run"] == 2
    assert "replaces run 2" in repo.perfctl("runs", "include", 1).stdout
    assert server.get("history")["commits"][0]["run"] == 1


def test_a_notification_outlives_a_refusal_and_a_crash(repo, serve, listener):
    repo.env["PERFD_SLACK_URL"] = listener.url
    listener.broken = True
    repo.commit("Tell <!channel> & all", script=SLOW)
    server = serve(repo)
    wait_until(lambda: listener.refused)
    server.process.kill()
    server.process.wait()

    listener.broken = False
    server = serve(repo)
    [message] = wait_until(lambda: listener.received)
    assert "Tell &lt;!channel&gt; &amp; all" in message["text"]
    wait_until(lambda: b"perfd_outbox_letters 0" in server.request("metrics")[1])
    assert "a-secret-path" not in server.log.read_text()
    assert all("a-secret-path" not in str(event["env"]) for event in repo.journal("start"))


def push(repo, server, *scripts):
    """Several commits at once. Returns their hashes."""
    repo.git("checkout", "-B", "unpushed")
    commits = [repo.commit(f"Make it {script}", script=script) for script in scripts]
    repo.git("checkout", "-B", "main")
    server.settle(commits[-1])
    return commits


def states(server):
    return [(alert["culprit"]["hash"], alert["state"]) for alert in server.get("alerts")["alerts"]]


def test_a_culprit_answers_for_its_own_step_alone(repo, serve):
    server = serve(repo, "--depth", 1)
    server.settle(repo.git("rev-parse", "HEAD"))
    push(repo, server, {"ai_ms": 1.09}, {"ai_ms": 1.12})
    assert server.jobs(kind="investigate") and states(server) == []

    before, culprit, _ = push(repo, server, {"ai_ms": 1.2}, {"ai_ms": 2.2}, {"ai_ms": 2.28})
    [alert] = server.get("alerts")["alerts"]
    assert (alert["good"], round(alert["changes"][0]["delta"], 2)) == (before, 1)
    push(repo, server, {"ai_ms": 1.28})
    assert states(server) == [(culprit, "resolved")]


def test_a_fix_counts_even_if_another_regression_follows_it(repo, serve):
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    [first] = push(repo, server, SLOW)
    _, second = push(repo, server, {}, {"ai_ms": 3})
    assert states(server) == [(second, "open"), (first, "resolved")]


def test_a_fix_counts_even_if_noise_keeps_it_from_passing(repo, serve):
    server = serve(repo, "--max-rounds", 12)
    server.settle(repo.git("rev-parse", "HEAD"))
    [culprit] = push(repo, server, {"ai_ms": 9})
    push(repo, server, {"ai_ms": 0.78, "wobble": 0.6})
    [verification] = server.jobs(kind="verify")
    assert server.get(f"comparisons/{verification['comparison']}")["verdict"] == "inconclusive"
    assert states(server) == [(culprit, "resolved")]


def test_a_plain_fix_is_verified_in_a_few_rounds(repo, serve):
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    [culprit] = push(repo, server, {"ai_ms": 9})
    push(repo, server, {"ai_ms": 0.4, "wobble": 0.6})
    [verification] = server.jobs(kind="verify")
    changes = server.get(f"comparisons/{verification['comparison']}")["report"]["changes"]
    assert {change["rounds"] for change in changes if change["verdict"] == "inconclusive"} == {3}
    assert states(server) == [(culprit, "resolved")]


def test_half_a_fix_is_checked_and_leaves_the_alert_open(repo, serve):
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    [culprit] = push(repo, server, {"ai_ms": 9})
    push(repo, server, {"ai_ms": 1.2})
    assert len(server.jobs(kind="verify")) == 1 and (culprit, "open") in states(server)


def test_half_a_fix_of_a_count_is_given_the_rounds_to_fail_in(repo, serve):
    good, bad, half = ({"counters": {"draw_calls": calls}} for calls in (10, 20, 13))
    budget = '[[budgets]]\nmetric = "draw_calls.mean"\nmax_increase = "5%"\n'
    tip = repo.commit("Budget the calls", {"perf.toml": config(budgets=budget)}, script=good)
    server = serve(repo, "--depth", 1)
    server.settle(tip)
    [culprit] = push(repo, server, bad)
    push(repo, server, half)
    assert len(server.jobs(kind="verify")) == 1 and states(server) == [(culprit, "open")]


def standing(server):
    return server.get("overview")["projects"][0]["branches"][0]


def test_a_limit_that_was_always_broken_is_never_called_in_budget(repo, serve):
    limit = '[[budgets]]\nmetric = "frame_ms.p95"\nmax = 1\n'
    server = serve(repo, "--depth", 1)
    server.settle(repo.commit(files={"perf.toml": config(budgets=limit)}))
    assert standing(server)["state"] == "unconfirmed"
    assert b"in doubt" in server.request("badge.svg")[1]
    for _ in range(2):
        server.settle(repo.commit())
    assert standing(server)["state"] == "over" and states(server) == []


def test_the_overview_forgives_an_accepted_cost_and_owns_up_to_a_broken_tip(repo, serve):
    server = serve(repo)
    server.settle(repo.commit(script=SLOW))
    assert standing(server)["budgets"][0]["state"] == "over"
    server.post("alerts/1/triage", {"state": "accepted"})
    assert standing(server)["state"] == "within"
    server.settle(repo.commit(files=BROKEN))
    now = standing(server)
    assert (now["state"], now["budgets"][0]["used"], now["failed_since"]) == ("over", 0, 1)


def test_a_removed_scene_keeps_its_history(repo, serve):
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    server.settle(repo.commit(script={"scenes": [{"name": "boss"}]}))
    [series] = server.get("history?one=1&scene=pause")["series"]
    assert (series["scene"], series["values"]) == ("pause", [3.5, None])
    assert server.get("history?one=1&scene=nothing")["series"] == []


def test_a_commit_cannot_loosen_its_own_budget(repo, serve):
    culprit = repo.commit(script=SLOW, files={"perf.toml": config().replace("3%", "50%")})
    server = serve(repo)
    server.settle(harmless(repo, 3))
    assert states(server) == [(culprit, "open")] and not server.jobs(kind="verify")


def test_an_alert_follows_its_fix_across_machines_and_force_pushes(repo, serve):
    culprit = repo.commit(script=SLOW)
    server = serve(repo)
    server.settle(culprit)
    push(repo, server, {})
    repo.git("reset", "--hard", culprit)
    server.settle(culprit)
    assert states(server) == [(culprit, "open")]
    push(repo, server, {"greeting": {"renderer": "a new driver"}})
    assert states(server) == [(culprit, "resolved")]


def test_merging_a_culprit_into_another_branch_raises_nothing_new(repo, serve):
    repo.git("checkout", "-b", "release")
    repo.commit("Release")
    repo.git("checkout", "main")
    culprit = repo.commit(script=SLOW)
    server = serve(repo, "--branch", "main", "--branch", "release")
    server.settle(culprit)
    repo.git("checkout", "release")
    repo.git("merge", "--no-edit", "main")
    server.settle(repo.git("rev-parse", "HEAD"))
    [alert] = server.get("alerts")["alerts"]
    assert (alert["culprit"]["hash"], alert["branch"]) == (culprit, "main")

    repo.git("checkout", "main")
    server.settle(repo.commit(script={}))
    branches = server.get("overview")["projects"][0]["branches"]
    assert states(server) == [(culprit, "resolved")]
    assert [branch["state"] for branch in branches] == ["within", "over"]
