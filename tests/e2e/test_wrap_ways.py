"""What the wrapper does for each way of presenting a frame."""
import json

import pytest

from harness import conforms
from wrapped import (BACKGROUND, PLAYER_COLOURS, RED, WAYS, by_scene, hashes, picture, read_log,
                     run_cases, scene, square, values, wrapped_repo)

# With two frames of warm-up, and ten that are measured.
LAST_FRAME = 12

each_way = pytest.mark.parametrize("way", WAYS)


def check_pictures(plain, busy):
    # Only a window that may be resized gets the case's size.
    for case, size in (plain, (160, 120)), (busy, (200, 150)):
        shown = picture(case)
        assert shown.size == size
        assert case["rounds"][0]["framebuffer"] == "%dx%d" % size
        assert (shown[0, 0], shown[7, 7], shown[0, size[1] - 1]) == (RED, RED, BACKGROUND)
        assert shown.find(PLAYER_COLOURS[0]) == (40, 40)
        assert len(hashes(case)) == 1
    assert hashes(plain) != hashes(busy)


def check_counters(way, plain, busy):
    assert (values(plain, "allocations"), values(busy, "allocations")) == ({0}, {7})
    assert values(busy, "allocated_kb") == {7}
    assert min(values(plain, "frame_ms")) > 0 and min(values(plain, "slept_ms")) > 16
    if way == "sdl_surface":
        assert "draw_calls" not in plain["rounds"][0]["channels"]
        return
    # SDL's renderer gathers all of its boxes into one call.
    calls = ({1}, {1}) if way == "sdl_renderer" else ({23}, {33})
    assert (values(plain, "draw_calls"), values(busy, "draw_calls")) == calls
    assert (values(plain, "texture_kb"), values(busy, "texture_kb")) == ({0}, {64})


@each_way
def test_pictures_are_right_and_repeat_and_counters_are_exact(tmp_path, way):
    busy = "--resizable --particles 30 --allocations 7 --texture-kb 64"
    repo = wrapped_repo(tmp_path, square(way=way), size="200x150",
                        tables=scene("plain", "") + scene("busy", busy))
    cases = by_scene(run_cases(repo))
    assert conforms(json.loads((repo.path / "a.run.json").read_text()), "run.schema.json")
    check_pictures(**cases)
    check_counters(way, **cases)


@each_way
def test_input_arrives_at_its_frame_and_the_clock_ticks_evenly(tmp_path, way):
    log = tmp_path / "log"
    moves = "3 move 100 20\n5 hold down 3\n9 tap mouse_left\n10 down left\n"
    repo = wrapped_repo(tmp_path, square(f"--log {log}", way), {"main.input": moves},
                        tables=scene("main", "", input="main.input"))
    [case] = run_cases(repo, rounds=1)

    frames = read_log(log)[:LAST_FRAME + 1]
    assert [frame["player"] for frame in frames] == [
        *[(40, 40)] * 3, *[(100, 20)] * 2, (100, 21), (100, 22), *[(100, 23)] * 3,
        (99, 23), (98, 23), (97, 23)]
    assert [frame["clicks"] for frame in frames] == [0] * 9 + [1] * 4
    ticks = [after["ms"] - before["ms"] for before, after in zip(frames[1:], frames[2:])]
    assert ticks == pytest.approx([1000 / 60] * len(ticks), abs=0.01)
    assert picture(case).find(PLAYER_COLOURS[1]) == (97, 23)


@each_way
def test_two_builds_side_by_side_each_get_their_own_input(tmp_path, way):
    repo = wrapped_repo(tmp_path, square(way=way), {"main.input": "4 hold right 100"},
                        suite='cores = "all"', tables=scene("main", "", input="main.input"))
    repo.write({"main.input": f"{LAST_FRAME} down down\n{LAST_FRAME + 1} down mouse_left"})
    repo.perfctl("gate", "--base", "HEAD", "--save", tmp_path / "saved")

    for side, place in ("base", (49, 40)), ("head", (40, 41)):
        [case] = json.loads((tmp_path / f"saved/{side}.run.json").read_text())["cases"]
        assert picture(case).find(PLAYER_COLOURS[0]) == place
        assert len({one["state_hash"] for one in case["lockstep_rounds"]}) == 1


@pytest.mark.parametrize("way", ["glx", "vulkan", "sdl_surface"])
def test_a_game_that_blocks_for_a_key_gets_it_from_the_file(tmp_path, way):
    repo = wrapped_repo(tmp_path, square("--wait-at 3", way), {"main.input": "9 tap space"},
                        tables=scene("main", "", input="main.input"))
    [case] = run_cases(repo)
    assert len(hashes(case)) == 1 and picture(case).find(PLAYER_COLOURS[0]) == (40, 40)
