"""Each of these exits with 2, names its cause, and prints no result."""
import pytest

from harness import MEDIAN_BUDGET, config


@pytest.mark.parametrize("moment, fault, cause", [
    ("start", "crash", "killed by SIGSEGV"),
    ("step", "crash", "while playing horde/10 at 320x180: the game was killed by SIGSEGV"),
    ("setup", "exit", "exited with status 7"),
    ("quit", "exit", "while quitting: the game exited with status 7"),
    ("start", '@perfd {"protocol":2,"scenes":[{"name":"a"}]}', "protocol is 2; expected 1"),
    ("start", '@perfd {"protocol":1,"scenes":[]}', "scenes is []"),
    ("setup", '@perfd {"error":"no such level"}', "reports an error: no such level"),
    ("setup", '@perfd {"width":0,"height":1}', "width is 0"),
    ("setup", '@perfd {"width":1,"height":1}\n@perfd {}', "protocol|replied twice"),
    ("step", "@perfd what?", "not JSON"),
    ("step", "@perfd []", "expected an object"),
    ("step", "@perfd " + "[" * 5000, "nests over 32"),
    ("step", '@perfd {"channels":{"frame_ms":[1]}}', "1 number for 2 frames"),
    ("step", '@perfd {"channels":{"frame_ms":[1,NaN]}}', "not JSON"),
    ("step", '@perfd {"channels":{"frame_ms":[1,null]}}', "frame_ms[1] is null"),
    ("step", '@perfd {"channels":{"frame_ms":[1,-1]}}', "cannot be a time"),
    ("step", '@perfd {"channels":{"draw_ms":[1,1]}}', 'lacks "frame_ms"'),
    ("capture", '@perfd {"state_hash":5}', "state_hash is 5"),
], ids=lambda value: value[:30])
def test_a_game_that_fails(repo, moment, fault, cause):
    repo.write(script={"fault_at": moment, "fault": fault})
    message = repo.error("gate", "--base", "HEAD")
    assert "the head" in message and "| the last words of the game" in message
    assert any(option in message for option in cause.split("|")), message


def test_a_game_that_exits_happily_but_early(repo):
    repo.write(script={"fault_at": "step", "fault": "exit", "status": 0})
    assert "exited with status 0 before it replied" in repo.error("run")


@pytest.mark.parametrize("moment", ["start", "step", "quit"])
def test_a_game_that_hangs(repo, moment):
    repo.write({"perf.toml": config("timeout_s = 2")}, {"fault_at": moment, "fault": "hang"})
    assert "within 2 s" in repo.error("run")


@pytest.mark.parametrize("stream, text", [("stdout", "spam\n"), ("stderr", "spam\n"),
                                          ("stdout", "spam ")])
def test_a_game_that_floods_its_log(repo, stream, text):
    repo.write(script={"fault_at": "step", "fault": "flood", "stream": stream, "text": text})
    message = repo.error("run")
    assert "floods its log" in message and "spam" in message and len(message) < 10_000


def test_a_run_command_that_does_not_exist(repo):
    repo.write({"perf.toml": config(run="./no-such-game")})
    assert "./no-such-game: not found" in repo.error("run")


def test_a_build_that_fails_or_hangs(repo):
    repo.commit(files={"perf.toml": config('build = "seq 100; echo missing semicolon; exit 1"')})
    for _ in range(2):
        message = repo.error("gate", "--base", "HEAD~1")
        assert "the build of the head" in message and "| missing semicolon" in message
        assert "| 100" in message and "| 50" not in message
    repo.write({"perf.toml": config('build = "sleep 600"\nbuild_timeout_s = 0.1')})
    assert "did not finish within 0.1 s" in repo.error("run")


@pytest.mark.parametrize("arguments, cause", [
    (["gate", "--base", "mian"], 'unknown revision "mian"'),
    (["gate", "--base=--all"], 'unknown revision "--all"'),
    (["diff", "HEAD", "HEAD~9"], 'unknown revision "HEAD~9"'),
    (["run", "--rev", "nope"], 'unknown revision "nope"'),
    (["run", "--suite", "defalt"], 'try "default"'),
    (["run", "--scene", "hoard"], 'try "horde"'),
    (["run", "--size", "big"], '"big" is not a size'),
    (["run", "--rounds", "0"], "--rounds"),
    (["run", "-o", "missing/a.json"], "cannot write missing/a.json"),
    (["run", "--upload"], "PERFD_URL"),
    (["show", "gone.json"], "cannot read gone.json"),
    (["show", "perf.toml"], "perf.toml is not a valid run file"),
    (["show", "12"], "PERFD_URL"),
    (["fly"], "fly"),
    ([], "Usage"),
])
def test_a_bad_command_line(repo, arguments, cause):
    assert cause in repo.error(*arguments)


@pytest.mark.parametrize("toml, cause", [
    (config(suite="warmup_frame = 3"), 'perf.toml:9: unknown key "warmup_frame" in suites.default; '
                                       'try "warmup_frames"'),
    (config(suite='scenes = ["hoard"]'), 'no scene "hoard"; try "horde"'),
    (config(budgets=MEDIAN_BUDGET + "entities = 7"), "matches no case"),
    (config(budgets=MEDIAN_BUDGET + 'scene = "pasue"'), 'try "pause"'),
    (config(budgets=MEDIAN_BUDGET.replace("frame_ms", "draw_cals")), 'try "draw_calls"'),
], ids=range(5))
def test_a_mistake_in_perf_toml(repo, toml, cause):
    repo.commit(files={"perf.toml": toml})
    assert cause in repo.error("gate", "--base", "HEAD")


def test_no_perf_toml(repo):
    (repo.path / "perf.toml").unlink()
    assert "there is no perf.toml" in repo.error("run")
