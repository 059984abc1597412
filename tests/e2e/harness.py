"""Real repositories, a real perfctl and a real perfd, in a scratch folder."""
import contextlib
import http.server
import json
import os
import pty
import re
import shutil
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / os.environ.get("PERFD_BIN", "build/bin")
SANITIZER_ENV = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
# Only so that a hang ends. ThreadSanitizer takes minutes over the largest result.
PATIENCE_S = 900 if SANITIZER_ENV else 120
GAMES = Path(__file__).parent / "games"
TOKEN = "a-token-for-tests"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
API = json.loads((ROOT / "schemas/openapi.json").read_text())

HAS_CORES_TO_CHOOSE = len(os.sched_getaffinity(0)) > 1
# Of a case that is decided at once: three, and one more on all cores if those were on one.
ROUNDS = 3 + HAS_CORES_TO_CHOOSE

MEDIAN_BUDGET = '[[budgets]]\nmetric = "frame_ms.median"\nmax_increase = "3%"\n'


def config(top="", suite="", budgets=MEDIAN_BUDGET, run=f"{sys.executable} -S game.py",
           entities="[10, 100]", sizes='["320x180"]'):
    return (f'name = "scripted"\nrun = {json.dumps(run)}\n{top}\n[suites.default]\n'
            f"entities = {entities}\nsizes = {sizes}\nwarmup_frames = 2\nframes = 10\n"
            f"{suite}\n{budgets}")


def conforms(document, schema_name, definition=None):
    schema = json.loads((ROOT / "schemas" / schema_name).read_text())
    if definition:
        schema = {"definitions": schema["definitions"], "$ref": f"#/definitions/{definition}"}
    jsonschema.validate(document, schema, jsonschema.Draft7Validator)
    return True


def schema_of(route):
    path = "/" + re.sub(r"\d+", "{id}", route.split("?")[0])
    reply = API["paths"][path]["get"]["responses"]["200"]["content"]["application/json"]
    return {**reply["schema"], "components": API["components"]}


def small(budgets=MEDIAN_BUDGET, entities="[10]", **more):
    """One rung, on all cores only, so that a job takes little time. A frame is about 3.5 ms."""
    return {"perf.toml": config(suite='cores = "all"\npictures = false', budgets=budgets,
                                entities=entities, **more)}


def wait_until(condition, patience_s=PATIENCE_S):
    deadline = time.monotonic() + patience_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def is_alive(pid):
    return Path(f"/proc/{pid}").exists()


