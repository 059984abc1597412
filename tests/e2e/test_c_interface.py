"""The installed library, from C and from Python: linking it, its loop, and docs/c.md."""
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from harness import GAMES, ROOT, config, conforms
from installed import STRICT_C, game_repo, install_library, shell
from newcomer import broken_by, follow

FIRST_RELEASE = "55654f7"
SETUP = {"op": "setup", "scene": "sum", "entities": 5, "width": 4, "height": 2, "seed": 1}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install_library(tmp_path_factory.mktemp("library"))


def step(frames):
    return {"op": "step", "frames": frames}


def talk(prefix, command, *requests):
    """The replies, with the greeting first."""
    env = {"PERFD_BENCH": "1", "LD_LIBRARY_PATH": prefix / "lib",
           "PYTHONPATH": prefix / "share/perfd/example-python"}
    said = subprocess.run(command, input="".join(json.dumps(one) + "\n" for one in requests),
                          env=env, text=True, capture_output=True, check=True).stdout
    replies = [json.loads(line) for line in re.findall("@perfd (.*)", said)]
    assert all(conforms(reply, "protocol.schema.json") for reply in replies)
    return replies


def python(source):
    return [sys.executable, "-B", "-c", "import perfd\n" + source]


def test_the_c_example_goes_from_the_docs_to_a_caught_regression(tmp_path, prefix):
    game = game_repo(tmp_path, prefix, "example-c")
    assert "ok       determinism" in follow(game, "c.md", "echo fireflies")
    glow = "fill(game, (SDL_Rect){fly->x - 1, fly->y - 1, 3, 3}, 230, 240, 90);"
    assert "draw_calls.mean" in broken_by(game, "fireflies.c", glow, glow + glow)


def test_the_python_example_goes_from_the_docs_to_a_caught_regression(tmp_path, prefix):
    game = game_repo(tmp_path, prefix, "example-python")
    game.env.update(LD_LIBRARY_PATH=str(prefix / "lib"),
                    PATH=f"{os.path.dirname(sys.executable)}:{game.env['PATH']}")
    follow(game, "c.md", "echo __pycache__")
    # It costs too little time for a budget on that to fail first, and end the gate.
    assert "cells_judged.mean" in broken_by(game, "life.py", "list(crowds)",
                                            "[*crowds, *self.alive]")


@pytest.mark.parametrize("flags, packages, is_shared", [
    ("-O2", "perfd", True),
    ("-O0", "perfd-static", False),
    ("-O2 -static", "--static perfd", False),
])
def test_a_c_compiler_links_it_by_pkg_config(tmp_path, prefix, flags, packages, is_shared):
    game = game_repo(tmp_path, prefix)
    shell(game, f"cc {STRICT_C} {flags} {GAMES}/tally.c $(pkg-config --cflags --libs {packages})")
    assert ("[libperfd.so.1]" in shell(game, "readelf -d a.out")) == is_shared

    greeting, size, frames, capture, refusal = talk(
        prefix, game.path / "a.out", SETUP, step(2), {"op": "capture", "path": f"{tmp_path}/frame"},
        {**SETUP, "params": {"complaint": "no such level"}})
    assert greeting.get("debug") == (True if flags == "-O0" else None)
    assert size == {"width": 2, "height": 1}
    assert frames["channels"].keys() == {"frame_ms", "update_ms", "additions"}
    assert frames["channels"]["additions"] == [5, 5]
    assert frames["scopes"].keys() == {"update/wait", "update/wait/add"}
    assert int(capture["state_hash"], 16) == 31 ** 10 + sum(7 * 31 ** n for n in range(10))
    assert (tmp_path / "frame").read_bytes() == b"P6\n2 1\n255\n" + 6 * b"\n"
    assert refusal == {"error": "no such level"}


def test_the_shared_library_exports_the_header_and_no_more(prefix):
    exported = subprocess.check_output(["nm", "-Dj", "--defined-only", prefix / "lib/libperfd.so"])
    header = re.sub("//.*", "", (prefix / "include/perfd/bench.h").read_text())
    assert set(exported.decode().split()) == set(re.findall(r"(perfd_\w+)\(", header))


