"""What a verdict says, in each of its forms, and the options that act on it."""
import csv
import json
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

from harness import MEDIAN_BUDGET, Repo, config, conforms, failures

MEAN_BUDGET = '[[budgets]]\nmetric = "frame_ms.mean"\nmax_increase = "10%"\n'


def findings(text):
    lines = text.split("\n\n")[2].splitlines()
    return dict(line.strip().split("  ", 1) for line in lines)


def test_a_failure_is_explained_and_its_command_reproduces_it(repo):
    toml = config(entities="[10, 100, 1000]", sizes='["100x100", "200x200"]', budgets=MEAN_BUDGET)
    base = repo.commit(files={"perf.toml": toml}, script={"pixel_ns": 10})
    repo.write(script={"pixel_ns": 10, "entity_us": 20, "hitch_at": 7, "hitch_ms": 30,
                       "counters": {"draw_calls": 12}})
    found = findings(repo.perfctl("gate", "--base", "HEAD", status=1).stdout)
    assert found.pop("Profile").strip().startswith("no code of the game's own was seen")
    assert {label: text.strip() for label, text in found.items()} == {
        "Scopes": "update/ai +22 ms",
        "Counters": "draw_calls.mean 9 -> 12",
        "Cost": "frame_ms.median of horde is 3.50 ms fixed, 1 -> 20 us per entity, 10 ns per pixel",
        "At 60 fps": "about 13100 -> 0 entities of horde at 100x100, extrapolated past 1000",
        "Hitches": "in every round, frame 5 (23.60 -> 53.60 ms in update/ai)",
        "Reproduce": f"perfctl diff {base[:10]} --scene horde --entities 1000 --size 100x100",
    }
    again = repo.json(*shlex.split(found["Reproduce"])[1:], status=1)
    assert {change["entities"] for change in failures(again)} == {1000}


def test_quadratic_growth_is_called_out(repo):
    repo.commit(files={"perf.toml": config(entities="[10, 100, 1000]")})
    repo.write(script={"quadratic": 1e-5})
    assert "turned superlinear" in repo.perfctl("gate", "--base", "HEAD", status=1).stdout


def test_faster_because_the_picture_changed_does_not_pass_unseen(repo):
    repo.commit(script={"shade": 200})
    repo.write(script={"shade": 0, "hash": "other", "ai_ms": 0})
    text = repo.perfctl("gate", "--base", "HEAD").stdout
    assert "did not do the same work" in text.splitlines()[0]
    assert "the hash differs in horde/10 at 320x180" in text and "25% of pixels" in text

    images = repo.json("gate", "--base", "HEAD")["divergences"][0]["images"]
    contents = {Path(path).read_bytes() for path in images}
    assert len(contents) == 3 and all(png.startswith(b"\x89PNG") for png in contents)


def test_a_budget_turns_a_changed_picture_into_a_failure_in_stored_runs_too(repo):
    budget = '[[budgets]]\nmetric = "pixels_changed_percent"\nmax = 0\ntolerance = 2\n'
    repo.commit(files={"perf.toml": config(budgets=budget)}, script={"shade": 100})
    repo.perfctl("run", "--rounds", 1, "-o", "base.run.json")
    for shade, status in (102, 0), (103, 1):
        repo.write(script={"shade": shade})
        repo.perfctl("gate", "--base", "HEAD", status=status)
        repo.perfctl("diff", "base.run.json", status=status)


def test_saved_runs_give_the_same_verdict_again(repo, tmp_path):
    repo.commit(script={"shade": 1})
    repo.write(script={"ai_ms": 2, "wobble": 0.01, "shade": 2})
    saved = tmp_path / "saved results"
    live = repo.json("gate", "--base", "HEAD", "--save", saved, status=1)
    assert json.loads((saved / "report.json").read_text()) == live
    assert conforms(json.loads((saved / "head.run.json").read_text()), "run.schema.json")
    assert {"junit.xml", "report.md", "report.csv", "pause-320x180-difference.png"} <= {
        path.name for path in saved.iterdir()}

    stored = repo.json("diff", saved / "base.run.json", saved / "head.run.json", status=1)
    assert stored["paired"]
    for one, other in zip(live["changes"], stored["changes"], strict=True):
        assert {**one, "budget": None} == {**other, "budget": None}
    assert "took turns" in repo.perfctl("show", saved / "head.run.json").stdout


def test_a_scenes_name_stays_text_in_every_form(repo, tmp_path):
    name = "=../a|b <i>&\"@me\" `x` $(no)'\x1b[31m"
    scenes = [{"name": name}]
    repo.commit(script={"scenes": scenes, "shade": 1})
    repo.write(script={"scenes": scenes, "shade": 2, "ai_ms": 2})
    report = repo.json("gate", "--base", "HEAD", "--save", tmp_path / "saved", status=1)
    assert Path(report["divergences"][0]["images"][0]).parent == tmp_path / "saved"
    assert name in shlex.split(report["reproduce"])

    def printed(form):
        return repo.perfctl("gate", "--base", "HEAD", "--format", form, status=1).stdout

    shown = name.replace("\x1b", " ")
    assert "\x1b" not in printed("text")
    assert next(csv.DictReader(printed("csv").splitlines()))["scene"] == "'" + shown
    suite = ElementTree.fromstring(printed("junit"))[0]
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert suite[0].get("classname") == shown + " at 320x180" and suite[0][0].tag == "failure"
    assert ("| **fail** | =../a\\|b &lt;i>&amp;\"@&#8203;me\" \\`x\\` \\$(no)' \\[31m at 320x180 |"
            in printed("markdown"))


