"""Projects around Square, the game in games/wrapped. Its flags are in options.hpp there."""
import base64
import json
import shlex
import struct
import zlib

from harness import BIN, Repo

# Its ways of presenting.
WAYS = ["glx", "glx_loaded", "egl", "vulkan", "sdl_surface", "sdl_renderer"]

BACKGROUND, RED = (16, 32, 64), (255, 0, 0)
# After no click, one and two.
PLAYER_COLOURS = [(255, 255, 255), (0, 255, 0), (255, 0, 255)]


def square(flags="", way="glx"):
    """The shell command that starts it."""
    return f"{shlex.quote(str(BIN / f'square_{way}'))} {flags}".strip()


def wrapped_config(run, top="", suite="", tables="", frames=10, warmup_frames=2, size="160x120"):
    """`tables` are the likes of [scenes.boss] and [[budgets]]."""
    return (f'name = "square"\nrun = {json.dumps(run)}\nwrap = true\n{top}\n[suites.default]\n'
            f'sizes = ["{size}"]\nwarmup_frames = {warmup_frames}\nframes = {frames}\n'
            f"{suite}\n{tables}")


def wrapped_repo(scratch, run, files=None, **settings):
    """With one commit. `settings` are those of `wrapped_config`."""
    repo = Repo.create(scratch / "my game's repo", scratch)
    repo.commit("Start", {".gitignore": "*.run.json\n",
                          "perf.toml": wrapped_config(run, **settings), **(files or {})})
    return repo


def read_log(path):
    """What Square's --log says of each frame: the time in ms, the player's place, and clicks."""
    return [{"ms": float(ms), "player": (int(x), int(y)), "clicks": int(clicks)}
            for _, ms, x, y, clicks in map(str.split, path.read_text().splitlines())]


class Picture:
    """A PNG as perfd writes them. `picture[x, y]` is red, green and blue, from the top left."""

    def __init__(self, png):
        width, height, _, colour_type = struct.unpack_from(">IIBB", png, 16)
        self.size = width, height
        self.depth = {2: 3, 6: 4}[colour_type]
        data = zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4:])
        stride = 1 + width * self.depth
        self.rows = [bytes(stride - 1)]
        for start in range(0, len(data), stride):
            self.rows.append(self.unfiltered(data[start], data[start + 1:start + stride]))
        del self.rows[0]

    def unfiltered(self, method, differences):
        margin = bytes(self.depth)
        above, row = margin + self.rows[-1], bytearray(margin)
        for index, difference in enumerate(differences):
            left, up, corner = row[index], above[index + self.depth], above[index]
            nearest = min(left, up, corner, key=lambda one: abs(left + up - corner - one))
            row.append((difference + (0, left, up, (left + up) // 2, nearest)[method]) % 256)
        return bytes(row[self.depth:])

    def __getitem__(self, place):
        x, y = place
        return tuple(self.rows[y][x * self.depth:][:3])

    def find(self, colour):
        """The first place that has it, in reading order."""
        width, height = self.size
        return next(((x, y) for y in range(height) for x in range(width) if self[x, y] == colour),
                    None)


def scene(name, args, **keys):
    """A table for `tables`."""
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in {"args": args, **keys}.items()]
    return f"[scenes.{name}]\n" + "".join(lines)


def run_cases(repo, *flags, rounds=2):
    """The cases of a `perfctl run`, as its file has them."""
    repo.perfctl("run", "--rounds", rounds, *flags, "-o", "a.run.json")
    return json.loads((repo.path / "a.run.json").read_text())["cases"]


def by_scene(cases):
    return {case["scene"]: case for case in cases}


def hashes(case):
    return {one["state_hash"] for one in case["rounds"]}


def values(case, channel):
    """All that any frame of any round had."""
    return {value for one in case["rounds"] for value in one["channels"][channel]}


def picture(case):
    return Picture(base64.b64decode(case["picture"]))
