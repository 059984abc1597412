"""A game that really works and waits, as game.json in its folder asks, and times itself."""
import json
import os
import subprocess
import sys
import threading
import time

with open("game.json") as script_file:
    script = json.load(script_file)

BURN = "import time\nwhile time.process_time() < {}: pass"


def burn(ms):
    until = time.thread_time() + ms / 1000
    while time.thread_time() < until:
        pass


def frame():
    started = time.perf_counter()
    burn(script.get("work_ms", 0))
    if "thread_ms" in script:
        helper = threading.Thread(target=burn, args=[script["thread_ms"]])
        helper.start()
        helper.join()
    if "child_ms" in script:
        subprocess.run([sys.executable, "-S", "-c", BURN.format(script["child_ms"] / 1000)])
    time.sleep(script.get("sleep_ms", 0) / 1000)
    return (time.perf_counter() - started) * 1000


def reply(value):
    print("@perfd", json.dumps(value), flush=True)


reply({"protocol": 1, "game": "working", "scenes": [{"name": "yard"}]})
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "setup":
        reply({"width": request["width"], "height": request["height"]})
    elif request["op"] == "step":
        reply({"channels": {"frame_ms": [frame() for _ in range(request["frames"])]}})
    elif request["op"] == "capture":
        reply({})
    else:
        os._exit(0)
