"""The overview, a history and a run tell the same story."""
import json
import sqlite3
import struct
from contextlib import closing

from pytest import approx

from harness import MEDIAN_BUDGET, small

CALLS = '[[budgets]]\nmetric = "draw_calls.max"\nmax = 0\n'
LOOSE = '[[budgets]]\nmetric = "frame_ms.p95"\nmax = 100\n'


def branch_of(server):
    return server.checked("overview")["projects"][0]["branches"][0]


def test_a_branch_with_no_budgets_is_not_said_to_be_in_budget(repo, serve):
    tip = repo.amend(small(""))
    server = serve(repo)
    server.settle(tip)
    branch = branch_of(server)
    assert (branch["state"], branch["has_budgets"]) == ("within", False)
    assert b"no budgets" in server.request("badge.svg")[1]
    assert "no budgets" in repo.perfctl("branches").stdout


def test_a_budget_that_cannot_be_checked_earns_no_green_light(repo, serve):
    start = repo.amend(small())
    server = serve(repo)
    server.settle(start)
    server.settle(repo.commit("Limit", small(MEDIAN_BUDGET + CALLS.replace("calls", "cals"))))
    branch = branch_of(server)
    assert branch["state"] == "unconfirmed"
    assert "the game reports no draw_cals" in branch["unknown"][-1]["what"]


def test_two_results_are_compared_without_the_machines_change_of_speed(repo, serve):
    slowdown = repo.scratch / "slowdown"
    repo.env["SLOWDOWN_FILE"] = str(slowdown)
    slowdown.write_text("1")
    start = repo.amend(small(), {"scenes": [{"name": "pause"}]})
    server = serve(repo)
    server.settle(start)
    server.settle(repo.commit("Change nothing"))
    slowdown.write_text("1.5")
    server.settle(repo.commit("Change nothing again"))

    assert server.checked("diff?base=1&head=2")["scales"] == []
    diff = server.checked("diff?base=2&head=3")
    assert diff["report"]["verdict"] == "pass"
    assert [(one["base"], one["head"]) for one in diff["scales"]] == [(1, approx(1 / 1.5))]
    assert "scaled to the history's steady values" in diff["report"]["warnings"][-1]


def test_a_regression_across_a_gap_is_told_alike_everywhere(repo, serve):
    script = {"counters": {"draw_calls": 0}}
    start = repo.amend(small(LOOSE + CALLS + MEDIAN_BUDGET), script)
    repo.git("tag", "v1")
    server = serve(repo, "--depth", 1)
    server.settle(start)
    repo.git("checkout", "-b", "unpushed")
    game = (repo.path / "game.py").read_text()
    repo.commit("Break the game", {"game.py": "raise SystemExit(1)"})
    slow = repo.commit("Slow down", {"game.py": game}, {**script, "scene_ms": {"pause": 1}})
    repo.git("checkout", "-B", "main")
    server.settle(slow)

    branch = branch_of(server)
    over, full, loose = branch["budgets"]
    assert branch["has_budgets"] and b"1 open alert" in server.request("badge.svg")[1]
    assert (over["state"], over["scene"], over["since"]) == ("over", "pause", start)
    assert (full["used"], full["since"], loose["budget"]) == (1, None, "max 100")
    [move] = branch["moved"]
    assert (move["before"], move["commits"], move["alerts"]) == (start, 2, [1])

    def history(query):
        return server.checked("history?detail=1&limit=1&" + query)

    chart = history(f"base={start[:8]}")
    horde, pause = chart["series"]
    assert pause["budgets"][0]["limit"] == over["limit"]
    assert [line["alerts"][0]["concerns_it"] for line in (horde, pause)] == [False, True]
    assert not history("metric=frame_ms.p95")["series"][1]["alerts"][0]["concerns_it"]
    # The commit in the gap has no result, so those on either side stand for it.
    line = history(f"commit={slow}~1&reach={start}")["series"][1]
    assert (line["base"], line["chosen"], line["budgets"]) == (0, 2, pause["budgets"])
    assert chart["tags"] == history("")["tags"] == [{"name": "v1", "hash": start, "age": 2}]
    for reach, older in {"": 2, f"{slow}~1": 1, f"{slow[:6]}~99": 0, f"0000000,{start}": 0,
                         "0000000": 2, "v1~": 2}.items():
        chart = history("reach=" + reach)
        assert (chart["older"], len(chart["commits"])) == (older, 3 - older), reach

    server.post("alerts/1/triage", {"state": "acknowledged", "seen": 1})
    noted = server.post("alerts/1/triage", {"note": "Looking", "seen": 1})
    assert (noted["state"], noted["note"]) == ("acknowledged", "Looking")
    assert server.post("alerts/1/triage", {"note": "Looking", "seen": 2}) == noted
    late = server.post("alerts/1/triage", {"state": "false", "seen": 1}, status=409)
    assert late["error"] == "admin has meanwhile set alert 1 to acknowledged"
    server.post("alerts/1/triage", {"seen": 3}, status=400)
    server.post("alerts/1/triage", {"state": "accepted", "seen": 2})
    server.settle(slow)
    branch = branch_of(server)
    assert branch["state"] == "within"
    assert all(row["state"] == "within" and row["used"] <= 1 for row in branch["budgets"])