def processes_at_work_in(folder):
    """Supervisors name it in their arguments, and git and the game run inside it."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(folder).encode() in (process / "cmdline").read_bytes() or (
                    (process / "cwd").readlink().is_relative_to(folder)):
                found.append(process.name)
        except OSError:
            pass
    return found


def failures(report):
    return [change for change in report["changes"] if change["verdict"] == "fail"]


class Repo:
    def __init__(self, path, scratch):
        self.path = path
        self.scratch = scratch
        self.env = {
            "PATH": os.environ["PATH"], "HOME": str(scratch), "GIT_CONFIG_NOSYSTEM": "1",
            **SANITIZER_ENV,
            "JOURNAL": str(scratch / "journal"),
            # Workers take turns by a lock in this folder, and tests need not.
            "TMPDIR": str(scratch),
            **{f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER")
               for key in ("NAME", "EMAIL")},
        }

    @classmethod
    def create(cls, path, scratch):
        path.mkdir()
        repo = cls(path, scratch)
        repo.git("init", "-b", "main")
        return repo

    @classmethod
    def with_scripted_game(cls, path, scratch):
        repo = cls.create(path, scratch)
        shutil.copy(GAMES / "scripted.py", path / "game.py")
        repo.write({".gitignore": ".launches\n*.run.json\n", "perf.toml": config()})
        repo.commit("Start", script={})
        return repo

    def git(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.path, env=self.env, check=True,
                              capture_output=True, text=True).stdout.strip()

    def write(self, files=None, script=None):
        for name, text in (files or {}).items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)
        if script is not None:
            (self.path / "game.json").write_text(json.dumps(script))

    def commit(self, subject="Change", files=None, script=None):
        self.write(files, script)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", subject)
        return self.git("rev-parse", "HEAD")

    def amend(self, files=None, script=None):
        self.write(files, script)
        self.git("commit", "--all", "--amend", "--no-edit")
        return self.git("rev-parse", "HEAD")

    def start(self, *arguments, **options):
        return subprocess.Popen([BIN / "perfctl", *arguments], cwd=self.path, env=self.env,
                                text=True, **options)

    def on_a_terminal(self, *arguments):
        """All that a successful command writes there."""
        ours, theirs = pty.openpty()
        perfctl = self.start(*arguments, stdout=theirs, stderr=theirs)
        os.close(theirs)
        screen = b""
        with contextlib.suppress(OSError):
            while True:
                screen += os.read(ours, 4096)
        assert perfctl.wait() == 0
        return screen

    def perfctl(self, *arguments, status=0):
        result = subprocess.run([BIN / "perfctl", *map(str, arguments)], cwd=self.path,
                                env=self.env, capture_output=True, text=True, timeout=300)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def json(self, *arguments, status=0):
        return json.loads(self.perfctl(*arguments, "--format", "json", status=status).stdout)

    def error(self, *arguments):
        result = self.perfctl(*arguments, status=2)
        assert result.stdout == ""
        return result.stderr

    def journal(self, op=None):
        path = self.scratch / "journal"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [event for event in map(json.loads, lines) if op in (None, event["op"])]


class Server:
    """`config` is a file that stands in for the flags. `wrapper` goes before the command."""

    def __init__(self, repo, *options, token=TOKEN, config=None, listen="127.0.0.1:0", wrapper=()):
        flags = ["--config", config] if config else [
            "--repo", repo.path, "--rounds", "2", "--solo-rounds", "2", "--poll", "0.2"]
        self.data = repo.scratch / "data"
        self.log = repo.scratch / "perfd.log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*wrapper, BIN / "perfd", "serve", *flags, "--data", self.data, "--listen", listen,
                 *map(str, options)],
                env={**repo.env, "PERFD_TOKEN": token or ""},
                stdout=subprocess.PIPE, stderr=log, text=True)
        announcement = self.process.stdout.readline()
        assert announcement, self.log.read_text()
        self.port = int(announcement.rsplit(":", 1)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        repo.env.update(PERFD_URL=self.url, PERFD_TOKEN=TOKEN)

    def request(self, route, body=None, token=None, method=None, headers=()):
        headers = dict(headers, **({"Authorization": f"Bearer {token}"} if token else {}))
        request = urllib.request.Request(f"{self.url}/api/v1/{route}", body, headers, method=method)
        try:
            reply = OPENER.open(request, timeout=120)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.read()

    def post(self, route, body=None, token=TOKEN, status=200):
        answer = self.request(route, json.dumps(body or {}).encode(), token)
        assert answer[0] == status, answer
        return json.loads(answer[1])

    def jobs(self, **fields):
        """Oldest first."""
        return [job for job in reversed(self.get("jobs?limit=10000")["jobs"])
                if all(job[name] == value for name, value in fields.items())]

    def settle(self, tip, patience_s=PATIENCE_S):
        """Waits until perfd has seen `tip`, and has nothing more to do."""
        def is_idle():
            status = self.get("status")
            return not status["waiting"] and not status["reviewing"] and not status["job"]

        wait_until(lambda: any(branch["tip"] == tip for project in self.get("overview")["projects"]
                               for branch in project["branches"]))
        wait_until(is_idle, patience_s)

    def get(self, route):
        status, body = self.request(route)
        assert status == 200, body
        return json.loads(body)

    def checked(self, route):
        """The reply, which must be as openapi.json describes it."""
        reply = self.get(route)
        jsonschema.validate(reply, schema_of(route), jsonschema.Draft7Validator)
        return reply

    def refusal(self, route, status):
        answer = self.request(route)
        assert answer[0] == status, answer
        return json.loads(answer[1])["error"]

    def run_of(self, commit):
        return wait_until(lambda: next(
            (run["id"] for run in self.get("runs")["runs"] if run["commit"] == commit), None))

    def stop(self):
        self.process.terminate()
        self.process.stdout.close()
        return self.process.wait(timeout=60)


class Listener(http.server.HTTPServer):
    """A webhook's far end. It keeps what it accepts, and refuses while `broken`."""

    def __init__(self):
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(handler):
                body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
                broken = self.broken
                (self.refused if broken else self.received).append(body)
                handler.send_response(503 if broken else 200)
                handler.end_headers()

            def log_message(handler, *arguments):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.received, self.refused, self.broken = [], [], False
        self.url = f"http://127.0.0.1:{self.server_port}/a-secret-path"
        threading.Thread(target=self.serve_forever, daemon=True).start()
