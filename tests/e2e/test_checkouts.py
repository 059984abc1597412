import os
import subprocess

from harness import Repo, config


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns)
            for path in folder.rglob("*") if path.is_file()}


def test_the_users_tree_and_repository_are_untouched_even_inside_a_hook(repo):
    repo.commit(files={"perf.toml": config('build = "touch built"'), "old": "x", "staged": "1"})
    repo.write({"staged": "2"})
    repo.git("add", "staged")
    (repo.path / "old").unlink()
    check = "test ! -e old && test -e 'new dir/file' && test -L link && grep -q 2 staged"
    repo.write({"perf.toml": config(f'build = "{check}"'), "new dir/file": ""}, {"ai_ms": 2})
    os.symlink("staged", repo.path / "link")
    before = snapshot(repo.path)

    repo.env.update(GIT_DIR=str(repo.path / ".git"), GIT_WORK_TREE=str(repo.path),
                    GIT_INDEX_FILE=str(repo.path / ".git/index"))
    assert repo.json("gate", "--base", "HEAD", status=1)["head"]["dirty"]
    assert snapshot(repo.path) == before


def test_a_commit_is_built_once(repo):
    builds = repo.scratch / "builds"
    toml = config(f'build = "git rev-parse HEAD >> {builds}"')
    commits = [repo.commit(files={"perf.toml": toml}), repo.commit(), repo.commit()]
    for base, head in [(0, 1), (1, 2), (0, 1), (2, 2)]:
        repo.perfctl("gate", "--base", commits[base], "--head", commits[head])
    assert builds.read_text().split() == commits


def test_a_commit_is_built_afresh_when_the_compiler_or_its_flags_change(repo):
    compiler, builds = repo.scratch / "tools/cc", repo.scratch / "builds"
    compiler.parent.mkdir()
    repo.env["PATH"] = f"{compiler.parent}:{repo.env['PATH']}"
    repo.commit(files={"perf.toml": config('build = "test -e object.run.json || cc"')})

    def install(version):
        compiler.write_text(f"#!/bin/sh\necho {version}$CFLAGS | tee -a {builds} >object.run.json")
        compiler.chmod(0o755)

    def builds_after_a_run():
        repo.perfctl("run", "--rev", "HEAD", "--rounds", 1)
        return builds.read_text().split()

    install("old")
    assert builds_after_a_run() == builds_after_a_run() == ["old"]
    install("newer")
    assert builds_after_a_run() == ["old", "newer"]
    repo.env["CFLAGS"] = "-O3"
    assert builds_after_a_run() == ["old", "newer", "newer-O3"]


def test_a_compiler_that_only_a_script_names_is_part_of_the_toolchain(repo):
    compiler, builds = repo.scratch / "tools/g++-99", repo.scratch / "builds"
    compiler.parent.mkdir()
    repo.env["PATH"] = f"{compiler.parent}:{repo.env['PATH']}"
    repo.commit(files={"perf.toml": config('build = "sh build.sh"'), "build.sh": "g++-99"})
    for version in ["old", "newer"]:
        compiler.write_text(f"#!/bin/sh\necho {version} >>{builds}")
        compiler.chmod(0o755)
        repo.perfctl("run", "--rev", "HEAD", "--rounds", 1)
    assert builds.read_text().split() == ["old", "newer"]


def test_the_working_tree_is_built_each_time_on_top_of_the_last(repo):
    counts = repo.scratch / "counts"
    build = f'build = "echo >> ignored.run.json; wc -l < ignored.run.json >> {counts}"'
    repo.write({"perf.toml": config(build)})
    repo.perfctl("gate")
    repo.write(script={"ai_ms": 2})
    repo.perfctl("gate", status=1)
    assert counts.read_text().split() == ["1", "2"]


