"""No child outlives its driver, and the side that waits is still."""
import os
import signal
import subprocess
import sys

import pytest

from harness import config, is_alive, wait_until

# `timeout` starts a new process group, and each helper a new session.
WRAPPED = config(run=f"timeout 600 {sys.executable} -S game.py; exit $?")


def started(repo):
    return [pid for event in repo.journal("start") for pid in [event["pid"], *event["helpers"]]]


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_survives_the_driver(repo, blow):
    repo.commit(files={"perf.toml": WRAPPED}, script={"helpers": 2})
    repo.write(script={"helpers": 2, "fault_at": "step", "fault": "hang"})
    driver = repo.start("gate", "--base", "HEAD", start_new_session=True, stderr=subprocess.DEVNULL,
                        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: repo.journal("hang"))
    pids = started(repo)
    assert len(pids) == 6 and all(map(is_alive, pids))

    os.killpg(driver.pid, blow)
    assert driver.wait() == -blow
    wait_until(lambda: not any(map(is_alive, pids)))


def test_a_build_does_not_survive_the_driver(repo):
    repo.write({"perf.toml": config('build = "setsid sleep 600 & echo $! > p; mv p pid; wait"')})
    driver = repo.start("run", stderr=subprocess.DEVNULL)
    wait_until((repo.path / "pid").exists)
    driver.kill()
    driver.wait()
    wait_until(lambda: not is_alive(int((repo.path / "pid").read_text())))


def test_what_a_game_leaves_behind_is_gone_when_the_run_ends(repo):
    repo.write(script={"helpers": 1})
    repo.perfctl("run", "--rounds", 2)
    assert len(started(repo)) == 2 * 3 * 2 and not any(map(is_alive, started(repo)))


def test_background_work_of_the_waiting_side_is_stopped(repo):
    repo.commit(files={"perf.toml": WRAPPED}, script={"helpers": 1, "watch_others": True})
    repo.perfctl("gate", "--base", "HEAD")
    assert {event["others_still"] for event in repo.journal("step")} == {True}


def test_suspend_false_leaves_the_game_running_but_only_the_base_can_say_so(repo):
    script = f"trap 'touch {repo.scratch}/continued' CONT; {sys.executable} -S game.py; true"
    repo.commit(files={"perf.toml": config("suspend = false", run=script)})
    repo.perfctl("gate", "--base", "HEAD")
    assert not (repo.scratch / "continued").exists()
    repo.commit(files={"perf.toml": config(run=script)})
    repo.write({"perf.toml": config("suspend = false", run=script)})
    repo.perfctl("gate", "--base", "HEAD")
    assert (repo.scratch / "continued").exists()
