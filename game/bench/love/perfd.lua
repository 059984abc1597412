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
--
-- The sections from "Stacks" to "Tracing allocations" serve only the optional `profile` request.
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

-- Stacks -----------------------------------------------------------------------------------------

local has_profiler, profiler = pcall(require, "jit.profile")
-- Lua 5.1 has no name for the thread that plays the frames, but LÖVE keeps one.
local frame_thread = debug.getregistry()._love_mainthread
local can_profile = has_profiler and frame_thread
local MAX_DEPTH, MAX_STACKS = 127, 4096
local OWN_SOURCE = debug.getinfo(1, "S").source
local NAME = "([%w_.:\128-\255]+)"

-- A table that makes each value when it is first asked for.
local function lazy(make)
  return setmetatable({}, { __index = function(made, key)
    made[key] = make(key)
    return rawget(made, key)
  end })
end

-- The path and the text of each chunk that is the game's.
local files = lazy(function(source)
  local path = source ~= OWN_SOURCE and source:match("^@(.+)")
  if not path then return false end
  local folder = love.filesystem.getRealDirectory(path)
  local real_path = folder and folder .. "/" .. path or path
  -- Inside a .love archive, a file has no real path.
  local on_disk = io.open(real_path, "rb")
  local text = on_disk and on_disk:read("*a") or love.filesystem.read(path) or ""
  if on_disk then on_disk:close() end
  local file = { path = on_disk and real_path or path }
  for line in text:gmatch("([^\n]*)\n?") do file[#file + 1] = line end
  return file
end)

-- The name in the source, which unlike debug.getinfo's is the same for every caller. It holds no
-- line number, so that it matches in a build whose lines have moved.
local function function_name(file, first_line)
  if first_line == 0 then return "(main chunk)" end
  local indent = math.huge
  for line = math.min(first_line, #file), 1, -1 do
    local margin, code = file[line]:match("^(%s*)(.*)")
    if #margin < indent and code:find("^[^-]") then
      local name = code:match("%f[%w_]function%s+" .. NAME .. "%s*%(")
        or code:match(NAME .. "[\"'%]]*%s*=%s*function%s*%(")
      if name then return (line == first_line and "%.99s" or "(function in %.99s)"):format(name) end
      if #margin == 0 then break end
      indent = #margin
    end
  end
  return "(function)"
end

local function game_frame(info)
  local file = files[info.source]
  return file and {
    name = function_name(file, info.linedefined),
    file = file.path,
    line = math.max(info.currentline, 1),
    first_line = math.max(info.linedefined, 1),
    last_line = math.max(info.lastlinedefined, 1),
  }
end

-- Every stack seen in this process.
local stacks = {}

-- The game's frames, outermost first. A coroutine's go under those of the frame that resumed it.
local function game_frames(thread)
  local frames = {}
  for _, one in ipairs { thread, thread ~= frame_thread and frame_thread or nil } do
    for level = 0, MAX_DEPTH do
      local info = #frames < MAX_DEPTH and debug.getinfo(one, level, "Sl")
      if not info then break end
      local frame = game_frame(info)
      if frame then table.insert(frames, 1, frame) end
    end
  end
  return frames
end

-- The entry for where `thread` stands, or nil outside a phase. `variant` keeps apart the entries of
-- one place, and `adjust(frames, thread, variant)` corrects a new one.
local function find_stack(thread, variant, adjust)
  local phase = open_scope and open_scope.path and open_scope.path:match("^[^/]*")
  if not phase then return nil end
  local key = phase .. variant .. profiler.dumpstack(thread, "pl;", MAX_DEPTH)
  if thread ~= frame_thread then key = key .. profiler.dumpstack(frame_thread, "pl;", MAX_DEPTH) end
  if not stacks[key] then
    local frames = game_frames(thread)
    adjust(frames, thread, variant)
    stacks[key] = { phase = phase, frames = #frames > 0 and frames or { { name = "[LÖVE]" } } }
  end
  return stacks[key]
end

-- What this frame has spent in each stack.
local spent

local function charge(stack, amount)
  if stack then spent[stack] = (spent[stack] or 0) + amount end
end

-- The line that a sample is from -----------------------------------------------------------------

local VM_STATES = { C = "[C function]", G = "[garbage collector]", J = "[JIT compiler]" }
local _, bytecode = pcall(require, "jit.util")

-- Opcodes differ between versions of LuaJIT, so they are read from examples.
local kinds = lazy(function(opcode)
  local upvalue -- luacheck: ignore
  for kind, examples in pairs {
    call = { function(f) f() end, function(f, ...) f(...) end },
    store = { function(t) t.x = t end, function(t) t[t] = t end, function(t) upvalue = t end },
    jump = { function(t) if t then end end }, -- luacheck: ignore
  } do
    for _, example in ipairs(examples) do
      local last_before_return = bytecode.funcinfo(example).bytecodes - 2
      if bytecode.funcbc(example, last_before_return) % 256 == opcode then return kind end
    end
  end
  return false
end)

-- LuaJIT reports a sample where the code goes on: after the call, if C was running, and after the
-- last store or branch in compiled code. Returns how many instructions each line has, for the lines
-- whose samples are reported at `line`.
local function lines_leading_to(line, func, state)
  local function line_at(pc) return bytecode.funcinfo(func, pc).currentline end
  local lengths, found = {}, {}
  for pc = 1, bytecode.funcinfo(func).bytecodes - 2 do
    local instruction, here = bytecode.funcbc(func, pc), line_at(pc)
    local kind = kinds[instruction % 256]
    lengths[here] = (lengths[here] or 0) + 1
    if state == "C" and kind == "call" or state == "N" and (kind == "store" or kind == "jump") then
      local offset = kind == "jump" and math.floor(instruction / 0x10000) % 0x10000 - 0x8000 or 0
      if line_at(pc + 1) == line or line_at(pc + 1 + offset) == line then
        found[here] = lengths[here]
      end
    elseif state == "N" and here == line and line_at(pc + 1) ~= line then
      found[here] = lengths[here]
    end
  end
  return found
end

local function undo_skid(frames, thread, state)
  local top, caller = debug.getinfo(thread, 0, "Sf"), debug.getinfo(thread, 1, "S")
  local file, frame, callee = files[top.source], frames[#frames], nil
  if file then
    local reported, longest = frame.line, 0
    local lines = lines_leading_to(reported, top.func, state)
    for line, length in pairs(lines) do
      -- The longest is the likeliest, but a call that ends a line, such as a draw, tends to
      -- outweigh one inside an expression.
      if state == "C" and line == reported then length = 0.5 end
      if length > longest or length == longest and line < frame.line then
        frame.line, longest = line, length
      end
    end
    if state == "C" and not next(lines) and caller and caller.what == "C" and #frames > 1 then
      -- A function such as table.sort was running, and has now called back.
      frames[#frames] = nil
    elseif state == "C" and frame.line ~= reported and not lines[reported] then
      callee = (file[frame.line] or ""):gsub("%-%-.*", ""):match(":?" .. NAME .. "%b()%s*$")
    end
  end
  if VM_STATES[state] and frame then frames[#frames + 1] = { name = callee or VM_STATES[state] } end
end

-- Sampling time ----------------------------------------------------------------------------------

local PERIOD_MS = 0.25

-- LuaJIT's own timer ticks only with the kernel's, about every 4 ms. This one sends the same signal
-- to the main thread. It raises an error where it cannot be made.
local function make_timer()
  assert(can_profile and jit.os == "Linux")
  local ffi = require "ffi"
  -- Under names of our own, in case the game declares them too.
  ffi.cdef [[
    typedef struct { void* value; int signal, notify, thread, unused[12]; } perfd_sigevent;
    int perfd_getpid(void) asm("getpid");
    int perfd_prctl(int, long) asm("prctl");
    int perfd_setitimer(int, const long*, long*) asm("setitimer");
    int perfd_sigrelse(int) asm("sigrelse");
    int perfd_timer_create(int, perfd_sigevent*, void**) asm("timer_create");
    int perfd_timer_gettime(void*, long*) asm("timer_gettime");
    int perfd_timer_settime(void*, int, const long*, long*) asm("timer_settime");
  ]]
  local CLOCK_MONOTONIC, ITIMER_PROF, SIGEV_THREAD_ID, SIGPROF, PR_SET_TIMERSLACK = 1, 2, 4, 27, 29
  local C, id, times = ffi.C, ffi.new("void*[1]"), ffi.new("long[4]")
  local event = ffi.new("perfd_sigevent", nil, SIGPROF, SIGEV_THREAD_ID, C.perfd_getpid())
  assert(C.perfd_timer_create(CLOCK_MONOTONIC, event, id) == 0)
  local timer = {}
  function timer.take_over()
    C.perfd_setitimer(ITIMER_PROF, ffi.new("long[4]"), nil)
    -- LÖVE leaves every signal blocked when it finds no sound card.
    C.perfd_sigrelse(SIGPROF)
    -- Otherwise each signal would lengthen a sleep by the slack.
    C.perfd_prctl(PR_SET_TIMERSLACK, 1)
  end
  -- With no first tick, it stops.
  function timer.set(first_tick_ms)
    timer.is_running, timer.wall_s, timer.cpu_s = first_tick_ms and true, now(), os.clock()
    times[1], times[3] = PERIOD_MS * 1e6, first_tick_ms and 1 + first_tick_ms * 1e6 or 0
    C.perfd_timer_settime(id[0], 0, times, nil)
  end
  -- The compiler calls this through `on_trace`, where compiled code would corrupt its state.
  jit.off(timer.set)
  function timer.ms_to_next_tick()
    C.perfd_timer_gettime(id[0], times)
    return tonumber(times[3]) / 1e6
  end
  return timer
end

local timer, is_sampling
-- The part of a period that is the game's. In a virtual machine, a tick itself can take a fifth.
local tick_ms = 0.9 * PERIOD_MS

local function on_sample(thread, ticks, state)
  if not timer.is_running then return end
  -- Ticks merge while this thread waits for a core. That is right if another process had the core,
  -- but the game's other threads, such as a software renderer's, are part of the frame.
  local wall_ms, cpu_ms = (now() - timer.wall_s) * 1000, (os.clock() - timer.cpu_s) * 1000
  ticks = math.max(ticks, math.floor(math.min(wall_ms, cpu_ms) / PERIOD_MS))
  -- Ticks that fell in the last callback are ours.
  ticks = math.min(ticks, math.ceil(wall_ms / PERIOD_MS))
  charge(find_stack(thread, state, undo_skid), ticks * tick_ms)
  -- Lua code is interrupted at once, so its samples show what a tick costs. Follow their median.
  if not VM_STATES[state] then
    tick_ms = tick_ms + (timer.ms_to_next_tick() > tick_ms and 0.001 or -0.001)
  end
  timer.wall_s, timer.cpu_s = now(), os.clock()
end

local COMPILING = { frames = { { name = VM_STATES.J } } }

-- A sample aborts the trace that is being recorded, and LuaJIT soon gives up on such code for good.
local function on_trace(event)
  if not is_sampling then return end
  if not timer.is_running then charge(COMPILING, (os.clock() - timer.cpu_s) * 1000) end
  timer.set(event ~= "start" and PERIOD_MS)
end

local function sample_time(is_on)
  -- Only once, because it throws away all compiled code.
  if is_sampling == nil then
    profiler.start("li1000", on_sample)
    timer.take_over()
    jit.attach(on_trace, "trace")
  end
  is_sampling = is_on
  -- The clock's last digits give a random phase, and leave the game's generators alone.
  timer.set(is_on and now() * 1000 % PERIOD_MS)
end

-- Tracing allocations ----------------------------------------------------------------------------

local known_kb, last_place, had_jit
-- The frame of each line that has run, or false if it is not the game's.
local places = {}

-- The code has gone on from that line: to another, into a call, or out of its function.
local function go_back(frames, _, place)
  local last, depth = places[place], #frames + 1
  if not last then return end
  for near = math.max(#frames - 1, 1), #frames do
    if frames[near].file == last.file and frames[near].first_line == last.first_line then
      depth = near
    end
  end
  frames[depth], frames[depth + 1] = last, nil
end

-- The heap's growth since the last call is what the last line allocated.
local function on_line()
  local grown_kb = collect("count") - known_kb
  -- Unlike debug.getinfo, this allocates only the first time.
  local place = profiler.dumpstack("pl", 3)
  if grown_kb ~= 0 or places[place] == nil then
    if places[place] == nil then places[place] = game_frame(debug.getinfo(2, "Sl")) end
    if grown_kb > 0 then
      charge(find_stack(coroutine.running() or frame_thread, last_place, go_back), grown_kb)
    end
    -- Our own allocations are no part of the frame's.
    local heap_kb = collect("count")
    if open_scope then freed_kb = freed_kb - (heap_kb - known_kb - grown_kb) end
    known_kb = heap_kb
  end
  last_place = place
end

-- Compiled code calls no hooks, so the frame is interpreted.
local function trace_allocations(is_on)
  if is_on then
    had_jit = jit.status()
    jit.off()
    jit.flush()
    known_kb, last_place = collect("count"), ""
    debug.sethook(on_line, "l")
  else
    debug.sethook()
    if had_jit then jit.on() end
  end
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

local PROFILES = {
  time = { unit = "ms", switch = sample_time },
  allocations = { unit = "kb", switch = trace_allocations },
}

function answer.profile(request)
  local profile = assert(PROFILES[request.of], "unknown profile")
  spent = {}
  profile.switch(true)
  local succeeded, reply = xpcall(answer.step, debug.traceback, { frames = 1 })
  profile.switch(false)
  if not succeeded then return { error = tostring(reply) } end
  local found, unit = {}, profile.unit
  for stack, amount in pairs(spent) do
    found[#found + 1] = { phase = stack.phase, frames = stack.frames, [unit] = amount }
  end
  table.sort(found, function(a, b) return a[unit] > b[unit] end)
  reply.stacks = found[1] and { unpack(found, 1, math.min(#found, MAX_STACKS)) }
  return reply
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
  local has_timer, made = pcall(make_timer)
  timer = has_timer and made
  send {
    protocol = 1,
    game = game.name,
    renderer = device .. ", " .. driver,
    gpu_sync = find_gl_finish() and true,
    profiles = can_profile and { "allocations", timer and "time" or nil } or nil,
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
