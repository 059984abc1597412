"""Real samples of a real program. Each edit at least doubles the frame, so noise cannot hide it."""
import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest

from harness import BIN, GAMES, Repo, config, failures

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the profiler needs x86-64")

GAME, LIBRARY = "src/orchard.cpp", "src/orchard_library.cpp"
SOURCES = {name: (GAMES / Path(name).name).read_text() for name in (GAME, LIBRARY)}


def budget(metric, limit='max_increase = "20%"'):
    return f'[[budgets]]\nmetric = "{metric}"\n{limit}\n'


def rules(flags="-g", budgets=budget("frame_ms.median"), run="./orchard", suite=""):
    build = (f"g++ -O2 {flags} -shared -fPIC {LIBRARY} -o libripen.so && "
             f"g++ -O2 -fomit-frame-pointer {flags} {GAME} -L. -lripen -o orchard")
    return config(f'build = "{build}"', 'env = { LD_LIBRARY_PATH = "." }\n' + suite, budgets, run)


def plant_orchard(folder, scratch, **options):
    repo = Repo.create(folder, scratch)
    repo.commit("Plant", {**SOURCES, "perf.toml": rules(**options), ".gitignore": "orchard\n*.so"})
    return repo


@pytest.fixture
def orchard(tmp_path):
    return lambda **options: plant_orchard(tmp_path / "orchard", tmp_path, **options)


def slowed(mark, amount=30):
    return {name: text.replace(f"/* {mark} */ 0", f"/* {mark} */ {amount}")
            for name, text in SOURCES.items()}


def line_of(text, file=GAME):
    return next(number for number, line in enumerate(SOURCES[file].split("\n"), 1) if text in line)


def gate(repo, *flags):
    return repo.json("gate", "--base", "HEAD~", *flags, status=1)


def first_function(report):
    return failures(report)[0]["functions"][0]


@pytest.mark.parametrize("mark, name, line_text, via", [
    ("inlined", "orchard::Basket::weigh", "/* inlined */", None),
    ("thread", "orchard::prune", "/* thread */", None),
    ("process", "orchard::press_cider", "/* process */", None),
    ("sleep", "orchard::rest", "usleep(", "[wait: sleep]"),
    ("epoll", "orchard::listen", "/* epoll */", "[wait: socket or timer]"),
    ("libc", "orchard::clear_ground", "std::memset(", "memset"),
    ("generated", "orchard::cast_spell", "/* generated */", "[generated code]"),
    ("library", "ripen", "/* library */", None)])
def test_a_failure_names_the_function_and_the_line(orchard, mark, name, line_text, via):
    repo = orchard(run="./orchard; exit")
    repo.commit(files=slowed(mark))
    report = gate(repo)
    file = LIBRARY if mark == "library" else GAME
    line = line_of(line_text, file)
    found = first_function(report)
    assert [found[key] for key in ("name", "file", "line", "via", "changed")] == [
        name, file, line, via, True]
    assert found["delta_ms"] > 0 and found == report["profile"]["functions"][0]
    assert re.search(rf"look at {name} \(\+[0-9.]+ ms\), {file}:{line}\.$", report["summary"])


def test_every_report_says_it_and_what_was_touched_instead(orchard):
    repo = orchard()
    edited = slowed("elsewhere")
    edited[GAME] = edited[GAME].replace("// As the threads", "// Like the threads")
    repo.commit(files=edited)
    repo.env["GITHUB_ACTIONS"] = "true"
    saved = repo.scratch / "saved"
    done = repo.perfctl("gate", "--base", "HEAD~", "--save", saved, status=1)
    line = line_of("WORK(depth_of_roots")
    assert re.search(rf"Functions +orchard::dig +\+[0-9.]+ ms  {GAME}:{line}, called from "
                     "orchard::play_frame", done.stdout), done.stdout
    cause = line_of("/* elsewhere */")
    assert f"nothing that grew was touched; the change is in {GAME}:{cause}" in done.stdout
    assert f"\n::error file={GAME},line={line},title=perfd%3A orchard%3A%3Adig +" in done.stderr

    assert first_function(json.loads((saved / "report.json").read_text()))["changed"] is False
    assert "**Functions:** orchard::dig" in (saved / "report.md").read_text()
    case = xml.parse(saved / "junit.xml").find(".//testcase[failure]")
    assert (case.get("file"), case.get("line")) == (GAME, str(line))
    assert "orchard::dig" in (saved / "profile.html").read_text()
    for side in "base", "head":
        stacks = (saved / f"{side}.folded").read_text()
        assert re.fullmatch(r"(.+ [0-9]+\n)+", stacks)
        assert "main thread;main;orchard::play_frame;orchard::dig " in stacks


def test_a_hitch_is_profiled_in_its_own_frame(orchard):
    repo = orchard(budgets=budget("frame_ms.max", 'max_increase = "100%"'))
    repo.commit(files=slowed("hitch"))
    report = gate(repo)
    assert first_function(report)["name"] == "orchard::storm"
    # The game counts the two frames of its warm-up.
    assert 5 in report["profile"]["hitch_frames"]


def test_new_allocations_are_counted_where_they_are_made(orchard):
    repo = orchard(budgets=budget("allocations.max", "max = 0"))
    repo.commit(files=slowed("allocation", 3))
    report = gate(repo)
    line = line_of("new std::array")
    assert [(one["name"], one["line"], one["delta"], one["unit"], one["delta_ms"])
            for one in failures(report)[0]["functions"]] == [
                ("orchard::plant", line, 3, "allocations", None)]
    assert report["summary"].endswith(f"look at orchard::plant (+3 allocations), {GAME}:{line}.")
    sizes = repo.json("profile", "HEAD~", "--metric", "allocated_kb.mean", "--time-limit", "3")
    assert [(one["name"], one["delta"]) for one in sizes["functions"]] == [("orchard::plant", 6)]


