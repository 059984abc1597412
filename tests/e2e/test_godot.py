"""The Godot add-on, with the real engine."""
import json
import os
import shutil
import subprocess
import textwrap
import tomllib

import pytest

from harness import HAS_CORES_TO_CHOOSE, ROOT, Repo, conforms, failures
from newcomer import follow

GODOT = ROOT / "game/bench/godot"
START = ["--fixed-fps", "60", "--audio-driver", "Dummy", "--debug", "--ignore-error-breaks"]
SCRIPT = ["--script", "res://addons/perfd/main_loop.gd"]
SETUP = {"op": "setup", "scene": "main.tscn", "width": 64, "height": 48, "seed": 1}
STEP, CAPTURE = {"op": "step", "frames": 4}, {"op": "capture"}

pytestmark = pytest.mark.skipif(
    not shutil.which("godot"), reason="there is no godot; `.ci/get-godot.sh build/tools` gets one")


def scene_with(script):
    return (f'[gd_scene format=3]\n[ext_resource type="Script" path="res://{script}" id="1"]\n'
            '[node name="Main" type="Node2D"]\nscript = ExtResource("1")\n')


class Project(Repo):
    """One that needs no import, which takes Godot several seconds."""

    before = ()

    def start_with(self, code, settings="", **scripts):
        """`code` is the main scene's script."""
        header = 'extends Node2D\nconst Perfd = preload("res://addons/perfd/perfd.gd")\n'
        self.write({
            "project.godot": 'config_version=5\n[application]\nconfig/name="Trial"\n'
                             f'run/main_scene="res://main.tscn"\n{settings}\n',
            "main.tscn": scene_with("main.gd"), "main.gd": header + textwrap.dedent(code),
            **{f"{name}.gd": textwrap.dedent(text) for name, text in scripts.items()}})

    def godot(self, *options, requests=(), bench="1"):
        return subprocess.run(
            [*self.before, "godot", *options], cwd=self.path, text=True, timeout=240,
            env={**self.env, "PERFD_BENCH": bench}, capture_output=True,
            input="".join(json.dumps(one) + "\n" for one in requests))

    def ask(self, *requests, options=("--headless", *START, *SCRIPT)):
        """The replies, with the greeting first."""
        result = self.godot(*options, requests=requests)
        replies = [json.loads(line.removeprefix("@perfd "))
                   for line in result.stdout.splitlines() if line.startswith("@perfd ")]
        assert len(replies) == 1 + len(requests), result.stdout + result.stderr
        assert result.returncode == 0
        assert all(conforms(reply, "protocol.schema.json") for reply in replies)
        return replies


@pytest.fixture
def project(tmp_path):
    made = Project.create(tmp_path / "trial", tmp_path)
    shutil.copytree(GODOT / "addons", made.path / "addons")
    return made


def test_the_example_goes_from_init_to_a_regression_and_its_function(tmp_path):
    repo = Repo.create(tmp_path / "shoal", tmp_path)
    shutil.copytree(GODOT / "example", repo.path / "the game")
    repo.commit("Before perfd")
    assert "perfctl init --addon" in repo.error("init")
    assert not (repo.path / "the game/addons").exists()

    follow(repo, "godot.md", "perfctl init --addon --godot")
    written = tomllib.loads((repo.path / "perf.toml").read_text())
    assert written["build"] == "godot --headless --path 'the game' --import"
    assert len(written["suites"]["default"]["entities"]) == 3
    assert ".godot" not in repo.git("status", "--porcelain", "--untracked-files=all")
    (repo.path / "the game/addons/perfd/clock.gd").write_text("")
    repo.perfctl("init", "--addon")
    assert tomllib.loads((repo.path / "perf.toml").read_text()) == written
    [check] = repo.json("doctor", "--only", "conformance")["checks"]
    assert check["state"] == "ok"

    # The base is from before the add-on, which is laid over it.
    shoal = repo.path / "the game/shoal.gd"
    header = "func _swim(delta: float) -> void:"
    shoal.write_text(shoal.read_text().replace(header, header + "\n\tOS.delay_msec(5)"))
    report = repo.json("gate", "--base", "HEAD", "--entities", 100, status=1)
    [first] = [change["functions"][0] for change in failures(report) if change.get("functions")]
    line = shoal.read_text().splitlines().index(header) + 1
    assert (first["name"], first["file"], first["line"], first["changed"]) == (
        "_swim", "the game/shoal.gd", line, True)
    assert report["divergences"] == []


def test_every_scene_is_listed_and_one_with_an_entity_count_is_a_ladder(project):
    project.start_with("", crowd="""
        extends Node2D
        var perfd_entities := 1
        func _ready():
            for index in perfd_entities: add_child(Node.new())
        """, broken="extends Node2D\nfunc _ready(): oops oops")
    project.write({"a/crowd.tscn": scene_with("crowd.gd"), "broken.tscn": scene_with("broken.gd"),
                   "hidden/.gdignore": "", "hidden/old.tscn": scene_with("main.gd")})
    greeting, _, few, _, many = project.ask(
        *(one for count in (3, 10)
          for one in ({**SETUP, "scene": "a/crowd.tscn", "entities": count}, STEP)))
    assert [tuple(scene.values()) for scene in greeting["scenes"]] == [
        ("main.tscn", False, True), ("broken.tscn", False, False), ("a/crowd.tscn", True, True)]
    assert many["channels"]["nodes"][0] - few["channels"]["nodes"][0] == 7
    assert "broken.gd:2" in project.ask({**SETUP, "scene": "broken.tscn"})[1]["error"]


