"""A lab of three machines in two classes. `./dev test lab` runs this with no network."""
import base64
import json
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

from cluster import PERFD_ADDRESS, Cluster, is_cut_off
from harness import TOKEN, config, processes_at_work_in, wait_until

pytestmark = [
    pytest.mark.skipif(not shutil.which("nomad"), reason="Nomad is not installed"),
    pytest.mark.skipif(not is_cut_off(), reason="Nomad needs root, for a network of its own"),
]

NODES = {"desktop-1": "desktop", "desktop-2": "desktop", "handheld-1": "handheld"}


@pytest.fixture(scope="module")
def cluster():
    # Not pytest's folder, whose name would make the paths of Nomad's sockets too long.
    folder = Path(tempfile.mkdtemp())
    nomad = Cluster(folder)
    try:
        nomad.start(NODES)
        yield nomad
    finally:
        nomad.stop()
        shutil.rmtree(folder)


@pytest.fixture
def lab(repo, serve, cluster, request):
    """Starts perfd, or starts it again, with a project of the test's own."""
    def start(*classes, depth=1):
        settings = repo.scratch / "perfd.toml"
        settings.write_text(
            f'[nomad]\ntoken_env = "NOMAD_TOKEN"\n[projects.{request.node.name[-40:]}]\n'
            f"repo = {json.dumps(repo.path.as_uri())}\nclasses = {json.dumps(classes)}\n"
            f"depth = {depth}\nrounds = 2\npoll_s = 0.2\n")
        repo.env["NOMAD_TOKEN"] = cluster.token
        return serve(repo, config=settings, listen=PERFD_ADDRESS)
    return start


class Turnstile:
    """A commit whose build says where it is, and waits to be let through."""

    def __init__(self, repo, subject="Wait"):
        self.arrivals, self.opened = repo.scratch / "arrivals", repo.scratch / "opened"
        self.arrivals.touch()
        build = (f"echo building on $NODE; echo $NODE >>{self.arrivals}; "
                 f"until test -e {self.opened}; do sleep 0.1; done")
        self.commit = repo.commit(subject, {"perf.toml": config(f'build = "{build}"')})

    def nodes(self, count):
        wait_until(lambda: len(self.arrivals.read_text().split()) >= count)
        return self.arrivals.read_text().split()

    def open(self):
        self.opened.touch()


def ticket_of(cluster, server, job):
    nomad_job = wait_until(lambda: server.get(f"jobs/{job}")["nomad_job"])
    return json.loads(base64.b64decode(cluster.api(f"job/{nomad_job}")["Payload"]))


def test_a_regression_is_measured_and_bisected_on_each_class(repo, lab, listener):
    repo.env["PERFD_SLACK_URL"] = listener.url
    server = lab("desktop", "handheld")
    server.settle(repo.git("rev-parse", "HEAD"))
    repo.git("checkout", "-b", "unpushed")
    repo.commit("Tidy")
    culprit = repo.commit("Think harder", script={"ai_ms": 2})
    repo.commit("Tidy again")
    handheld_only = repo.commit("Think harder still", script={
        "ai_ms": 2, "if_env": {"CLASS=handheld": {"ai_ms": 4}}})
    tip = repo.commit("Tidy once more")
    repo.git("checkout", "-B", "main")
    server.settle(tip)

    alerts = server.get("alerts")["alerts"]
    assert sorted((alert["class"], alert["suspects"]) for alert in alerts) == sorted(
        [("desktop", [culprit]), ("handheld", [culprit]), ("handheld", [handheld_only])])
    assert {job["state"] for job in server.jobs()} <= {"done", "skipped"}
    for name, newest_ms in [("desktop", 4.6), ("handheld", 6.6)]:
        history = server.get(f"history?class={name}&scene=horde&entities=100")
        assert history["machine"].startswith(f"class {name};")
        assert history["series"][0]["steady"] == [3.6, 3.6, 4.6, 4.6, newest_ms, newest_ms]
        [standing] = [branch for branch in server.get("overview")["projects"][0]["branches"]
                      if branch["class"] == name]
        assert set(standing["alerts"]) == {one["id"] for one in alerts if one["class"] == name}
    wait_until(lambda: len(listener.received) == 3)
    assert sum("class handheld" in letter["text"] for letter in listener.received) == 2
    assert "/handheld" in repo.perfctl("alerts").stdout

    asked = repo.perfctl("queue", tip, "--base", culprit, "--class", "handheld", "--wait", status=1)
    assert "on handheld-1/" in asked.stderr
    repo.perfctl("queue", tip, "--base", culprit, "--class", "desktop", "--wait")
    in_full = repo.perfctl(*asked.stdout.split("In full: perfctl ")[1].split(), status=1)
    assert "on the class handheld" in in_full.stderr
    assert 'try "desktop"' in repo.error("queue", tip, "--class", "desktp")


