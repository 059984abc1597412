extends RefCounted
## Where one frame's time went. It is always in one section of the engine's loop, and the game's
## own scopes nest inside that.

## The first push or pop that had no partner.
var mistake := ""

var _spent_us: Dictionary[String, int] = {}
var _open: Array[String] = []
var _opened_at_us: Array[int] = []


func _init(first_section: String) -> void:
	_begin(first_section)


func section() -> String:
	return _open[0]


func switch_to(next_section: String) -> void:
	close()
	_begin(next_section)


func close() -> void:
	if _open.size() > 1 and mistake.is_empty():
		mistake = 'Perfd.push("%s") has no Perfd.pop()' % _open[-1].trim_prefix(_open[-2] + "/")
	while not _open.is_empty():
		_end()


func push(name: String) -> void:
	_begin(_open[-1] + "/" + name)


func pop() -> void:
	if _open.size() > 1:
		_end()
	elif mistake.is_empty():
		mistake = "Perfd.pop() has no Perfd.push()"


func paths() -> Array[String]:
	return _spent_us.keys()


func ms(path: String) -> float:
	return _spent_us.get(path, 0) / 1000.0


func _begin(path: String) -> void:
	_open.append(path)
	_opened_at_us.append(Time.get_ticks_usec())


func _end() -> void:
	var spent_us: int = Time.get_ticks_usec() - _opened_at_us.pop_back()
	var path: String = _open.pop_back()
	_spent_us[path] = _spent_us.get(path, 0) + spent_us
