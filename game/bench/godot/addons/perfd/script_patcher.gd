extends RefCounted
## Takes the real clock out of a game's scripts, and keeps them from hiding their errors. Godot has
## no way to override its own functions, so the scripts that call them are compiled again, in
## memory, with every line in its place.

const SEEDS := 'preload("res://addons/perfd/seeds.gd")'
const CLOCK := 'preload("res://addons/perfd/clock.gd")'
const RANDOMIZE_GENERATOR := r"\.randomize\(\)"
const REPLACEMENTS: Dictionary[String, String] = {
	r"\bRandomNumberGenerator\.new\(\)": SEEDS + ".new_generator()",
	r"(?<![\w.])(?<!func )randomize\(\)": "seed(randi())",
	RANDOMIZE_GENERATOR: ".set_seed(randi())",
	r"\bwhile\b[^#\n]*?\K\bTime\.get_ticks_msec\(\)": CLOCK + ".read_in_loop()",
	r"\bTime\.get_ticks_msec\(\)": CLOCK + ".read()",
	r"\bEngine\.print_error_messages = \K(?=\S)": "true or ",
}
## Passes over comments and strings.
const NOT_IN_TEXT := r"""(?:#.*|("{3}|'{3}|"|')(?s:\\.|.)*?\1)(*SKIP)(*FAIL)|"""
const ANY_OF_THEM := r"randomize\(|NumberGenerator\.new|get_ticks_msec|print_error_messages"

var _sources: Dictionary[String, String]
## Godot would read a script from its file again, once nothing held it.
var _patched: Dictionary[String, GDScript] = {}


func _init(sources: Dictionary[String, String]) -> void:
	_sources = sources


## Call it once a scene is loaded, so that its scripts have been compiled in their usual order.
## Returns all that have been patched.
func patch() -> Array[GDScript]:
	var patterns: Dictionary[RegEx, String] = {}
	# Where the game has a method of that name, a call may be to either.
	var has_own_randomize := "func randomize(" in "".join(_sources.values())
	for pattern in REPLACEMENTS:
		if pattern != RANDOMIZE_GENERATOR or not has_own_randomize:
			patterns[RegEx.create_from_string(NOT_IN_TEXT + pattern)] = REPLACEMENTS[pattern]
	var any_call := RegEx.create_from_string(ANY_OF_THEM)

	for path in _sources:
		# An add-on's other scripts may not compile outside the editor.
		var may_run := not path.begins_with("res://addons/") or ResourceLoader.has_cached(path)
		if not may_run or _patched.has(path) or any_call.search(_sources[path]) == null:
			continue
		var source := _sources[path]
		for pattern in patterns:
			source = pattern.sub(source, patterns[pattern], true)
		var script: GDScript = load(path) if source != _sources[path] else null
		if script != null:
			script.source_code = source
			script.reload(true)
			_patched[path] = script
	return _patched.values()
