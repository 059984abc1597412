"""Commits from before perf.toml. The scripted adapter is the harness, and game.json the game."""
import contextlib
import fcntl
import json
import os
import sys

import pytest

from harness import GAMES, Repo, config, failures, wait_until

ADAPTER = (GAMES / "scripted.py").read_text()
RUN = f"{sys.executable} -S perf/adapter.py"


def toml(top="", harness='["./perf/"]', **options):
    return config(f"harness = {harness}\n{top}", run=RUN, entities="[10]", **options)


def harness(top="", extra_ms=0, **options):
    """With `extra_ms`, it has any game do that much more in each frame."""
    adapter = ADAPTER.replace('script.get("ai_ms", 1)', f'script.get("ai_ms", 1) + {extra_ms}')
    return {"perf.toml": toml(top, **options), "perf/adapter.py": adapter}


def game(**script):
    return {"scenes": [{"name": "pause"}], **script}


@pytest.fixture
def old(tmp_path):
    """A game that has never heard of perfd, whose one commit is tagged v1."""
    repo = Repo.create(tmp_path / "an old game's repo", tmp_path)
    repo.commit("Start", {".gitignore": ".launches\n*.local\n"}, game())
    repo.git("tag", "v1")
    return repo


def run_v1(repo):
    return repo.perfctl("run", "--rev", "v1", "--rounds", 1).stdout


def borrowed(commit, lender):
    return f"{commit[:10]} has no perf.toml, so it was measured with the harness of {lender}"


def test_the_commit_that_adopts_perfd_passes_its_gate_from_any_checkout(old):
    base = old.git("rev-parse", "HEAD")
    old.git("switch", "-c", "adopt")
    head = old.commit("Adopt perfd", harness())
    report = old.json("gate")
    assert report["warnings"] == ["in the base, " + borrowed(base, "the working tree")]
    assert not report["base"]["dirty"]

    old.git("switch", "--detach", "v1")
    assert borrowed(base, head[:10]) in old.perfctl("gate", "--head", "adopt").stdout
    # And the other way round, for a working tree that has none.
    old.write(script=game(ai_ms=2))
    assert failures(old.json("diff", "adopt", status=1))
    assert old.git("status", "--porcelain") == "M game.json"
    assert "there is no perf.toml in" in old.error("run", "--rev", "v1")


def test_bisect_takes_the_harness_from_ignored_files_or_from_the_bad_commit(old):
    culprit = old.commit("Think harder", script=game(ai_ms=2))
    old.commit()
    (old.path / ".git/info/exclude").write_text("perf*\n")
    old.write(harness())
    found = old.json("bisect", "v1", "main", "--no-profile")
    assert found["culprit"] == culprit
    assert borrowed(old.git("rev-parse", "v1"), "the working tree") in found["warnings"]
    # A copy of the working tree needs them too.
    assert failures(old.json("gate", "--base", "v1", "--no-profile", status=1))

    (old.path / ".git/info/exclude").write_text("")
    old.commit("Adopt perfd")
    later = old.commit("Think harder still", script=game(ai_ms=3))
    old.git("switch", "--detach", "v1")
    found = old.json("bisect", "v1", "main", "--no-profile")
    assert [share["commit"] for share in found["shares"]] == [culprit, later]


def test_bisect_says_when_the_harness_may_be_all_that_differs(old):
    adoption = old.commit("Adopt perfd", harness(extra_ms=1))
    old.write(harness())
    text = old.perfctl("bisect", "v1", "main", "--no-profile").stdout
    assert f"{adoption[:10]} has a harness of its own" in text


def test_a_commit_with_its_own_perf_toml_gets_no_overlay(old):
    old.commit("Adopt perfd", harness('build = "test ! -e perf/new"'))
    old.write({"perf/new": "", "perf/adapter.py": "raise SystemExit(1)"})
    assert "harness" not in old.perfctl("run", "--rev", "HEAD", "--rounds", 1).stdout


