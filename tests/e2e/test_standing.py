"""The server reports whatever the gate would have failed, and is in budget only once it knows."""
import json
import random
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from harness import MEDIAN_BUDGET, ROOT, Repo, small, wait_until

LIMIT = '[[budgets]]\nmetric = "frame_ms.median"\nmax = 16.7\n'
HANG = {"fault_at": "step", "fault": "hang"}


class Team:
    def __init__(self, repo, serve):
        self.repo, self.serve = repo, serve

    def start(self, *options, files=None, script=None):
        self.repo.write(files or small(), script)
        self.repo.git("commit", "--all", "--amend", "--no-edit")
        self.server = self.serve(self.repo, *options)
        return self.settle()

    def cost(self, subject, **scene_ms):
        return self.repo.commit(subject, {f"{subject}.ms": json.dumps(scene_ms)})

    def push(self, commit_several):
        self.repo.git("checkout", "-B", "unpushed")
        commit_several()
        self.repo.git("checkout", "-B", "main")

    def settle(self):
        self.server.settle(self.repo.git("rev-parse", "main"))
        return self.server

    def branch(self):
        return self.server.get("overview")["projects"][0]["branches"][0]

    def alerts(self):
        return sorted((alert["kind"], alert["culprit"]["subject"], alert["state"])
                      for alert in self.settle().get("alerts")["alerts"] if not alert["orphaned"])


@pytest.fixture
def team(repo, serve):
    return Team(repo, serve)


def test_a_step_past_a_limit_that_was_already_broken_raises_an_alert(team):
    team.start(files=small(LIMIT), script={"ai_ms": 20})
    assert team.branch()["state"] != "within"
    team.repo.commit("worse", script={"ai_ms": 40})
    assert team.alerts() == [("regression", "worse", "open")]


def test_a_scene_or_a_scope_that_arrives_over_its_limit_raises_an_alert(team, repo):
    team.start(files=small(LIMIT), script={"scenes": [{"name": "pause"}]})
    script = {"scenes": [{"name": "pause"}, {"name": "boss"}], "scene_ms": {"boss": 50}}
    repo.commit("boss", script=script)
    fog = '[[budgets]]\nmetric = "scope_ms.mean"\nscope = "fog"\nmax = 1\n'
    repo.commit("fog", small(LIMIT + fog), {**script, "scopes": {"fog": 2}})
    assert team.alerts() == [("regression", "boss", "open"), ("regression", "fog", "open")]

    repo.commit("thin both", script={**script, "scene_ms": {}, "scopes": {"fog": 0.5}})
    assert [state for _, _, state in team.alerts()] == ["resolved"] * 2
    assert team.branch()["state"] == "within"


def test_deleting_a_channel_does_not_resolve_its_alert(team, repo):
    team.start(files=small('[[budgets]]\nmetric = "draw_calls.max"\nmax_increase = "10%"\n'))
    repo.commit("more", script={"counters": {"draw_calls": 500}})
    team.settle()
    repo.commit("delete", script={"counters": {}})
    assert team.alerts() == [("regression", "delete", "open"), ("regression", "more", "open")]


def test_each_regression_inside_a_merge_is_named_though_main_had_moved(team, repo):
    team.start()
    repo.git("checkout", "-b", "feature")
    team.cost("first", horde=0.4)
    repo.commit("between")
    second = team.cost("second", pause=4)
    repo.git("checkout", "main")
    repo.commit("elsewhere")
    team.settle()
    repo.git("merge", "--no-ff", "--no-edit", "feature")
    assert team.alerts() == [("regression", "first", "open"), ("regression", "second", "open")]

    repo.git("revert", "--no-edit", second)
    assert team.alerts() == [("regression", "first", "open"), ("regression", "second", "resolved")]
    assert b"1 open alert" in team.server.request("badge.svg")[1]


def test_an_investigation_that_crashes_is_shown_as_unknown_and_tried_again(team, repo):
    flag = repo.scratch / "crash"
    # The anchor's failure leaves the measurement standing, and fails every comparison.
    team.start(files=small(run=f"test ! -e '{flag}' && exec {sys.executable} -S game.py"))
    flag.touch()
    repo.commit("slow", small(), {"ai_ms": 3})
    server = team.settle()
    [unknown] = team.branch()["unknown"]
    assert team.branch()["state"] == "unconfirmed" and unknown["retry_at"]
    assert server.get(f"jobs/{unknown['job']}")["state"] == "failed"
    assert "the last try failed" in repo.perfctl("branches").stdout

    flag.unlink()
    repo.commit("later")
    assert team.alerts() == [("regression", "slow", "open")]


