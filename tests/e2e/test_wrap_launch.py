"""How a wrapped game is started, and what is said about one that cannot be wrapped."""
import os
import shutil
import struct
import subprocess
import time

import pytest

from harness import BIN, Repo, processes_at_work_in, wait_until
from wrapped import (PLAYER_COLOURS, hashes, picture, read_log, run_cases, scene, square, values,
                     wrapped_config, wrapped_repo)

IMPATIENT = "frame_timeout_s = 0.5"


def test_a_launcher_script_keeps_the_real_clock_and_may_take_the_output(tmp_path):
    script = f"""
        date +%s.%N >{tmp_path}/times && sleep 0.2 && date +%s.%N >>{tmp_path}/times
        cd /
        {square()} "$@" </dev/null >/dev/null 2>&1
        echo "The game is over"
    """
    repo = wrapped_repo(tmp_path, "sh play.sh", {"play.sh": script},
                        tables=scene("main", "--particles 5"))
    started = time.time()
    [case] = run_cases(repo)
    before, after = map(float, (tmp_path / "times").read_text().split())
    assert started <= before and before + 0.2 <= after <= time.time()
    assert len(hashes(case)) == 1 and values(case, "draw_calls") == {8}


def test_a_launcher_may_leave_the_game_in_the_background(tmp_path):
    [case] = run_cases(wrapped_repo(tmp_path, "sh play.sh", {"play.sh": square() + " &"}))
    assert len(hashes(case)) == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another group")
def test_a_game_that_is_setgid_for_its_high_scores_is_wrapped(tmp_path):
    game = tmp_path / "game"
    shutil.copy(BIN / "square_glx", game)
    os.chown(game, -1, 65534)
    game.chmod(0o2755)
    [case] = run_cases(wrapped_repo(tmp_path, str(game)), rounds=1)
    assert values(case, "draw_calls") == {23}


def test_a_builds_rounds_share_a_shader_cache_that_the_other_build_does_not(tmp_path):
    def script(side):
        return f"echo $MESA_SHADER_CACHE_DIR >>{tmp_path}/{side}\nexec {square()}\n"

    repo = wrapped_repo(tmp_path, "sh play.sh", {"play.sh": script("base")})
    repo.write({"play.sh": script("head")})
    assert repo.json("diff", "HEAD", "--no-profile")["verdict"] == "pass"
    base, head = ((tmp_path / side).read_text().split() for side in ("base", "head"))
    assert min(len(base), len(head)) >= 3
    assert len(set(base)) == len(set(head)) == 1 and base[0] != head[0]


def test_the_command_is_told_its_case(tmp_path):
    told = tmp_path / "told"
    names = "SCENE WIDTH HEIGHT ENTITIES SEED BENCH".split()
    run = f"echo {','.join(f'$PERFD_{name}' for name in names)} >>{told}\n{square()}\n"
    repo = wrapped_repo(tmp_path, run, suite="seed = 5\nentities = [1, 40]", tables=(
        scene("swarm", "--particles $PERFD_ENTITIES", ladder=True) + scene("title", "")))
    cases = run_cases(repo, "--size", "96x64", rounds=1)
    assert [(one["scene"], one.get("entities"), values(one, "draw_calls")) for one in cases] == [
        ("swarm", 1, {4}), ("swarm", 40, {43}), ("title", None, {23})]
    assert set(told.read_text().split()) == {
        "swarm,96,64,1,5,", "swarm,96,64,40,5,", "title,96,64,,5,"}


def test_with_no_display_one_is_started_and_nothing_is_left_behind(tmp_path):
    repo = wrapped_repo(tmp_path, f"echo $DISPLAY >display; {square()}")
    assert "DISPLAY" not in repo.env
    run_cases(repo, rounds=1)
    assert (repo.path / "display").read_text().startswith(":")
    wait_until(lambda: not processes_at_work_in(tmp_path))
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == [repo.path]


