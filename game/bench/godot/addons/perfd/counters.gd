extends RefCounted
## Reads those of Performance's monitors that are up to date at every frame, in debug and release
## builds alike, and the game's custom ones.

var _is_drawing: bool
var _custom: Array[StringName] = Performance.get_custom_monitor_names()


## The channels must not change during a case, so custom monitors that are added later are left out.
func _init(is_drawing: bool) -> void:
	_is_drawing = is_drawing


## A custom monitor that has gone, or gives no number, is NAN.
func read() -> Dictionary[String, float]:
	var values: Dictionary[String, float] = {}
	for id in _custom:
		var value: Variant = (
			Performance.get_custom_monitor(id) if Performance.has_custom_monitor(id) else null
		)
		values[id] = value if typeof(value) in [TYPE_INT, TYPE_FLOAT, TYPE_BOOL] else NAN
	values["objects"] = Performance.get_monitor(Performance.OBJECT_COUNT)
	values["nodes"] = Performance.get_monitor(Performance.OBJECT_NODE_COUNT)
	# With no renderer these are 0, which is no measurement.
	if _is_drawing:
		values["draw_calls"] = Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)
		var video_bytes := Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED)
		values["video_memory_kb"] = video_bytes / 1024
	return values
