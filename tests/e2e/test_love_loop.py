"""A LÖVE game's own love.run is what gets measured, on a clock that repeats."""
import json

import pytest

from love_driver import CONF, Game, capture, setup, step

# The hash lists the loads so far, and then each update since the setup.
GAME = """\
local get_time = love.timer.getTime
local perfd = require "perfd"
local loads, updates = 0, nil
function love.load() loads = loads + 1 end
function love.update(dt)
  perfd.push("think")
  updates[#updates + 1] = ("[%.9f,%.9f,%.9f]"):format(dt, get_time(), love.math.random())
  perfd.pop()
end
function love.draw() love.graphics.rectangle("fill", #updates, 0, 8, 8) end
perfd.serve { name = "loop", scenes = {
  { name = "main", setup = function() updates = {} end,
    state_hash = function() return ("[%d,[%s]]"):format(loads, table.concat(updates, ",")) end },
  { name = "own", setup = function() updates = {} end,
    update = function() perfd.push("own") perfd.pop() end,
    draw = function() perfd.push("own") perfd.pop() end },
} }
"""
PARTS = """\
local function poll()
  love.event.pump()
  for name, a, b in love.event.poll() do
    if name == "quit" and not (love.quit and love.quit()) then return true end
    love.handlers[name](a, b)
  end
end
local function render()
  love.graphics.clear()
  love.draw()
  love.graphics.present()
end
"""
# Each has the number of updates that it makes in 12 frames.
LOOPS = {
    "default": ("", 12),
    "function": ("""
        function love.run()
          love.load()
          return function() poll() love.update(love.timer.step()) render() end
        end""", 12),
    "endless": ("""
        function love.run()
          love.math.setRandomSeed(os.time())
          love.load()
          while not poll() do
            love.timer.step()
            love.update(love.timer.getDelta())
            render()
            love.timer.sleep(0.001)
          end
        end""", 12),
    "accumulator": ("""
        function love.run()
          love.load()
          local last, lag = love.timer.getTime(), 0
          return function()
            local time = love.timer.getTime()
            last, lag = time, lag + time - last
            while lag >= 1 / 120 do love.update(1 / 120) lag = lag - 1 / 120 end
            render()
          end
        end""", 24),
    "accumulator outside": ("""
        local last, lag = nil, 0
        local load = love.load
        function love.load() load() last = love.timer.getTime() end
        function love.run()
          love.load()
          return function()
            local time = love.timer.getTime()
            assert(time >= last)
            last, lag = time, lag + time - last
            while lag >= 0.03 do love.update(0.03) lag = lag - 0.03 end
            render()
          end
        end""", 6),
    "time in a table": ("""
        local load = love.load
        function love.load() load() clock = { last = love.timer.getTime() } end
        function love.run()
          love.load()
          return function()
            local time = love.timer.getTime()
            love.update(time - clock.last)
            clock.last = time
            render()
          end
        end""", 12),
    "sleeping limiter": ("""
        function love.run()
          love.load()
          return function()
            local started = love.timer.getTime()
            love.update(1 / 60)
            render()
            love.timer.sleep(1000 - (love.timer.getTime() - started))
          end
        end""", 12),
    "spinning limiter": ("""
        function love.run()
          love.load()
          local next_time = love.timer.getTime()
          return function()
            if love.timer.getTime() < next_time then return end
            next_time = next_time + 1 / 30
            love.update(1 / 30)
            render()
          end
        end""", 12),
    "coroutine": ("""
        function love.run()
          love.graphics.present()
          love.load()
          return coroutine.wrap(function()
            while true do love.update(1 / 60) render() coroutine.yield() end
          end)
        end""", 12),
    "wrapped default": ("""
        local default = love.run
        function love.run() return default() end""", 12),
}


@pytest.fixture
def game(tmp_path, display):
    return Game(tmp_path, display)


def with_loop(name):
    return GAME + PARTS + LOOPS[name][0]


@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_gives_the_same_frames_after_every_setup(game, loop):
    _, stepped, first, _, own, _, _, _, second = game.play(
        with_loop(loop), setup(), step(12), capture(), setup("own"), step(5),
        setup(), step(7), step(5), capture())
    loads, updates = json.loads(first["state_hash"])
    assert (loads, len(updates), second) == (1, LOOPS[loop][1], first)
    times = [time for _, time, _ in updates]
    assert times == sorted(times) and times[-1] - times[0] > 0.1
    assert stepped["channels"]["draw_calls"] == [1] * 12
    assert sorted(stepped["scopes"]) == ["garbage collector", "update/think"]
    assert sorted(own["scopes"]) == ["draw/own", "garbage collector", "update/own"]


