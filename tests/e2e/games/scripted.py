"""A game that reports the times, and has the faults, that game.json in its folder asks for."""
import fcntl
import json
import os
import signal
import subprocess
import sys
import time

with open("game.json") as script_file:
    script = json.load(script_file)
# In files of their own, so that branches can add them and still be merged.
for name in sorted(os.listdir(".")):
    if name.endswith(".ms"):
        with open(name) as cost_file:
            for scene, ms in json.load(cost_file).items():
                costs = script.setdefault("scene_ms", {})
                costs[scene] = costs.get(scene, 0) + ms
for setting, changes in script.get("if_env", {}).items():
    if setting in (f"{name}={value}" for name, value in os.environ.items()):
        script.update(changes)

# Stands for the machine's own speed, which is the same for every commit.
slowdown = 1
if "SLOWDOWN_FILE" in os.environ:
    with open(os.environ["SLOWDOWN_FILE"]) as slowdown_file:
        slowdown = float(slowdown_file.read())


def note(event):
    """Appends to a journal that both sides of a comparison share."""
    if "JOURNAL" in os.environ:
        with open(os.environ["JOURNAL"], "a") as journal:
            journal.write(json.dumps({"name": script.get("name"), "pid": os.getpid(), **event}))
            journal.write("\n")


def reply(value):
    sys.stdout.write(script.get("chatter", "") + "@perfd " + json.dumps(value) + "\n")
    if not script.get("never_flushes"):
        sys.stdout.flush()


def misbehave(moment):
    if script.get("fault_at") != moment:
        return False
    print("the last words of the game", file=sys.stderr, flush=True)
    fault = script["fault"]
    if fault == "crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    elif fault == "exit":
        sys.exit(script.get("status", 7))
    elif fault == "hang":
        note({"op": "hang"})
        time.sleep(600)
    elif fault == "flood":
        while True:
            getattr(sys, script["stream"]).write(script["text"] * 10000)
    else:
        print(fault, flush=True)
    return True


def is_still(pid):
    """A stop signal takes a moment to land, so this allows it one."""
    for _ in range(500):
        with open(f"/proc/{pid}/stat") as stat:
            if stat.read().rsplit(")", 1)[1].split()[0] == "T":
                return True
        time.sleep(0.01)
    return False


def others_are_still():
    with open(os.environ["JOURNAL"]) as journal:
        events = [json.loads(line) for line in journal]
    other = [e for e in events if e["op"] == "start" and e["pid"] != os.getpid()][-1]
    return all(is_still(pid) for pid in [other["pid"], *other["helpers"]])


def luck():
    """What this round's times are multiplied by."""
    factors = script.get("round_factors", [1])
    return factors[launch % len(factors)]


def script_for(case):
    """`if_case` lists pairs: some fields of a case, and the settings that differ there."""
    settings = dict(whole_script)
    for fields, changes in whole_script.get("if_case", []):
        if fields.items() <= case.items():
            settings.update(changes)
    return settings


def frame(case, index):
    wobble = script.get("wobble", 0) * (launch % 2)
    hitch = script.get("hitch_ms", 0) if index == script.get("hitch_at") else 0
    hitch += script.get("first_launch_ms", 0) if index == 5 and launch == 0 else 0
    hitch += script.get("stray_ms", 0) if 5 <= index < 9 and launch % 5 == 0 else 0
    entities = case.get("entities", 0)
    ai = script.get("ai_ms", 1) + hitch + wobble + script.get("quadratic", 0) * entities**2
    ai += entities * script.get("entity_us", 1) / 1000
    ai += script.get("slow_ms", 0) if entities == script.get("slow_at") else 0
    ai += script.get("shared_ms", 0) / len(os.sched_getaffinity(0))
    ai += script.get("scene_ms", {}).get(case["scene"], 0)
    draw = 2 + case["width"] * case["height"] * script.get("pixel_ns", 0) / 1e6
    channels = {"frame_ms": ai + 0.5 + draw, "update_ms": ai + 0.5, "draw_ms": draw}
    channels = {name: ms * slowdown * luck() for name, ms in channels.items()}
    if script.get("channel_for_each_core"):
        channels.update({f"worker{core}_ms": 1 for core in range(len(os.sched_getaffinity(0)))})
    counters = {name: value[launch % len(value)] if isinstance(value, list) else value
                for name, value in script.get("counters", {"draw_calls": 9}).items()}
    if index == script.get("hitch_at"):
        counters.update(script.get("hitch_counters", {}))
    return {**channels, **counters}, ai * slowdown * luck()


