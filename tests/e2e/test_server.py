import json
import socket
import subprocess

import jsonschema
import pytest

from harness import BIN, GAMES, ROOT, TOKEN, Repo, config, conforms, is_alive, wait_until

MARBLES_TOML = f"""
name = "marbles"
build = '''c++ -std=c++17 -O1 -I'{ROOT}/game/bench/include' marbles.cpp -o marbles \
           '{ROOT}/build/default/game/bench/libperfd_bench.a' '''
run = "./marbles"
[suites.default]
entities = [4, 200]
sizes = ["320x180", "640x360"]
frames = 20
[[budgets]]
metric = "pair_checks.max"
max_increase = "3%"
"""


def test_a_slowdown_in_a_cpp_game_is_measured_stored_caught_and_cleared(tmp_path, serve):
    fast = (GAMES / "marbles.cpp").read_text()
    slow = fast.replace("neighbours_checked = 4", "neighbours_checked = 4000")
    repo = Repo.create(tmp_path / "marbles", tmp_path)
    good = repo.commit("Roll", {"marbles.cpp": fast, "perf.toml": MARBLES_TOML})
    bad = repo.commit("Check every pair", {"marbles.cpp": slow})

    server = serve(repo)
    good_run, bad_run = server.run_of(good), server.run_of(bad)
    assert [run["commit"] for run in server.get("runs?limit=5")["runs"]] == [good, bad]
    for run_id in good_run, bad_run:
        run = server.get(f"runs/{run_id}")
        assert conforms(run, "run.schema.json")
        assert {case["size"] for case in run["cases"]} == {"320x180", "640x360"}
    assert server.get("history?metric=pair_checks.max")["series"][1]["values"] == [790, 19900]

    for sides in (good_run, bad_run), (good, bad):
        text = repo.perfctl("diff", *sides, status=1).stdout
        assert "marbles/200 at 320x180, pair_checks.max went from 790 to 19900" in text
    fixed = repo.commit("Check only neighbours again", {"marbles.cpp": fast})
    repo.perfctl("diff", good_run, server.run_of(fixed))


def test_a_broken_commit_is_recorded_with_its_log_and_passed_over(repo, serve):
    first = repo.git("rev-parse", "HEAD")
    repo.commit("Break it", {"perf.toml": config('build = "echo no compiler; false"')})
    server = serve(repo)
    server.run_of(first)
    commits = server.get("history")["commits"]
    assert commits[1]["run"] is None and "| no compiler" in commits[1]["failure"]


def to_the_microsecond(text):
    return json.loads(text, parse_float=lambda digits: pytest.approx(float(digits), abs=0.000501))


def test_an_upload_comes_back_to_the_microsecond_and_is_kept_once(repo, serve):
    server = serve(repo, "--depth", "0")
    assert "as run 1" in repo.perfctl("run", "--upload", "-o", "a.run.json").stderr
    sent = (repo.path / "a.run.json").read_bytes()
    assert server.get("runs/1") == to_the_microsecond(sent)
    assert json.loads(server.request("runs", sent, TOKEN)[1]) == {"id": 1}
    assert repo.json("show", "a.run.json") == server.get("runs/1/summary")
    assert "uploaded" in repo.perfctl("runs").stdout
    assert "there is no run 2" in repo.error("show", 2)


def test_a_refused_upload_loses_nothing(repo, serve):
    server = serve(repo, "--depth", "0")
    repo.env["PERFD_TOKEN"] = "wrong"
    complaint = repo.perfctl("run", "--upload", "--rounds", 1, status=2).stderr
    assert "401" in complaint and server.get("runs") == {"runs": []}
    repo.perfctl("show", complaint.split("Every frame is in ")[1].splitlines()[0])
    server.stop()
    assert "cannot reach" in repo.error("show", 1)


def test_without_a_token_nobody_can_write(repo, serve):
    server = serve(repo, "--depth", "0", token=None)
    for token in None, " ", TOKEN:
        assert server.request("runs", b"{}", token)[0] == 401


