"""Nothing is lost: to a crash, a full disk, a stop, a restore or retention."""
import http.client
import json
import os
import random
import re
import resource
import signal
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from harness import BIN, PATIENCE_S, TOKEN, config, conforms, processes_at_work_in, wait_until

SERVICE = (4242, 4343)
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")


def sample_run(repo):
    repo.perfctl("run", "--rounds", 2, "-o", "a.run.json")
    return json.loads((repo.path / "a.run.json").read_text())


def upload(server, run, label):
    return server.request("runs", json.dumps({**run, "label": label}).encode(), TOKEN)


def perfd(*arguments, status=0):
    result = subprocess.run([BIN / "perfd", *arguments], capture_output=True, text=True, timeout=60)
    assert result.returncode == status, result.stderr
    return result.stdout + result.stderr


def query(server, sql):
    with closing(sqlite3.connect(server.data / "perfd.db")) as database:
        return database.execute(sql).fetchall()


def test_two_hundred_kills_lose_nothing_and_duplicate_nothing(repo, serve):
    run = sample_run(repo)
    chance = random.Random(1)
    acknowledged = {}

    def keep_uploading(server):
        # The one that was in flight is sent again, as a client would.
        try:
            while True:
                label = str(len(acknowledged))
                status, body = upload(server, run, label)
                acknowledged[label] = json.loads(body)["id"] if status == 200 else body
        except (OSError, http.client.HTTPException):
            pass

    for kill in range(200):
        if kill % 5 == 0:
            repo.commit(f"Change {kill}", script={"ai_ms": 2 if kill >= 100 else 1})
        server = serve(repo)
        uploader = threading.Thread(target=keep_uploading, args=[server])
        uploader.start()
        # Mostly soon, but now and then late enough for a job to be ending.
        time.sleep(chance.uniform(0, 1.2 if kill % 8 == 0 else 0.12))
        server.process.kill()
        server.stop()
        uploader.join()
        wait_until(lambda: not processes_at_work_in(server.data))

    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"), patience_s=900)
    assert query(server, "PRAGMA integrity_check") == [("ok",)]
    assert query(server, "PRAGMA foreign_key_check") == []
    uploads = query(server, "SELECT label, id FROM runs WHERE source = 'uploaded' ORDER BY id")
    assert acknowledged and uploads[:len(acknowledged)] == list(acknowledged.items())
    assert len(uploads) <= len(acknowledged) + 1
    assert all(server.get(f"runs/{id}")["label"] == label for label, id in uploads[-50:])

    measured = query(server, "SELECT commit_hash FROM runs WHERE source = 'measured'")
    assert sorted(hash for [hash] in measured) == sorted(repo.git("rev-list", "HEAD").split())
    assert {job["state"] for job in server.jobs()} == {"done"}
    assert [alert["culprit"]["subject"] for alert in server.get("alerts")["alerts"]] == [
        "Change 100"]


def test_a_disk_that_takes_no_more_gives_a_clear_error_and_recovers(repo, serve):
    run = sample_run(repo)
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    # Unlike a small file system, a limit on the size of files needs no privileges.
    unlimited = resource.RLIM_INFINITY
    full = (server.data / "perfd.db-wal").stat().st_size
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (full, unlimited))
    status, body = upload(server, run, "late")
    assert status == 507 and "is full" in json.loads(body)["error"]
    tip = repo.commit()
    wait_until(lambda: "is full" in (server.get("status")["problem"] or ""))
    assert len(server.get("runs")["runs"]) == 1

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert upload(server, run, "late")[0] == 200
    server.settle(tip)
    assert len(server.get("runs")["runs"]) == 3 and server.get("status")["problem"] is None
    assert query(server, "PRAGMA integrity_check") == [("ok",)]


def test_a_backup_of_a_running_server_can_be_restored(repo, serve):
    run = sample_run(repo)
    server = serve(repo, "--depth", 0)
    upload(server, run, "before")
    backup = repo.scratch / "it's a backup.db"
    perfd("backup", backup, "--data", server.data)
    upload(server, run, "after")
    assert "exists already" in perfd("backup", backup, "--data", server.data, status=2)
    assert "another perfd" in perfd("restore", backup, "--data", server.data, status=2)
    server.process.kill()
    server.stop()

    damaged = repo.scratch / "damaged.db"
    damaged.write_bytes(backup.read_bytes()[:30_000])
    assert "malformed" in perfd("restore", damaged, "--data", server.data, status=2)
    assert "replaced-1" in perfd("restore", backup, "--data", server.data)
    assert [run["label"] for run in serve(repo, "--depth", 0).get("runs")["runs"]] == ["before"]
    with closing(sqlite3.connect(server.data / "replaced-1/perfd.db")) as replaced:
        assert replaced.execute("SELECT count(*) FROM runs").fetchone() == (2,)


def owners_in(folder):
    return {(path.lstat().st_uid, path.lstat().st_gid) for path in [folder, *folder.rglob("*")]}


