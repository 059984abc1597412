"""<perfd/bench.h> for Python, through ctypes. That header says what each call does."""
import contextlib
import ctypes
import sys
import traceback
from collections.abc import Callable, Iterator
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_uint32, c_uint64, c_void_p
from typing import Any

UPDATE, DRAW, PRESENT = range(3)

_library = ctypes.CDLL("perfd.dll" if sys.platform == "win32" else "libperfd.so.1")


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    return CFUNCTYPE(result, *arguments)((f"perfd_{name}", _library))


_Setup = CFUNCTYPE(None, c_void_p, c_int, POINTER(c_int), POINTER(c_int), c_uint32)
_Hash = CFUNCTYPE(c_uint64, c_void_p)
_Pixels = CFUNCTYPE(None, c_void_p, c_void_p, c_int, c_int)
_Counter = CFUNCTYPE(c_double, c_void_p)

driver_attached = _declare("driver_attached", c_int)
frame = _declare("frame", c_int)
phase = _declare("phase", None, c_int)
_game = _declare("game", None, c_char_p, c_char_p, c_int)
_scene = _declare("scene", None, c_char_p, c_int, _Setup, _Hash, _Pixels, c_void_p)
_counter = _declare("counter", None, c_char_p, _Counter, c_void_p)
_param = _declare("param", c_char_p, c_char_p)
_fail = _declare("fail", None, c_char_p)
_scope_begin = _declare("scope_begin", c_uint64, c_char_p)
_scope_end = _declare("scope_end", None, c_uint64)

# The library calls these later, so they must not be collected.
_callbacks: list[Any] = []


def _callback(kind: Any, function: Callable[..., Any]) -> Any:
    """An exception cannot pass through C, so it goes to the driver as a failure."""
    def guarded(_user: int | None, *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception:
            fail(traceback.format_exc())
            return 0

    _callbacks.append(kind(guarded))
    return _callbacks[-1]


def game(name: str, renderer: str = "", flags: int = 0) -> None:
    _game(name.encode(), renderer.encode(), flags)


def scene(name: str, setup: Callable[[int, int, int, int], tuple[int, int] | None], *,
          ladder: bool = False, state_hash: Callable[[], int] | None = None,
          pixels: Callable[[], bytes] | None = None) -> None:
    """`setup(entities, width, height, seed)` returns the size that it got, if that differs."""
    def set_up(entities: int, width: Any, height: Any, seed: int) -> None:
        width[0], height[0] = setup(entities, width[0], height[0], seed) or (width[0], height[0])

    def copy_pixels(rgb: int, width: int, height: int) -> None:
        (ctypes.c_char * (3 * width * height)).from_address(rgb)[:] = pixels()

    _scene(name.encode(), ladder, _callback(_Setup, set_up),
           _callback(_Hash, state_hash) if state_hash else _Hash(),
           _callback(_Pixels, copy_pixels) if pixels else _Pixels(), None)


def counter(name: str, read: Callable[[], float]) -> None:
    _counter(name.encode(), _callback(_Counter, read), None)


def param(name: str) -> str | None:
    value = _param(name.encode())
    return None if value is None else value.decode()


def fail(message: str) -> None:
    _fail(message.encode())


@contextlib.contextmanager
def scope(name: str) -> Iterator[None]:
    begun = _scope_begin(name.encode())
    try:
        yield
    finally:
        _scope_end(begun)
