extends RefCounted
## Carries the protocol's lines, over TCP or over standard input and output.

const LONGEST_REQUEST := 1 << 16

## Why it cannot be used, if it cannot.
var trouble := ""

var _socket: StreamPeerTCP
var _unread := PackedByteArray()


func _init() -> void:
	var address := OS.get_environment("PERFD_CONNECT").rsplit(":", true, 1)
	if address.size() == 2:
		_connect_to(address[0], address[1].to_int())
	elif (
		ProjectSettings.get_setting_with_override(&"application/run/disable_stdout")
		or not ProjectSettings.get_setting_with_override(&"application/run/flush_stdout_on_print")
	):
		trouble = 'This build holds back what it prints, so set transport = "tcp" in perf.toml.'


## Blocks, which is what keeps the game from advancing. Empty once the driver has gone.
func read_line() -> String:
	if _socket == null:
		return OS.read_string_from_stdin(LONGEST_REQUEST)
	while not _unread.has(10):
		var received := _socket.get_data(maxi(_socket.get_available_bytes(), 1))
		if received[0] != OK:
			return ""
		var bytes: PackedByteArray = received[1]
		_unread.append_array(bytes)
	var length := _unread.find(10)
	var line := _unread.slice(0, length).get_string_from_utf8()
	_unread = _unread.slice(length + 1)
	return line


func send(reply: Dictionary) -> void:
	var line := "@perfd %s\n" % JSON.stringify(reply, "", false)
	if _socket == null:
		printraw(line)
	else:
		_socket.put_data(line.to_utf8_buffer())


func _connect_to(host: String, port: int) -> void:
	_socket = StreamPeerTCP.new()
	_socket.connect_to_host(host, port)
	while _socket.poll() == OK and _socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
	if _socket.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		_socket.set_no_delay(true)
	else:
		trouble = "Cannot connect to the driver at %s:%d." % [host, port]
