"""Lua's garbage collector works under the LÖVE adapter as it does for a player."""
import statistics

import pytest

from love_driver import Game, capture, setup, step

COLLECTOR = "garbage collector"
# Each scene keeps about 2.5 MB alive, and makes that many tables of garbage in a frame.
MAIN = """\
local collectgarbage = collectgarbage
local perfd = require "perfd"
local kept, ring, cycles, peak_kb = {}, {}, 0, 0
for index = 1, 20000 do kept[index] = { x = index } end
KEPT = kept

local function watch()
  getmetatable(newproxy(true)).__gc = function() cycles = cycles + 1 watch() end
end
watch()

local function scene(name, tables, at_start, each_frame)
  local is_new
  return {
    name = name,
    setup = function()
      collectgarbage("setpause", 200) collectgarbage("setstepmul", 200)
      if at_start then at_start() end
      collectgarbage()
      if name == "stopped" then collectgarbage("stop") end
      is_new = true
    end,
    update = function()
      if is_new then is_new, cycles, peak_kb = false, 0, 0 end
      for index = 1, tables do
        ring[index % 64 + 1] = { x = index }
        if index % 1000 == 0 then peak_kb = math.max(peak_kb, collectgarbage("count")) end
      end
      if each_frame then each_frame() end
      peak_kb = math.max(peak_kb, collectgarbage("count"))
    end,
    state_hash = function() return cycles .. " " .. peak_kb end,
  }
end

local scenes = {
  scene("default", 1000),
  scene("eager", 1000, function() collectgarbage("setpause", 100) end),
  scene("lazy", 1000, function() collectgarbage("setpause", 300) end),
  scene("slow", 1000, function() collectgarbage("setstepmul", 100) end),
  scene("stepped", 1000, nil, function() collectgarbage("step", 150) collectgarbage("stop") end),
  scene("restarted", 1000, nil, function() collectgarbage("stop") collectgarbage("restart") end),
  scene("collected", 1000, nil, function() collectgarbage("collect") end),
  scene("stopped", 1000),
  scene("flood", 1000000),
  scene("idle", 0),
}
perfd.serve { name = "litter", scenes = scenes }

if not perfd.attached() then
  function love.run()
    for index = 1, 8 do
      scenes[index].setup()
      for _ = 1, FRAMES do scenes[index].update() end
      print(scenes[index].name .. " " .. scenes[index].state_hash())
    end
    return function() return 0 end
  end
end
""".replace("FRAMES", "200")


@pytest.fixture
def game(tmp_path, display):
    return Game(tmp_path, display)


def cycles_and_peak_kb(text):
    return tuple(map(float, text.split()))


def test_the_heap_and_its_cycles_are_a_players_whatever_the_game_asks_for(game):
    players = dict(line.split(" ", 1) for line in game.run(MAIN).stdout.splitlines())
    assert len(players) == 8
    replies = game.play(MAIN, *(request for scene in players
                                for request in (setup(scene), step(200), capture())))
    frame_kb = []
    for scene, stepped, captured in zip(players, replies[1::3], replies[2::3]):
        cycles, peak_kb = cycles_and_peak_kb(captured["state_hash"])
        players_cycles, players_peak_kb = cycles_and_peak_kb(players[scene])
        assert cycles == pytest.approx(players_cycles, rel=0.15, abs=1), scene
        assert peak_kb == pytest.approx(players_peak_kb, rel=0.2), scene
        assert (cycles == 0) == (scene == "stopped")
        frame_kb += stepped["channels"]["allocated_kb"][20:]
    # Only the compiler's work sets a frame apart, whether or not anything was freed in it.
    usual_kb = statistics.median(frame_kb)
    assert usual_kb > 50 and min(frame_kb) > usual_kb - 1
    assert statistics.mean(frame_kb) < usual_kb + 1


def test_collection_is_part_of_the_frame_and_of_its_profile(game):
    _, stepped, *profiles = game.play(MAIN, setup("eager"), step(50),
                                      *[{"op": "profile", "of": "time"}] * 100)
    channels = stepped["channels"]
    for frame_ms, *parts in zip(channels["frame_ms"], channels["update_ms"], channels["draw_ms"],
                                channels["present_ms"], stepped["scopes"][COLLECTOR], strict=True):
        assert frame_ms >= sum(parts) and min(parts) > 0
    # In no phase of the game's, or it would be blamed for a slower update.
    assert (COLLECTOR, [{"name": "[garbage collector]"}]) in [
        (stack.get("phase"), stack["frames"])
        for profile in profiles for stack in profile.get("stacks", [])]


def test_one_frames_flood_is_counted_and_does_not_pile_up(game):
    _, usual, _, flood, captured = game.play(MAIN, setup("default"), step(30),
                                             setup("flood"), step(), capture())
    [flood_kb] = flood["channels"]["allocated_kb"]
    assert flood_kb == pytest.approx(1000 * min(usual["channels"]["allocated_kb"]), rel=0.01)
    assert cycles_and_peak_kb(captured["state_hash"])[1] < flood_kb / 4


def test_the_adapters_garbage_is_not_the_games_and_does_not_pile_up(game):
    _, _, first, *steps, last = game.play(MAIN, setup("idle"), step(), capture(),
                                          *[step()] * 4000, capture())
    assert statistics.median(one["channels"]["allocated_kb"][0] for one in steps) == 0
    first_kb, peak_kb = (cycles_and_peak_kb(one["state_hash"])[1] for one in (first, last))
    assert peak_kb < 2.2 * first_kb
