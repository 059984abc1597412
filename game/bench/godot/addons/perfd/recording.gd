extends RefCounted
## The frames that one request has played.

const Scopes := preload("scopes.gd")

## The first thing that spoiled it.
var mistake := ""
## Of a frame that was profiled.
var stacks: Array[Dictionary] = []

var _frames := 0
var _channels: Dictionary[String, PackedFloat64Array] = {}
var _scopes: Dictionary[String, PackedFloat64Array] = {}


func add(channels: Dictionary[String, float], scopes: Scopes) -> void:
	mistake = scopes.mistake
	for name in channels:
		if not is_finite(channels[name]):
			mistake = 'the custom monitor "%s" has been removed, or gives no number' % name
		_record(_channels, name, channels[name])
	for path in scopes.paths():
		# The others are the frame's phases, which are channels.
		if "/" in path:
			_record(_scopes, path, scopes.ms(path))
	_frames += 1


func to_reply() -> Dictionary:
	for path in _scopes:
		_scopes[path].resize(_frames)
	return {"channels": _channels, "scopes": _scopes, "stacks": stacks}


func _record(columns: Dictionary[String, PackedFloat64Array], name: String, value: float) -> void:
	if not columns.has(name):
		columns[name] = PackedFloat64Array()
	columns[name].resize(_frames)
	columns[name].append(value)