def test_a_build_is_reused_only_under_the_same_files(old):
    builds = old.scratch / "builds"
    files = harness(f'build = "echo $(ls -F perf) >> {builds}"')
    old.write({**files, "perf/tool": "1"})
    run_v1(old)
    old.write({"perf.toml": files["perf.toml"].replace('"./perf/"', '"perf"').replace("3%", "4%")})
    run_v1(old)
    old.write({"perf/tool": "2"})
    run_v1(old)
    (old.path / "perf/tool").chmod(0o755)
    run_v1(old)
    assert builds.read_text().splitlines() == ["adapter.py tool"] * 2 + ["adapter.py tool*"]


def test_a_reused_checkout_has_no_stale_file_and_make_sees_what_changed(old):
    log = old.scratch / "log"
    old.commit(files={"rules": "old", "Makefile": (
        f"all: made.local\n\techo $$(ls perf) >> {log}\n"
        f"made.local: rules\n\tcp rules $@; echo made $$(cat rules) >> {log}\n")})
    old.git("tag", "-f", "v1")

    def built_by(paths):
        old.write(harness('build = "make"', harness=paths))
        log.write_text("")
        # Of the checkouts, only the first is left to choose.
        with hold_other_checkouts(old):
            run_v1(old)
        return log.read_text().splitlines()

    old.write({"rules": "new", "perf/stale.local": ""})
    assert built_by('["perf", "rules"]') == ["made new", "adapter.py stale.local"]
    (old.path / "perf/stale.local").unlink()
    assert built_by('["perf", "rules"]') == ["adapter.py"]
    old.write({"rules": "newer"})
    assert built_by('["perf", "rules"]') == ["made newer", "adapter.py"]
    assert built_by('["perf"]') == ["made old", "adapter.py"]


@contextlib.contextmanager
def hold_other_checkouts(repo):
    with contextlib.ExitStack() as held:
        for lock in repo.scratch.glob(".cache/perfd/*/checkouts/[1-9].lock"):
            fcntl.flock(held.enter_context(lock.open()), fcntl.LOCK_EX)
        yield


def test_an_overlay_stays_inside_the_checkout(old):
    outside = old.scratch / "outside"
    old.write({"../outside/file": "mine", "real/kept": "", "blocked": ""})
    for link, target in [("perf", outside), ("file", outside / "file"), ("alias", "real")]:
        os.symlink(target, old.path / link)
    old.commit()
    old.git("tag", "-f", "v1")
    old.git("rm", "perf", "file", "alias", "blocked")
    old.write({"file": "new", "alias/added": "", "blocked/inner": "", **harness(
        'build = "grep new file && ls alias/kept real/added blocked/inner"',
        harness='["perf", "file", "alias/added", "blocked"]')})
    run_v1(old)
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"file": "mine"}


def test_a_harness_may_be_in_a_submodule_or_be_listed_only_later(old):
    library = Repo.create(old.scratch / "library", old.scratch)
    library.commit(files={"adapter.py": ADAPTER, "other": ""})
    old.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "perf")
    old.commit("Adopt perfd", {"perf.toml": toml(harness="[]")})
    old.write({"perf.toml": toml(harness='["perf/adapter.py", "newer"]'), "newer": ""})
    assert old.json("diff", "v1", "main")["verdict"] == "pass"


@pytest.mark.parametrize("path, complaint", [
    ("/etc", 'perf.toml:3: "/etc" is absolute'), ("perf/../..", "leaves the repository"),
    ("./", "is the whole repository"), ("perf/.git/config", "is git's own"),
    ("pref", 'the harness of the working tree cannot be used: there is no "pref"'),
    ("link/adapter.py", "is behind a symbolic link"), ("large", "10000 files and 256 MiB")])
