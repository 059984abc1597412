extends Node
## Times the engine's loop by its signals. Performance's TIME_ monitors cannot serve: each is the
## worst frame of the last whole second.

## At the first moment of a pass of the loop at which a script runs for sure.
signal pass_began

const Api := preload("perfd.gd")
const GpuFence := preload("gpu_fence.gd")
const Scopes := preload("scopes.gd")

const PHYSICS_SCRIPTS := "update/physics_process"
const PHYSICS := "update/physics"
const SCRIPTS := "update/process"
## Deferred calls, timers, tweens, input, and the signals of collisions.
const OTHER_UPDATE := "update"
const DRAW := "draw"
const PRESENT := "present"
const LAST := 0x7fffffff

## The last frame's delta, before Engine.time_scale.
var tick_s := 0.0

## Null if nothing is drawn.
var _fence: GpuFence
var _pass := -1
var _time_scale := 1.0


## Connecting before the game does puts us first for each signal. Our own callbacks come last.
func _init(tree: SceneTree, fence: GpuFence) -> void:
	_fence = fence
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = LAST
	process_physics_priority = LAST
	tree.physics_frame.connect(_begin_scripts.bind(PHYSICS_SCRIPTS))
	tree.process_frame.connect(_begin_scripts.bind(SCRIPTS))
	RenderingServer.frame_pre_draw.connect(_go_on.bind(OTHER_UPDATE, DRAW))
	RenderingServer.frame_post_draw.connect(_go_on.bind(DRAW, OTHER_UPDATE))


func _physics_process(_delta: float) -> void:
	_go_on(PHYSICS_SCRIPTS, PHYSICS)


func _process(delta: float) -> void:
	if _time_scale > 0:
		tick_s = delta / _time_scale
	_go_on(SCRIPTS, OTHER_UPDATE)


func is_running() -> bool:
	return Api.scopes != null


func begin_frame() -> void:
	Api.scopes = Scopes.new(OTHER_UPDATE)


func end_frame() -> Scopes:
	var scopes := Api.scopes
	if _fence != null:
		scopes.switch_to(PRESENT)
		_fence.wait()
	scopes.close()
	Api.scopes = null
	return scopes


func channels_of(scopes: Scopes) -> Dictionary[String, float]:
	var script_ms := scopes.ms(PHYSICS_SCRIPTS) + scopes.ms(SCRIPTS)
	var update_ms := script_ms + scopes.ms(PHYSICS) + scopes.ms(OTHER_UPDATE)
	var render_ms := scopes.ms(DRAW) + scopes.ms(PRESENT)
	var channels: Dictionary[String, float] = {
		"frame_ms": update_ms + render_ms,
		"update_ms": update_ms,
		"script_ms": script_ms,
		"physics_ms": scopes.ms(PHYSICS),
	}
	if _fence != null:
		channels["render_ms"] = render_ms
		channels["draw_ms"] = scopes.ms(DRAW)
		channels["present_ms"] = scopes.ms(PRESENT)
	return channels


## A pass may have no physics tick, or several.
func _begin_scripts(section: String) -> void:
	if _pass != Engine.get_process_frames():
		_pass = Engine.get_process_frames()
		_time_scale = Engine.time_scale
		pass_began.emit()
	if is_running():
		Api.scopes.switch_to(section)


## A draw that a script forces, or one that a render thread ends late, changes no section.
func _go_on(from: String, to: String) -> void:
	if is_running() and Api.scopes.section() == from:
		Api.scopes.switch_to(to)
