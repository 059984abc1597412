"""A game whose every frame is spent in the stacks that stacks.json in its folder lists."""
import json
import sys

with open("stacks.json") as stacks_file:
    stacks = json.load(stacks_file)
frame_ms = sum(stack["ms"] for stack in stacks)


def reply(value: dict) -> None:
    print("@perfd", json.dumps(value), flush=True)


def play(frames: int) -> dict:
    return {"channels": {"frame_ms": [frame_ms] * frames}}


reply({"protocol": 1, "game": "stacks", "renderer": "script", "scenes": [{"name": "horde"}],
       "profiles": ["time"]})
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "setup":
        reply({"width": request["width"], "height": request["height"]})
    elif request["op"] == "step":
        reply(play(request["frames"]))
    elif request["op"] == "profile":
        reply({**play(1), "stacks": stacks})
    elif request["op"] == "capture":
        reply({"state_hash": "same", "image": False})
    else:
        break
