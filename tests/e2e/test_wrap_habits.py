"""The habits of real games that stand in the way of playing the same frames twice."""
import os
import pwd
import shutil
from pathlib import Path

import pytest

from wrapped import (PLAYER_COLOURS, by_scene, hashes, picture, read_log, run_cases, scene, square,
                     values, wrapped_config, wrapped_repo)


@pytest.mark.parametrize("habit", [
    "--loader", "--limiter spin", "--limiter none", "--read-stdin", "--worker", "--render-thread"])
def test_a_game_repeats_in_spite_of(tmp_path, habit):
    [case] = run_cases(wrapped_repo(tmp_path, square(habit)), rounds=3)
    assert len(hashes(case)) == 1
    # Or equal loading screens would do.
    assert picture(case).find(PLAYER_COLOURS[0]) == (40, 40)


@pytest.mark.parametrize("source", ["thread", "random_device", "urandom", "getrandom", "getpid"])
def test_randomness_follows_the_seed(tmp_path, source):
    repo = wrapped_repo(tmp_path, square(f"--random {source}"), suite="seed = 1")
    [first] = run_cases(repo)
    toml = (repo.path / "perf.toml").read_text()
    repo.write({"perf.toml": toml.replace("seed = 1", "seed = 2")})
    [second] = run_cases(repo, rounds=1)
    assert len(hashes(first)) == 1 and hashes(first) != hashes(second)


def test_perls_hashes_keep_their_order(tmp_path):
    script = "my %letters = map { $_ => 1 } 'a' .. 'z'; print keys %letters, qq(\\n);"
    repo = wrapped_repo(tmp_path, f"perl order.pl >>orders; {square()}", {"order.pl": script})
    run_cases(repo)
    orders = (repo.path / "orders").read_text().split()
    assert len(orders) > 1 and len(set(orders)) == 1


def test_the_picture_moves_and_skipped_frames_are_played(tmp_path):
    scenes = scene("now", "") + scene("later", "", skip_frames=5)
    repo = wrapped_repo(tmp_path, square(), tables=scenes, frames=10)
    cases = by_scene(run_cases(repo, rounds=1))
    repo.write({"perf.toml": wrapped_config(square(), frames=15)})
    [longer] = run_cases(repo, rounds=1)
    assert hashes(cases["now"]) != hashes(cases["later"]) == hashes(longer)


def test_a_limiters_sleep_is_skipped_and_counted(tmp_path):
    repo = wrapped_repo(tmp_path, square(),
                        tables=scene("limited", "") + scene("free", "--limiter none"))
    cases = by_scene(run_cases(repo, rounds=1))
    assert {round(ms, 1) for ms in values(cases["limited"], "slept_ms")} == {16.7}
    assert values(cases["free"], "slept_ms") == {0}


@pytest.mark.parametrize("call", ["epoll", "pselect"])
def test_an_event_loops_wait_is_a_sleep_too(tmp_path, call):
    [case] = run_cases(wrapped_repo(tmp_path, square(f"--limiter {call}")), rounds=1)
    assert {int(ms) for ms in values(case, "slept_ms")} == {16}


def repo_with_library(scratch, source, links="-lX11"):
    run = f'LD_PRELOAD="$LD_PRELOAD:./library.so" {square(way="glx_loaded")}'
    return wrapped_repo(scratch, run, {"library.c": source},
                        top=f'build = "cc -shared -fPIC library.c -o library.so {links}"')


def test_a_librarys_pointer_may_be_named_like_a_function_of_opengl(tmp_path):
    loader = """
        #include <dlfcn.h>
        void* glDrawElements;
        __attribute__((constructor)) static void load(void) {
          glDrawElements = dlsym(dlopen("libGL.so.1", RTLD_NOW), "glDrawElements");
        }
    """
    [case] = run_cases(repo_with_library(tmp_path, loader), rounds=1)
    assert values(case, "draw_calls") == {23}


