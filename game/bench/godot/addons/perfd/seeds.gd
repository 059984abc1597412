extends RefCounted
## Makes all of a game's random numbers follow from one seed.


## Stands in for RandomNumberGenerator.new(), which takes its seed from the clock.
static func new_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	generator.seed = randi()
	return generator


## Also seeds the generators that the nodes under `root`, such as autoloads, have made already.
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
