extends Node
## Starts the benchmark in an exported game, if perfd started that.

const Api := preload("perfd.gd")
const MAIN_LOOP := preload("main_loop.gd")


func _init() -> void:
	if Api.attached() and Engine.get_main_loop().get_script() != MAIN_LOOP:
		add_child(MAIN_LOOP.new_bench(Engine.get_main_loop() as SceneTree))
