"""A wrapped game is judged, profiled and watched over as any other."""
from harness import failures
from wrapped import hashes, square, values, wrapped_config, wrapped_repo


def budget(metric, limit):
    return f'[[budgets]]\nmetric = "{metric}"\nmax_increase = "{limit}"\n'


def test_a_gate_fails_and_names_the_function(tmp_path):
    tables = budget("frame_ms.median", "10%")
    repo = wrapped_repo(tmp_path, square("--particles 0"), tables=tables)
    repo.write({"perf.toml": wrapped_config(square("--particles 0 --work 100"), tables=tables)})
    report = repo.json("gate", "--base", "HEAD", status=1)

    found = failures(report)[0]["functions"][0]
    assert found["name"] == "square::find_paths" and found["file"].endswith("habits.cpp")
    assert report["divergences"] == []


def test_a_gate_counts_new_allocations_where_they_are_made(tmp_path):
    tables = budget("allocations.max", "0%")
    repo = wrapped_repo(tmp_path, square("--allocations 2"), tables=tables)
    repo.write({"perf.toml": wrapped_config(square("--allocations 5"), tables=tables)})
    [failure] = failures(repo.json("gate", "--base", "HEAD", status=1))
    assert (failure["base"], failure["head"]) == (2, 5)
    assert [(one["name"], one["delta"]) for one in failure["functions"]] == [
        ("square::spawn_litter", 3)]


def test_the_server_measures_a_wrapped_game_and_raises_an_alert(tmp_path, serve):
    tables = budget("draw_calls.max", "3%")
    repo = wrapped_repo(tmp_path, square(), tables=tables)
    good = repo.git("rev-parse", "HEAD")
    bad = repo.commit("More particles",
                      {"perf.toml": wrapped_config(square("--particles 50"), tables=tables)})
    server = serve(repo)
    server.settle(bad)

    assert server.get("history?metric=draw_calls.max")["series"][0]["values"] == [23, 53]
    [alert] = server.get("alerts")["alerts"]
    assert alert["culprit"]["hash"] == bad
    [case] = server.get(f"runs/{server.run_of(good)}")["cases"]
    assert len(hashes(case)) == 1 and values(case, "draw_calls") == {23}
