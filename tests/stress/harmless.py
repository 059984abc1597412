"""harmless.py [COMMITS]: pushes commits that change nothing in Lanternfall to a server with the
default settings. Exits with 1 at any alert."""
import collections
import json
import random
import sys
import time

from capped import scratch_repo
from harness import BIN, ROOT, Server

RUN = f"'{BIN}/lanternfall' --bench-serve --assets '{ROOT}/game/assets'"
CONFIG = f"""name = "lanternfall"
run = {json.dumps(RUN)}
[suites.default]
scenes = ["horde"]
entities = [1000]
sizes = ["160x90"]
warmup_frames = 12
frames = 48
[[budgets]]
metric = "frame_ms.median"
max_increase = "3%"
[[budgets]]
metric = "frame_ms.mean"
max_increase = "10%"
[[budgets]]
metric = "draw_calls.max"
max_increase = 0
"""


def main(commits=200):
    chance, states, started = random.Random(1), collections.Counter(), time.monotonic()
    with scratch_repo() as repo:
        repo.write({"perf.toml": CONFIG})
        repo.git("commit", "--all", "--amend", "--no-edit")
        settings = repo.scratch / "perfd.toml"
        settings.write_text(f'[projects.game]\nrepo = "{repo.path}"\npoll_s = 0.2\n')
        server = Server(repo, config=settings)
        try:
            for number in range(1, int(commits) + 1):
                tip = repo.commit(f"Note {number}", {"notes": str(number)})
                if chance.random() < 0.5 or number == int(commits):
                    server.settle(tip, patience_s=3600)
                    states[server.get("overview")["projects"][0]["branches"][0]["state"]] += 1
            alerts = server.get("alerts")["alerts"]
            jobs = collections.Counter(
                " ".join(filter(None, [job["kind"], job["looks_for"], job["verdict"]]))
                for job in server.jobs() if job["state"] != "skipped")
        finally:
            server.stop()
    print(f"{commits} commits in {time.monotonic() - started:.0f} s; jobs: {dict(jobs)}")
    print(f"the branch, whenever the server had come to rest: {dict(states)}")
    print(f"{len(alerts)} alerts", *(alert["summary"] for alert in alerts), sep="\n")
    return 1 if alerts else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
