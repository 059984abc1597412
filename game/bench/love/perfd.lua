-- Lets perfd measure a LÖVE 11 game. Copy this file beside main.lua, and end main.lua with:
--
--   local perfd = require "perfd"
--   perfd.serve { name = "my-game", scenes = {
--     { name = "swarm", ladder = true, setup = function(case) world = World(case.entities) end },
--   } }
--
-- With no driver, `serve` does nothing. Under one, it replaces love.run: after love.load, each
-- frame is love.update(1/60) and love.draw(), or the scene's own `update` and `draw`.
-- `case` has `entities`, `width`, `height`, `seed` and `params`. A scene's optional `state_hash`
-- returns a string or a number. perfd.push(name) and perfd.pop() time the parts of a frame.
local perfd = {}

local TICK_S = 1 / 60
local PHASES = { "update", "draw", "present" }

-- JSON -------------------------------------------------------------------------------------------

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false }

local function decode_string(text, at)
  local parts = {}
  while true do
    local plain, stop, after = text:match('^([^"\\]*)(.)()', at)
    parts[#parts + 1] = plain
    if stop == '"' then return table.concat(parts), after end
    local letter = text:sub(after, after)
    at = after + 1
    -- The driver escapes nothing but control characters this way.
    if letter == "u" then
      letter, at = string.char(tonumber(text:sub(at, at + 3), 16)), at + 4
    end
    parts[#parts + 1] = ESCAPES[letter] or letter
  end
end

-- Returns the value that starts at `at`, and where it ends.
local function decode(text, at)
  local first, after = text:match("^%s*(.)()", at)
  if first == '"' then return decode_string(text, after) end
  if first ~= "{" and first ~= "[" then
    local word, stop = text:match("^([%w.+-]+)()", after - 1)
    return tonumber(word) or WORDS[word], stop
  end
  local result, count = {}, 0
  at = after
  while not text:match("^%s*[%]}]", at) do
    count = count + 1
    local key = count
    if first == "{" then
      key, at = decode(text, at)
      at = text:match("^%s*:()", at)
    end
    result[key], at = decode(text, at)
    at = text:match("^%s*,?()", at)
  end
  return result, text:match("^%s*.()", at)
end

local function encode(value)
  if type(value) == "string" then
    local function escape(letter) return ("\\u%04x"):format(letter:byte()) end
    return '"' .. value:gsub('[%c"\\]', escape) .. '"'
  end
  if type(value) ~= "table" then return tostring(value) end
  local is_array, parts = #value > 0, {}
  for key, item in (is_array and ipairs or pairs)(value) do
    parts[#parts + 1] = (is_array and "" or encode(key) .. ":") .. encode(item)
  end
  return (is_array and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

-- Scopes -----------------------------------------------------------------------------------------

local now = love.timer.getTime
-- A tree that only grows, so that a scope allocates nothing after its first frame.
local root, open_scope
local all_scopes = {}

function perfd.push(name)
  if not open_scope then return end
  local scope = open_scope.children[name]
  if not scope then
    local path = open_scope == root and name or open_scope.path .. "/" .. name
    scope = { path = path, parent = open_scope, children = {}, ms = 0, started = 0 }
    open_scope.children[name], all_scopes[#all_scopes + 1] = scope, scope
  end
  open_scope, scope.started = scope, now()
end

function perfd.pop()
  if not open_scope then return end
  assert(open_scope ~= root, "perfd.pop() has no perfd.push()")
  open_scope.ms = open_scope.ms + (now() - open_scope.started) * 1000
  open_scope = open_scope.parent
end

-- Frames -----------------------------------------------------------------------------------------

-- LÖVE has no call that waits for the GPU, but LuaJIT can reach OpenGL's.
local function find_gl_finish()
  local found, finish = pcall(function()
    local ffi = require "ffi"
    ffi.cdef "void* SDL_GL_GetProcAddress(const char*);"
    local address = ffi.C.SDL_GL_GetProcAddress("glFinish")
    return address ~= nil and ffi.cast("void (*)(void)", address)
  end)
  return found and finish
end

local scene, gl_finish
local engine_stats = {}
local steps = {}

function steps.update()
  love.event.pump()
  local update = scene.update or love.update
  if update then update(TICK_S) end
end

function steps.draw()
  love.graphics.origin()
  love.graphics.clear(love.graphics.getBackgroundColor())
  local draw = scene.draw or love.draw
  if draw then draw() end
  love.graphics.flushBatch()
  love.graphics.getStats(engine_stats)
end

function steps.present()
  love.graphics.present()
  if gl_finish then gl_finish() end
end

local collect, freed_kb = collectgarbage, 0

-- Stands in for the game's own calls, which free memory and start the collector again.
local function collect_and_count(...)
  local before_kb = collect("count")
  local result = collect(...)
  if open_scope then
    freed_kb = freed_kb + before_kb - collect("count")
    collect("stop")
  end
  return result
end

-- With the collector stopped, the heap's growth is exactly what the frame allocated.
local function play_frame()
  collect("stop")
  freed_kb = 0
  local heap_kb, started = collect("count"), now()
  open_scope = root
  for index = 1, #PHASES do
    perfd.push(PHASES[index])
    steps[PHASES[index]]()
    perfd.pop()
    assert(open_scope == root, "a perfd.push() has no perfd.pop()")
  end
  open_scope = nil
  local frame_ms = (now() - started) * 1000
  local allocated_kb = collect("count") - heap_kb + freed_kb
  collect("restart")
  return frame_ms, allocated_kb
end

-- Requests ---------------------------------------------------------------------------------------

local answer = {}
local has_loaded = false

function answer.setup(request, game)
  scene = nil
  for _, one in ipairs(game.scenes) do
    if one.name == request.scene then scene = one end
  end
  assert(scene, "there is no scene " .. request.scene)
  local width, height, flags = love.window.getMode()
  local must_resize = width ~= request.width or height ~= request.height or flags.vsync ~= 0
  if must_resize then
    local mode = { vsync = 0, fullscreen = false, minwidth = 1, minheight = 1 }
    love.window.updateMode(request.width, request.height, mode)
  end
  -- Only now, because a change of mode wipes every canvas.
  if not has_loaded then
    has_loaded = true
    love.math.setRandomSeed(request.seed)
    if love.load then love.load(love.arg.parseGameArguments(arg), arg) end
  elseif must_resize and love.resize then
    love.resize(love.graphics.getDimensions())
  end
  love.event.pump()
  love.event.clear()
  gl_finish = find_gl_finish()
  love.math.setRandomSeed(request.seed)
  math.randomseed(request.seed)
  request.params = request.params or {}
  if scene.setup then scene.setup(request) end
  root, open_scope, all_scopes = { children = {} }, nil, {}
  collectgarbage()
  width, height = love.graphics.getPixelDimensions()
  return { width = width, height = height }
end

function answer.step(request)
  local channels, scopes = {}, {}
  local function record(series, name, frame, value)
    series[name] = series[name] or {}
    for earlier = #series[name] + 1, frame - 1 do series[name][earlier] = 0 end
    series[name][frame] = value
  end
  for frame = 1, request.frames do
    local frame_ms, allocated_kb = play_frame()
    record(channels, "frame_ms", frame, frame_ms)
    record(channels, "allocated_kb", frame, allocated_kb)
    record(channels, "draw_calls", frame, engine_stats.drawcalls)
    record(channels, "texture_kb", frame, engine_stats.texturememory / 1024)
    for _, scope in ipairs(all_scopes) do
      local is_phase = scope.parent == root
      local name = scope.path .. (is_phase and "_ms" or "")
      record(is_phase and channels or scopes, name, frame, scope.ms)
      scope.ms = 0
    end
  end
  return { channels = channels, scopes = scopes }
end

function answer.capture(request)
  local reply = { state_hash = scene.state_hash and assert(scene.state_hash(), "no hash") .. "" }
  local file = request.path and io.open(request.path, "wb")
  if file then
    steps.draw()
    love.graphics.captureScreenshot(function(pixels)
      reply.image = file:write(pixels:encode("png"):getString()) and true
    end)
    steps.present()
    file:close()
  end
  return reply
end

-- Returns a function that reads a line, and one that writes a reply.
local function open_transport()
  local host, port = (os.getenv("PERFD_CONNECT") or ""):match("^(.+):(%d+)$")
  local link = host and assert(require("socket").connect(host, port))
  local function send(reply)
    local line = "@perfd " .. encode(reply) .. "\n"
    if link then return link:send(line) end
    io.stdout:write(line)
    io.stdout:flush()
  end
  return function() return link and link:receive() or not link and io.read() end, send
end

local function run(game)
  local read_line, send = open_transport()
  local scenes = {}
  for index, one in ipairs(game.scenes) do
    scenes[index] = { name = one.name, ladder = one.ladder or false }
  end
  local _, driver, _, device = love.graphics.getRendererInfo()
  send {
    protocol = 1,
    game = game.name,
    renderer = device .. ", " .. driver,
    gpu_sync = find_gl_finish() and true,
    scenes = scenes,
  }
  return function()
    local line = read_line()
    local request = line and decode(line, 1)
    if not request or request.op == "quit" then return 0 end
    local succeeded, reply = xpcall(function()
      return assert(answer[request.op], "unknown op")(request, game)
    end, debug.traceback)
    send(succeeded and reply or { error = tostring(reply) })
  end
end

-- Whether perfd or perfctl started this process.
function perfd.attached() return os.getenv("PERFD_BENCH") == "1" end

function perfd.serve(game)
  if perfd.attached() then love.run = function() return run(game) end end
end

if perfd.attached() then
  rawset(_G, "collectgarbage", collect_and_count)
  function love.timer.getDelta() return TICK_S end
  -- LÖVE's own error screen would wait for a person.
  function love.errorhandler(message)
    io.stderr:write(debug.traceback(tostring(message), 2), "\n")
    os.exit(1)
  end
end

return perfd