def test_a_bad_path_is_named(old, path, complaint):
    old.write({**harness(harness=f'["{path}"]'), "large": ""})
    os.symlink("perf", old.path / "link")
    os.truncate(old.path / "large", 257 << 20)
    assert complaint in old.error("run", "--rev", "v1")


def test_a_wrapped_scenes_input_is_laid_without_being_listed(old):
    # The build ends it, so that no window is needed.
    old.write({"perf.toml": config('wrap = true\nbuild = "cat a.input; false"\n'
                                   '[scenes.a]\ninput = "./a.input"')})
    assert 'there is no "a.input"' in old.error("run", "--rev", "v1")
    old.write({"a.input": "# played by hand"})
    assert "| # played by hand" in old.error("run", "--rev", "v1")


@pytest.mark.parametrize("top", ["", 'build = "test -e perf"'])
def test_an_old_commit_that_fails_says_what_to_do(old, top):
    old.write(harness(top, harness="[]"))
    advice = old.error("diff", "v1").splitlines()[-1]
    assert "is from before perfd was adopted" in advice
    assert "`harness`" in advice and "`wrap = true`" in advice


def test_an_old_commit_may_lack_a_scene_but_not_all(old):
    old.write(harness(suite='scenes = ["pause", "boss"]'))
    assert "pause" in run_v1(old)
    assert 'no scene "boss"' in old.error("run", "--rev", "v1", "--scene", "boss")


def test_a_profile_does_not_take_the_harness_for_a_change(old):
    think = {"name": "think", "file": "ai.lua", "line": 1, "first_line": 1, "last_line": 1}

    def stacks(ms):
        return json.dumps([{"ms": ms, "frames": [think]}])

    old.commit(files={"stacks.json": stacks(1), "ai.lua": "function think() end"})
    old.git("tag", "-f", "v1")
    old.commit(files={"stacks.json": stacks(2), "perf.toml": toml(),
                      "perf/adapter.py": (GAMES / "scripted_stacks.py").read_text()})
    text = old.perfctl("profile", "v1", "--time-limit", 1).stdout
    assert "stacks.json" in text and "adapter.py" not in text
    assert "measured with the harness of the working tree" in text


def charted(server):
    return server.get("history?metric=frame_ms.median")["series"][0]["values"]


def test_the_server_charts_old_commits_by_one_harness(old, serve):
    old.commit("Think less", script=game(ai_ms=0.5))
    server = serve(old, "--depth", 2)
    server.settle(old.git("rev-parse", "HEAD"))
    assert "no followed branch has one" in server.jobs()[0]["error"]

    server.settle(old.commit("Adopt perfd", harness()))
    assert charted(server) == [3.5, 3, 3]
    summary = server.get(f"runs/{server.run_of(old.git('rev-parse', 'v1'))}/summary")
    assert borrowed(old.git("rev-parse", "v1"), "") in summary["warnings"][0]

    # The commit that adopted perfd keeps its own harness, and is not blamed for the step to it.
    server.settle(old.commit("Play less", harness(extra_ms=-0.25)))
    assert charted(server) == [3.25, 2.75, 3, 2.75]
    assert server.get("alerts")["alerts"] == []
    assert server.get("overview")["projects"][0]["branches"][0]["state"] == "within"

    server.stop()
    server = serve(old, "--depth", 2, "--harness-from", "main~1")
    server.settle(old.git("rev-parse", "HEAD"))
    assert charted(server) == [3.5, 3, 3, 2.75]


def test_the_server_blames_no_old_commit_for_failing_by_todays_harness(old, serve):
    for _ in range(3):
        old.commit(script=game(fault_at="start", fault="exit"))
    old.commit("Adopt perfd", harness(), game())
    broken = old.commit("Break it", script=game(fault_at="start", fault="exit"))
    server = serve(old, "--depth", 1)
    old.perfctl("queue", "v1", "--wait")
    [alert] = wait_until(lambda: server.get("alerts")["alerts"])
    assert (alert["kind"], alert["culprit"]["hash"]) == ("broken", broken)
