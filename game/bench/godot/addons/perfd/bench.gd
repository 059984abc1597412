extends Node
## The game's side of perfd's protocol. It answers between two passes of the engine's loop.

const Api := preload("perfd.gd")
const Clock := preload("clock.gd")
const Connection := preload("connection.gd")
const Counters := preload("counters.gd")
const EmptyUserFolder := preload("empty_user_folder.gd")
const ErrorWatch := preload("error_watch.gd")
const FrameTimer := preload("frame_timer.gd")
const ProjectFiles := preload("project_files.gd")
const Recording := preload("recording.gd")
const ScriptProfiler := preload("script_profiler.gd")
const Stage := preload("stage.gd")

var _tree: SceneTree
var _connection := Connection.new()
@warning_ignore("unused_private_class_variable")
var _user_folder := EmptyUserFolder.new()
var _errors := ErrorWatch.new()
var _files := ProjectFiles.new()
var _profiler := ScriptProfiler.new(_files.sources)
var _stage: Stage
var _timer: FrameTimer
## Null until a scene is set up.
var _counters: Counters

var _has_greeted := false
## The request whose frames are being played, if any.
var _op := ""
var _frames_left := 0
var _recording: Recording


func _init(tree: SceneTree) -> void:
	_tree = tree
	OS.add_logger(_errors)
	_errors.keep_listening()
	# For what the autoloads draw as they are made, before the driver has given its seed.
	seed(0)
	# --debug would fill the log with them, and so push out what explains an error.
	ProjectSettings.set_setting("debug/gdscript/warnings/enable", false)
	ProjectSettings.settings_changed.emit()
	_stage = Stage.new(tree, _files.sources)
	_timer = FrameTimer.new(tree, _stage.fence)
	_timer.pass_began.connect(_on_pass_began)
	add_child(_timer)


func _exit_tree() -> void:
	OS.remove_logger(_errors)
	Api.scopes = null
	# Godot crashes at exit if one is still a lambda.
	for id in Performance.get_custom_monitor_names():
		Performance.remove_custom_monitor(id)
	if _op:
		_connection.send({"error": _errors.failure if _errors.failure else "the game quit"})


## Answers requests until one needs the engine to play a frame.
func serve() -> void:
	if _connection.trouble:
		printerr(_connection.trouble)
		_quit(1)
		return
	if not _has_greeted:
		_greet()
	while not _op:
		var line := _connection.read_line()
		var parsed: Variant = JSON.parse_string(line) if line else {"op": "quit"}
		var request: Dictionary = parsed if parsed is Dictionary else {}
		if request.get("op") == "quit":
			_quit(0)
			return
		_answer(request)


func _greet() -> void:
	_has_greeted = true
	var game: String = ProjectSettings.get_setting("application/config/name")
	var greeting := {
		"protocol": 1,
		"game": game.left(50) if game else "godot",
		"renderer": _stage.describe_renderer(),
		# Autoloads, static variables and the shaders' TIME cannot go back to the start.
		"one_setup": true,
		"profiles": ["time"] if ScriptProfiler.is_available() else [],
		"scenes": _files.describe_scenes(),
	}
	_connection.send(greeting)


func _answer(request: Dictionary) -> void:
	var op: String = request.get("op", "")
	if op == "setup":
		var trouble := _stage.set_up(request)
		_counters = null
		if trouble:
			_reply({"error": trouble})
		else:
			# The first frame is part of loading: it compiles shaders, and runs deferred calls.
			_play(op, 1)
	elif op not in ["step", "profile", "capture"]:
		_reply({"error": 'unknown op "%s"' % op})
	elif _counters == null:
		_reply({"error": "no scene is set up"})
	elif op == "capture":
		_reply(_stage.capture(str(request.get("path", ""))))
	elif op == "step":
		var frames: int = request.get("frames", 1)
		_play(op, frames)
	elif ScriptProfiler.is_available() and request.get("of") == "time":
		_profiler.start()
		_play(op, 1)
	else:
		_reply({"error": "this build of the game has no such profile"})


func _play(op: String, frames: int) -> void:
	_op = op
	_frames_left = frames
	_recording = Recording.new()


func _on_pass_began() -> void:
	if _timer.is_running():
		_finish_frame()
	serve()
	if _op:
		_errors.keep_listening()
		_stage.keep_unthrottled()
		_timer.begin_frame()


func _finish_frame() -> void:
	var scopes := _timer.end_frame()
	Clock.advance(_timer.tick_s)
	if _op == "profile":
		_recording.stacks = _profiler.stop()
	if _counters == null:
		_counters = Counters.new(_stage.fence != null)
	var channels := _counters.read()
	channels.merge(_timer.channels_of(scopes), true)
	channels["errors"] = _errors.other_errors
	_recording.add(channels, scopes)
	_frames_left -= 1

	if _errors.failure or _recording.mistake:
		_reply({"error": _recording.mistake})
	elif _op == "setup":
		_reply(_stage.finish_setup(_timer.tick_s))
	elif _frames_left <= 0:
		_reply(_recording.to_reply())


## A script's error explains any other, and spoils whatever was measured after it.
func _reply(reply: Dictionary) -> void:
	_op = ""
	_connection.send({"error": _errors.failure} if _errors.failure else reply)


func _quit(status: int) -> void:
	_timer.pass_began.disconnect(_on_pass_began)
	_tree.quit(status)
