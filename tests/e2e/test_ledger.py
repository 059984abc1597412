"""What has spent the frame since a tag."""
import pytest
from pytest import approx

from harness import config


@pytest.fixture(autouse=True)
def one_case_since_v1(repo):
    repo.write({"perf.toml": config(suite='scenes = ["pause"]')})
    repo.git("commit", "--all", "--amend", "--no-edit")
    repo.git("tag", "v1")


def ledger_of(repo, *options):
    """The one case's ledger, whose parts must add up."""
    [case] = repo.json("ledger", "v1", *options)["cases"]

    def total(parts):
        return approx(sum(part["delta_ms"] for part in parts), abs=1e-9)

    assert case["total_ms"] - case["unattributed_ms"] == total(case["commits"])
    assert case["total_ms"] == total(case["scopes"])
    assert all(row["delta_ms"] == total(row["scopes"]) for row in case["commits"])
    return case


def rows(case):
    return [(row["kind"], row["suspects"], round(row["delta_ms"], 3)) for row in case["commits"]]


def scopes(entry):
    return {scope["scope"]: round(scope["delta_ms"], 3) for scope in entry["scopes"]}


def test_each_commit_is_charged_what_it_added(repo, serve):
    creep = [repo.commit(f"Creep {step}", script={"ai_ms": 1 + 0.07 * step}) for step in (1, 2)]
    unscoped = repo.commit("Drop the scope", script={"ai_ms": 1.21, "scopes_after": 1000})
    serve(repo).settle(repo.commit("Change nothing"))
    assert "--measure" in repo.perfctl("ledger", "v1").stdout

    for options in [], ["--measure"]:
        pause = ledger_of(repo, *options)
        assert pause["direct"] == bool(options) and pause["total_ms"] == approx(0.21)
        assert rows(pause) == [("commit", [commit], 0.07) for commit in (*creep, unscoped)]
        assert scopes(pause["commits"][0]) == {"update/ai": 0.07}
        assert scopes(pause) == {"update": 1.21, "update/ai": -1}
    assert "has it been pushed?" in repo.error("ledger", "v2")


def test_a_step_across_a_gap_is_charged_to_one_of_its_commits(repo, serve):
    server = serve(repo, "--depth", 1)
    server.settle(repo.git("rev-parse", "HEAD"))
    repo.git("checkout", "-b", "unpushed")
    # No job can give these a result, so the gap stays.
    game = (repo.path / "game.py").read_text()
    first = repo.commit("Break the game", {"game.py": "raise SystemExit(1)"})
    repo.commit("Change nothing")
    second = repo.commit("Think harder", script={"ai_ms": 1.07})
    mended = repo.commit("Mend the game", {"game.py": game})
    tip = repo.commit("Change nothing again")
    repo.git("checkout", "-B", "main")
    server.settle(tip)

    assert rows(ledger_of(repo)) == [("one_of", [first, second, mended], 0.07)]
    text = repo.perfctl("ledger", "v1").stdout
    assert f"{first[:10]} to {mended[:10]}  one of these 3 commits  update/ai +0.070" in text


def test_a_bisected_gap_names_its_culprit(repo, serve):
    server = serve(repo, "--depth", 1)
    server.settle(repo.git("rev-parse", "HEAD"))
    repo.git("checkout", "-b", "unpushed")
    repo.commit("Tidy", {"notes": "one"})
    culprit = repo.commit("Think harder", script={"ai_ms": 2})
    tip = repo.commit("Tidy again", {"notes": "two"})
    repo.git("checkout", "-B", "main")
    server.settle(tip)

    pause = ledger_of(repo)
    assert rows(pause) == [("commit", [culprit], 1)]
    assert scopes(pause["commits"][0]) == {"update/ai": 1}


def test_a_case_that_the_tag_lacks_says_where_it_counts_from(repo, serve):
    tag = repo.git("rev-parse", "v1")
    added = repo.commit("Add a scene", {"perf.toml": config(entities="[10]")})
    server = serve(repo)
    server.settle(added)
    assert [(case["scene"], case["counts_from"], case["commits_late"])
            for case in server.checked("ledger?since=v1")["cases"]] == [
        ("horde", added, 1), ("pause", tag, 0)]
    assert f"at {added[:10]}, 1 commit after v1" in repo.perfctl("ledger", "v1").stdout
