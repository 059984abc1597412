extends Logger
## Hears of errors, on any thread. Godot leaves a function at its error and plays on, so a broken
## script would otherwise make a fast frame.

## The engine's own errors which mean that some script did not run.
const NOT_RUN: Array[String] = [
	"Attempt to open script", "Error calling", "Script inherits from native type"
]

## The first error in a script or a shader.
var failure := ""
## The engine's own errors, and push_error's. Many games that work have some.
var other_errors := 0

var _mutex := Mutex.new()


## A logger hears nothing while the project, or a script, has turned errors off.
func keep_listening() -> void:
	Engine.print_error_messages = true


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
	var message := rationale if rationale else code
	_mutex.lock()
	if error_type == ERROR_TYPE_ERROR and not NOT_RUN.any(message.begins_with):
		other_errors += 1
	elif error_type != ERROR_TYPE_WARNING and failure.is_empty():
		failure = "%s:%d: %s" % [file, line, message] if file.begins_with("res://") else message
	_mutex.unlock()
