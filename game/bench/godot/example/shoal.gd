extends Node2D
## Fish that circle some bait, which follows the mouse. `perfctl init` brings the add-on.

## How many fish there are. By this name, it makes the scene a ladder.
var perfd_entities := 500

var _places := PackedVector2Array()
var _speeds := PackedVector2Array()

@onready var _bait: Node2D = $Bait


func _ready() -> void:
	randomize()
	for index in perfd_entities:
		_places.append(get_viewport_rect().size * Vector2(randf(), randf()))
		_speeds.append(Vector2.from_angle(randf() * TAU) * 60)


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_bait.position = get_local_mouse_position()


func _physics_process(delta: float) -> void:
	Perfd.push("swim")
	_swim(delta)
	Perfd.pop()
	queue_redraw()


func _draw() -> void:
	for place in _places:
		draw_rect(Rect2(place, Vector2(3, 2)), Color.LIGHT_BLUE)


func perfd_state_hash() -> Variant:
	return _places


func _swim(delta: float) -> void:
	for index in _places.size():
		_speeds[index] += (_bait.position - _places[index]) * delta
		_places[index] += _speeds[index] * delta
