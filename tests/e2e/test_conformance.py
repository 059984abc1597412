"""`doctor` holds anybody's adapter to the protocol."""
import sys

import pytest

from harness import GAMES, config


def examine(repo, fault, status):
    repo.write({"perf.toml": config(run=f"{sys.executable} -S {GAMES}/careless.py {fault}")})
    return repo.json("doctor", "--only", "conformance", status=status)["checks"]


def test_a_sound_adapter_keeps_the_rules(repo):
    """Its frames are too short to hold against the clock."""
    [check] = examine(repo, "none", status=0)
    assert check["state"] == "ok" and "8 of 9" in check["found"]


def test_a_rule_that_a_game_cannot_show_is_not_said_to_be_kept(repo):
    [check] = repo.json("doctor", "--only", "conformance")["checks"]
    assert "3 of 9" in check["found"]


@pytest.mark.parametrize("fault, state, complaint", [
    ("capture_advances", "problem", "two captures"),
    ("seconds", "problem", "frame_ms is 0.02"),
    ("one_tick_a_step", "problem", "one step of 13 frames"),
    ("profile_plays_two", "problem", "frames that are profiled"),
    ("overlapping_phases", "warning", "add up to 6 ms"),
    ("still_hash", "warning", "the state hash does not"),
    ("fixed_entities", "warning", "with 5 entities as with 10"),
    ("strict", "warning", "AssertionError"),
    ("fails_at_the_end", "warning", "ending its input"),
])
def test_each_fault_is_named(repo, fault, state, complaint):
    first = examine(repo, fault, status=int(state == "problem"))[0]
    assert first["state"] == state and complaint in first["found"] and first["advice"]