@pytest.mark.parametrize("physics_hz, ticks", [(30, 2), (120, 8)])
def test_the_tick_is_fixed_and_each_frame_has_its_own_counts(project, physics_hz, ticks):
    project.start_with("""
        var counts := {"frames": 0, "ticks": 0, "delta_us": 0, "width": 0, "hard": 0}
        func _ready():
            counts.width = get_viewport_rect().size.x
            counts.hard = int(Perfd.params.hard)
            for name in counts: Performance.add_custom_monitor("game/" + name, count, [name])
        func count(name): return counts[name]
        func _physics_process(_delta):
            counts.ticks += 1
            Perfd.push("ai")
            Perfd.push("paths")
            Perfd.pop()
            Perfd.pop()
        func _process(delta):
            counts.frames += 1
            counts.delta_us = roundi(delta * 1e6)
            add_child(Node.new())
            if counts.frames == 3: push_error("only logged")
        """, f"[physics]\ncommon/physics_ticks_per_second={physics_hz}")
    _, _, first, second = project.ask({**SETUP, "params": {"hard": True}}, STEP, STEP)
    channels = first["channels"]
    assert channels["game/frames"] + second["channels"]["game/frames"] == list(range(2, 10))
    assert second["channels"]["game/ticks"][0] - channels["game/ticks"][0] == ticks
    assert {name: channels["game/" + name][0] for name in ("delta_us", "width", "hard")} == {
        "delta_us": 16667, "width": 64, "hard": 1}
    assert [nodes - channels["nodes"][0] for nodes in channels["nodes"]] == [0, 1, 2, 3]
    assert channels["errors"] == [0, 1, 1, 1]
    assert "update/physics_process/ai/paths" in first["scopes"]
    # Nothing was drawn.
    assert {name for name in channels if "/" not in name} == {
        "frame_ms", "update_ms", "script_ms", "physics_ms", "objects", "nodes", "errors"}


def test_every_random_number_follows_from_the_seed(project):
    project.start_with("""
        const HELD = preload("res://held.tres")
        static var shared := RandomNumberGenerator.new()
        var own := RandomNumberGenerator.new()
        var lazy: Node:
            get: return get_parent().get_parent()
        var drawn := ["randomize() # RandomNumberGenerator.new()"]
        func _ready():
            randomize()
            var another = RandomNumberGenerator.new()
            another.randomize()
            assert(drawn[0] == "randomize" + "() # RandomNumberGenerator" + ".new()")
            assert('''
        randomize()'''.length() == 12)
            drawn = [randi(), own.randi(), another.randi(), shared.randi(), HELD.generator.randi(),
                     Dice.first, Dice.generator.randi(), Dice.held.generator.randi()]
        func perfd_state_hash(): return drawn
        """, '[autoload]\nDice="*res://dice.gd"', dice="""
        extends Node
        var generator := RandomNumberGenerator.new()
        var first := randi()
        var held = preload("res://held.gd").new()
        func _ready():
            randomize()
            assert(get_tree().current_scene.name == "Main")
        """, held="extends Resource\nvar generator := RandomNumberGenerator.new()")
    project.write({"held.tres": '[gd_resource type="Resource" format=3]\n'
                                '[ext_resource type="Script" path="res://held.gd" id="1"]\n'
                                '[resource]\nscript = ExtResource("1")'})
    hashes = [project.ask({**SETUP, "seed": seed}, CAPTURE)[2]["state_hash"] for seed in (1, 1, 2)]
    assert hashes[0] == hashes[1] != hashes[2]


def test_with_no_hash_and_no_picture_the_places_of_nodes_are_the_state(project):
    project.start_with("func _process(_delta): position.x += 1")
    _, _, before, again, _, after = project.ask(SETUP, CAPTURE, CAPTURE, STEP, CAPTURE)
    assert before == again == {} and "state_hash" in after


def test_the_clock_moves_by_the_tick_and_a_wait_for_it_ends(project):
    project.start_with("""
        var born := Time.get_ticks_msec()
        func _ready():
            Performance.add_custom_monitor("age", func(): return Time.get_ticks_msec() - born)
        func _process(_delta):
            OS.delay_msec(30)
            if Engine.get_process_frames() < 5: return
            var end := Time.get_ticks_msec() + 40
            while Time.get_ticks_msec() < end: pass
            end += 5
            while true:
                if Time.get_ticks_msec() >= end: break
        """)
    _, _, ticking, waiting = project.ask(SETUP, STEP, {"op": "step", "frames": 1})
    assert ticking["channels"]["age"] == pytest.approx([33, 50, 66, 83], abs=1)
    assert waiting["channels"]["age"][0] >= 144