def test_accepting_a_branch_ends_a_doubt_that_no_job_can(team, repo):
    flag = repo.scratch / "crash"
    team.start(files=small(run=f"test ! -e '{flag}' && exec {sys.executable} -S game.py"))
    flag.touch()
    tip = repo.commit("new compiler", small())
    team.settle()
    assert team.branch()["state"] == "unconfirmed"
    assert tip[:10] in repo.perfctl("branches", "accept", "main").stdout
    assert team.branch()["state"] == "within"
    assert "no such branch" in repo.error("branches", "accept", "mian")


def test_a_tip_that_hangs_has_an_alert_and_is_a_problem_until_it_is_mended(team, repo, listener):
    repo.env["PERFD_SLACK_URL"] = listener.url
    server = team.start(files=small(top="timeout_s = 2"))
    team.push(lambda: [repo.commit("hangs", script=HANG), repo.commit("later")])
    assert team.alerts() == [("broken", "hangs", "open")]
    metrics = server.request("metrics")[1]
    assert b"perfd_problems 1" in metrics and b'perfd_branches{state="over"} 1' in metrics
    assert "timed out" in repo.perfctl("alerts", "show", 1).stdout

    fix = repo.commit("mend", script={})
    assert team.alerts() == [("broken", "hangs", "resolved")]
    assert server.get("alerts/1")["fixed_by"] == fix and team.branch()["state"] == "within"
    wait_until(lambda: len(listener.received) == 2)


def test_creep_raises_one_alert_on_the_commit_that_added_most(team, repo):
    server = team.start(files=small(MEDIAN_BUDGET + 'max_creep = "5%"\n'))
    for subject, ms in ("a little", 0.04), ("most", 0.09), ("some", 0.04):
        team.cost(subject, pause=ms)
    assert team.alerts() == [] and team.branch()["state"] == "within"
    for subject in "over", "further":
        team.cost(subject, pause=0.06)
        assert team.alerts() == [("creep", "most", "open")]
    assert "against a budget of +5%" in server.get("alerts/1")["summary"]

    server.post("alerts/1/triage", {"state": "accepted"})
    team.cost("more", pause=0.06)
    assert team.alerts() == [("creep", "most", "accepted")] and team.branch()["state"] == "within"


def test_idle_work_finds_a_loss_that_a_gain_hid_and_narrows_the_ledger(team, repo):
    server = team.start("--depth", 1)
    repo.git("tag", "v1")
    team.push(lambda: [team.cost("gain", pause=-0.5), team.cost("loss", pause=0.5), repo.commit()])
    assert team.alerts() == [("regression", "loss", "open")]
    [pause] = server.get("ledger?since=v1&scene=pause")["cases"]
    assert [(row["subject"], row["kind"]) for row in pause["commits"]] == [
        ("gain", "commit"), ("loss", "commit")]


def test_a_budget_that_no_history_can_show_is_compared_at_each_tip(team, repo):
    team.start(files=small('[[budgets]]\nmetric = "state_changed"\nmax = 0\n'))
    repo.commit("same")
    assert team.alerts() == [] and team.branch()["state"] == "within"
    repo.commit("diverge", script={"hash": "other"})
    assert team.alerts() == [("regression", "diverge", "open")]


def test_a_rebased_culprit_keeps_its_alert(team, repo, listener):
    repo.env["PERFD_WEBHOOK_URL"] = listener.url
    server = team.start()
    team.cost("slow", pause=1)
    team.settle()
    repo.git("commit", "--amend", "-m", "slow, reworded")
    assert team.alerts() == [("regression", "slow, reworded", "open")]
    assert len(server.get("alerts")["alerts"]) == 1
    wait_until(lambda: b"perfd_outbox_letters 0" in server.request("metrics")[1])
    assert len(listener.received) == 1


def test_a_merge_is_blamed_for_its_own_cost_and_not_for_catching_up(team, repo):
    server = team.start("--branch", "*")
    repo.git("checkout", "-b", "feature")
    team.cost("accepted", pause=1)
    server.settle(repo.git("rev-parse", "HEAD"))
    server.post("alerts/1/triage", {"state": "accepted"})
    repo.git("checkout", "main")
    for subject in "ab":
        team.cost(subject, horde=0.08)
    repo.git("checkout", "feature")
    repo.git("merge", "--no-edit", "main")
    server.settle(repo.git("rev-parse", "HEAD"))
    assert team.alerts() == [("regression", "accepted", "accepted")]

    repo.git("checkout", "main")
    repo.git("merge", "--no-ff", "--no-commit", "feature")
    team.cost("merge", pause=2)
    assert team.alerts() == [("regression", "accepted", "accepted"),
                             ("regression", "merge", "open")]


