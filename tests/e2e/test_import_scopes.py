"""Captures that say where a frame's time went: Unreal's CSV profiler, and Chrome's trace format."""
import json
import random

import pytest

from captures import imported

BUDGET = 'name = "game"\n[[budgets]]\nmetric = "frame_ms.median"\nmax_increase = "10%"\n'
HEADER = ("EVENTS,Exclusive/GameThread/AI,Exclusive/GameThread/EventWait,MaxFrameTime,FrameTime,"
          "GameThreadTime,GPUTime,RHI/DrawCalls")


def unreal(ai_ms=2, is_closed=True):
    rows = [HEADER, f",{ai_ms},1,33.3,{ai_ms + 8},{ai_ms + 1},0,100",
            f'Level/Say "hi"##1.5;Other##1.6,{ai_ms},1,33.3,{ai_ms + 9},{ai_ms + 1},0,110,7,0.5',
            f",{ai_ms},1,33.3,{ai_ms + 10},{ai_ms + 1},0,120,7,1.5"]
    if is_closed:
        rows += [HEADER + ",Ticks/Total,GPU/Fog",
                 '[HasHeaderRowAtEnd],1,[cpu],Maker|A CPU,[gpu],A GPU,[commandline]," "C:\\a, b""']
    return "\r\n".join(rows) + "\r\n"


def events(ai_us=2000, frame="Frame"):
    """Four frames, in the order in which their spans end, and by a clock that counts from 1970."""
    found, now = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": 9, "args": {"name": "jobs"}},
                  {"ph": "C", "name": "enemies", "pid": 1, "ts": 0, "args": {"value": 3}}], 1.7e15
    for number in range(4):
        for name, start, duration, thread in [
                ("ai", 100, ai_us, 1), ("step", 0, ai_us + 500, 1), ("a/b", 100, 250, 9),
                (frame.format(number), 0, ai_us + 8000 + 1000 * number, 1)]:
            found.append({"name": name, "ph": "X", "ts": now + start, "dur": duration, "pid": 1,
                          "tid": thread, "args": {"name": "not this"}})
        now += duration
    return found


def in_pairs(complete):
    spans = sorted((one for one in complete if one["ph"] == "X"),
                   key=lambda one: (one["ts"], -one["dur"]))
    ends = [{"ph": "E", "ts": one["ts"] + one["dur"], "pid": 1, "tid": one["tid"]} for one in spans]
    return complete[:1] + ends + [{**one, "ph": "B", "dur": None} for one in spans]


def marked(complete):
    last = complete[-1]
    return [{**one, "ph": "i"} if one["name"] == "Frame" else one
            for one in [*complete, {**last, "ts": last["ts"] + last["dur"]}]]


def first_round(repo):
    return json.loads((repo.path / "out.run.json").read_text())["cases"][0]["rounds"][0]


def test_unreals_stats_are_channels_and_scopes_even_those_that_begin_late(repo):
    run = imported(repo, unreal())
    assert (run["machine"]["cpu"], run["renderer"], run["warnings"]) == ("A CPU", "A GPU", [])
    assert first_round(repo)["channels"] == {
        "frame_ms": [10, 11, 12], "game_thread_ms": [3, 3, 3], "draw_calls": [100, 110, 120]}
    assert first_round(repo)["scopes"] == {"GameThread/AI": [2, 2, 2], "GPU/Fog": [0, 0.5, 1.5]}


def test_what_a_killed_unreal_leaves_is_read_as_far_as_it_goes(repo):
    run = imported(repo, unreal(is_closed=False) + ",2,1,33")
    assert run["cases"][0]["frames"] == 3
    assert "2 late columns" in run["warnings"][0] and "cut short" in run["warnings"][1]


def test_unreals_rows_are_never_lost_or_made_up_in_silence(repo):
    run = imported(repo, unreal().replace("33.3,11,", "33.3,,").replace("[HasHeaderRowAtEnd],1",
                                                                        "[platform],Linux"))
    assert run["warnings"] == ["left out 1 row with no time: row 3"]
    assert first_round(repo)["channels"]["frame_ms"] == [10, 12]
    repo.write({"a.csv": unreal(is_closed=False).replace('Level/Say "hi"', '"Level')})
    assert "row 3 has a quote that is not closed" in repo.error("import", "a.csv")


@pytest.mark.parametrize("gap", ["", "nan", "inf"])
def test_a_gap_in_one_of_unreals_stats_is_named(repo, gap):
    run = imported(repo, unreal().replace(",11,3,0,110,7,", f",11,{gap},0,110,{gap},"))
    assert run["warnings"] == [
        "cells with no number count as 0, in 1 column: first GameThreadTime, at row 3"]


def test_the_cells_that_a_spreadsheet_pads_rows_with_are_no_gaps(repo):
    padded = unreal().replace("DrawCalls\r", "DrawCalls,,\r").replace(",100\r", ",100,,\r")
    assert imported(repo, padded)["warnings"] == []


def test_a_channel_that_only_some_files_have_is_left_out(repo):
    run = imported(repo, unreal(), unreal(3).replace("RHI/DrawCalls", "Other"))
    assert run["warnings"] == ["left out draw_calls, which only some of the files have"]


