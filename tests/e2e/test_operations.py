"""Nothing is lost: to a crash, a full disk, a restore or retention."""
import http.client
import json
import random
import re
import resource
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

from harness import BIN, TOKEN, conforms, processes_at_work_in, wait_until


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
    server.settle(repo.git("rev-parse", "HEAD"))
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
