"""Captures as people make them: with phantoms, loading screens and menus, and of any length."""
import pytest

from captures import imported, mangohud, presentmon

PLAY = [10] * 1000
BUDGET = 'name = "game"\n[[budgets]]\nmetric = "frame_ms.mean"\nmax_increase = "30%"\n'


def frames_and_longest(run):
    return run["cases"][0]["frames"], run["cases"][0]["metrics"]["frame_ms.max"]


def test_a_phantom_is_named_by_its_row_and_left_out(repo):
    run = imported(repo, presentmon([50_000, *PLAY]))
    assert frames_and_longest(run) == (1000, 10)
    assert run["warnings"] == ["left out what began long before the capture did: row 2 (50.0 s)"]

    # MangoHud times a new swap chain's first frame from when the machine started.
    run = imported(repo, mangohud(1) + "0.0001,9000000,50,94000000\n100,10,50,104000000\n")
    assert frames_and_longest(run) == (6, 40.75) and "row 9 (9000.0 s)" in run["warnings"][0]


@pytest.mark.parametrize("loading, words", [
    ([4000], "stalls, as in a loading screen, at row 305 (1.0 to 5.0 s)"),
    ([1] * 4000, "race, as in a menu or a loading screen, at rows 3")])
def test_a_loading_screen_is_named_and_counts_until_a_span_is_chosen(repo, loading, words):
    text = presentmon([10] * 101 + loading + PLAY)
    run = imported(repo, text)
    assert run["cases"][0]["frames"] == 1101 + len(loading)
    assert [words in one for one in run["warnings"]] == [True]

    run = imported(repo, text, options=["--from", "0:05", "--to", "7.5s"])
    assert frames_and_longest(run) == (250, 10)
    assert run["warnings"] == [
        f"these are the 250 of {1101 + len(loading)} frames that lie from 5 s to 7.5 s"]


def test_a_span_of_a_sampled_log_goes_by_its_clock(repo):
    run = imported(repo, mangohud(1, step_ms=1000), options=["--from", "2.5"])
    assert frames_and_longest(run) == (2, 40.75)


@pytest.mark.parametrize("options, cause", [
    (["--from", "11"], "it is 10.0 s long"), (["--from", "2", "--to", "1"], "must be later"),
    (["--to", "soon"], "needs a time such as 90")])
def test_a_span_with_no_frames_is_refused(repo, options, cause):
    repo.write({"a.csv": presentmon(PLAY)})
    assert cause in repo.error("import", "a.csv", *options)


@pytest.mark.parametrize("base, head, status, is_doubted", [
    (PLAY, [11] * 910, 0, False),
    (PLAY, [20] * 1000, 1, False),
    (PLAY, [20] * 500, 1, False),
    (PLAY, [10] * 300, 3, True),
    (PLAY, [20] * 100, 1, True),
    ([*PLAY[:600], 4000], [14] * 715, 3, True),
    (PLAY, [2] * 3300 + [20] * 170, 3, True),
    ([1] * 2000 + PLAY, [1] * 2000 + [20] * 500, 3, True),
], ids=["as long", "a slower replay", "slower, and as long", "shorter", "shorter, and far slower",
        "only the base loads", "mostly a menu", "a menu in both"])
def test_unlike_play_cannot_pass(repo, base, head, status, is_doubted):
    repo.write({"perf.toml": BUDGET})
    for name, times in [("base", base), ("head", head)]:
        imported(repo, *[presentmon([ms + take / 100 for ms in times]) for take in range(5)],
                 output=f"{name}.run.json")
    report = repo.json("diff", "base.run.json", "head.run.json", status=status)
    assert [doubt["kind"] for doubt in report["doubts"]] == ["unequal_captures"] * is_doubted


def test_a_folder_within_a_folder_is_not_passed_over_in_silence(repo):
    repo.write({"logs/a.csv": presentmon(PLAY), "logs/old/b.csv": presentmon(PLAY)})
    assert "Passing over logs/old" in repo.perfctl("import", "logs").stderr


def test_one_capture_that_was_cut_short_is_noticed(repo):
    repo.write({"perf.toml": BUDGET})
    whole = [presentmon([10 + take / 100] * 1000) for take in range(5)]
    imported(repo, *whole, output="base.run.json")
    imported(repo, *whole[:4], presentmon(PLAY[:30]), output="head.run.json")
    [doubt] = repo.json("diff", "base.run.json", "head.run.json", status=3)["doubts"]
    assert "one of the head's has 30 frames in 0.3 s" in doubt["message"]