def test_a_loop_may_come_before_the_adapter(game):
    main = PARTS + LOOPS["accumulator"][0] + "\n" + GAME
    *_, captured = game.play(main, setup(), step(3), capture())
    assert len(json.loads(captured["state_hash"])[1]) == 6


def test_a_wait_for_the_clock_in_an_update_is_not_free(game):
    main = """
        require("perfd").serve { name = "stall", scenes = { { name = "main", update = function()
          local later = love.timer.getTime() + 0.05
          while love.timer.getTime() < later do end
        end } } }"""
    _, stepped = game.play(main, setup(), step(2))
    assert min(stepped["channels"]["update_ms"]) > 49


def test_every_clock_is_the_same_in_every_process(game):
    main = """
        require("perfd").serve { name = "clocks", scenes = { { name = "main",
          setup = function() seeds = { os.time(), os.clock(), os.date("!%Y") } end,
          update = function(dt)
            local timer = love.timer
            seen = { dt, timer.getDelta(), timer.getAverageDelta(), 1 / timer.getFPS(),
                     1 / select(3, love.window.getMode()).refreshrate,
                     timer.getTime() - (last or 0), os.time() - seeds[1],
                     os.time { year = 2001, month = 1, day = 2 }
                       - os.time { year = 2001, month = 1, day = 1 }, unpack(seeds) }
            last = timer.getTime()
          end,
          state_hash = function() return table.concat(seen, " ") end } } }"""
    *_, captured = game.play(main, setup(), step(130), capture())
    assert list(map(float, captured["state_hash"].split())) == pytest.approx(
        [1 / 60] * 6 + [2, 86400, 946684810, 10, 2000], rel=1e-7)


# Like a game with an engine of its own, it has none of LÖVE's callbacks.
ENGINE = """\
local perfd = require "perfd"
local shade
local function churn()
  KEPT = ("x"):rep(50000) .. shade
end
function love.run()
  local canvas = love.graphics.newCanvas(1, 1)
  shade = 0
  while true do
    love.event.pump()
    shade = shade + 1
    churn()
    perfd.push("render")
    canvas:renderTo(function() love.graphics.clear(shade / 255, 0, 0) end)
    love.graphics.draw(canvas, 0, 0, 0, love.graphics.getDimensions())
    perfd.pop()
    love.graphics.present()
  end
end
perfd.serve { name = "engine", scenes = {
  { name = "main", setup = function() shade = 100 end, state_hash = function() return shade end },
  { name = "own", draw = function() love.graphics.clear(103 / 255, 0, 0) end },
} }
"""


def test_a_capture_is_the_loops_last_frame_and_does_not_advance_it(game, tmp_path):
    first, again, later, plain = (tmp_path / f"{name}.png" for name in range(4))
    replies = game.play(ENGINE, setup(), step(3), capture(first), capture(again), step(),
                        capture(later), setup("own"), step(), capture(plain))
    assert [reply["state_hash"] for reply in replies if "state_hash" in reply] == [
        "103", "103", "104"]
    assert first.read_bytes() == again.read_bytes() == plain.read_bytes() != later.read_bytes()


def test_a_loop_with_no_callbacks_has_phases_scopes_and_profiles(game):
    _, stepped, profiled = game.play(ENGINE, setup(), step(),
                                     {"op": "profile", "of": "allocations"})
    assert {"update/render", "draw/render"} <= set(stepped["scopes"])
    costliest = profiled["stacks"][0]
    assert (costliest["phase"], [(frame["name"], frame["line"]) for frame in costliest["frames"]]
            ) == ("update", [("love.run", 12), ("churn", 4)])