def hold_the_worker(repo, server):
    """Returns the id of a job that runs until it is cancelled."""
    repo.git("checkout", "-B", "held")
    repo.commit(script=HANG)
    repo.git("checkout", "main")
    job = server.post("jobs", {"head": "held"})["id"]
    wait_until(lambda: repo.journal("hang"))
    return job


def test_the_main_branch_goes_first(team, repo):
    server = team.start("--branch", "*")
    held = hold_the_worker(repo, server)
    repo.git("branch", "-D", "held")
    for name in "abc":
        repo.git("checkout", "-b", name, "main")
        repo.commit(name)
    repo.git("checkout", "main")
    wait_until(lambda: len(server.jobs(state="queued")) == 3)
    team.push(lambda: [repo.commit("older"), repo.commit("tip")])
    repo.git("branch", "-D", "unpushed")
    wait_until(lambda: len(server.jobs(state="queued", branch="main")) == 2)
    server.post(f"jobs/{held}/cancel")
    done = sorted(team.settle().jobs(state="done"), key=lambda job: job["run"])
    assert [job["branch"] for job in done] == ["main"] * 3 + list("abc")


def test_cancelling_a_job_neither_leaves_the_tip_unmeasured_nor_moves_the_fix(team, repo):
    server = team.start()
    culprit = team.cost("slow", pause=1)
    held = hold_the_worker(repo, team.settle())
    repo.git("revert", "--no-edit", culprit)
    fix, tip = repo.git("rev-parse", "HEAD"), repo.commit("later")
    for commit in fix, tip:
        server.post(f"jobs/{server.post('jobs', {'head': commit})['id']}/cancel")
    [own] = wait_until(lambda: server.jobs(state="queued", head=fix))
    server.post(f"jobs/{own['id']}/cancel")
    server.post(f"jobs/{held}/cancel")
    assert team.settle().get("alerts/1")["fixed_by"] == fix
    assert (team.branch()["newest"]["hash"], team.branch()["state"]) == (tip, "within")


def test_an_upgrade_raises_no_alert_about_the_past(tmp_path, serve):
    fixture = ROOT / "tests/fixtures/schema-3"
    Repo(tmp_path, tmp_path).git("clone", fixture / "game.bundle", "game")
    (tmp_path / "data").mkdir()
    shutil.copy(fixture / "perfd.db", tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data/perfd.db")) as database, database:
        database.execute("DELETE FROM alerts")
    team = Team(Repo(tmp_path / "game", tmp_path), serve)
    team.server = serve(team.repo)
    assert team.alerts() == [] and team.branch()["state"] == "within"
    team.repo.commit("new", script={"ai_ms": 3, "shade": 200})
    assert team.alerts() == [("regression", "new", "open")]


@pytest.mark.parametrize("seed", range(3))
def test_a_random_history_ends_with_one_alert_for_each_regression(team, repo, seed):
    choose = random.Random(seed)
    server = team.start("--depth", choose.choice([1, 50]))
    names, planted = iter(range(100)), {}

    def regress():
        subject = f"slow {next(names)}"
        planted[subject] = team.cost(subject, **{choose.choice(["horde", "pause"]): 1})

    def merge():
        repo.git("checkout", "-B", "feature")
        regress()
        repo.commit()
        repo.git("checkout", "unpushed")
        repo.commit("meanwhile")
        repo.git("merge", "--no-ff", "--no-edit", "feature")

    def revert():
        there = [name for name in planted if (repo.path / f"{name}.ms").exists()]
        repo.git("revert", "--no-edit", planted[choose.choice(there)]) if there else regress()

    def force_push():
        if repo.git("rev-list", "--count", "HEAD") != "1":
            repo.git("reset", "--hard", "HEAD~1")
        repo.commit(f"rewritten {next(names)}")

    for _ in range(3):
        team.push(lambda: [choose.choice([regress, merge, revert, force_push])() for _ in "ab"])
        tip = repo.git("rev-parse", "main")
        wait_until(lambda: team.branch()["tip"] == tip)
        assert team.branch()["state"] != "within" or not list(repo.path.glob("*.ms"))
        for job in server.jobs(state="running")[:choose.randrange(2)]:
            server.request(f"jobs/{job['id']}/cancel", b"{}", repo.env["PERFD_TOKEN"])

    kept = set(repo.git("log", "--format=%s").splitlines()) & set(planted)
    wait_until(lambda: team.settle() and not team.branch()["unknown"])
    assert [alert[:2] for alert in team.alerts()] == [("regression", name) for name in sorted(kept)]
    assert (team.branch()["state"] == "within") == (not list(repo.path.glob("*.ms")))