def test_markdown_stays_short_however_much_fails(repo):
    repo.commit(files={"perf.toml": config(entities=str(list(range(100))))})
    repo.write(script={"ai_ms": 2, "hash": "other"})
    text = repo.perfctl("gate", "--base", "HEAD", "--format", "markdown", status=1).stdout
    assert text.startswith("### perfd: fail\n") and len(text) < 4000 and "101 failed" in text


def test_an_accepted_cost_goes_through_on_record(repo):
    repo.write(script={"ai_ms": 2})
    accept = ["gate", "--base", "HEAD", "--accept", "smarter enemies"]
    report = repo.json(*accept)
    assert (report["verdict"], report["accepted"]) == ("fail", "smarter enemies")
    for form in "text", "markdown", "junit":
        assert "smarter enemies" in repo.perfctl(*accept, "--format", form).stdout
    assert "<failure" not in repo.perfctl(*accept, "--format", "junit").stdout
    repo.write(script={"fault_at": "step", "fault": "crash"})
    repo.error(*accept)


def test_ci_chooses_what_inconclusive_means(repo):
    gate = ["gate", "--max-rounds", 1]
    for option, status in ([], 3), (["--inconclusive", "warn"], 0), (["--inconclusive", "fail"], 1):
        report = repo.json(*gate, *option, status=status)
        assert report["verdict"] == "inconclusive"
    repo.perfctl(*shlex.split(report["settle"])[1:])
    repo.write(script={"ai_ms": 2})
    repo.perfctl("gate", "--inconclusive", "warn", status=1)


def test_whole_rounds_never_run_two_games_at_once(repo):
    repo.write(script={"ai_ms": 2})
    assert repo.json("gate", "--whole-rounds", status=1)["paired"]
    lives = [event["op"] for event in repo.journal() if event["op"] in ("start", "quit")]
    assert lives == ["start", "quit"] * 2 * (1 + 3 * 3 + 1), "a listing, nine rounds and a profile"


def test_whole_rounds_hold_while_a_limit_waits_for_the_base_to_be_surely_past_it(repo):
    limit = '[[budgets]]\nmetric = "level.mean"\nmax = 10\n'
    # The two sides share a checkout, and so its count of launches. Either may go first in a round.
    repo.commit(files={"perf.toml": config(budgets=limit)},
                script={"counters": {"level": [9, 9, 12, 12]}})
    repo.perfctl("gate", "--whole-rounds", "--max-rounds", 4, "--scene", "pause", status=3)
    lives = [event["op"] for event in repo.journal() if event["op"] in ("start", "quit")]
    assert set(zip(lives[::2], lives[1::2])) == {("start", "quit")}


def test_builds_made_elsewhere_need_no_git_and_are_not_built_again(repo, tmp_path):
    for name, script in ("old build", {}), ("new build", {"ai_ms": 2}):
        repo.write({"perf.toml": config('build = "false"')}, script)
        shutil.copytree(repo.path, tmp_path / name, ignore=shutil.ignore_patterns(".git"))
    outside = Repo(tmp_path, tmp_path)
    report = outside.json("gate", "--base-dir", "old build", "--head-dir", "new build", status=1)
    outside.perfctl(*shlex.split(report["reproduce"])[1:], status=1)
    repo.perfctl("gate", "--base", "HEAD", "--head-dir", tmp_path / "new build", status=1)
    repo.commit(files={"perf.toml": config()})
    mixed = repo.json("gate", "--base-dir", tmp_path / "old build", "--head", "HEAD", status=1)
    repo.perfctl(*shlex.split(mixed["reproduce"])[1:], status=1)
    assert "gone is not a folder" in outside.error("gate", "--base-dir", "gone", "--head-dir", ".")


def test_the_report_says_when_a_change_edits_its_own_rules(repo):
    for toml, warning in [
        (config(budgets=MEDIAN_BUDGET.replace("3%", "90%")),
         "loosens the budget of +3% on frame_ms.median to +90%; the base's budgets still judge it"),
        (config(budgets=MEDIAN_BUDGET + "ignore_below_ms = 5"), "loosens"),
        (config(budgets=MEDIAN_BUDGET + 'scene = "pause"'), "drops or rewrites"),
        (config(budgets=MEDIAN_BUDGET + MEAN_BUDGET), "adds or tightens"),
        (config(entities="[10]"), 'edits suite "default"'),
    ]:
        repo.write({"perf.toml": toml}, {"ai_ms": 2})
        [said] = repo.json("gate", status=1)["warnings"]
        assert warning in said


def test_calibrate_says_what_the_machine_can_see(repo):
    steady = repo.json("calibrate", "--rounds", 4)["metrics"]
    assert [(one["metric"], one["round_error"]) for one in steady] == [
        ("frame_ms.median", 0), ("frame_ms.mean", 0)]
    assert steady[0]["rounds_needed"] == 3
    assert "+3%  3 rounds, " in repo.perfctl("calibrate", "--rounds", 3).stdout