def test_what_was_drawn_on_loading_lasts_until_a_resize_which_the_game_hears_of(game):
    (game.folder / "conf.lua").write_text(CONF.replace("end", "settings.window = nil end"))
    main = """
        function love.load()
          canvas, sizes = love.graphics.newCanvas(1, 1), ""
          canvas:renderTo(function() love.graphics.clear(1, 0, 0) end)
        end
        function love.resize(width, height) sizes = sizes .. " " .. width .. "x" .. height end
        require("perfd").serve { name = "canvas", scenes = { { name = "main",
          state_hash = function() return canvas:newImageData():getPixel(0, 0) .. sizes end } } }"""
    _, loaded, _, again, size, resized = game.play(
        main, setup(width=80), capture(), setup(width=80), capture(), setup(width=96), capture())
    assert (loaded["state_hash"], again["state_hash"]) == ("1", "1")
    assert size == {"width": 96, "height": 64} and resized["state_hash"].endswith(" 96x64")


@pytest.mark.parametrize("renderer, gpu_sync", [("OpenGL ES", True), ("Vulkan", False)])
def test_only_opengl_is_waited_for(game, renderer, gpu_sync):
    game.play(GAME + f'function love.graphics.getRendererInfo() return "{renderer}", 1, 2, 3 end')
    assert game.greeting["gpu_sync"] is gpu_sync


# What a scene's update does, and what the reply must then say.
FAULTS = {
    "error('no fuel')": "main.lua",
    "error({})": "table: ",
    "love.event.quit()": "the game quit",
    "love.event.quit('restart')": "the game quit",
    "love.window.showMessageBox('Oops', 'no disk')": "no disk",
    "perfd.push('open')": 'perfd.push("open") has no perfd.pop()',
    "perfd.pop()": "perfd.pop() has no perfd.push()",
    "local thread = love.thread.newThread('error(\"no thread\")\\n') thread:start() thread:wait()":
        "no thread",
    "love.quit = function() return true end love.event.quit()": None,
    "love.event.wait()": None,
    "love.graphics.present()": None,
    "love.load()": None,
}
CAREFUL_LOOP = """
    function love.errorhandler() while true do end end
    function love.run()
      while not poll() do
        if not pcall(love.update, 1 / 60) then while true do love.event.wait() end end
        love.graphics.present()
      end
    end"""


@pytest.mark.parametrize("loop", ["", CAREFUL_LOOP], ids=["default", "catching"])
def test_a_fault_in_a_frame_is_the_reply_and_the_next_setup_starts_afresh(game, loop):
    scenes = "".join(f'{{ name = "{index}", update = function() {fault} end }},\n'
                     for index, fault in enumerate(FAULTS))
    main = f"""local perfd = require "perfd"
        function love.load() end
        perfd.serve {{ name = "faulty", scenes = {{ {scenes} }} }}\n{PARTS}{loop}"""
    replies = game.play(main, *(request for index in range(len(FAULTS))
                                for request in (setup(str(index)), step(2))))
    for (fault, message), ready, stepped in zip(FAULTS.items(), replies[::2], replies[1::2]):
        assert "error" not in ready, fault
        assert message in stepped["error"] if message else "error" not in stepped, fault


@pytest.mark.parametrize("fault, message", [
    ("function love.load() error('no assets') end", "no assets"),
    ("function love.load() love.event.quit(1) end", "the game quit"),
    ("function love.run() error('no loop') end", "no loop"),
    ("function love.run() end", "the game quit"),
])
def test_a_fault_in_starting_is_the_reply_to_setup(game, fault, message):
    [reply] = game.play(GAME + fault, setup())
    assert message in reply["error"]


@pytest.mark.parametrize("main, message", [
    (GAME + "function love.errorhandler() while true do end end error('no main')", "no main"),
    (GAME + "function love.run() xpcall(error, love.errhand, 'no loop') end", "no loop"),
    ('require "perfd"', "has not called perfd.serve"),
], ids=["errorhandler", "errhand", "no scenes"])
def test_no_error_screen_waits_for_a_person(game, main, message):
    done = game.run(main, [setup()])
    assert done.returncode == 1 and message in done.stderr


def test_a_player_gets_love_untouched(game):
    done = game.run("""
        local run, get_time, collect = love.run, love.timer.getTime, collectgarbage
        local perfd = require "perfd"
        perfd.serve { name = "idle", scenes = {} }
        perfd.pop()
        print(perfd.attached(), getmetatable(love),
              run == love.run and get_time == love.timer.getTime and collect == collectgarbage)
        love.event.quit()""")
    assert done.stdout.split() == ["false", "nil", "true"]
