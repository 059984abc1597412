"""Speaks the protocol to a LÖVE game, with no perfctl in between."""
import json
import shutil
import subprocess

from harness import PATIENCE_S, ROOT, conforms

ADAPTER = ROOT / "game/bench/love/perfd.lua"
CONF = """\
function love.conf(settings)
  settings.modules.audio, settings.window.width, settings.window.height = false, 64, 64
end
"""


def setup(scene="main", width=64, height=64):
    return {"op": "setup", "scene": scene, "width": width, "height": height, "seed": 1}


def step(frames=1):
    return {"op": "step", "frames": frames}


def capture(path=None):
    return {"op": "capture", **({"path": str(path)} if path else {})}


class Game:
    def __init__(self, folder, display):
        self.folder = folder
        self.env = {"DISPLAY": display, "HOME": str(folder), "LP_NUM_THREADS": "0"}
        shutil.copy(ADAPTER, folder)
        (folder / "conf.lua").write_text(CONF)

    def run(self, main, requests=None):
        """With no requests, the game runs as it does for a player."""
        (self.folder / "main.lua").write_text(main)
        return subprocess.run(
            [shutil.which("love"), "."], cwd=self.folder,
            env={**self.env, "PERFD_BENCH": "0" if requests is None else "1"},
            input="".join(json.dumps(request) + "\n" for request in requests or []),
            capture_output=True, text=True, timeout=PATIENCE_S)

    def play(self, main, *requests):
        """The replies. The greeting is kept in `greeting`."""
        done = self.run(main, requests)
        assert done.returncode == 0, done.stdout + done.stderr
        self.greeting, *replies = [json.loads(line.removeprefix("@perfd "))
                                   for line in done.stdout.splitlines()
                                   if line.startswith("@perfd ")]
        assert conforms(self.greeting, "protocol.schema.json", "greeting")
        assert len(replies) == len(requests)
        return replies