def test_a_token_is_good_for_one_job_and_a_restart_picks_the_job_up(repo, lab, cluster):
    turnstile = Turnstile(repo)
    server = lab("handheld")
    turnstile.nodes(1)
    wait_until(lambda: "building on handheld-1" in server.get("jobs/1/log")["text"])
    token = ticket_of(cluster, server, 1)["token"]
    # Only this job's folder: one that an earlier test stopped may never have read its ticket.
    [allocation] = cluster.api(f"job/{server.get('jobs/1')['nomad_job']}/allocations")
    [task_folder] = cluster.folder.glob(f"*/nomad/alloc/{allocation['ID']}/work/local")
    assert not (task_folder / "ticket.json").exists()
    start = json.dumps({"worker": "another"}).encode()
    for route, body, secret in [("runs", None, token), ("runs", b"{}", token),
                                ("jobs/2/start", start, token), ("jobs/1/start", start, TOKEN)]:
        assert server.request(route, body, secret)[0] == 403, route
    server.post("jobs/1/report", {"worker": "another", "skipped_bytes": 0, "log": "",
                                  "result": {"failure": "no"}}, token, status=409)

    server.process.kill()
    server.stop()
    turnstile.open()
    server = lab("handheld")
    server.settle(turnstile.commit)
    assert [(job["state"], job["run"]) for job in server.jobs()] == [("done", 1)]
    assert turnstile.nodes(1) == ["handheld-1"]
    assert "building on handheld-1" in server.get("jobs/1/log")["text"]
    wait_until(lambda: server.request("jobs/1/start", start, token)[0] == 401)


def test_a_node_takes_one_job_at_a_time_and_a_cancelled_one_leaves_it(repo, lab, cluster):
    older = Turnstile(repo).commit
    turnstile = Turnstile(repo, "Wait too")
    server = lab("handheld", depth=2)
    turnstile.nodes(1)
    [running] = server.jobs(state="running")
    [waiting] = wait_until(lambda: [job for job in server.jobs(state="queued") if job["nomad_job"]])
    assert {running["head"], waiting["head"]} == {older, turnstile.commit}
    wait_until(lambda: any(evaluation["Status"] == "blocked" for evaluation in cluster.api(
        f"job/{waiting['nomad_job']}/evaluations")))

    wait_until(lambda: "building" in server.get(f"jobs/{running['id']}/log")["text"])
    repo.perfctl("jobs", "cancel", running["id"])
    turnstile.nodes(2)
    assert cluster.api(f"job/{running['nomad_job']}")["Stop"]
    assert "building" in repo.perfctl("jobs", "log", running["id"]).stdout
    turnstile.open()
    server.settle(turnstile.commit)
    assert server.get(f"jobs/{running['id']}")["run"] is None
    assert sorted(run["commit"] for run in server.get("runs")["runs"]) == sorted(
        [older, turnstile.commit])


def test_a_worker_whose_node_went_quiet_is_replaced_and_dismissed(repo, lab, cluster):
    turnstile = Turnstile(repo)
    server = lab("desktop")
    [quiet] = turnstile.nodes(1)
    cluster.signal_agent(quiet, signal.SIGSTOP)
    try:
        assert set(turnstile.nodes(2)) == {"desktop-1", "desktop-2"}
        assert f"the worker {quiet}/" in server.get("jobs/1")["error"]
        wait_until(lambda: not processes_at_work_in(cluster.folder / "perfd" / quiet))
        turnstile.open()
        server.settle(turnstile.commit)
    finally:
        cluster.signal_agent(quiet, signal.SIGCONT)
    assert [run["commit"] for run in server.get("runs")["runs"]] == [turnstile.commit]
    cluster.wait_for_nodes()


