"""An adapter with the one fault that its argument names."""
import json
import sys
import time

fault = sys.argv[1]


def reply(value):
    print("@perfd", json.dumps(value), flush=True)


def play(frames):
    global tick
    tick += 1 if fault == "one_tick_a_step" else frames
    busy_until = time.process_time() + (0.02 * frames if fault == "seconds" else 0)
    while time.process_time() < busy_until:
        pass
    frame_ms = 0.02 if fault == "seconds" else 4
    draw_ms = frame_ms if fault == "overlapping_phases" else frame_ms / 2
    times = {"frame_ms": frame_ms, "update_ms": frame_ms / 2, "draw_ms": draw_ms}
    reply({"channels": {name: [ms] * frames for name, ms in times.items()}})


reply({"protocol": 1, "profiles": ["time"], "scenes": [{"name": "horde", "ladder": True}]})
for request in map(json.loads, sys.stdin):
    assert fault != "strict" or "added_later" not in request
    if request["op"] == "setup":
        tick, entities = 0, 7 if fault == "fixed_entities" else request["entities"]
        reply({"width": request["width"], "height": request["height"]})
    elif request["op"] == "step":
        play(request["frames"])
    elif request["op"] == "profile":
        tick += fault == "profile_plays_two"
        play(1)
    elif request["op"] == "capture":
        tick += fault == "capture_advances"
        if "path" in request:
            with open(request["path"], "wb") as picture:
                picture.write(b"P6\n1 1\n255\n" + bytes([tick % 256, entities % 256, 0]))
        state = entities if fault == "still_hash" else (tick, entities)
        reply({"state_hash": str(state), "image": "path" in request})
    else:
        sys.exit()
sys.exit(1 if fault == "fails_at_the_end" else 0)
