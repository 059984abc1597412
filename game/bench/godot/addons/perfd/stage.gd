extends RefCounted
## The window, and the scene that plays in it.

const Api := preload("perfd.gd")
const GpuFence := preload("gpu_fence.gd")
const ProjectFiles := preload("project_files.gd")
const ScriptPatcher := preload("script_patcher.gd")
const Seeds := preload("seeds.gd")
const X11Thread := preload("x11_thread.gd")

const STATE_HASH := &"perfd_state_hash"

## Null under --headless.
var fence: GpuFence

var _tree: SceneTree
var _patcher: ScriptPatcher
var _size: Vector2i
## Under --headless, where the nodes stood after the first frame.
var _first_transforms := []


func _init(tree: SceneTree, sources: Dictionary[String, String]) -> void:
	_tree = tree
	_patcher = ScriptPatcher.new(sources)
	# It bends the delta towards whole physics ticks.
	Engine.physics_jitter_fix = 0
	if DisplayServer.get_name() != "headless":
		fence = GpuFence.new(tree.root)
		X11Thread.move_off_our_core()
	# The window takes the project's size as it enters the tree, which may be after `set_up`.
	tree.root.tree_entered.connect(_fit_window)


func describe_renderer() -> String:
	var engine := "Godot {major}.{minor}.{patch}".format(Engine.get_version_info())
	engine += " debug" if OS.is_debug_build() else " release"
	if fence == null:
		return engine + ", headless"
	var method := RenderingServer.get_current_rendering_method()
	return "%s, %s, %s" % [RenderingServer.get_video_adapter_name(), engine, method]


## Returns why not, if it cannot.
func set_up(request: Dictionary) -> String:
	var path := "res://%s" % request.get("scene")
	if not ResourceLoader.exists(path, "PackedScene"):
		return "there is no scene " + path
	if _tree.current_scene != null:
		_tree.current_scene.free()
	var width: int = request.get("width", 0)
	var height: int = request.get("height", 0)
	var first_seed: int = request.get("seed", 1)
	_size = Vector2i(width, height)
	_fit_window()
	Api.params = request.get("params", {})

	var packed: PackedScene = load(path)
	var holders: Array[Object] = []
	holders.assign(_patcher.patch())
	seed(first_seed)
	var scene := packed.instantiate() if packed != null else null
	if scene == null:
		return "%s does not load; `build` in perf.toml must run `godot --headless --import`" % path
	holders.append(scene)
	for top: Node in [_tree.root, scene]:
		holders.append_array(top.find_children("*", "", true, false))
	Seeds.seed_generators_in(holders)
	if request.has("entities"):
		var entities: int = request["entities"]
		scene.propagate_call(&"set", [ProjectFiles.ENTITIES, entities])
	_tree.root.add_child(scene)
	_tree.current_scene = scene
	return ""


## The reply to `setup`, once the scene has played its first frame.
func finish_setup(tick_s: float) -> Dictionary:
	if tick_s > 0 and absf(1 / tick_s - roundf(1 / tick_s)) > 1e-4:
		return {"error": "the tick follows the real clock; start Godot with --fixed-fps 60"}
	# A game's own settings may have changed it.
	_fit_window()
	if fence == null:
		_first_transforms = _transforms()
	return {"width": _tree.root.size.x, "height": _tree.root.size.y}


## For every frame, since a game may apply its own settings at any time.
func keep_unthrottled() -> void:
	OS.low_processor_usage_mode = false
	if fence != null and DisplayServer.window_get_vsync_mode() != DisplayServer.VSYNC_DISABLED:
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)


func capture(picture_path: String) -> Dictionary:
	var reply := {}
	var states := _states()
	if states:
		reply["state_hash"] = var_to_bytes(states).hex_encode().md5_text()
	if picture_path and fence != null:
		reply["image"] = _tree.root.get_texture().get_image().save_png(picture_path) == OK
	return reply


func _states() -> Array:
	var states := []
	for node in _tree.root.find_children("*", "", true, false):
		if node.has_method(STATE_HASH):
			states.append(node.call(STATE_HASH))
	if states or fence != null:
		return states
	# With no picture either, only the nodes can show what was played, and only if they move.
	var transforms := _transforms()
	return transforms if transforms != _first_transforms else []


func _transforms() -> Array:
	var transforms := []
	for node in _tree.root.find_children("*", "", true, false):
		if node is Node2D or node is Node3D:
			transforms.append(node.get(&"transform"))
	return transforms


func _fit_window() -> void:
	if _size == Vector2i.ZERO:
		return
	var window := _tree.root
	window.mode = Window.MODE_WINDOWED
	window.min_size = Vector2i.ZERO
	window.size = _size
	# A software renderer's frames are copied to the screen, at a cost that depends on how much of
	# the window the other build's covers.
	if RenderingServer.get_video_adapter_name().begins_with("llvmpipe"):
		window.position = -_size
