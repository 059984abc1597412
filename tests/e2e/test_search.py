"""Finding commits and scenes, and what the lists have about them."""
from urllib.parse import quote

from harness import small, wait_until


def hashes(server, query):
    return [commit["hash"] for commit in server.checked("commits?" + query)["commits"]]


def test_commits_are_found_on_any_branch_and_after_it_has_gone(repo, serve):
    start = repo.git("rev-parse", "HEAD")
    repo.git("checkout", "-b", "fog")
    repo.env["GIT_AUTHOR_NAME"] = "Ann Łęcka"
    inside = repo.commit("Thicken the Fog, 100%")
    repo.env["GIT_AUTHOR_NAME"] = "Bob"
    repo.git("checkout", "-b", "draft")
    draft = repo.commit("Try rain")
    repo.git("checkout", "main")
    repo.git("merge", "--no-ff", "-m", "Merge", "fog")
    repo.git("tag", "-a", "-m", "Release", "v1.0")
    merge = repo.git("rev-parse", "HEAD")
    server = serve(repo, "--depth", 0)
    server.settle(merge)

    known = {one["hash"]: (one["branch"], one["tags"], one["parents"])
             for one in server.checked("commits")["commits"]}
    assert known == {start: ("main", [], []), inside: ("main", [], [start]),
                     draft: ("draft", [], [inside]), merge: ("main", ["v1.0"], [start, inside])}
    [merged] = server.checked(f"commits?hashes={inside}")["commits"]
    assert merged["landed_in"] == merge
    everything = hashes(server, "")
    assert everything[2:] == [inside, start]
    assert hashes(server, f"limit=2&before={everything[0]}") == everything[1:3]
    for query, found in {"fog+ANN": [inside], "fog+bob": [], quote("łĘCKA"): [inside],
                         "V1.0": [merge], "%25": [inside],
                         draft[:7].upper(): [draft], draft[1:9]: [], "'--": []}.items():
        assert hashes(server, "q=" + query) == found, query
    assert hashes(server, f"hashes={start[:8]},{'0' * 40},{inside}") == [inside, start]
    for bad in "hashes=--all", "hashes=abc", "hashes=" + "abcd," * 101, "q=" + "x" * 201:
        server.refusal("commits?" + bad, 400)

    repo.git("branch", "-D", "draft")
    wait_until(lambda: not hashes(server, "q=rain"))
    for query in "q", "hashes":
        [lost] = server.checked(f"commits?{query}={draft[:10]}")["commits"]
        assert (lost["subject"], lost["branch"]) == ("Try rain", None)


def test_every_list_takes_the_same_filters(repo, serve):
    start = repo.amend(small())
    slow = repo.commit("Think harder", script={"ai_ms": 2})
    server = serve(repo)
    server.settle(slow)
    fix = repo.commit("Think less", script={})
    server.settle(fix)
    repo.perfctl("run", "--rounds", 1, "--label", "On my laptop", "--upload")

    def listed(name, query=""):
        return server.checked(f"{name}?{query}")[name]

    for name in "runs", "jobs", "alerts", "comparisons":
        rows = listed(name)
        assert listed(name, "project=scripted") == rows
        assert listed(name, f"before={rows[0]['id']}&limit=1") == rows[1:2]
        about = listed(name, f"commit={slow}")
        about = [row for row in about if row.get("source") != "compared"]
        assert about and about == listed(name, "q=HARDER+think") == listed(name, f"q={slow[:6]}")
        for query in "project=other", "class=phone", "q=nothing", f"commit={'0' * 40}":
            assert listed(name, query) == [], query

    assert len(listed("alerts", f"commit={fix}&kind=regression")) == 1
    assert listed("alerts", f"commit={start}") == listed("alerts", "kind=creep") == []
    assert {job["kind"] for job in listed("jobs", f"commit={start}")} > {"measure"}
    assert [job["head"] for job in listed("jobs", "kind=verify&state=done")] == [fix]
    [failed] = listed("comparisons", "verdict=fail")
    assert listed("comparisons", f"base={start}&head={slow}") == [failed]
    assert listed("comparisons", f"base={start}&head={slow}&before={failed['id']}") == []
    [upload] = listed("runs", "q=LAPTOP+my")
    assert listed("runs", "excluded=1") == []
    server.post(f"runs/{upload['id']}/exclusion", {"excluded": True})
    assert [run["id"] for run in listed("runs", "excluded=1")] == [upload["id"]]

    assert hashes(server, "measured=1") == [fix, slow, start]
    [measured] = listed("commits", f"measured=1&q=think&before={fix}")
    assert measured["run"] == server.run_of(slow)
    assert [one["scene"] for one in listed("scenes")] == ["horde", "pause"]
    assert listed("scenes", "q=HOR") == [
        {"project": "scripted", "branch": "main", "class": None, "scene": "horde"}]
    [rung] = listed("scenes", "q=horde/10")
    assert (rung["entities"], listed("scenes", "q=10")) == (10, [])

    # The alert is resolved, and can still take a note.
    noted = server.post("alerts/1/triage", {"note": "Thanks"})
    assert (noted["state"], noted["note"]) == ("resolved", "Thanks")


def test_a_scene_that_has_been_removed_is_still_found(repo, serve):
    start = repo.amend(small(""))
    server = serve(repo)
    server.settle(start)
    server.settle(repo.commit("Drop the horde", script={"scenes": [{"name": "pause"}]}))
    assert [one["scene"] for one in server.checked("scenes?q=horde")["scenes"]] == ["horde"]
    chart = server.checked("history?one=1")
    assert [one["scene"] for one in chart["cases"]] == ["horde", "pause"]
    assert chart["series"][0]["scene"] == "pause"


def test_projects_are_searched_together_or_apart(repo, serve):
    other = type(repo).with_scripted_game(repo.scratch / "other", repo.scratch)
    other.env["GIT_COMMITTER_DATE"] = "2090-01-01T00:00:00Z"
    late = other.commit("Add lanterns")
    early = repo.commit("Add more lanterns")
    settings = repo.scratch / "perfd.toml"
    settings.write_text("".join(f'[projects.{name}]\nrepo = "{one.path}"\ndepth = 0\n'
                                for name, one in [("first", repo), ("second", other)]))
    server = serve(repo, config=settings)
    assert hashes(server, "q=lanterns") == [late, early]
    assert hashes(server, f"q=lanterns&before={late}") == [early]
    assert hashes(server, "q=lanterns&project=first") == [early]