def test_a_cmake_project_needs_only_c(tmp_path, prefix):
    game = game_repo(tmp_path, prefix, "example-c")
    with (game.path / "CMakeLists.txt").open("a") as lists:
        lists.write(f"add_executable(tally {GAMES}/tally.c)\n"
                    "target_link_libraries(tally PRIVATE perfd::shared)\n")
    shell(game, "cmake -B found && cmake --build found")
    for program in ("fireflies", "tally"):
        assert program in shell(game, f"found/{program}", PERFD_BENCH="1", SDL_VIDEODRIVER="dummy")

    # Compiling the library once more would take long, so this only asks how it would be linked.
    shell(game, "cmake -B fetched -G Ninja -DPERFD_GIT_URL=unused "
                f"-DFETCHCONTENT_SOURCE_DIR_PERFD={ROOT}")
    link = shell(game, "ninja -C fetched -t commands -s fireflies")
    assert "libperfd_bench.a" in link and "-lstdc++" in link


def test_a_game_of_the_first_release_works_unchanged(tmp_path, prefix):
    shown = subprocess.run(["git", "show", f"{FIRST_RELEASE}:game/bench/example/sparks.cpp"],
                           cwd=ROOT, text=True, capture_output=True)
    if shown.returncode != 0:
        pytest.skip(f"this clone lacks the commit {FIRST_RELEASE}")
    game = game_repo(tmp_path, prefix)
    [counting] = prefix.glob("lib/perfd/**/count_allocations*.o")
    game.commit("Start", {"sparks.cpp": shown.stdout, "perf.toml": config(
        f'build = "c++ -std=c++17 -I{prefix}/include sparks.cpp {counting} '
        f'-L{prefix}/lib -lperfd_bench"', run="./a.out",
        budgets='[[budgets]]\nmetric = "allocations.mean"\nmax_increase = 0\n'
                '[[budgets]]\nmetric = "scope_ms.mean"\nscope = "update/bounce"\nmax = 1e6\n')})
    scope = 'const bench::Scope scope{"bounce"};'
    assert broken_by(game, "sparks.cpp", scope, scope + "sparks_ = std::vector(sparks_);") == {
        "allocations.mean"}


def test_the_loop_plays_only_the_frames_that_are_asked_for(prefix):
    replies = talk(prefix, python("""
frames = 0
def load(*case):
    assert perfd.frame() and perfd.param("fog") == "true" and perfd.param("rain") is None
    perfd.phase(perfd.DRAW)
perfd.scene("sum", load)
perfd.counter("frames", lambda: frames)
while perfd.frame():
    frames += 1
assert frames == 3 and not perfd.frame()
"""), {**SETUP, "params": {"fog": True}}, step(2), {"op": "capture"}, step(1),
        {"op": "quit"}, step(9))
    assert [reply["channels"]["frames"] for reply in replies[2::2]] == [[1, 2], [3]]


def test_the_first_frames_phases_are_channels_and_others_are_scopes(prefix):
    _, _, *steps = talk(prefix, python("""
perfd.scene("sum", lambda *case: None)
phases = iter([perfd.UPDATE, perfd.DRAW])
while perfd.frame():
    with perfd.scope("input"):
        pass
    perfd.phase(next(phases))
"""), SETUP, step(1), step(1))
    assert [set(one["channels"]) for one in steps] == 2 * [{"frame_ms", "update_ms"}]
    assert [set(one["scopes"]) for one in steps] == [{"input"}, {"input", "draw"}]
    assert steps[1]["channels"]["update_ms"] == [0]


@pytest.mark.parametrize("before, in_frame, complaint", [
    ("perfd.fail('no display')", "pass", "no display"),
    ("perfd.counter('broken', lambda: 1 / 0)", "pass", "ZeroDivisionError"),
    ("", "perfd.fail('out of fuel')", "out of fuel"),
    ("", "perfd.phase(3)", "no phase 3"),
    ("", "perfd.counter('late', int)", "perfd_counter must come before the first perfd_frame"),
    ("", "with perfd.scope('all'): perfd.phase(0)", '"all" open as a phase begins'),
])
def test_a_failure_reaches_the_driver(prefix, before, in_frame, complaint):
    replies = talk(prefix, python(f"{before}\nperfd.scene('sum', lambda *case: None)\n"
                                  f"while perfd.frame():\n    {in_frame}"), SETUP, step(2))
    [error] = [reply["error"] for reply in replies if "error" in reply]
    assert complaint in error


def test_the_loop_speaks_over_tcp(tmp_path, prefix):
    game = game_repo(tmp_path, prefix)
    shutil.copy(GAMES / "tally.c", game.path)
    shell(game, "cc tally.c $(pkg-config --cflags --libs perfd-static)")
    game.commit(files={"perf.toml": config('transport = "tcp"', run="./a.out </dev/null")})
    assert len(game.json("run", "--rounds", 1)["cases"]) == 2