def test_a_lost_nodes_job_runs_again_and_is_stored_once(repo, lab, cluster):
    turnstile = Turnstile(repo)
    server = lab("desktop")
    cluster.switch_off(turnstile.nodes(1)[0])
    assert set(turnstile.nodes(2)) == {"desktop-1", "desktop-2"}
    turnstile.open()
    server.settle(turnstile.commit)
    assert [(job["state"], job["error"]) for job in server.jobs()] == [("done", None)]
    assert [run["commit"] for run in server.get("runs")["runs"]] == [turnstile.commit]
    assert len(turnstile.nodes(2)) == 2


def test_a_node_that_cannot_fetch_fails_the_job_with_the_cause(repo, lab):
    server = lab("handheld", depth=0)
    tip = repo.git("rev-parse", "HEAD")
    server.settle(tip)
    repo.path.rename(repo.scratch / "moved")
    server.post("jobs", {"head": tip, "time_limit_s": 3})
    [job] = wait_until(lambda: server.jobs(state="failed"))
    assert "Nomad gave the job up" in job["error"] and "git clone" in job["error"]


def test_a_result_that_is_too_large_fails_the_job_with_the_cause(repo, lab):
    counters = {f"count{number}": 1e14 / 3 for number in range(200)}
    repo.commit("Count more", {"perf.toml": config().replace("frames = 10", "frames = 5000")},
                {"counters": counters})
    server = lab("handheld")
    [job] = wait_until(lambda: server.jobs(state="failed") + server.jobs(state="done"))
    assert "the result was refused" in job["error"] and "65536 KiB" in job["error"]


def test_a_worker_that_is_killed_each_time_fails_the_job_with_the_cause(repo, lab):
    kill_the_worker = """
        id=$$
        until grep -qx perfd-worker /proc/$id/comm; do id=$(cut -d' ' -f4 /proc/$id/stat); done
        kill -KILL $id
    """
    repo.commit("Die", {"perf.toml": config('build = "sh die.sh"'), "die.sh": kill_the_worker})
    server = lab("handheld")
    [job] = wait_until(lambda: server.jobs(state="failed"))
    assert "the worker was killed by SIGKILL" in job["error"]


def test_a_class_whose_workers_cannot_start_is_a_problem_and_fails_no_commit(repo, lab, cluster):
    cluster.register("handheld", perfd="/no/such/perfd")
    server = lab("handheld")
    assert "/no/such/perfd" in wait_until(lambda: server.get("status")["problem"])
    cluster.register("handheld")
    assert server.run_of(repo.git("rev-parse", "HEAD")) == 1
    wait_until(lambda: not server.get("status")["problem"])


def test_a_class_with_no_job_or_no_node_holds_up_no_other_and_can_be_dropped(repo, lab, cluster):
    cluster.register("phone")
    server = lab("console", "phone", "handheld")
    wait_until(lambda: server.jobs(state="done"))
    assert "perfd-console" in wait_until(lambda: server.get("status")["problem"])
    assert [(job["class"], bool(job["nomad_job"])) for job in server.jobs(state="queued")] == [
        ("console", False), ("phone", True)]
    server.stop()
    server = lab("handheld")
    wait_until(lambda: len(server.jobs(state="skipped", nomad_job=None)) == 2)
    wait_until(lambda: not server.get("status")["problem"])


def test_a_job_that_is_stopped_in_nomad_is_handed_over_again(repo, lab, cluster):
    turnstile = Turnstile(repo)
    server = lab("handheld")
    turnstile.nodes(1)
    cluster.nomad("job", "stop", "-detach", wait_until(lambda: server.get("jobs/1")["nomad_job"]))
    turnstile.nodes(2)
    assert "Nomad gave the job up" in server.get("jobs/1")["error"]
    turnstile.open()
    assert server.run_of(turnstile.commit) == 1
