extends Logger
## Gives the time of each GDScript function in one frame. The profiler of `godot --debug` only
## prints its table, so this listens to the log.

const ScriptFunction := preload("script_function.gd")

const PROFILER := &"scripts"
const MOST_STACKS := 4096
## Of a function that was called: its signature, its total time and its self time, in seconds.
const ROW := r"(?m)^\d+:(.*)\n\ttotal: ([^/]+)/.*\tself: ([^/]+)/.* [1-9]\d*$"

var _sources: Dictionary[String, String]
var _own_folder := ProjectSettings.globalize_path("res://addons/perfd/")
## By signature, which is PATH::LINE::NAME.
var _functions: Dictionary[String, ScriptFunction] = {}
var _printed := PackedStringArray()


static func is_available() -> bool:
	return OS.is_debug_build() and EngineDebugger.has_profiler(PROFILER)


func _init(sources: Dictionary[String, String]) -> void:
	_sources = sources


func _log_message(message: String, _error: bool) -> void:
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		_printed.append(message)


func start() -> void:
	EngineDebugger.profiler_enable(PROFILER, true)


## Returns the protocol's stacks, costliest first. The profiler keeps no callers, so each has one
## function.
func stop() -> Array[Dictionary]:
	_printed.clear()
	OS.add_logger(self)
	EngineDebugger.profiler_enable(PROFILER, false)
	OS.remove_logger(self)
	var rows := RegEx.create_from_string(ROW).search_all("".join(_printed))

	var total_s_by_name: Dictionary[String, float] = {}
	for row in rows:
		var name := _function_of(row).called_as
		total_s_by_name[name] = total_s_by_name.get(name, 0.0) + row.get_string(2).to_float()

	var stacks: Array[Dictionary] = []
	for row in rows:
		var function := _function_of(row)
		if str(function.frame["file"]).begins_with(_own_folder):
			continue
		# Self time leaves out every call that is looked up as the game runs. But one into the
		# engine, such as an untyped array's sort, has no row, so it is what no callee accounts for.
		var own_s := row.get_string(2).to_float()
		for callee in function.callees:
			own_s -= total_s_by_name.get(callee, 0.0)
		own_s = maxf(own_s, row.get_string(3).to_float())
		stacks.append({"ms": 1000 * own_s, "phase": "update", "frames": [function.frame]})
	stacks.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a["ms"] > b["ms"])
	return stacks.slice(0, MOST_STACKS)


func _function_of(row: RegExMatch) -> ScriptFunction:
	var signature := row.get_string(1)
	if not _functions.has(signature):
		var parts := signature.rsplit("::", true, 2)
		var source: String = _sources.get(parts[0], "")
		var lines := source.split("\n") if source else PackedStringArray()
		_functions[signature] = ScriptFunction.new(parts[2], parts[0], parts[1].to_int(), lines)
	return _functions[signature]
