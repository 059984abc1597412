extends RefCounted
## Makes all of a game's random numbers follow from one seed. randomize() and a new
## RandomNumberGenerator take theirs from the clock, and cannot be overridden. So the scripts that
## use them are compiled again, in memory, with those calls replaced and every line in its place.

const NOT_IN_TEXT := r"""(?:#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')(*SKIP)(*FAIL)|"""
const NEW_GENERATOR := r"\bRandomNumberGenerator\.new\(\)"
const RANDOMIZE := r"(?<![\w.])(?<!func )randomize\(\)"
const RANDOMIZE_GENERATOR := r"\.randomize\(\)"

## Godot would read a script from its file again, once nothing held it.
var _held: Array[GDScript] = []


static func new_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	generator.seed = randi()
	return generator


## Also seeds the generators that `root` and the nodes under it have made already.
static func start_from(value: int, root: Node) -> void:
	seed(value)
	for node in root.find_children("*", "", true, false):
		var script: Script = node.get_script()
		if script == null:
			continue
		for property in script.get_script_property_list():
			var name: String = property["name"]
			var may_hold_one: bool = (
				property["class_name"] == &"RandomNumberGenerator" or property["type"] == TYPE_NIL
			)
			if may_hold_one and node.get(name) is RandomNumberGenerator:
				var generator: RandomNumberGenerator = node.get(name)
				generator.seed = randi()


func replace_clock_seeds(sources: Dictionary[String, String]) -> void:
	var replacements: Dictionary[RegEx, String] = {
		_outside_text(NEW_GENERATOR): 'preload("res://addons/perfd/seeds.gd").new_generator()',
		_outside_text(RANDOMIZE): "seed(randi())",
	}
	# Where the game has a method of that name, a call may be to either.
	if not sources.values().any(func(text: String) -> bool: return "func randomize(" in text):
		replacements[_outside_text(RANDOMIZE_GENERATOR)] = ".set_seed(randi())"

	for path in sources:
		var source := sources[path]
		if "randomize()" not in source and "RandomNumberGenerator.new()" not in source:
			continue
		for pattern in replacements:
			source = pattern.sub(source, replacements[pattern], true)
		var script: GDScript = load(path) if source != sources[path] else null
		if script != null:
			script.source_code = source
			script.reload(true)
			_held.append(script)


func _outside_text(pattern: String) -> RegEx:
	return RegEx.create_from_string(NOT_IN_TEXT + pattern)
