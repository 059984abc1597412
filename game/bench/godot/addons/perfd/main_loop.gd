extends SceneTree
## Plays a project's scenes for perfd, with no change to the project:
##
##     godot --fixed-fps 60 --script res://addons/perfd/main_loop.gd

const Api := preload("perfd.gd")
## The first in which a script can hear of another's errors.
const OLDEST_GODOT := 0x040500

var _bench: Node


## The rest of the add-on is loaded only here, so players pay nothing for it, and an old engine
## that cannot parse it still gets an answer.
static func new_bench(tree: SceneTree) -> Node:
	if not Api.attached():
		printerr("This is for perfd to start. Try `perfctl run`, or set PERFD_BENCH=1.")
	elif Engine.get_version_info()["hex"] < OLDEST_GODOT:
		printerr("perfd's add-on needs Godot 4.5 or later. Try `perfctl init --wrap`.")
	else:
		var bench: GDScript = load("res://addons/perfd/bench.gd")
		return bench.new(tree)
	tree.quit(1)
	return Node.new()


## Before the autoloads are made.
func _init() -> void:
	_bench = new_bench(self)
	root.add_child(_bench, false, Node.INTERNAL_MODE_BACK)


## Before they enter the tree. They expect to find a scene in it, as they do for a player.
func _initialize() -> void:
	if _bench.has_method(&"serve"):
		_bench.call(&"serve")
