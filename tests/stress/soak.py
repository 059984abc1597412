"""Keeps a server on loopback busy with pushes, uploads, readers and bad requests. Exits with 1 at
any 5xx, at memory that keeps growing, or at a descriptor or a process that is left over."""
import collections
import itertools
import json
import random
import socket
import statistics
import sys
import threading
import time
from pathlib import Path

from capped import run_file, scratch_repo, status_field
from harness import TOKEN, Listener, Server, config, processes_at_work_in, wait_until

READERS = 4
MOST_GROWTH = 1.1


class Soak:
    def __init__(self, repo, server):
        self.repo, self.server = repo, server
        self.commits = [repo.git("rev-parse", "HEAD")]
        self.statuses, self.faults = collections.Counter(), []
        self.lock = threading.Lock()
        self.labels = itertools.count()

    def request(self, route, body=None, token=None):
        status, reply = self.server.request(route, body, token)
        with self.lock:
            self.statuses[status // 100] += 1
        if status >= 500:
            self.faults.append(f"{route} answered {status}: {reply[:200]}")
        return reply

    def push(self, chance):
        """Some are slower, some are faster again, some are broken, and some rewrite history."""
        if len(self.commits) > 3 and chance.random() < 0.05:
            self.repo.git("reset", "--hard", "HEAD~1")
        script = {"ai_ms": 1 + len(self.commits) // 8 % 2, "shade": len(self.commits) % 256}
        if chance.random() < 0.05:
            script.update(fault_at="step", fault="crash", helpers=1)
        build = 'build = "false"' if chance.random() < 0.05 else 'build = "seq 1000"'
        self.commits.append(self.repo.commit("Change", {"perf.toml": config(build)}, script))
        time.sleep(3)

    def upload(self, chance):
        text = run_file(chance.randint(1, 20), 300, label=str(next(self.labels)),
                        commit=chance.choice(self.commits))
        self.request("runs", text.encode(), TOKEN)
        time.sleep(0.5)

    def steer(self, chance):
        base, head = chance.choices(self.commits[-10:], k=2)
        job = json.loads(self.request("jobs", json.dumps({"base": base, "head": head}).encode(),
                                      TOKEN)).get("id")
        time.sleep(chance.uniform(0, 1))
        for action in ["cancel", "retry"][:chance.randint(0, 2)]:
            self.request(f"jobs/{job}/{action}", b"{}", TOKEN)
        time.sleep(8)

    def read(self, chance):
        newest = max(run["id"] for run in json.loads(self.request("runs?limit=5"))["runs"])
        run, other = (max(1, newest - chance.randrange(400)) for _ in range(2))
        thing, case = chance.randint(1, len(self.commits)), "scene=horde&entities=10&size=320x180"
        self.request(chance.choice([
            "status", "overview", "metrics", "badge.svg", "history?detail=1", "changepoints",
            f"ledger?since={chance.choice(self.commits)}", f"runs/{run}", f"runs/{run}/summary",
            f"runs/{run}/summary.csv", f"runs/{run}/trace?{case}", f"runs/{run}/picture?{case}",
            f"diff?base={run}&head={other}", "jobs", f"jobs/{thing}/log", "alerts",
            f"alerts/{thing}", f"comparisons/{thing}"]))
        time.sleep(0.02)

    def misbehave(self, chance):
        damaged = bytearray(run_file(2, 5).encode())
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        self.request(*chance.choice([
            ("runs", bytes(damaged), TOKEN), ("runs", b"[" * 100_000, TOKEN), ("runs", b"{}", "no"),
            ("jobs", b" " * 70_000, TOKEN), ("jobs", b'{"head": "nowhere"}', TOKEN),
            ("jobs/1/report", b"{}", TOKEN), ("history?limit=-1",), ("history?metric=%00%ff",),
            ("history?class=none",), ("runs/99999999999999999999",), ("nothing",)]))
        with socket.create_connection(("127.0.0.1", self.server.port)) as link:
            link.sendall(chance.choice([
                chance.randbytes(300), b"GET /api/v1/history HTTP/1.1\r\n\r\n", b"GET /api/v1/ru",
                f"POST /api/v1/runs HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\r\n"
                "Content-Length: 9000000\r\n\r\n{".encode()]))
        time.sleep(0.05)

    def run(self, seconds):
        """Returns the server's memory, in MiB, once a second."""
        over = threading.Event()

        def repeat(seed, act):
            chance = random.Random(seed)
            while not over.is_set():
                try:
                    act(chance)
                except Exception as error:
                    self.faults.append(f"{act.__name__}: {error!r}")
                    time.sleep(1)

        acts = [self.push, self.upload, self.steer, self.misbehave, *[self.read] * READERS]
        threads = [threading.Thread(target=repeat, args=pair) for pair in enumerate(acts)]
        for thread in threads:
            thread.start()
        memory = []
        for _ in range(seconds):
            time.sleep(1)
            memory.append(status_field(self.server.process.pid, "VmRSS") / 1024)
        over.set()
        for thread in threads:
            thread.join()
        # Or it would go on to measure every commit that it had no time for.
        self.server.post("baseline")
        self.server.settle(self.repo.git("rev-parse", "HEAD"), patience_s=120 + 2 * seconds)
        return memory


def holdings(server):
    """The least of many looks, since a fetch comes and goes all the time. SQLite has a connection
    for each thread that has ever read at once, so those are counted apart."""
    process = Path(f"/proc/{server.process.pid}")
    looks = []
    while len(looks) < 200:
        time.sleep(0.01)
        try:
            names = [str(link.readlink()) for link in (process / "fd").iterdir()]
        except FileNotFoundError:
            continue
        databases = sum("perfd.db" in name for name in names)
        children = sum(len(file.read_text().split()) for file in process.glob("task/*/children"))
        others = set(processes_at_work_in(server.data)) - {process.name}
        looks.append((len(names) - databases, databases, max(children, len(others)),
                      status_field(server.process.pid, "Threads")))
    return dict(zip(["descriptors", "database descriptors", "processes", "threads"],
                    map(min, zip(*looks))))


def main(minutes=20):
    with scratch_repo() as repo, Listener() as listener:
        repo.env["PERFD_WEBHOOK_URL"] = listener.url
        server = Server(repo, "--keep-frames", 200)
        try:
            soak = Soak(repo, server)
            server.settle(soak.commits[0])
            before = holdings(server)
            memory = soak.run(int(60 * float(minutes)))
            wait_until(lambda: b"perfd_outbox_letters 0" in server.request("metrics")[1])
            after = holdings(server)
            metrics = server.request("metrics")[1].decode()
            jobs = collections.Counter(job["state"] for job in server.jobs())
        finally:
            status = server.stop()
        faults = soak.faults

    quarter = len(memory) // 4
    levels = [statistics.median(memory[quarter * part:][:quarter]) for part in range(4)]
    print(f"{len(soak.commits)} pushes, {next(soak.labels)} uploads, jobs {dict(jobs)}, "
          f"{len(listener.received)} webhooks")
    print("answers:", ", ".join(f"{soak.statuses[digit]} {digit}xx" for digit in (2, 4, 5)))
    print("median MiB in each quarter:", ", ".join(f"{level:.1f}" for level in levels),
          f"; at most {max(memory):.1f}")
    for name in before:
        print(f"{name}: {before[name]} before, {after[name]} after")
        most = 2 * before["threads"] + 1 if name == "database descriptors" else before[name]
        if after[name] > most:
            faults.append(f"{name} are left over")
    # The first quarter fills the caches.
    if levels[3] > MOST_GROWTH * levels[1]:
        faults.append("memory keeps growing")
    if 'perfd_http_responses_total{class="5xx"} 0\n' not in metrics:
        faults.append("perfd has counted a 5xx")
    if status != 0:
        faults.append(f"perfd exited with {status}")
    for fault, count in collections.Counter(faults).most_common(20):
        print(f"MISS: {fault} ({count})")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
