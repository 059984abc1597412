extends RefCounted
## Stands in for Time.get_ticks_msec(). It moves by one tick a frame, and by the real time that a
## script spends waiting for it, which would otherwise be for ever.

## In one frame. Any more are taken to be a wait.
const MOST_READS := 100_000
## A loop that awaits the next frame reads it only once in each.
const MOST_READS_IN_LOOPS := 1000

static var _now_ms := 1000.0
static var _reads := 0
static var _reads_in_loops := 0
static var _waiting_since_us := 0
static var _waited_ms := 0


static func advance(tick_s: float) -> void:
	_end_wait()
	_now_ms += 1000 * tick_s
	_reads = 0
	_reads_in_loops = 0


static func read() -> int:
	_reads += 1
	if _reads > MOST_READS:
		return _wait()
	_end_wait()
	return floori(_now_ms)


## In the condition of a `while`.
static func read_in_loop() -> int:
	_reads_in_loops += 1
	return _wait() if _reads_in_loops > MOST_READS_IN_LOOPS else floori(_now_ms)


static func _wait() -> int:
	if _waiting_since_us == 0:
		_waiting_since_us = Time.get_ticks_usec()
	_waited_ms = floori((Time.get_ticks_usec() - _waiting_since_us) / 1000.0)
	return floori(_now_ms) + _waited_ms


static func _end_wait() -> void:
	_now_ms += _waited_ms
	_waited_ms = 0
	_waiting_since_us = 0
