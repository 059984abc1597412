"""Repositories as teams have them: private, with LFS and submodules, and under a newer git."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from git_forge import CREDENTIAL, Forge
from harness import ROOT, Repo, small

FROM_ENGINE = 'build = "cp engine/game.json ."'


@pytest.fixture
def origin(tmp_path):
    return Repo.with_scripted_game(tmp_path / "game", tmp_path)


@pytest.fixture
def forge(origin):
    with Forge(origin.scratch, origin.env) as server:
        yield server
        server.shutdown()


@pytest.fixture
def new_git(tmp_path):
    """A PATH whose git knows reftable."""
    path = f"{ROOT}/build/new-git/bin:{os.environ['PATH']}"
    if subprocess.run(["git", "init", "--ref-format=reftable", tmp_path / "probe"],
                      env={"PATH": path}, capture_output=True).returncode != 0:
        pytest.skip("it needs git 2.45, which .ci/run puts in build/new-git")
    return path


def slow_down_in_lfs(repo):
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "game.json")
    repo.commit(files=small(), script={"ai_ms": 1})
    return repo.commit(script={"ai_ms": 2})


def clone_of(origin, address=None, options=()):
    origin.git(*options, "clone", address or str(origin.path), str(origin.scratch / "clone"))
    return Repo(origin.scratch / "clone", origin.scratch)


def check_out_as_actions_do(origin, forge, version):
    """From version 6, actions/checkout keeps the token in a file that only its own folder reads."""
    header = f"http.{forge.url}/.extraheader"
    clone = clone_of(origin, f"{forge.url}/game", ["-c", f"{header}=AUTHORIZATION: {CREDENTIAL}"])
    file = clone.path / ".git/config" if version < 6 else origin.scratch / "credentials"
    clone.git("config", "--file", str(file), header, f"AUTHORIZATION: {CREDENTIAL}")
    if version >= 6:
        clone.git("config", f"includeIf.gitdir:{clone.path}/.git.path", str(file))
    return clone


def link_engine(repo, address, commit):
    repo.write({".gitmodules": f'[submodule "engine"]\npath = engine\nurl = {address}\n',
                **small(top=FROM_ENGINE)})
    (repo.path / "engine").mkdir(exist_ok=True)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},engine")
    return repo.commit()


def slow_down_in_engine(repo, address):
    engine = Repo.create(repo.scratch / "engine", repo.scratch)
    link_engine(repo, address, engine.commit(script={"ai_ms": 1}))
    return link_engine(repo, address, engine.commit(script={"ai_ms": 2}))


def assert_server_blames(server, culprit):
    server.settle(culprit)
    [alert] = server.get("alerts")["alerts"]
    assert alert["kind"] == "regression" and culprit in str(alert["culprit"])


@pytest.mark.parametrize("version", [4, 6])
def test_the_base_of_a_private_repository_gets_its_lfs_files(origin, forge, version):
    slow_down_in_lfs(origin)
    clone = check_out_as_actions_do(origin, forge, version)
    clone.git("lfs", "install", "--local")
    clone.git("lfs", "pull")
    clone.perfctl("gate", "--base", "HEAD~1", status=1)
    assert not any(CREDENTIAL.encode() in file.read_bytes()
                   for file in (clone.scratch / ".cache").rglob("*") if file.is_file())


@pytest.mark.parametrize("version", [4, 6])
def test_a_private_submodule_is_cloned_with_its_parents_credentials(origin, forge, version):
    slow_down_in_engine(origin, "../engine")
    check_out_as_actions_do(origin, forge, version).perfctl("gate", "--base", "HEAD~1", status=1)


def test_without_credentials_it_says_what_took_them_away(origin, forge):
    slow_down_in_lfs(origin)
    clone = check_out_as_actions_do(origin, forge, 6)
    (origin.scratch / "credentials").unlink()
    assert "persist-credentials" in clone.error("gate", "--base", "HEAD~1")


@pytest.mark.parametrize("setup", ["none", "--skip-smudge", "GIT_LFS_SKIP_SMUDGE"])
def test_a_pointer_is_never_measured_in_place_of_its_file(origin, setup):
    slow_down_in_lfs(origin)
    clone = clone_of(origin)
    if setup == "--skip-smudge":
        clone.git("lfs", "install", "--local", setup)
    elif setup != "none":
        clone.env[setup] = "1"
    clone.perfctl("gate", "--base", "HEAD~1", status=1)


def test_files_that_were_once_left_out_are_fetched_when_they_are_wanted(origin):
    slow_down_in_lfs(origin)
    clone = clone_of(origin)
    assert "Git LFS has not fetched 1 file, such as game.json" in clone.error("run")
    clone.git("config", "lfs.fetchexclude", "*")
    clone.error("run", "--rev", "HEAD")
    clone.git("config", "--unset", "lfs.fetchexclude")
    clone.perfctl("run", "--rev", "HEAD", "--rounds", 1)


def test_a_pointer_in_a_submodule_is_warned_of(origin):
    engine = Repo.create(origin.scratch / "engine", origin.scratch)
    link_engine(origin, engine.path, slow_down_in_lfs(engine))
    clone = clone_of(origin)
    clone.env["GIT_LFS_SKIP_SMUDGE"] = "1"
    clone.git("-c", "protocol.file.allow=always", "submodule", "update", "--init")
    assert "Git LFS has not fetched 1 file, such as engine/game.json" in clone.error("run")


def test_without_git_lfs_only_a_repository_that_needs_it_is_refused(origin):
    slow_down_in_lfs(origin)
    clone = clone_of(origin)
    programs = origin.scratch / "programs"
    programs.mkdir()
    for name in ("git", "sh"):
        (programs / name).symlink_to(Path(shutil.which(name)))
    clone.env["PATH"] = str(programs)
    assert "install git-lfs" in clone.error("gate", "--base", "HEAD~1")
    clone.perfctl("run", "--rev", "HEAD~2", "--rounds", 1)


def test_a_server_gets_the_lfs_files_that_its_local_repository_never_fetched(origin, forge, serve):
    culprit = slow_down_in_lfs(origin)
    clone = check_out_as_actions_do(origin, forge, 6)
    assert_server_blames(serve(clone, "--depth", 2), culprit)


def test_a_submodule_that_has_moved_is_sought_at_its_new_address(origin):
    engine = Repo.create(origin.scratch / "engine", origin.scratch)
    link_engine(origin, engine.path, engine.commit(script={"ai_ms": 1}))

    def frame_ms():
        # The working tree's copy is always made in the same checkout.
        origin.write({"untracked": ""})
        report = origin.json("gate", "--base", "HEAD")
        (origin.path / "untracked").unlink()
        return next(change["head"] for change in report["changes"] if change["budget"])

    before = frame_ms()
    engine.path = engine.path.rename(origin.scratch / "moved")
    link_engine(origin, engine.path, engine.commit(script={"ai_ms": 2}))
    assert frame_ms() == before + 1


def test_the_users_own_address_for_a_submodule_holds(origin):
    slow_down_in_engine(origin, origin.scratch / "nowhere")
    origin.git("config", "submodule.engine.url", str(origin.scratch / "engine"))
    origin.perfctl("gate", "--base", "HEAD~1", status=1)


@pytest.mark.parametrize("remote", [None, "origin", "upstream"])
def test_a_relative_submodule_address_counts_from_the_real_remote(origin, serve, remote):
    culprit = slow_down_in_engine(origin, "../engine")
    repo = origin
    if remote:
        repo = Repo(origin.scratch / "elsewhere/clone", origin.scratch)
        origin.git("clone", "--origin", remote, str(origin.path), str(repo.path))
    repo.perfctl("gate", "--base", "HEAD~1", status=1)
    assert_server_blames(serve(repo, "--depth", 2), culprit)


@pytest.mark.parametrize("name, value", [("init.defaultRefFormat", "reftable"),
                                         ("GIT_DEFAULT_REF_FORMAT", "reftable"),
                                         ("safe.bareRepository", "explicit")])
def test_a_newer_gits_settings_break_nothing(tmp_path, new_git, serve, monkeypatch, name, value):
    monkeypatch.setenv("PATH", new_git)
    repo = Repo(tmp_path / "game", tmp_path)
    if name.isupper():
        repo.env[name] = value
    else:
        subprocess.run(["git", "config", "--global", name, value], env=repo.env, check=True)
    first = Repo.with_scripted_game(tmp_path / "first", tmp_path)
    subprocess.run(["git", "clone", "--quiet", first.path, repo.path], env=repo.env, check=True)
    assert (repo.path / ".git/reftable").exists() == (value == "reftable")
    repo.git("tag", "v1")
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "game.json")
    repo.commit(files=small(top='build = "git describe --tags | grep ^v1-"'), script={"ai_ms": 1})
    culprit = repo.commit(script={"ai_ms": 2})
    repo.perfctl("gate", "--base", "HEAD~1", status=1)
    assert_server_blames(serve(repo, "--depth", 2), culprit)


def test_a_server_reads_a_bare_repository_under_the_explicit_rule(origin, serve):
    culprit = slow_down_in_lfs(origin)
    bare = Repo(origin.scratch / "bare.git", origin.scratch)
    origin.git("clone", "--bare", ".", str(bare.path))
    bare.git("remote", "remove", "origin")
    shutil.copytree(origin.path / ".git/lfs", bare.path / "lfs")
    origin.git("config", "--global", "safe.bareRepository", "explicit")
    assert_server_blames(serve(bare, "--depth", 2), culprit)