@pytest.fixture
def display():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.mark.parametrize("way", ["glx", "vulkan", "sdl_renderer"])
def test_the_users_display_is_used_and_its_real_input_ignored(tmp_path, display, way):
    # The game stands in frame 3, waiting for its console, while the keys are pressed.
    script = f"""
        : >log
        {{
          printf '\\n\\n\\n'
          until [ $(wc -l <log) = 3 ]; do sleep 0.01; done
          xdotool mousemove 70 80 mousemove 71 81 click 1 $1
          yes ''
        }} | {square("--read-stdin --log log --quit-after 30", way)}
    """
    repo = wrapped_repo(tmp_path, "sh play.sh 'key Escape'", {"play.sh": script})
    repo.env["DISPLAY"] = display
    [case] = run_cases(repo, rounds=1)
    assert picture(case).find(PLAYER_COLOURS[0]) == (40, 40)

    subprocess.run(["sh", "play.sh"], cwd=repo.path, env=repo.env, check=True, timeout=120)
    assert read_log(repo.path / "log")[-1]["player"] == (71, 81)


def i386_program():
    """The smallest there is: one segment, whose code exits."""
    address, headers = 0x8048000, 52 + 32
    code = bytes.fromhex("31db b801000000 cd80")
    size = headers + len(code)
    return (b"\x7fELF\1\1\1".ljust(16, b"\0")
            + struct.pack("<2H5I6H", 2, 3, 1, address + headers, 52, 0, 0, 52, 32, 1, 0, 0, 0)
            + struct.pack("<8I", 1, 0, address, address, size, size, 5, 4096) + code)


def test_a_32_bit_program_is_named(tmp_path):
    repo = wrapped_repo(tmp_path, "./game")
    (repo.path / "game").write_bytes(i386_program())
    (repo.path / "game").chmod(0o755)
    assert "game is a 32-bit program" in repo.error("run")


@pytest.mark.parametrize("run", ["./game", "sh play.sh"])
def test_a_static_program_is_named(tmp_path, run):
    files = {"game.c": "#include <unistd.h>\nint main() { pause(); }", "play.sh": "./game"}
    build = 'build = "cc -static game.c -o game"\n'
    repo = wrapped_repo(tmp_path, run, files, top=build + IMPATIENT)
    assert "game is linked statically" in repo.error("run")


@pytest.mark.parametrize("run, cause", [
    (f"LD_PRELOAD= {square()}", "square_glx was started without the wrapper"),
    (square("--never-draw"), "has shown no frame"),
    ("sleep 1000", "no library for windows or graphics"),
    ("./absent", "absent: not found"),
    (square("--wrong-flag"), "cannot go on: --wrong-flag"),
    (square("--quit-after 0"), "before it showed a frame"),
    (square("--quit-after 7"), "ended by itself in frame 7"),
    (square("--quit-after 7 --exit-status 3", "sdl_surface"), "exited with status 3 in frame 7"),
    (square("--quit-after 7 --then-exec 'sleep 1000'"), "become another program"),
    *[(square("--wait-at 5", way), "wait for a person")
      for way in ("glx", "vulkan", "sdl_surface")],
], ids=lambda text: text.removeprefix(str(BIN)))
def test_what_cannot_be_measured_is_told_why(tmp_path, run, cause):
    repo = wrapped_repo(tmp_path, run, top=IMPATIENT)
    assert cause in repo.error("run")
    wait_until(lambda: not processes_at_work_in(tmp_path))


@pytest.mark.parametrize("files, cause", [
    ({}, "main.input"), ({"main.input": "1 down left\n2 down lfet"}, "main.input:2")])
def test_bad_input_names_its_file(tmp_path, files, cause):
    repo = wrapped_repo(tmp_path, square(), files, tables=scene("main", "", input="main.input"))
    assert cause in repo.error("run")


def unwrapped_repo(scratch, run):
    repo = Repo.create(scratch / "game", scratch)
    repo.commit("Start", {"perf.toml": wrapped_config(run).replace("wrap = true\n", "")})
    return repo


def test_a_game_that_draws_and_never_greets_is_told_to_wrap(tmp_path, display):
    repo = unwrapped_repo(tmp_path, square())
    repo.env["DISPLAY"] = display
    error = repo.error("run")
    assert "draws frames, but never greets" in error and "wrap = true" in error


def test_a_game_that_greets_after_a_loading_screen_is_waited_for(tmp_path, display):
    repo = unwrapped_repo(tmp_path, square(way="late_greeter"))
    repo.env["DISPLAY"] = display
    [case] = run_cases(repo, rounds=1)
    assert (case["scene"], values(case, "frame_ms")) == ("loaded", {7})
