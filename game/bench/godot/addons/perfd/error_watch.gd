extends Logger
## Hears of errors, on any thread. Godot leaves a function at its error and plays on, so a broken
## script would otherwise make a fast frame.

## The first error in a script or a shader.
var failure := ""
## The engine's own errors, and push_error's. Many games that work have some.
var other_errors := 0

var _mutex := Mutex.new()


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	_mutex.lock()
	if error_type == ERROR_TYPE_ERROR:
		other_errors += 1
	elif error_type != ERROR_TYPE_WARNING and failure.is_empty():
		var place := "%s:%d" % [file, line] if file else "line %d of a shader" % line
		failure = "%s: %s" % [place, rationale if rationale else code]
	_mutex.unlock()
