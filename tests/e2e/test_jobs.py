"""Projects, branches and the queue."""
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BIN, Repo, config, is_alive, wait_until

HANG = {"fault_at": "step", "fault": "hang"}


def test_a_comparison_gives_up_at_the_servers_round_limit(repo, serve):
    serve(repo, "--depth", 0, "--max-rounds", 4)
    repo.commit("Wobble", script={"ai_ms": 0.78, "wobble": 0.6})
    verdict = repo.json("queue", "HEAD", "--base", "HEAD~", "--wait", status=3)
    undecided = [change for change in verdict["changes"] if change["verdict"] == "inconclusive"]
    assert {change["rounds"] for change in undecided} == {4}


def test_a_queued_comparison_gives_its_verdict(repo, serve):
    serve(repo, "--depth", 0)
    repo.git("checkout", "-b", "feature")
    repo.commit("Build it", {"perf.toml": config('build = "echo compiling the game"')},
                script={"ai_ms": 2})
    result = repo.perfctl("queue", "HEAD", "--base", "main", "--wait", status=1)
    assert result.stdout.startswith("FAIL") and "update/ai" in result.stdout
    assert "compiling the game" in result.stderr and "/?page=compare&id=1" in result.stderr
    assert "compiling the game" in repo.perfctl("jobs", "log", 1).stdout
    assert repo.json("queue", "main", "--base", "feature", "--wait")["verdict"] == "pass"
    assert repo.json("queue", "main", "--wait")["cases"][0]["scene"] == "horde"
    assert [job["kind"] for job in repo.json("jobs")["jobs"]] == ["measure", "compare", "compare"]
    assert repo.json("alerts") == {"alerts": []}


def test_jobs_go_by_priority_then_newest_first_and_old_commits_are_skipped(repo, serve):
    start = repo.git("rev-parse", "HEAD")
    repo.commit(script=HANG)
    server = serve(repo, "--depth", 2)
    [hung] = wait_until(lambda: repo.journal("hang"))
    assert "== round 1" in server.get("jobs/%d/log" % server.get("status")["job"])["text"]

    repo.git("checkout", "-b", "unpushed")
    asked_for, older, tip = [repo.commit(f"Change {number}", script={}) for number in range(3)]
    repo.git("checkout", "-B", "main")
    repo.perfctl("queue", asked_for)
    repo.perfctl("jobs", "cancel", server.get("status")["job"])
    wait_until(lambda: not is_alive(hung["pid"]))
    server.settle(tip)
    assert [run["commit"] for run in server.get("runs")["runs"]] == [older, tip, asked_for]
    assert [job["head"] for job in server.jobs(state="skipped")] == [start]
    assert "is done" in repo.error("jobs", "cancel", server.jobs(head=tip)[0]["id"])


def test_a_job_that_overruns_fails_and_can_be_retried(repo, serve):
    gate = repo.scratch / "gate"
    repo.commit(files={"perf.toml": config(f'build = "test -e \'{gate}\' || sleep 600"')})
    server = serve(repo, "--depth", 0)
    assert "did not finish within 5 s" in repo.error("queue", "main", "--time-limit", 5, "--wait")
    gate.touch()

    def has_started():
        # The job keeps its limit, which a busy machine may overrun again.
        if server.get("jobs/1")["state"] == "failed":
            assert repo.json("jobs", "retry", 1)["state"] == "queued"
        return repo.journal("start")

    wait_until(has_started)


def test_a_job_whose_worker_keeps_dying_is_given_up(repo, serve):
    repo.commit(script=HANG)
    server = serve(repo, "--depth", 1)
    for attempt in range(3):
        wait_until(lambda: len(repo.journal("hang")) > attempt)
        ancestor = repo.journal("hang")[-1]["pid"]
        while Path(f"/proc/{ancestor}/comm").read_text() != "perfd-worker\n":
            ancestor = int(Path(f"/proc/{ancestor}/stat").read_text().rsplit(")")[-1].split()[1])
        os.kill(ancestor, signal.SIGKILL)
    [job] = wait_until(lambda: server.jobs(state="failed"))
    assert "the worker was killed by SIGKILL" in job["error"]
    assert not any(is_alive(event["pid"]) for event in repo.journal("hang"))


def test_a_mistyped_suite_is_put_right_by_a_restart(repo, serve):
    server = serve(repo, "--suite", "defualt")
    wait_until(lambda: server.jobs(state="failed"))
    server.stop()
    assert serve(repo).run_of(repo.git("rev-parse", "HEAD")) == 1


