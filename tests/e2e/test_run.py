import csv
import json
import os
import shutil

from harness import Repo, config, conforms


def test_a_run_keeps_every_frame_and_where_it_came_from(repo):
    repo.write(script={"hitch_at": 5, "hitch_ms": 10, "chatter": "loading...\nno newline: "})
    repo.perfctl("run", "--rounds", 2, "--label", "first", "-o", "a.run.json")
    run = json.loads((repo.path / "a.run.json").read_text())

    assert conforms(run, "run.schema.json")
    assert (run["commit"], run["dirty"]) == (repo.git("rev-parse", "HEAD"), True)
    assert (run["label"], run["renderer"], run["settings"]["frames"]) == ("first", "script", 10)
    assert run["machine"]["cores"] == len(os.sched_getaffinity(0))
    pause = run["cases"][-1]["rounds"]
    assert [r["channels"]["frame_ms"] for r in pause] == [[3.5] * 3 + [13.5] + [3.5] * 6] * 2
    assert pause[0]["peak_rss_kb"] > 1000 and pause[0]["setup_ms"] > 0
    assert len(repo.journal("start")) == 2 * 3


def test_requests_follow_the_protocol(repo):
    repo.env["PERFD_TOKEN"] = "secret"
    repo.write({"perf.toml": config(suite='seed = 5\nparams = {fog = 2}\nenv = {MODE = "x"}')})
    repo.perfctl("run", "--rounds", 1, "--size", "64x48", "--entities", 7)

    requests = [event["request"] for event in repo.journal() if "request" in event]
    assert all(conforms(request, "protocol.schema.json", "request") for request in requests)
    shared = {"op": "setup", "width": 64, "height": 48, "seed": 5, "params": {"fog": 2}}
    assert [request for request in requests if request["op"] == "setup"] == [
        {**shared, "scene": "horde", "entities": 7}, {**shared, "scene": "pause"}]
    assert requests[-1] == {"op": "quit"}
    env = repo.journal("start")[0]["env"]
    assert (env["PERFD_BENCH"], env["MODE"], env.get("PERFD_TOKEN")) == ("1", "x", None)


def test_a_scope_that_a_reply_omits_is_zero(repo):
    repo.write({"perf.toml": config().replace("frames = 10", "frames = 60")}, {"scopes_after": 52})
    repo.perfctl("run", "--rounds", 1, "--scene", "pause", "-o", "a.run.json")
    run = json.loads((repo.path / "a.run.json").read_text())
    assert run["cases"][0]["rounds"][0]["scopes"]["update/ai"] == [0] * 50 + [1] * 10


def test_show_prints_the_ladder_as_text_json_and_csv(repo):
    repo.write(script={"entity_us": 200})
    repo.perfctl("run", "--rounds", 3, "-o", "a.run.json")

    lines = repo.perfctl("show", "a.run.json").stdout.splitlines()
    table = lines[lines.index("horde at 320x180") + 1:][:4]
    assert [line[:68] for line in table] == [
        "  entities  median    p95    p99    max  fps  update  draw  draws  s",
        "        10    5.50   5.50   5.50   5.50  182    3.50  2.00      9   ",
        "       100   23.50  23.50  23.50  23.50   43   21.50  2.00      9   ",
        "  marginal_us 200  smooth_60_up_to 10",
    ]
    assert "update/ai" in repo.perfctl("show", "a.run.json", "--scopes").stdout

    case = repo.json("show", "a.run.json")["cases"][0]
    assert (case["scene"], case["entities"], case["size"]) == ("horde", 10, "320x180")
    assert (case["frames"], case["metrics"]["frame_ms.median"]) == (30, 5.5)

    rows = list(csv.DictReader(repo.perfctl("show", "a.run.json", "--format", "csv")
                               .stdout.splitlines()))
    assert [row["frame_ms.p95"] for row in rows] == ["5.5", "23.5", "3.5"]
    assert [row["smooth_60_up_to"] for row in rows] == ["10", "10", ""]


def test_a_terminal_gets_colour_and_a_progress_line(repo):
    screen = repo.on_a_terminal("run", "--rounds", "2")
    assert b"\r\x1b[Kround 2 of 2: pause at 320x180, about " in screen
    assert b"\x1b[32m3.51\x1b[0m" in screen


def test_rev_measures_that_commit_and_not_the_working_tree(repo):
    repo.write(script={"ai_ms": 50})
    run = repo.json("run", "--rev", "HEAD", "--rounds", 1)
    assert (run["dirty"], run["cases"][-1]["metrics"]["frame_ms.max"]) == (False, 3.5)


def test_a_game_outside_git_can_be_measured(repo):
    shutil.rmtree(repo.path / ".git")
    assert "commit" not in repo.json("run", "--rounds", 1)
    assert "not in a git repository" in repo.error("gate")


def test_reports_warn_of_a_debug_build_no_gpu_wait_and_another_size(repo):
    repo.write(script={"greeting": {"debug": True, "gpu_sync": False}, "scale": 2})
    text = repo.perfctl("run", "--rounds", 1).stdout
    assert "unoptimised" in text and "GPU" in text and "the game drew at 640x360" in text


def test_stored_runs_are_judged_by_the_budgets_here(repo, tmp_path):
    repo.perfctl("run", "-o", "base.run.json")
    repo.write(script={"slow_at": 100, "slow_ms": 2})
    repo.perfctl("run", "-o", "head.run.json")

    assert "horde/100 at 320x180" in repo.perfctl("diff", "base.run.json", "head.run.json",
                                                  status=1).stdout.splitlines()[0]
    repo.perfctl("diff", "head.run.json", "base.run.json")
    repo.perfctl("diff", "base.run.json", "head.run.json", "--entities", 10)
    repo.perfctl("diff", "base.run.json", status=1)
    repo.perfctl("diff", "HEAD", "head.run.json", status=1)
    elsewhere = Repo(tmp_path, tmp_path)
    assert "no budgets" in elsewhere.perfctl("diff", repo.path / "base.run.json",
                                             repo.path / "head.run.json").stdout


def test_too_little_data_is_inconclusive_and_names_the_command_that_settles_it(repo):
    base = repo.git("rev-parse", "HEAD")
    repo.perfctl("run", "--rounds", 1, "-o", "base.run.json")
    head = repo.commit()
    repo.perfctl("run", "--rounds", 1, "-o", "head.run.json")
    settle = repo.json("diff", "base.run.json", "head.run.json", status=3)["settle"]
    assert settle.startswith(f"perfctl diff {base[:10]} {head[:10]} ")
    repo.perfctl(*settle.split()[1:])
