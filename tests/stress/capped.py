"""Our programs under a cap on memory and time, and the inputs that the stress runs give them."""
import json
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import BIN, Repo, Server

CAP_MIB, CAP_S = 4096, 120
CAPS = ["prlimit", f"--data={CAP_MIB << 20}", f"--cpu={CAP_S}"]


@dataclass
class Attempt:
    refusal: str | None
    cpu_s: float
    peak_mib: float


@contextmanager
def scratch_repo():
    with tempfile.TemporaryDirectory() as folder:
        yield Repo.with_scripted_game(Path(folder) / "game", Path(folder))


def run_capped(repo, *arguments, program="perfctl"):
    """GNU time, because a child of ours would inherit our own peak."""
    usage = repo.scratch / "usage"
    result = subprocess.run(
        ["time", "-qo", usage, "-f", "%U %S %M", *CAPS, BIN / program, *map(str, arguments)],
        cwd=repo.path, env=repo.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    user_s, system_s, peak_kib = map(float, usage.read_text().split())
    assert result.returncode in (0, 2), f"status {result.returncode}: {result.stderr[-500:]}"
    # The game does not refuse a broken asset: it warns, and goes on without.
    is_refused = result.returncode == 2 or (program == "lanternfall" and "warning" in result.stderr)
    return Attempt(result.stderr if is_refused else None, user_s + system_s, peak_kib / 1024)


@contextmanager
def capped_server(repo, *options, depth=0):
    server = Server(repo, "--depth", depth, *options, wrapper=CAPS)
    try:
        server.settle(repo.git("rev-parse", "HEAD"))
        yield server
    finally:
        server.stop()


def status_field(pid, name):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return int(next(line for line in lines if line.startswith(f"{name}:")).split()[1])


def served(server, ask):
    """What `ask` costs the server. It returns a status, or None if it had no answer, and a body."""
    def cpu_s():
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().rsplit(")")[-1].split()
        return sum(map(int, fields[11:15])) / 100

    before = cpu_s()
    status, body = ask()
    assert status in (200, 400, 404, 413, 431, 503, None), (status, body[:500])
    return Attempt(None if status == 200 else body.decode(), cpu_s() - before,
                   status_field(server.process.pid, "VmHWM") / 1024)


def run_file(cases=1, frames=100, rounds=3, size=None, **fields):
    """With `size`, it has as many frames as fit that many bytes, and spaces for the rest."""
    if size:
        frames = (size - 2000) // (len("16.125,") * rounds * cases)
    times = ("16.125,16.375,17.625," * (frames // 3 + 1))[:len("16.125,") * frames - 1]
    text = json.dumps({
        "format": 1, "project": "scripted", "measured_at": "2026-01-01T00:00:00Z", **fields,
        "settings": {"warmup_frames": 0, "frames": frames, "seed": 1},
        "scenes": [{"name": "horde", "ladder": True}],
        "cases": [{"scene": "horde", "size": "320x180", "entities": 10 * (number + 1),
                   "rounds": [{"channels": {"frame_ms": "TIMES"}}] * rounds}
                  for number in range(cases)]}).replace('"TIMES"', f"[{times}]")
    return text.ljust(size or 0)


def presentmon(frames):
    return "Application,MsBetweenPresents\n" + "game.exe,16.125\n" * frames


def history_table(rows):
    return "commit,a\n" + "".join(f"c{row},{10 + row // 500 % 2 + row % 7 / 100}\n"
                                  for row in range(rows))
