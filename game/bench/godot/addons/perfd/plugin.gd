@tool
extends EditorPlugin
## An exported game takes no --script, so an autoload has to start the benchmark there.

const AUTOLOAD := "PerfdAutoload"


func _enable_plugin() -> void:
	add_autoload_singleton(AUTOLOAD, "autoload.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
