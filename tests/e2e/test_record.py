"""`init` on a game with no adapter, and `record`, with xdotool for a player."""
import os
import shutil
import signal
import subprocess
import sys
import tomllib

import pytest

from harness import wait_until
from wrapped import read_log, square, wrapped_repo

SCENE = '[scenes.level]\ninput = "perf/level.input"\n'
EARLIER = {"perf/level.input": "5 tap left\n"}


@pytest.fixture(scope="module")
def display():
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "640x480x24"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def desktop(tmp_path, display):
    """Makes a project on a machine that has a display."""
    def create(flags="", **settings):
        repo = wrapped_repo(tmp_path, square(f"--log frames.log {flags}"), **settings)
        repo.env["DISPLAY"] = display
        xdotool(repo, "mousemove", 600, 400)
        return repo

    return create


def xdotool(repo, *arguments):
    subprocess.run(["xdotool", *map(str, arguments)], env=repo.env, check=True)


def written_config(repo):
    return tomllib.loads((repo.path / "perf.toml").read_text())


def events_in(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return [line.split(" ", 1)[1] for line in lines if line[:1].isdigit() and " " in line]


class Player:
    """Waits for the game to get each thing that it does."""

    def __init__(self, repo, scene="level", stem="level"):
        self.repo = repo
        self.draft = repo.path / f"perf/{stem}.input.new"
        self.perfctl = repo.start("record", scene, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert any(line.startswith("recording: frame") for line in self.perfctl.stdout)
        # With no window manager, the keys go to the window under the pointer.
        self.do("move 50 60", "mousemove", 50, 60)

    def do(self, event, *command):
        xdotool(self.repo, *command)
        wait_until(lambda: event in events_in(self.draft))

    def frames(self):
        return (self.repo.path / "frames.log").read_text().count("\n")

    def wait(self, frames):
        goal = self.frames() + frames
        wait_until(lambda: self.frames() >= goal)

    def finish(self, status=0):
        with self.perfctl:
            output = self.perfctl.stdout.read()
        assert self.perfctl.returncode == status, output
        return output


def test_init_wraps_a_game_that_does_not_greet(desktop):
    repo = desktop()
    game = square("--size 96x64 --save home --particles 1 --base-work 0")
    output = repo.perfctl("init", "--force", "--run", game).stdout
    assert "same picture in every round" in output and "perfctl record" in output
    written = written_config(repo)
    assert written["wrap"] and "scenes" not in written
    assert written["suites"]["default"].keys() == {"sizes", "warmup_frames", "frames"}
    assert written["suites"]["default"]["sizes"] == ["96x64"]
    metrics = {budget["metric"] for budget in written["budgets"]}
    assert {"frame_ms.median", "frame_ms.mean", "draw_calls.mean"} <= metrics
    assert not metrics & {"update_ms.median", "texture_kb.mean"}
    assert not (repo.scratch / ".square-save").exists()


def test_init_gives_the_wrappers_reason_for_a_game_that_ends_at_once(desktop):
    repo = desktop()
    error = repo.error("init", "--force", "--run", square("--bad"))
    assert error.splitlines()[1].endswith("go on: --bad") and error.count("lines of its log") == 1


def test_init_says_how_to_go_on_with_a_game_that_waits_for_a_player(desktop):
    error = desktop().error("init", "--force", "--wrap", "--run", square("--wait-at 3"))
    assert "wait for a person" in error
    assert tomllib.loads(error.split("these lines:")[1])["wrap"]


def test_init_plays_a_game_with_an_adapter_where_there_is_no_xvfb(repo):
    (repo.scratch / "bin").mkdir()
    for program in ("git", "sh"):
        os.symlink(shutil.which(program), repo.scratch / "bin" / program)
    repo.env["PATH"] = str(repo.scratch / "bin")
    repo.write(script={"fault_at": "step", "fault": "crash"})
    error = repo.error("init", "--force", "--run", f"{sys.executable} -S game.py")
    assert "while playing" in error and "Xvfb" not in error


def test_what_is_played_becomes_a_scene_that_replays(desktop):
    repo = desktop(tables="# My last word.\n")
    before = (repo.path / "perf.toml").read_text()
    player = Player(repo)
    player.do("up mouse_left", "click", 1)
    player.do("down right", "keydown", "Right")
    player.wait(5)
    player.do("up right", "keyup", "Right")
    player.wait(70)
    seen = read_log(repo.path / "frames.log")[:player.frames() - 2]
    xdotool(repo, "key", "Escape")
    output = player.finish()

    assert "The replay matched" in output and 'takes the place of "main"' in output
    assert "warning" not in output and not player.draft.exists()
    assert events_in(repo.path / "perf/level.input")[:5] == [
        "move 50 60", "down mouse_left", "up mouse_left", "down right", "up right"]
    assert (repo.path / "perf.toml").read_text().startswith(before)

    del repo.env["DISPLAY"]
    assert [case["scene"] for case in repo.json("run", "--rounds", 1)["cases"]] == ["level"]
    replayed = read_log(repo.path / "frames.log")
    assert replayed == seen[:len(replayed)] and replayed[-1]["clicks"] == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_recording_and_a_users_skip_frames_stays(desktop, stop):
    repo = desktop(tables=SCENE + "skip_frames = 1\n", files=EARLIER)
    player = Player(repo)
    player.do("up space", "key", "space")
    player.perfctl.send_signal(stop)
    assert "frames 4 to 13" in player.finish()
    assert "down space" in events_in(repo.path / "perf/level.input")
    assert repo.git("diff", "--name-only") == "perf/level.input"


def test_a_crash_loses_neither_the_play_nor_the_earlier_recording(desktop):
    repo = desktop("--exit-status 7", tables=SCENE, files=EARLIER)
    player = Player(repo)
    player.do("up space", "key", "space")
    xdotool(repo, "key", "Escape")
    assert "perf/level.input.new" in player.finish(status=2)
    assert "down space" in events_in(player.draft)
    assert repo.git("diff", "--name-only") == ""


def test_an_empty_recording_replaces_nothing(desktop):
    repo = desktop(tables=SCENE, files=EARLIER)
    assert "Nothing was recorded" in repo.error("record", "level", "--frames", 3)
    assert repo.git("diff", "--name-only") == ""


def test_recording_again_chooses_again_and_says_where_a_replay_parts(desktop):
    repo = desktop("--uptime-from 15")
    assert "too short" in repo.perfctl("record", "a/b", "--frames", 5).stdout
    assert written_config(repo)["scenes"] == {"a/b": {"input": "perf/a_b.input"}}

    repo.write({"perf/a_b.input": "# `perfctl record` chose skip_frames = 900.\n",
                "perf.toml": (repo.path / "perf.toml").read_text() + "skip_frames = 900\n"})
    player = Player(repo, "a/b", "a_b")
    player.do("up space", "key", "space")
    player.wait(20)
    player.perfctl.terminate()
    output = player.finish()
    assert "between frames 1 and" in output and "doctor --only determinism" in output
    assert written_config(repo)["scenes"]["a/b"]["skip_frames"] not in (0, 900)


def test_record_says_what_it_needs(repo):
    assert "wrap = true" in repo.error("record", "level")
    repo.write({"perf.toml": 'name = "game"\nrun = "true"\nwrap = true\n'})
    assert "no DISPLAY" in repo.error("record", "level")
    assert "one line of UTF-8" in repo.error("record", "a\nb")