@pytest.mark.parametrize("fault, complaint", [
    ("[][frames] = 1", "main.gd:7"),
    ("Engine.print_error_messages = false; [][frames] = 1", "main.gd:7"),
    ("renamed.connect(_process); renamed.emit()", "Error calling from signal"),
    ('add_child(load("res://lost.tscn").instantiate())', "lost.gd"),
    ('Perfd.push("ai")', 'Perfd.push("ai") has no Perfd.pop()'),
    ('Performance.remove_custom_monitor("gold")', '"gold" has been removed'),
    ("get_tree().quit()", "the game quit"),
])
def test_a_frame_that_goes_wrong_is_an_error(project, fault, complaint):
    project.start_with(f"""\
        var frames := 0
        func _ready(): Performance.add_custom_monitor("gold", func(): return 1)
        func _process(_delta):
            frames += 1
            if frames == 3: {fault}
        """, "run/disable_stderr=true")
    project.write({"lost.tscn": scene_with("lost.gd")})
    _, set_up, stepped = project.ask(SETUP, STEP)
    assert "error" not in set_up and complaint in stepped["error"]


def test_a_tick_that_is_not_fixed_is_refused(project):
    project.start_with("")
    assert "--fixed-fps 60" in project.ask(SETUP, options=["--headless", *SCRIPT])[1]["error"]


def test_time_goes_to_the_function_that_spent_it(project):
    project.start_with("""\
        var engine = OS
        func _process(_delta):
            untyped()
            var nameless := func():
                OS.delay_msec(20)
            nameless.call()
        func untyped():
            # A call that is looked up as the game runs.
            engine.delay_msec(200)
        """)
    stacks = project.ask(SETUP, {"op": "profile", "of": "time"})[2]["stacks"]
    found = {frame["name"]: (frame["first_line"], frame["last_line"], stack["ms"])
             for stack in stacks for frame in stack["frames"]}
    assert found.keys() == {"untyped", "(lambda in _process)", "_process"}
    assert found["untyped"][:2] == (9, 11) and found["untyped"][2] >= 200
    assert found["(lambda in _process)"][:2] == (6, 7)


@pytest.mark.parametrize("renderer", ["gl_compatibility", "forward_plus"])
def test_each_renderer_gives_its_counters_and_its_picture(project, display, renderer):
    project.env["DISPLAY"] = display
    project.start_with("""
        func _ready(): DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_ENABLED)
        func _process(_delta): add_child(ColorRect.new()); get_child(-1).size = Vector2(8, 8)
        func _draw(): draw_circle(Vector2(30, 30), 9, Color.RED)
        func perfd_state_hash(): return DisplayServer.window_get_vsync_mode()
        """)
    picture = project.scratch / "picture"
    greeting, size, stepped, captured = project.ask(
        SETUP, STEP, {**CAPTURE, "path": str(picture)},
        options=["--rendering-method", renderer, *START, *SCRIPT])
    assert greeting["renderer"].endswith(renderer) and size == {"width": 64, "height": 48}
    for name in "draw_calls", "video_memory_kb", "render_ms", "draw_ms", "present_ms":
        assert min(stepped["channels"][name]) > 0
    assert captured["image"] and picture.read_bytes()[16:24] == bytes([0, 0, 0, 64, 0, 0, 0, 48])


@pytest.mark.skipif(not HAS_CORES_TO_CHOOSE, reason="there is only one core")
def test_on_one_core_the_x11_thread_alone_is_sent_elsewhere(project, display):
    project.env["DISPLAY"] = display
    project.start_with("""
        func _ready():
            var lists := []
            OS.execute("taskset", ["-ap", OS.get_process_id()], lists)
            print(lists[0])
        """)
    core = min(os.sched_getaffinity(0))
    project.before = ["taskset", "--cpu-list", str(core)]
    said = project.godot("--rendering-method", "gl_compatibility", *START, *SCRIPT,
                         requests=[SETUP]).stdout
    masks = [int(line.split()[-1], 16) for line in said.splitlines() if "affinity" in line]
    assert masks[0] == 1 << core and sum(not mask & 1 << core for mask in masks) == 1


def test_the_autoload_serves_perfd_and_leaves_a_player_alone(project):
    project.start_with("""
        func _ready():
            print("saved before: ", FileAccess.file_exists("user://save"))
            FileAccess.open("user://save", FileAccess.WRITE).store_string(str(Perfd.attached()))
            Perfd.push("never closed")
            Perfd.pop()
        """, '[autoload]\nPerfdAutoload="*res://addons/perfd/autoload.gd"')
    played = project.godot("--headless", "--quit-after", "3", bench="")
    assert "@perfd" not in played.stdout and played.stderr == ""

    for options in ["--headless", *START], ["--headless", *START, *SCRIPT]:
        assert len(project.ask(SETUP, STEP, options=options)[2]["channels"]["frame_ms"]) == 4
    assert "saved before: false" in project.godot(*options, requests=[SETUP]).stdout
    [save] = project.scratch.rglob("save")
    assert save.read_text() == "false"