def test_an_anchor_that_stops_working_is_replaced(repo, serve):
    tool = repo.scratch / "old-tool"
    tool.touch()
    first = repo.commit(files={"perf.toml": config(run=f"test -e '{tool}' && python3 game.py")})
    server = serve(repo, "--depth", 1)
    server.settle(first)
    tool.unlink()
    second = repo.commit(files={"perf.toml": config()})
    server.settle(second)
    server.settle(repo.commit())
    assert [run["anchor"] for run in server.get("runs")["runs"]] == [second, None, None]
    assert len(list((server.data / "checkouts").glob("*/perf.toml"))) == 2


def test_a_config_file_follows_several_projects_and_branches(repo, serve):
    other = Repo.with_scripted_game(repo.scratch / "other", repo.scratch)
    other_tip = other.commit("Differ")
    repo.git("checkout", "-b", "release/1")
    release = repo.commit("Release")
    repo.git("checkout", "main")
    settings = repo.scratch / "perfd.toml"
    settings.write_text(f'[projects.first]\nrepo = "{repo.path.name}"\npoll_s = 0.2\nrounds = 2\n'
                        'branches = ["main", "release/*"]\n'
                        '[projects.second]\nrepo = "other"\nrounds = 2\ndepth = 1\n')
    server = serve(repo, config=settings)
    server.run_of(release)
    server.run_of(other_tip)
    assert [run["commit"] for run in server.get("runs?project=second")["runs"]] == [other_tip]
    assert "name one" in repo.error("queue", "main")
    assert "not a commit" in repo.error("queue", release, "--project", "second")

    repo.git("branch", "-D", "release/1")
    wait_until(lambda: server.get(f"runs?commit={release}")["runs"][0]["orphaned"])
    history = server.get("history?project=first&branch=release/1")
    assert history["orphaned"] and history["commits"][-1]["run"] == server.run_of(release)


@pytest.mark.parametrize("text, cause", [
    ("", 'lacks "projects"'),
    ('[projects.a]\nrepo = "."\ndepht = 3', 'perfd.toml:3: unknown key "depht"'),
    ('[projects."../a"]\nrepo = "."', "letters, digits"),
    ('[projects.a]\nrepo = "."\n[webhooks.chat]\nurl_env = "UNSET"', "UNSET must hold"),
])
def test_a_bad_config_file_names_its_line(tmp_path, text, cause):
    (tmp_path / "perfd.toml").write_text(text)
    result = subprocess.run([BIN / "perfd", "serve", "--config", tmp_path / "perfd.toml"],
                            capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and cause in result.stderr


def test_two_daemons_on_a_machine_take_turns(repo, serve):
    repo.commit(script=HANG)
    first = serve(repo, "--depth", 1)
    wait_until(lambda: repo.journal("hang"))
    other = Repo.with_scripted_game(repo.scratch / "other", repo.scratch)
    other.scratch = repo.scratch / "other"
    second = serve(other)
    wait_until(lambda: "waiting for another" in (second.get("status")["activity"] or ""))
    first.stop()
    second.run_of(other.git("rev-parse", "HEAD"))


def test_a_failure_leads_with_its_error_and_keeps_its_log_in_order(repo, serve):
    repo.amend({"perf.toml": config(top='build = "sh build.sh"')})
    tip = repo.commit("Break the build", {"build.sh": r"""
        for step in 1 2 3; do echo "out $step"; echo "err $step" >&2; done
        printf "$PWD/fog.cpp:1:2: \033[1;31merror:\033[0m no fog\n" >&2
        seq 50; echo 'make: *** [all] Error 1'; exit 2"""})
    server = serve(repo, "--depth", 1)
    server.settle(tip)
    job = server.jobs(state="failed")[0]
    log = server.get(f"jobs/{job['id']}/log")["text"]
    assert "out 1\nerr 1\nout 2\nerr 2\nout 3\nerr 3\n" in log and "\033" not in log
    for message in job["error"], repo.error("run"):
        assert re.search(r"failed: fog.cpp:1:2: error: no fog \(`sh build.sh` exited with status "
                         r"2\)\n.*\n  \| out 3\n  \| err 3\n  \| .*fog.cpp", message), message

    repo.write({"build.sh": "", "game.py": "import fog"})
    assert "its log ends: ModuleNotFoundError: No module named 'fog'\n" in repo.error("run")