@needs_root
def test_what_root_backs_up_and_restores_stays_the_services(repo, serve):
    server = serve(repo, "--depth", 0)
    server.stop()
    database, backup = server.data / "perfd.db", repo.scratch / "backup.db"
    (server.data / "perfd.lock").unlink()
    subprocess.run(["chown", "-R", "%d:%d" % SERVICE, server.data], check=True)
    database.chmod(0o600)
    perfd("backup", backup, "--data", server.data)
    assert backup.stat().st_mode & 0o777 == 0o600 and owners_in(server.data) == {SERVICE}
    perfd("restore", repo.scratch / "missing.db", "--data", server.data, status=2)
    assert owners_in(server.data) == {SERVICE}

    backup.chmod(0o444)
    assert "chown" not in perfd("restore", backup, "--data", server.data)
    assert database.stat().st_mode & 0o777 == 0o600 and owners_in(server.data) == {SERVICE}
    perfd("restore", backup, "--data", server.data / "a new/folder")
    assert (server.data / "a new/folder/perfd.db").stat().st_mode & 0o200
    assert owners_in(server.data) == {SERVICE}

    # As after a `sudo cp`.
    os.chown(database, 0, 0)
    perfd("restore", backup, "--data", server.data)
    assert (database.stat().st_uid, database.stat().st_gid) == SERVICE
    assert "chown -R USER" in perfd("restore", backup, "--data", repo.scratch / "root's")


def test_a_database_that_cannot_be_written_is_named_at_the_start(repo, serve):
    server = serve(repo, "--depth", 0)
    server.stop()
    (server.data / "perfd.db").chmod(0o444)
    mortal = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    refusal = subprocess.run(
        [*mortal, BIN / "perfd", "serve", "--repo", repo.path, "--data", server.data, "--listen",
         "127.0.0.1:0"], capture_output=True, text=True, timeout=60)
    assert refusal.returncode == 2 and "may not write" in refusal.stderr


@pytest.mark.parametrize("as_pid_1", [False, True])
def test_a_stop_during_the_first_clone_is_a_clean_one(repo, as_pid_1):
    wrapper = ["unshare", "--pid", "--kill-child", "--mount-proc"] if as_pid_1 else []
    if subprocess.run([*wrapper, "true"]).returncode != 0:
        pytest.skip("a PID namespace needs root")
    data = repo.scratch / "data"
    with socket.create_server(("127.0.0.1", 0)) as silent_host:
        silent_host.settimeout(PATIENCE_S)
        process = subprocess.Popen(
            [*wrapper, BIN / "perfd", "serve", "--data", data, "--listen", "127.0.0.1:0", "--repo",
             f"http://127.0.0.1:{silent_host.getsockname()[1]}/game.git"], env=repo.env)
        with silent_host.accept()[0]:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            os.kill(int(children.read_text()) if as_pid_1 else process.pid, signal.SIGTERM)
            assert process.wait(PATIENCE_S) == 0
            wait_until(lambda: not processes_at_work_in(data))


def test_a_stop_waits_for_no_build_and_no_queue_of_requests(repo, serve):
    building = repo.scratch / "building"
    repo.commit(files={"perf.toml": config(top=f'build = "touch {building}; sleep 999"')})
    server = serve(repo, "--depth", 1)
    wait_until(building.exists)
    # Each of these requests waits for a fetch, which never ends.
    with socket.create_server(("127.0.0.1", 0)) as silent_host, ExitStack() as stack:
        silent_host.settimeout(PATIENCE_S)
        repo.git("config", "--global", f"url.http://127.0.0.1:{silent_host.getsockname()[1]}/"
                 ".insteadOf", str(repo.path))
        stack.enter_context(silent_host.accept()[0])
        for _ in range(50):
            link = http.client.HTTPConnection("127.0.0.1", server.port)
            stack.callback(link.close)
            link.request("POST", "/api/v1/jobs", '{"head": "main"}',
                         {"Authorization": f"Bearer {TOKEN}"})
        server.get("health")
        assert server.stop() == 0
    assert not processes_at_work_in(server.data)
    assert query(server, "SELECT state FROM jobs WHERE id = 1") == [("queued",)]


def test_retention_thins_old_frames_and_keeps_summaries_and_evidence(repo, serve):
    repo.commit(script={"ai_ms": 2})
    server = serve(repo)
    server.settle(repo.commit())
    shown, history = repo.json("show", 1), server.get("history")
    server.stop()

    server = serve(repo, "--keep-frames", 1)
    wait_until(lambda: server.get("runs")["runs"][-1]["thinned"])
    thinned = server.get("runs/1")
    assert thinned["thinned"] and conforms(thinned, "run.schema.json")
    assert [case["metrics"].keys() for case in repo.json("show", 1)["cases"]] == [
        case["metrics"].keys() for case in shown["cases"]]
    assert "retention has thinned" in repo.perfctl("show", 1).stdout
    assert "retention has thinned" in repo.error("diff", 1, 1)
    assert server.get("history") == history
    assert [run["thinned"] for run in server.get("runs?source=compared")["runs"]] == [False, False]


def test_metrics_and_logs_are_for_machines_too(repo, serve):
    server = serve(repo, "--log-format", "json")
    server.settle(repo.git("rev-parse", "HEAD"))
    lines = server.request("metrics")[1].decode().splitlines()
    assert 'perfd_jobs{state="done"} 1' in lines
    assert all(re.fullmatch(r'# (HELP|TYPE) \w+ .+|\w+(\{\w+="\w+"\})? \d+', line)
               for line in lines)
    assert server.stop() == 0
    assert [json.loads(line)["event"] for line in server.log.read_text().splitlines()] == [
        "started", "job.done", "stopping"]