TRACES = {
    "an object": json.dumps({"otherData": {}, "traceEvents": [{}, *events()]}),
    "shuffled": json.dumps(random.Random(1).sample(events(), len(events()))),
    "begins and ends": json.dumps(in_pairs(events())),
    "marks": json.dumps(marked(events())),
    "numbered": json.dumps(events(frame="frame #{}")),
    "Bevy's name": json.dumps(events(frame="update: ")),
    "never closed": json.dumps(events())[:-1] + ",\n",
    "a last comma": json.dumps(events())[:-1] + ",\n]",
    "numbers in quotes": json.dumps(json.loads(json.dumps(events()), parse_float=str,
                                               parse_int=str)),
    "inside a main loop": json.dumps(events() + [
        {"name": "RunLoop", "ph": "X", "ts": 1.7e15, "dur": 1e6, "pid": 1, "tid": 1}]),
}


@pytest.mark.parametrize("name", TRACES)
def test_every_form_of_a_trace_gives_the_same_frames_and_scopes(repo, name):
    assert imported(repo, TRACES[name])["warnings"] == []
    assert first_round(repo)["channels"] == {"frame_ms": [10, 11, 12, 13]}
    assert first_round(repo)["scopes"] == {"step": [2.5] * 4, "step/ai": [2] * 4,
                                           "jobs/a_b": [0.25] * 4}


def test_a_frame_that_is_not_plain_is_asked_for(repo):
    repo.write({"a.json": json.dumps(events(frame="Tock"))})
    assert 'with --frame, such as "Tock" (4), "step" (4)' in repo.error("import", "a.json")
    assert repo.json("import", "a.json", "--frame", "Tock")["warnings"] == []
    assert '"step" covers 28% of the time' in repo.json(
        "import", "a.json", "--frame", "step")["warnings"][0]
    assert 'no event "Tick"' in repo.error("import", "a.json", "--frame", "Tick")


def test_a_single_frame_is_taken_only_by_name(repo):
    repo.write({"a.json": json.dumps(events()[:6])})
    assert 'only one "Frame", which may be the whole loop' in repo.error("import", "a.json")
    assert repo.json("import", "a.json", "--frame", "Frame")["cases"][0]["frames"] == 1


def test_what_a_trace_loses_is_said(repo):
    stray = [{"name": "load", "ph": "X", "ts": 1.6e15, "dur": 5, "pid": 1, "tid": 1},
             {"name": "unzip", "ph": "X", "ts": 1.6e15, "dur": 5, "pid": 1, "tid": 9},
             {"name": "stream", "ph": "X", "ts": 1.7e15, "dur": 3e4, "pid": 1, "tid": 8},
             {"name": "Frame", "ph": "B", "ts": 1.8e15, "pid": 1, "tid": 1}]
    text = json.dumps({"traceEvents": events() + stray})
    assert imported(repo, text)["warnings"] == [
        "left out 1 span with no start or no end", "left out 2 spans from outside the frames",
        "left out 1 span of other threads, for outlasting a whole frame"]
    assert "breaks off" in imported(repo, text[:-30])["warnings"][0]


def with_gaps(frame_ms, gap_ms, stall_ms=0):
    """A hundred frames, with a stall before the 51st."""
    return json.dumps([{"name": "Frame", "ph": "X", "pid": 1, "tid": 1, "dur": 1000 * frame_ms,
                        "ts": 1000 * (frame * (frame_ms + gap_ms) + stall_ms * (frame >= 50))}
                       for frame in range(100)])


def test_a_stall_between_frames_is_named_and_can_be_left_out(repo):
    [warning] = imported(repo, with_gaps(90, 10, 1000))["warnings"]
    assert "stalls, as in a loading screen, at frame 51 (5.0 to 6.1 s)" in warning
    assert first_round(repo)["channels"]["between_frames_ms"][49:52] == [10, 1010, 10]
    imported(repo, with_gaps(90, 10, 1000), options=["--from", "5.5"])
    assert max(first_round(repo)["channels"]["between_frames_ms"]) == 10


@pytest.mark.parametrize("base, head, status", [
    ((10, 0), (9, 2.3), 3), ((10, 0), (9, 0, 800), 3), ((10, 6), (8, 8), 0), ((10, 6), (8, 5), 0)],
    ids=["work between frames", "a stall between two", "faster under vsync", "faster throughout"])
def test_time_that_moves_out_of_the_frames_cannot_pass(repo, base, head, status):
    repo.write({"perf.toml": BUDGET})
    for name, (frame_ms, *gaps) in [("base", base), ("head", head)]:
        imported(repo, *[with_gaps(frame_ms + take / 64, *gaps) for take in range(5)],
                 output=f"{name}.run.json")
    doubts = repo.json("diff", "base.run.json", "head.run.json", status=status)["doubts"]
    assert [doubt["kind"] for doubt in doubts] == ["unequal_captures"] * (status == 3)


@pytest.mark.parametrize("capture, scope", [
    (unreal, "GameThread/AI"), (lambda ms: json.dumps(events(1000 * ms)), "step/ai")],
    ids=["Unreal", "a trace"])
def test_a_failure_names_its_scope(repo, capture, scope):
    repo.write({"perf.toml": BUDGET})
    for name, ai_ms in [("base", 2), ("head", 8)]:
        imported(repo, *[capture(ai_ms + take / 64) for take in range(5)],
                 output=f"{name}.run.json")
    assert scope in repo.json("diff", "base.run.json", "head.run.json", status=1)["summary"]
    assert scope in repo.perfctl("show", "head.run.json", "--scopes").stdout