def test_a_comparison_that_overrules_the_history_gives_the_figures(repo, serve):
    start = repo.amend(small(), {"scenes": [{"name": "pause"}]})
    server = serve(repo)
    server.settle(start)
    tip = repo.commit("Change nothing")
    server.settle(tip)
    server.stop()
    # As if the machine had stalled all through the second result.
    with closing(sqlite3.connect(server.data / "perfd.db")) as database, database:
        [[records]] = database.execute(
            "SELECT records FROM points WHERE run_id = 2 AND metric = 'frame_ms.median'")
        database.execute(
            "UPDATE points SET records = ? WHERE run_id = 2 AND metric = 'frame_ms.median'",
            [records.replace(struct.pack("d", 3.5), struct.pack("d", 5))])
    server = serve(repo)
    server.settle(tip)

    branch = branch_of(server)
    [row] = branch["budgets"]
    assert branch["cases"][0]["steady"] == 5
    assert (branch["state"], row["state"], row["comparison"]) == ("within", "within", 1)
    assert (row["since"], row["base"], row["value"]) == (start, 3.5, 3.5)


def test_entities_at_60_fps_are_the_same_on_every_page(repo, serve):
    slowdown = repo.scratch / "slowdown"
    slowdown.write_text("1")
    repo.env["SLOWDOWN_FILE"] = str(slowdown)
    start = repo.amend(small(LOOSE, entities="[10, 100]"))
    server = serve(repo)
    server.settle(start)
    slowdown.write_text("1.25")
    server.settle(repo.commit("Crowd", small(LOOSE + CALLS.replace("0", "9"), "[10, 100]"),
                              {"entity_us": 200}))

    [capacity] = branch_of(server)["entities_at_60_fps"]
    assert (capacity["count"], capacity["steady"]) == (49, 66)
    [ladder] = server.checked("runs/2/ladders")["ladders"]
    assert [ladder[kind]["entities_at_60_fps"] for kind in ("raw", "steady")] == [49, 66]
    assert ladder["steady"]["rungs"][0]["metrics"]["update_ms.mean"] == approx(3.5)
    chart = server.checked("history?metric=entities_at_60_fps&detail=1&one=1")
    [line] = chart["series"]
    assert (line["values"], line["steady"], line["top_rung"]) == ([100, 49], [100, 66], 100)
    assert (chart["unit"], chart["better"]) == ("entities", "higher")
    assert chart["cases"] == [{"scene": "horde", "size": "320x180"}]
    assert "entities_at_60_fps" in chart["metrics"]

    calls = "history?metric=draw_calls.max&detail=1&one=1"
    assert server.get(calls)["series"][0]["budgets"]
    assert not server.get(f"{calls}&commit={start}")["series"][0]["budgets"]

    repo.write(script={"entity_us": 400})
    repo.perfctl("run", "--rounds", 1, "--upload")
    [dirty] = server.checked(f"runs/{server.get('runs')['runs'][0]['id']}/ladders")["ladders"]
    assert (dirty["raw"]["entities_at_60_fps"], dirty["steady"]) == (24, None)


def test_a_slow_frame_is_explained_with_two_rounds(repo, serve):
    tip = repo.amend(small(), {"hitch_at": 6, "hitch_ms": 20, "wobble": 1})
    server = serve(repo)
    server.settle(tip)

    trace = server.checked("runs/1/trace?scene=pause")
    assert (trace["pace"], trace["paces"], trace["hitches"]) == ("alone", {"alone": 2}, None)
    assert trace["slow_frames"] == [
        {"frame": 4, "frame_ms": 24, "usual_ms": 4, "scope": "update/ai", "recurs": None}]
    metrics = server.get("runs/1/summary")["cases"][1]["metrics"]
    assert trace["pooled"] == {name: approx(metrics[name]) for name in trace["pooled"]}
    assert trace["typical"]["frame_ms.max"] == approx((23.5 * 24.5) ** 0.5)
    assert server.checked("runs/1/trace?scene=pause&round=2")["pooled"]["frame_ms.max"] == 24.5

    slowest = server.checked("runs/1/frame?scene=pause")
    assert slowest["frame"] == 4 and slowest["channels"][0]["name"] == "frame_ms"
    assert slowest["scopes"][0] == {
        "name": "update/ai", "value": 21.5, "usual": 1.5, "stands_out": True}
    usual = server.checked("runs/1/frame?scene=pause&frame=0&round=1")
    assert usual["channels"][0]["value"] == 3.5
    assert not any(scope["stands_out"] for scope in usual["scopes"])
    assert "has 10 frames" in server.refusal("runs/1/frame?frame=10", 404)
    assert "has 2 rounds" in server.refusal("runs/1/trace?round=3", 404)


def test_imported_captures_have_a_history_and_can_be_compared(repo, serve):
    tip = repo.amend(small(CALLS + MEDIAN_BUDGET))
    server = serve(repo, "--depth", 0, "--name", "renamed")
    server.settle(tip)

    def upload(ms, **fields):
        (repo.path / "frames.csv").write_text("MsBetweenPresents\n" + f"{ms}\n" * 10)
        repo.perfctl("import", "frames.csv", "frames.csv", "-o", "out.run.json")
        run = json.loads((repo.path / "out.run.json").read_text())
        return server.post("runs", {**run, "commit": tip, "dirty": False, **fields})["id"]

    base, head = upload(10), upload(20)
    diff = server.checked(f"diff?base={base}&head={head}")
    assert diff["project"] == "renamed"
    assert [one["metric"] for one in diff["report"]["changes"] if one["budget"]] == [
        "frame_ms.median"]
    assert "draw_calls.max" in diff["report"]["warnings"][0]

    upload(30, commit="0" * 40, machine={"cpu": "Of another project"})
    for query in "", "&machine=unknown+machine":
        chart = server.checked("history?detail=1" + query)
        assert [chart["machine"]] == chart["machines"] == ["unknown machine"]
        assert chart["commits"][0]["run"] == head
    for run in base, head:
        server.post(f"runs/{run}/exclusion", {"excluded": True})
    assert server.checked("history?detail=1")["commits"][0]["excluded_run"] == head