def test_the_openapi_document_and_the_routes_agree(repo, serve):
    good = repo.git("rev-parse", "HEAD")
    repo.commit("Break it", {"perf.toml": config('build = "false"')})
    bad = repo.commit("Slow it", {"perf.toml": config()}, script={"ai_ms": 2, "shade": 9})
    server = serve(repo)
    server.settle(bad)
    [broken] = server.jobs(state="failed")
    api = server.get("openapi.json")
    assert api == json.loads((ROOT / "schemas/openapi.json").read_text())

    hanging = repo.commit(script={"fault_at": "step", "fault": "hang"})
    wait_until(lambda: repo.journal("hang"))
    ids = {"/jobs/{id}/cancel": server.jobs(head=hanging)[0]["id"],
           "/jobs/{id}/retry": broken["id"]}
    queries = {"/ledger": f"?since={good}", "/comparisons": f"?base={good}&head={bad}",
               "/history": "?detail=1&one=1", "/diff": "?base=1&head=1"}
    bodies = {"/runs": server.get("runs/1"), "/runs/{id}/exclusion": {"excluded": False},
              "/jobs": {"head": "main"}, "/alerts/{id}/triage": {"state": "accepted"},
              "/tokens": {"name": "CI", "role": "write"}}
    for path, methods in api["paths"].items():
        route = path[1:].format(id=ids.get(path, 1))
        for method, operation in reversed(methods.items()):
            # Only Nomad is ever given such a token, so the lab's tests use these.
            if operation.get("security") == [{"token": ["job"]}]:
                continue
            body = json.dumps(bodies.get(path, {})).encode() if method == "post" else None
            status, reply = server.request(route + queries.get(path, ""), body, TOKEN)
            assert status == 200, (path, reply)
            [(kind, content)] = operation["responses"]["200"]["content"].items()
            jsonschema.validate(json.loads(reply) if kind == "application/json" else str(reply),
                                {**content["schema"], "components": api["components"]})


def test_bad_requests_get_an_answer_that_says_why(repo, serve):
    server = serve(repo, "--depth", "0")
    for route, body, token, status, cause in [
        ("runs", b"{}", None, 401, "Bearer"),
        ("runs", b"x" * 5_000_000, "wrong", 401, "Bearer"),
        ("runs", b"{}", TOKEN, 400, "lacks"),
        ("runs", b"\xff", TOKEN, 400, "not JSON"),
        ("runs", b"[" * 1_000_000, TOKEN, 400, "nests"),
        ("runs?limit=-1", None, None, 400, "limit"),
        ("runs/1'--", None, None, 404, "no run"),
        ("nothing", None, None, 404, "no such route"),
        ("health", b"{}", TOKEN, 405, "GET"),
        ("jobs?state=asleep", None, None, 400, "one of queued"),
        ("jobs", b" " * 65537, TOKEN, 413, "64 KiB"),
        ("jobs", b'{"head": "main", "repo": "/etc"}', TOKEN, 400, 'unknown key "repo"'),
        ("jobs", b'{"head": "--output=x"}', TOKEN, 400, "not a commit"),
        ("jobs", b'{"head": "HEAD~1"}', TOKEN, 400, "your HEAD"),
        ("diff?base=1", None, None, 404, "no run"),
        ("jobs", b'{"head": ":/Start"}', TOKEN, 400, "not a commit"),
        ("jobs", b'{"head": "main", "project": "scriptd"}', TOKEN, 404, 'try "scripted"'),
        ("alerts/1/triage", b'{"state": "resolved"}', TOKEN, 400, "acknowledged"),
        ("history?branch=nope", None, None, 404, "has not followed"),
    ]:
        answer = server.request(route, body, token)
        assert answer[0] == status and cause in json.loads(answer[1])["error"]

    for request, status in [
        (b"nonsense\r\n\r\n", b"400"),
        (b"GET /%zz HTTP/1.1\r\n\r\n", b"400"),
        (b"GET / HTTP/1.1\r\nX: " + b"x" * 20_000 + b"\r\n\r\n", b"431"),
        (b"POST /api/v1/runs HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n", b"413"),
    ]:
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(request)
            assert connection.recv(4096).split()[1] == status
    assert server.get("health")["status"] == "ok"


@pytest.mark.parametrize("blow", ["terminate", "kill"])
def test_a_restart_keeps_the_runs_and_leaves_no_game_behind(repo, serve, blow):
    server = serve(repo)
    server.run_of(repo.git("rev-parse", "HEAD"))
    repo.commit(script={"fault_at": "step", "fault": "hang"})
    [hung] = wait_until(lambda: repo.journal("hang"))
    getattr(server.process, blow)()
    assert server.process.wait() == (0 if blow == "terminate" else -9)
    wait_until(lambda: not is_alive(hung["pid"]))
    assert all("PERFD_TOKEN" not in event["env"] for event in repo.journal("start"))

    repo.git("reset", "--hard", "HEAD~1")
    newest = repo.commit("Something else")
    server = serve(repo)
    assert server.run_of(newest) == 2
    assert len(server.jobs(state="skipped")) == 1


def test_a_bad_start_names_its_cause(repo, serve):
    server = serve(repo, "--depth", "0")
    for option, value, cause in [
        ("--listen", f"127.0.0.1:{server.port}", "Address already in use"),
        ("--listen", "7077", "expected HOST:PORT"),
        ("--data", repo.scratch / "data", "another perfd"),
        ("--repo", repo.scratch / "nowhere", "does not exist"),
    ]:
        options = {"--repo": repo.path, "--data": repo.scratch / "other",
                   "--listen": "127.0.0.1:0", option: value}
        result = subprocess.run([BIN / "perfd", "serve", *sum(options.items(), ())], env=repo.env,
                                capture_output=True, text=True, timeout=60)
        assert result.returncode == 2 and cause in result.stderr
