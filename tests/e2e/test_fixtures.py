"""What any earlier perfd has stored still opens, whole."""
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from harness import ROOT, TOKEN, Repo

FIXTURES = sorted(database.parent for database in ROOT.glob("tests/fixtures/*/perfd.db"))


def narrowed(now, then):
    """Without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: narrowed(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return pytest.approx(now) if isinstance(now, float) else now


def pragma(database, name):
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        return connection.execute(f"PRAGMA {name}").fetchall()


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda folder: folder.name)
def test_an_earlier_database_and_run_file_give_the_same_answers(fixture, tmp_path, serve):
    Repo(tmp_path, tmp_path).git("clone", fixture / "game.bundle", "game")
    repo = Repo(tmp_path / "game", tmp_path)
    (tmp_path / "data").mkdir()
    shutil.copy(fixture / "perfd.db", tmp_path / "data")
    server = serve(repo)
    server.settle(repo.git("rev-parse", "HEAD"))
    for route, then in json.loads((fixture / "answers.json").read_text()).items():
        now = (repo.json("show", fixture / "kept.run.json") if route == "show"
               else json.loads(server.request(route, None, TOKEN)[1]))
        if route == "history?detail=1":
            # A metric that is worked out from the stored ones, and that earlier versions lacked.
            if "entities_at_60_fps" not in then["metrics"]:
                now["metrics"].remove("entities_at_60_fps")
        assert narrowed(now, then) == then, route

    repo.git("revert", "--no-edit", "HEAD")
    working = repo.git("show", "HEAD~1:perf.toml")
    server.settle(repo.commit("Mend the build", {"perf.toml": working}))
    assert {alert["state"] for alert in server.get("alerts")["alerts"]} == {"resolved"}
    assert pragma(server.data / "perfd.db", "foreign_key_check") == []


def test_todays_schema_has_its_fixture(repo, serve):
    [[version]] = pragma(serve(repo, "--depth", 0).data / "perfd.db", "user_version")
    assert f"schema-{version}" in [folder.name for folder in FIXTURES]