def test_the_cache_is_bounded_and_a_reused_checkout_holds_only_its_commit(repo):
    repo.commit(files={"perf.toml": config('build = "test ! -e litter && touch litter"')})
    for number in range(10):
        repo.commit(script={"ai_ms": number})
        run = repo.json("run", "--rev", "HEAD", "--rounds", 1, "--scene", "pause")
        assert run["cases"][0]["metrics"]["frame_ms.max"] == number + 2.5
    assert len(list(repo.scratch.glob(".cache/perfd/*/checkouts/*/game.py"))) == 8


def test_two_gates_at_once_keep_out_of_each_others_way(repo):
    repo.commit(script={"ai_ms": 2})
    gates = [repo.start("gate", "--base", base, "--head", head, stdout=subprocess.DEVNULL)
             for base, head in [("HEAD~1", "HEAD"), ("HEAD", "HEAD~1")]]
    assert [gate.wait() for gate in gates] == [1, 0]


def test_a_shallow_clone_works_as_far_as_it_reaches_and_says_how_to_go_further(repo):
    repo.commit()
    repo.commit(files={"perf.toml": config('build = "git log > /dev/null"')}, script={"ai_ms": 2})
    repo.git("clone", "--depth", "2", repo.path.as_uri(), str(repo.scratch / "shallow"))
    clone = Repo(repo.scratch / "shallow", repo.scratch)
    clone.perfctl("gate", "--base", "HEAD~1", status=1)
    assert "git fetch --unshallow" in clone.error("gate", "--base", "HEAD~2")


def test_a_partial_clone_fetches_what_it_lacks(repo):
    repo.commit(script={"ai_ms": 2})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", repo.path.as_uri(), str(repo.scratch / "partial"))
    Repo(repo.scratch / "partial", repo.scratch).perfctl("gate", "--base", "HEAD~1", status=1)


def test_each_side_gets_its_own_version_of_a_submodule(repo):
    engine = Repo.create(repo.scratch / "engine", repo.scratch)
    engine.commit(script={})
    repo.git("config", "--global", "protocol.file.allow", "always")
    repo.git("submodule", "add", str(engine.path), "engine")
    repo.git("config", "submodule.engine.ignore", "dirty")
    repo.commit(files={"perf.toml": config('build = "cp engine/game.json ."')})

    inside = Repo(repo.path / "engine", repo.scratch)
    inside.write(script={"ai_ms": 2})
    repo.perfctl("gate", "--base", "HEAD", status=1)
    inside.commit("Not pushed")
    repo.commit()
    repo.perfctl("gate", "--base", "HEAD~1", status=1)

    inside.git("push", "origin", "HEAD:refs/heads/slow")
    repo.git("clone", str(repo.path), str(repo.scratch / "without submodules"))
    clone = Repo(repo.scratch / "without submodules", repo.scratch)
    clone.perfctl("gate", "--base", "HEAD~1", status=1)


def test_each_side_gets_its_own_version_of_an_lfs_file(repo):
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "game.json")
    repo.commit(script={"ai_ms": 1})
    repo.commit(script={"ai_ms": 2})
    assert repo.git("show", "HEAD:game.json").startswith("version ")
    repo.perfctl("gate", "--base", "HEAD~1", status=1)


def test_the_cache_may_be_inside_the_tree(repo):
    repo.env["PERFD_CACHE"] = "cache"
    repo.write(script={"ai_ms": 2})
    repo.perfctl("gate", status=1)
    assert len(list(repo.path.rglob("game.py"))) == 3
    assert repo.git("status", "--porcelain") == "M game.json"


def test_a_folder_may_become_a_link(repo):
    repo.commit(files={"art/hero": "old", "shared/hero": "new"})
    (repo.path / "art/hero").unlink()
    (repo.path / "art").rmdir()
    os.symlink("shared", repo.path / "art")
    repo.write({"perf.toml": config('build = "grep new art/hero"')})
    repo.perfctl("gate")


def test_a_perf_toml_below_the_root_is_not_silently_passed_over(repo):
    repo.write({"tool/perf.toml": config()})
    assert "root of the repository" in Repo(repo.path / "tool", repo.scratch).error("gate")