@pytest.mark.parametrize("flags, named, advice", [
    ("-s", [], "orchard is stripped, so its functions have no names; build it with -g"),
    ("", ["orchard::prune"], "has no debug information"),
    ("-g1 -flto", ["prune"], ""),
    ("-gdwarf-4 -gz", ["orchard::prune"], "")])
def test_a_build_gives_what_it_has_and_is_told_what_it_lacks(orchard, flags, named, advice):
    repo = orchard(flags=flags)
    repo.commit(files=slowed("thread"))
    report = gate(repo)
    names = [one["name"] for one in failures(report)[0]["functions"][:1]]
    assert len(names) == len(named) and all(map(str.endswith, names, named))
    notes = "".join(report["profile"]["notes"])
    assert advice in notes and bool(notes) == bool(advice)


@pytest.mark.parametrize("forbidden", ["perf_event_open", "perf_event_open,ptrace"])
def test_an_ordinary_user_needs_only_ptrace_and_the_verdict_not_even_that(forbidden):
    # Pytest's own folders are closed to other users, and so may the build's be.
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        repo = plant_orchard(home / "orchard", home)
        repo.commit(files=slowed("inlined"))
        for program in "perfctl", "without_calls":
            shutil.copy(BIN / program, home)
        repo.env = {key: value for key, value in repo.env.items() if "SAN_OPTIONS" not in key}
        user = {}
        if os.geteuid() == 0:
            user = {"user": 65534, "group": 65534, "extra_groups": []}
            subprocess.run(["chown", "-R", "65534:65534", home], check=True)
        done = subprocess.run(
            [home / "without_calls", forbidden, home / "perfctl", "gate", "--base", "HEAD~"],
            cwd=repo.path, env=repo.env, capture_output=True, text=True, **user)
    assert done.returncode == 1, done.stderr
    if "ptrace" in forbidden:
        assert "Profile    not profiled: ptrace is not allowed here" in done.stdout
    else:
        assert "look at orchard::Basket::weigh" in done.stdout


def test_a_game_that_dies_only_under_the_profiler_keeps_its_verdict(orchard):
    # The profiler's rounds are the only ones that trace the game.
    watcher = ("(until grep -qs 'TracerPid:.[1-9]' /proc/$$/status; do sleep 0.01; done; "
               "kill -KILL $$) & exec ./orchard")
    repo = orchard(run=watcher)
    repo.commit(files=slowed("inlined"))
    report = gate(repo)
    assert report["verdict"] == "fail" and failures(report)[0]["functions"] == []
    assert report["profile"]["notes"][0].startswith("not profiled: ")


def test_the_flag_turns_it_off_and_games_may_play_apart(orchard):
    repo = orchard()
    repo.commit(files=slowed("inlined"))
    report = gate(repo, "--no-profile")
    assert "profile" not in report and failures(report)[0]["functions"] == []
    assert first_function(gate(repo, "--whole-rounds"))["name"] == "orchard::Basket::weigh"


def test_the_command_profiles_one_build_or_two(orchard):
    repo = orchard()
    repo.write(slowed("thread"))
    alone = repo.json("profile", "--time-limit", "2")
    assert not alone["paired"] and alone["functions"][0]["base"] is None
    assert "orchard::prune" in [one["name"] for one in alone["functions"][:2]]

    repo.commit()
    saved = repo.scratch / "saved"
    text = repo.perfctl("profile", "HEAD", "HEAD~", "--time-limit", "4", "--save", saved).stdout
    assert re.search(r"\n +-[0-9.]+ .* orchard::prune ", text)
    assert sorted(path.name for path in saved.iterdir()) == [
        "base.folded", "head.folded", "profile.html"]
    assert "a profile cannot explain draw_calls.max" in repo.error(
        "profile", "--metric", "draw_calls.max")


def test_bisection_and_shards_name_it(orchard):
    repo = orchard()
    culprit = repo.commit(files=slowed("inlined"))
    repo.commit("Harmless")
    share, = [one for one in repo.json("bisect", "HEAD~2", "HEAD")["shares"]
              if one["commit"] == culprit]
    assert share["changes"][0]["functions"][0]["name"] == "orchard::Basket::weigh"
    assert "look at orchard::Basket::weigh" in share["summary"] and share["profile"]["tree"]

    shard = repo.scratch / "shard"
    repo.perfctl("gate", "--base", "HEAD~2", "--shard", "1/1", "--save", shard, status=1)
    assert first_function(repo.json("merge", shard, status=1))["name"] == "orchard::Basket::weigh"


def test_an_alert_keeps_its_function_and_its_profile(orchard, serve):
    repo = orchard()
    culprit = repo.commit(files=slowed("inlined"))
    server = serve(repo)
    server.settle(culprit)
    alert, = server.get("alerts")["alerts"]
    assert "look at orchard::Basket::weigh" in alert["summary"]
    assert server.get(f"comparisons/{alert['comparison']}")["report"]["profile"]["tree"]
    assert "Functions  orchard::Basket::weigh" in repo.perfctl("alerts", "show", alert["id"]).stdout
    stored = repo.perfctl("diff", "HEAD~", "HEAD", status=1)
    assert "From http" in stored.stderr and "look at orchard::Basket::weigh" in stored.stdout
