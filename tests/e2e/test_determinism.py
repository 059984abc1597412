"""Where two plays part: in `doctor`, and between two builds."""
import json
from pathlib import Path

import pytest

from harness import conforms, failures
from wrapped import square, wrapped_repo

PAUSE = {"scenes": [{"name": "pause"}], "shade": 1, "shows_state": True}
MEAN_BUDGET = '[[budgets]]\nmetric = "frame_ms.mean"\nmax_increase = "25%"\n'


def diagnose(repo, *options, status=1):
    return repo.json("doctor", "--only", "determinism", *options, status=status)["checks"]


def are_three_pictures(paths):
    contents = {Path(path).read_bytes() for path in paths}
    return len(contents) == 3 and all(png.startswith(b"\x89PNG") for png in contents)


@pytest.mark.parametrize("script, trigger", [
    ({"hash_of": "process"}, "new_process"),
    ({"hash_of": "setups"}, "second_setup"),
    ({"hash_of": "process", "captured": {}}, "new_process"),
    ({"hash_of": "process", "captured": {"state_hash": "blind to looks"}}, "new_process"),
])
def test_doctor_names_the_frame_and_what_it_takes(repo, script, trigger):
    repo.write(script={**PAUSE, **script, "differs_from": 4})
    check, = diagnose(repo)
    assert (check["first_frame"], check["trigger"]) == (4, trigger)
    assert are_three_pictures(check["images"])


def test_a_song_that_ends_in_real_time_is_not_blamed_on_seeds(repo):
    repo.write(script={**PAUSE, "song_s": 0.4})
    text = repo.perfctl("doctor", "--only", "determinism", status=1).stdout
    assert "depends on real time" in text and "seed" not in text and "-difference.png" in text


def test_a_difference_that_is_over_before_the_measured_frames_is_only_a_warning(repo):
    repo.write(script={**PAUSE, "hash_of": "process", "differs_until": 2})
    check, = diagnose(repo, status=0)
    assert (check["state"], check["first_frame"]) == ("warning", 1)


def test_doctor_can_look_further_and_leaves_out_frames_where_captures_are_slow(repo):
    repo.write(script={**PAUSE, "hash_of": "process", "differs_from": 77, "capture_s": 0.004})
    assert diagnose(repo, "--frames", 2000)[0]["first_frame"] == 77
    assert len(repo.journal("capture")) < 700


def test_doctor_makes_any_one_check(repo):
    repo.write(script={**PAUSE, "hash_of": "process", "scale": 2})
    assert [one["check"] for one in repo.json("doctor", "--only", "window")["checks"]] == ["window"]
    assert "determinism" in repo.error("doctor", "--only", "luck")


def test_every_form_says_from_which_frame_two_builds_differ(repo, tmp_path):
    repo.commit(script=PAUSE)
    repo.write(script={**PAUSE, "hash": "other", "differs_from": 7, "ai_ms": 2})
    saved = tmp_path / "saved"
    report = repo.json("gate", "--base", "HEAD", "--no-profile", "--save", saved, status=1)
    divergence, = report["divergences"]
    assert divergence["first_frame"] == 7 and are_three_pictures(divergence["first_frame_images"])
    for name in "report.md", "report.csv", "junit.xml":
        assert "differ from frame 7" in (saved / name).read_text()
    assert conforms(json.loads((saved / "head.run.json").read_text()), "run.schema.json")
    runs = saved / "base.run.json", saved / "head.run.json"
    assert "differ from frame 7" in repo.perfctl("diff", *runs, status=1).stdout


def test_no_frame_is_sought_where_a_build_does_not_repeat(repo):
    repo.commit(script=PAUSE)
    repo.write(script={**PAUSE, "hash_of": "process"})
    assert repo.json("gate", "--base", "HEAD")["divergences"][0]["first_frame"] is None


def square_with(tmp_path, flags):
    """Frames 11 to 30 are measured. Commits change its flags by the file of that name."""
    return wrapped_repo(tmp_path, square("--base-work 10 $(cat flags)", "sdl_surface"),
                        {"flags": flags}, frames=20, suite='cores = "one"',
                        tables="[scenes.main]\nskip_frames = 8\n" + MEAN_BUDGET)


def test_doctor_says_what_touched_the_real_world(tmp_path):
    check, = diagnose(square_with(tmp_path, "--uptime-from 5"))
    assert check["first_frame"] == 5 and are_three_pictures(check["images"])
    assert check["touched"][0] == {"frame": 5, "what": "read /proc/uptime"}
    assert "frame 5: read /proc/uptime" in check["found"]


def test_doctor_warns_of_a_picture_that_never_changes(tmp_path):
    repo = square_with(tmp_path, "--still")
    repeats, still = diagnose(repo, status=0)
    assert (repeats["state"], still["state"]) == ("ok", "warning") and "menu" in still["found"]


def test_a_replay_that_goes_another_way_is_not_blamed_on_speed(tmp_path):
    repo = square_with(tmp_path, "")
    repo.write({"flags": "--detour-from 21 --work 100 --work-from 21"})
    saved = tmp_path / "saved"
    report = repo.json("gate", "--base", "HEAD", "--save", saved, status=3)
    assert report["divergences"][0]["first_frame"] == 21
    assert "different work from frame 21" in report["summary"] and "profile" not in report
    again = repo.json("diff", saved / "base.run.json", saved / "head.run.json", status=3)
    assert again["summary"] == report["summary"]

    repo.write({"flags": "--detour-from 21 --work 100"})
    failure, = failures(repo.json("gate", "--base", "HEAD", "--no-profile", status=1))
    assert "past the budget too" in failure["note"]


def test_bisect_tells_a_slower_commit_from_one_that_changed_the_course(tmp_path):
    repo = square_with(tmp_path, "")
    good = repo.git("rev-parse", "HEAD")
    flags = "--detour-from 21 --work 50 --work-from 21"
    detour = repo.commit(files={"flags": flags})
    slower = repo.commit(files={"flags": flags + " --base-work 100"})
    found = repo.json("bisect", good, slower, "--no-profile")
    assert found["culprit"] == slower
    assert [(one["commit"], one["first_frame"]) for one in found["shares"]] == [
        (detour, 21), (slower, None)]


def test_a_wrapped_game_that_does_not_repeat_gets_an_honest_verdict(tmp_path):
    repo = square_with(tmp_path, "--uptime-from 5")
    report = repo.json("gate", "--base", "HEAD", "--inconclusive", "warn", "--max-rounds", 4)
    assert report["divergences"] == [] and "same work" not in report["summary"]
    doubt = next(one for one in report["doubts"] if one["kind"] == "not_deterministic")
    assert "--only determinism" in doubt["message"] and "seed" not in doubt["message"]