def test_a_texture_is_counted_until_it_or_its_context_is_gone(tmp_path):
    repo = repo_with_library(tmp_path, """
        #include <GL/glx.h>
        static void make_texture(GLuint name, int side) {
          glBindTexture(GL_TEXTURE_2D, name);
          glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, 0);
        }
        __attribute__((constructor)) static void load(void) {
          Display* display = XOpenDisplay(0);
          XVisualInfo* visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, 0});
          GLXContext kept = glXCreateContext(display, visual, 0, True);
          GLXContext lost = glXCreateContext(display, visual, 0, True);
          glXMakeCurrent(display, DefaultRootWindow(display), kept);
          make_texture(101, 16);
          make_texture(102, 32);
          glDeleteTextures(1, (GLuint[]){102});
          glXMakeCurrent(display, DefaultRootWindow(display), lost);
          make_texture(103, 64);
          glXMakeCurrent(display, None, 0);
          glXDestroyContext(display, lost);
        }
    """, "-lX11 -lGL")
    [case] = run_cases(repo, rounds=1)
    assert values(case, "texture_kb") == {1}


def test_the_clock_stands_while_another_thread_waits_for_the_display(tmp_path):
    repo = repo_with_library(tmp_path, """
        #include <X11/Xlib.h>
        #include <pthread.h>
        #include <stdio.h>
        #include <sys/time.h>
        #include <unistd.h>
        static void* ask(void* unused) {
          Display* display = XOpenDisplay(0);
          usleep(100000);
          struct timeval before, after;
          gettimeofday(&before, 0);
          for (int asked = 0; asked < 2000; ++asked) XSync(display, False);
          gettimeofday(&after, 0);
          FILE* file = fopen("clock", "w");
          fputs(timercmp(&before, &after, !=) ? "moved" : "stood", file);
          fclose(file);
          return unused;
        }
        __attribute__((constructor)) static void start(void) {
          pthread_create(&(pthread_t){0}, 0, ask, 0);
        }
    """)
    run_cases(repo, rounds=1)
    assert (repo.path / "clock").read_text() == "stood"


def test_the_time_that_a_joined_thread_slept_has_passed_for_the_main_one(tmp_path):
    log = tmp_path / "log"
    [case] = run_cases(wrapped_repo(tmp_path, square(f"--sleeper --log {log}")))
    frames = read_log(log)
    assert 500 <= frames[3]["ms"] - frames[2]["ms"] < 550 and len(hashes(case)) == 1


@pytest.mark.parametrize("found_by", ["home", "passwd"])
def test_saves_reach_neither_the_next_round_nor_the_users_home(tmp_path, found_by):
    repo = wrapped_repo(tmp_path, square(f"--save {found_by}"))
    users = Path(repo.env["HOME"]) / ".square-save"
    users.write_text("+++")
    [case] = run_cases(repo)
    assert len(hashes(case)) == 1 and users.read_text() == "+++"
    assert not (Path(pwd.getpwuid(os.getuid()).pw_dir) / ".square-save").exists()
    assert list(tmp_path.rglob(".square-save")) == [users]


def test_a_game_that_cannot_repeat_is_measured_and_does_not_seem_to(tmp_path):
    repo = wrapped_repo(tmp_path, square(), tables=(
        scene("within", "--uptime-from 12") + scene("after", "--uptime-from 13")))
    cases = by_scene(run_cases(repo))
    assert (len(hashes(cases["within"])), len(hashes(cases["after"]))) == (2, 1)


def test_another_path_of_play_changes_the_hash_from_its_frame_on(tmp_path):
    repo = wrapped_repo(tmp_path, square(), tables=(
        scene("straight", "") + scene("within", "--detour-from 12")
        + scene("after", "--detour-from 13")))
    cases = by_scene(run_cases(repo, rounds=1))
    assert hashes(cases["after"]) == hashes(cases["straight"]) != hashes(cases["within"])


def test_a_packaged_game_repeats_in_play_from_a_file(tmp_path):
    game = shutil.which("chromium-bsu", path=f"{os.environ['PATH']}:/usr/games")
    start = "5 tap return\n"
    files = {"idle.input": start, "fight.input": start + "20 hold left 20\n25 hold space 30\n"}
    repo = wrapped_repo(tmp_path, f"{game} --window --vidmode 0", files, tables="".join(
        scene(name, "", input=f"{name}.input", skip_frames=40) for name in ("idle", "fight")))
    [fight] = run_cases(repo, "--scene", "fight")
    [idle] = run_cases(repo, "--scene", "idle", rounds=1)
    assert len(hashes(fight)) == 1 and hashes(fight) != hashes(idle)
    first, second = (one["channels"]["draw_calls"] for one in fight["rounds"])
    assert first == second and min(first) > 10