def rounds_before(case):
    """How often this build has played the case, in any process."""
    line = json.dumps(case) + "\n"
    with open(".launches", "a+") as played:
        played.seek(0)
        count = played.readlines().count(line)
        played.write(line)
    return count


def state():
    if not script.get("differs_from", 0) <= played <= script.get("differs_until", played):
        return "same"
    if "song_s" in script:
        return "same" if time.monotonic() < set_up_at + script["song_s"] else "silence"
    varying = {"process": str(os.getpid()), "setups": str(setups)}.get(script.get("hash_of"))
    return varying or script.get("hash", "same")


def capture(request):
    time.sleep(script.get("capture_s", 0))
    if "picture" in script and "path" in request:
        with open(script["picture"], "rb") as ready, open(request["path"], "wb") as picture:
            picture.write(ready.read())
        return {"image": True}
    shade = script.get("shade")
    if shade is not None and "path" in request:
        last = state()[-3:].encode().ljust(3) if script.get("shows_state") else bytes([100] * 3)
        with open(request["path"], "wb") as picture:
            picture.write(b"P6\n2 2\n255\n" + bytes([shade] * 3 + [100] * 6) + last)
    return {**script.get("captured", {"state_hash": state()}), "image": shade is not None}


helpers = [
    subprocess.Popen(["sleep", "600"], start_new_session=True).pid
    for _ in range(script.get("helpers", 0))
]
# A helper that was still loading would look like memory that the first case left behind.
while any(open(f"/proc/{pid}/stat").read().split()[2] != "S" for pid in helpers):
    time.sleep(0.001)
note({"op": "start", "helpers": helpers, "env": dict(os.environ),
      "cores": sorted(os.sched_getaffinity(0))})
if script.get("holds_on_one_core") and "HOLD" in os.environ and len(os.sched_getaffinity(0)) == 1:
    if not os.path.exists(os.environ["HOLD"] + ".done"):
        for path in os.environ["HOLD"] + ".done", os.environ["HOLD"]:
            open(path, "w").close()
        while os.path.exists(os.environ["HOLD"]):
            time.sleep(0.05)
if "lock" in script:
    lock = open(script["lock"], "w")
    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
if not misbehave("start"):
    scenes = script.get("scenes", [{"name": "horde", "ladder": True}, {"name": "pause"}])
    reply({"protocol": 1, "game": "scripted", "renderer": "script", "scenes": scenes,
           **script.get("greeting", {})})

setups, hoard = 0, []
whole_script = script
for line in sys.stdin:
    request = json.loads(line)
    op = request["op"]
    watching = op == "step" and script.get("watch_others")
    note({"op": op, "request": request, "others_still": watching and others_are_still()})
    if misbehave(op):
        continue
    if op == "setup":
        case, played, setups = request, 0, setups + 1
        script = script_for(case)
        time.sleep(script.get("setup_s", 0))
        launch, set_up_at = rounds_before(case), time.monotonic()
        hoard.append(b"x" * (script.get("leaks_mb", {}).get(case["scene"], 0) << 20))
        scale = script.get("scale", 1)
        reply({"width": case["width"] * scale, "height": case["height"] * scale})
    elif op == "step":
        frames = [frame(case, played + offset) for offset in range(request["frames"])]
        played += len(frames)
        scopes = {"update/ai": [ai for _, ai in frames],
                  **{name: [ms] * len(frames) for name, ms in script.get("scopes", {}).items()}}
        reply({"channels": {name: [values[name] for values, _ in frames] for name in frames[0][0]},
               "scopes": scopes if played > script.get("scopes_after", 0) else {}})
    elif op == "capture":
        reply(capture(request))
    else:
        break
