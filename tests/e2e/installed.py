"""The benchmark library as a user gets it, in a prefix of its own."""
import shutil
import subprocess

from harness import ROOT, Repo

LIBRARY_BUILD = ROOT / "build/default/game/bench"
STRICT_C = "-std=c99 -pedantic-errors -Wall -Wextra -Wstrict-prototypes -Werror"


def install_library(folder):
    """Returns the prefix. It is moved afterwards, so nothing may depend on where it was put."""
    subprocess.run(["cmake", "--install", LIBRARY_BUILD, "--prefix", folder / "staged"], check=True,
                   stdout=subprocess.DEVNULL)
    return (folder / "staged").rename(folder / "prefix")


def game_repo(scratch, prefix, example=None):
    """A new repository, whose commands find what is installed in `prefix`."""
    repo = Repo.create(scratch / (example or "game"), scratch)
    repo.env.update(PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig"), CMAKE_PREFIX_PATH=str(prefix))
    if example:
        shutil.copytree(prefix / "share/perfd" / example, repo.path, dirs_exist_ok=True)
    return repo


def shell(repo, script, **env):
    """Its standard output."""
    result = subprocess.run(["sh", "-ec", script], cwd=repo.path, env={**repo.env, **env}, input="",
                            text=True, capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
