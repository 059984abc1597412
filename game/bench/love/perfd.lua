-- Lets perfd measure a LÖVE 11 game. Copy this file beside main.lua, and start main.lua with:
--
--   local perfd = require "perfd"
--
-- Then, anywhere in main.lua, list the scenes:
--
--   perfd.serve { name = "my-game", scenes = {
--     { name = "swarm", ladder = true, setup = function(case) world = World(case.entities) end },
--   } }
--
-- With no driver, this file does nothing. Under one, it plays love.run a frame at a time, on a
-- clock that gains 1/60 s a frame. `case` has `entities`, `width`, `height`, `seed` and `params`.
-- A scene's optional `update` and `draw` stand in for LÖVE's, and its `state_hash` returns a string
-- or a number. perfd.push(name) and perfd.pop() time the parts of a frame.
--
-- The sections from "Stacks" to "Tracing allocations" serve only the optional `profile` request.
local function nothing() end

local perfd = { serve = nothing, push = nothing, pop = nothing }

-- Whether perfd or perfctl started this process.
function perfd.attached() return os.getenv("PERFD_BENCH") == "1" end

if not perfd.attached() then return perfd end

-- The game's conf.lua may have left these out.
require "love.math"
require "love.timer"

local OWN_SOURCE = debug.getinfo(1, "S").source
-- The real ones. The game gets those under "Taking over".
local collect, cpu_time, date, date_to_time = collectgarbage, os.clock, os.date, os.time
local now, sleep, pump = love.timer.getTime, love.timer.sleep, love.event.pump
local clear, present, get_mode = love.graphics.clear, love.graphics.present, love.window.getMode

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

local function escape(letter) return ("\\u%04x"):format(letter:byte()) end

-- Reused, so that a reply leaves little garbage in the game's heap.
local pieces, piece_count = {}, 0

local function put(piece)
  piece_count = piece_count + 1
  pieces[piece_count] = piece
end

local function put_value(value)
  if type(value) == "string" then
    return put('"' .. value:gsub('[%c"\\]', escape) .. '"')
  elseif type(value) ~= "table" then
    return put(type(value) == "number" and value or tostring(value))
  end
  local is_array, separator = #value > 0, ""
  put(is_array and "[" or "{")
  for key, item in (is_array and ipairs or pairs)(value) do
    put(separator)
    separator = ","
    if not is_array then
      put_value(key)
      put(":")
    end
    put_value(item)
  end
  put(is_array and "]" or "}")
end

local function encode_line(reply)
  piece_count = 0
  put("@perfd ")
  put_value(reply)
  put("\n")
  return table.concat(pieces, "", 1, piece_count)
end

-- Scopes -----------------------------------------------------------------------------------------

local PHASES = { "update", "draw", "present" }
local COLLECTOR = "garbage collector"

-- A tree that only grows, so that a scope allocates nothing after its first frame. No scope is open
-- outside a measured frame.
local root, open_scope, all_scopes

local function add_scope(parent, name)
  local path = parent == root and name or parent.path .. "/" .. name
  local scope = { name = name, path = path, parent = parent, children = {}, ms = 0, started = 0 }
  parent.children[name], all_scopes[#all_scopes + 1] = scope, scope
  return scope
end

local function reset_scopes()
  root, open_scope, all_scopes = { children = {} }, nil, {}
  for _, phase in ipairs(PHASES) do add_scope(root, phase).channel = phase .. "_ms" end
  add_scope(root, COLLECTOR)
end

function perfd.push(name)
  if not open_scope then return end
  local scope = open_scope.children[name] or add_scope(open_scope, name)
  open_scope, scope.started = scope, now()
end

local function close_scope()
  open_scope.ms = open_scope.ms + (now() - open_scope.started) * 1000
  open_scope = open_scope.parent
end

function perfd.pop()
  if not open_scope then return end
  assert(open_scope.parent ~= root, "perfd.pop() has no perfd.push()")
  close_scope()
end

-- A scope that the game's loop has open goes on under the new phase.
local function enter_phase(phase)
  local scope = open_scope
  if not scope then return end
  close_scope()
  if scope.parent == root then return perfd.push(phase) end
  enter_phase(phase)
  perfd.push(scope.name)
end

-- The garbage collector --------------------------------------------------------------------------

-- Lua tells only the size of its heap, so a frame's allocations can be counted only while nothing
-- is freed. The collector is therefore held back during a frame. At the frame's end, it takes the
-- steps that LuaJIT's lj_gc_step would have taken: one for each kB allocated, with a pause between
-- cycles.

-- How far the heap may grow inside a frame, unless it is larger than this already.
local HEADROOM_KB = 16 * 1024
-- LuaJIT repays a debt by taking a step at every allocation, which is about this large.
local OBJECT_KB = 128 / 1024

-- All that the game has allocated. It is the collector's clock, and a step is taken at `due_kb`.
local allocated_kb, due_kb, debt_kb = 0, 0, 0
-- The heap when it was last read, and how much of it is this file's garbage.
local seen_kb, own_kb = 0, 0
-- During a sweep: when the marking ended, and what is left of the heap as it was then.
local marked_at_kb, live_kb
-- The game's settings, while the collector is held.
local is_held, pause, step_multiplier
-- LuaJIT 2.0 cannot say, and raises an error.
local is_running = select(2, pcall(collect, "isrunning")) ~= false
-- The heap at which a held collector runs a whole cycle after all.
local limit_kb

-- These two share out the heap's growth. Each is one line, so that no line hook can split it.
local function count_as_games()
  allocated_kb, seen_kb = allocated_kb + math.max(collect("count") - seen_kb, 0), collect("count")
  return allocated_kb
end

local function count_as_own()
  own_kb, seen_kb = own_kb + math.max(collect("count") - seen_kb, 0), collect("count")
end

-- Sets the next step after one that was taken at `at_kb`, and that began with a heap of `seen_kb`.
-- At the end of a cycle, returns how much survived it.
local function note_step(at_kb, ended_cycle)
  local heap_kb = collect("count")
  if not live_kb and (heap_kb < seen_kb or ended_cycle) then
    marked_at_kb, live_kb = at_kb, seen_kb
  end
  live_kb, seen_kb = live_kb and live_kb - (seen_kb - heap_kb), heap_kb
  local repaid_kb = math.min(debt_kb, 1 - OBJECT_KB)
  due_kb, debt_kb = at_kb + 1 - repaid_kb, debt_kb - repaid_kb
  if not ended_cycle then return end
  local survived_kb = math.max(live_kb, 1)
  local resume_kb = marked_at_kb + survived_kb * (pause / 100 - 1)
  due_kb, debt_kb = math.max(due_kb, resume_kb), math.max(due_kb - resume_kb, 0)
  live_kb, own_kb = nil, 0
  return survived_kb
end

-- The pause is the only way to tell LuaJIT when to start. Returns the one that it had.
local function set_limit(heap_kb)
  local percent = math.ceil(100 + 100 * math.max(HEADROOM_KB / heap_kb, 1))
  limit_kb = heap_kb * percent / 100
  return collect("setpause", percent)
end

local function hold_collector()
  -- With a multiplier of 0, one step is a whole cycle.
  is_held, pause, step_multiplier = true, set_limit(collect("count")), collect("setstepmul", 0)
  -- With -1, it starts after the pause and not at once.
  collect(is_running and "restart" or "stop", -1)
end

local function release_collector()
  if not is_held then return end
  is_held = false
  collect("setpause", pause)
  collect("setstepmul", step_multiplier)
  collect(is_running and "restart" or "stop", -1)
end

-- Leaves an object whose finalizer leaves the next, and so runs as each cycle ends. That keeps the
-- count when the heap has reached its limit, apart from how far the last allocation went over.
local function watch_for_cycle()
  getmetatable(newproxy(true)).__gc = function()
    watch_for_cycle()
    if not is_held then return end
    local peak_kb = math.max(limit_kb, seen_kb, collect("count"))
    allocated_kb, seen_kb = allocated_kb + peak_kb - seen_kb, peak_kb
    set_limit(note_step(due_kb, true))
  end
end
watch_for_cycle()

-- Releases the collector, and takes the steps that the game's allocations have made due.
local function catch_up()
  local until_kb = count_as_games()
  release_collector()
  while is_running and due_kb <= until_kb do
    local ended_cycle = collect("step", 0)
    -- Otherwise, whatever allocates next would take a step of its own.
    collect("stop")
    note_step(due_kb, ended_cycle)
  end
end

local LEAVES_RUNNING = { collect = true, step = true, restart = true, stop = false }

local function collect_for_game(option, amount)
  option = option or "collect"
  if option == "isrunning" then return is_running end
  local was_held = is_held and option ~= "count"
  if was_held then catch_up() end
  local succeeded, result = pcall(collect, option, amount)
  if succeeded and LEAVES_RUNNING[option] ~= nil then is_running = LEAVES_RUNNING[option] end
  if was_held then
    hold_collector()
    if option == "collect" then live_kb = nil end
    if option == "collect" or option == "step" then note_step(allocated_kb, result ~= false) end
    if option == "restart" then due_kb = allocated_kb end
  end
  if not succeeded then error(result, 2) end
  return result
end

-- Frees everything off the clock, and leaves the next step due when it was.
local function collect_all()
  release_collector()
  collect()
  hold_collector()
  seen_kb, own_kb, live_kb = collect("count"), 0, nil
end

-- The game's sources -----------------------------------------------------------------------------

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

-- The game's clock -------------------------------------------------------------------------------

local FPS = 60
local TICK_S = 1 / FPS
-- Rounded up to a sum that is exact, so that an accumulator never falls just short of a tick.
local CLOCK_TICK_S = math.ceil(TICK_S * 2 ^ 30) / 2 ^ 30
-- Later than any real time that main.lua is likely to have read before it required this file, and
-- unlike any other number that a game holds.
local START_S = 10 + 2 ^ -30
local EPOCH_S = 946684800 -- The year 2000.
-- After this many reads in one frame, the game is probably waiting for the clock, so it moves.
local FREE_READS, READ_S = 1000, 1e-6

local time_s, frame_start_s, reads = START_S, START_S, 0
-- Whether love.update or love.draw is running. While one waits for the clock, how far ahead of it
-- the real one is.
local is_in_callback, real_lead_s

local function is_loop_condition(caller)
  local line = caller and (files[caller.source] or {})[caller.currentline] or ""
  return line:find("%f[%w_]while%f[^%w_]") or line:find("%f[%w_]until%f[^%w_]")
end

local function get_time()
  reads = reads + 1
  if reads <= FREE_READS then return time_s end
  -- As with a sleep, a wait in a callback is a stall that players feel, so it takes its real time.
  if reads % FREE_READS == 1 then
    local is_stall = is_in_callback and is_loop_condition(debug.getinfo(2, "Sl"))
    real_lead_s = is_stall and (real_lead_s or now() - time_s)
  end
  time_s = time_s + READ_S
  repeat until not real_lead_s or now() >= time_s + real_lead_s
  return time_s
end

local function set_time(seconds)
  time_s, frame_start_s, reads, real_lead_s = seconds, seconds, 0, nil
end

local function tick() set_time(math.max(time_s, frame_start_s + CLOCK_TICK_S)) end

local function get_delta() return TICK_S end

local function get_calendar_time() return EPOCH_S + math.floor(get_time()) end

local cpu_start_s

-- Games seed from os.clock while they load, but in a frame they time their own work with it.
local function get_cpu_time() return open_scope and cpu_time() - cpu_start_s or get_time() end

-- The game's loop --------------------------------------------------------------------------------

-- love.run is played in a coroutine, so that it can be any kind of loop. A frame ends where the
-- loop calls love.graphics.present, and the next begins by presenting it. That leaves the last
-- frame in the back buffer, for a capture.

local scene, loop, gl_finish
-- From the call of love.run to the end of its first frame, in which the game's callbacks sit out.
local is_starting
-- What the loop has been seen to do. Until it is looping, what it presents is a loading screen.
local is_looping, uses_callbacks, has_presented
local failure
local engine_stats = {}

-- LÖVE has no call that waits for the GPU, but LuaJIT can reach OpenGL's. With another renderer,
-- such as Vulkan or Metal, that would wait for nothing.
local function find_gl_finish()
  if not love.graphics.getRendererInfo():find("^OpenGL") then return false end
  local found, finish = pcall(function()
    local ffi = require "ffi"
    ffi.cdef "void* SDL_GL_GetProcAddress(const char*);"
    local address = ffi.C.SDL_GL_GetProcAddress("glFinish")
    return address ~= nil and ffi.cast("void (*)(void)", address)
  end)
  return found and finish
end

local function wait_for_gpu()
  if gl_finish then gl_finish() end
end

local function traceback(message) return debug.traceback(tostring(message), 2) end

local function leave_callback(succeeded, ...)
  is_in_callback, real_lead_s = false, nil
  if succeeded then return ... end
  -- The loop might catch the error, and show a screen that passes for a fast frame.
  failure = failure or ...
  if coroutine.running() == loop then coroutine.yield(loop) end
  error(failure, 0)
end

local function call_game(callback, ...)
  is_in_callback = true
  return leave_callback(xpcall(callback, traceback, ...))
end

local function end_frame(show)
  if open_scope and open_scope.parent ~= root then
    failure = failure or ('perfd.push("%s") has no perfd.pop()'):format(open_scope.name)
  end
  enter_phase("present")
  wait_for_gpu()
  coroutine.yield(loop)
  show()
  wait_for_gpu()
  has_presented = false
  enter_phase("update")
end

local function present_for_game()
  love.graphics.flushBatch()
  love.graphics.getStats(engine_stats)
  if is_looping and not is_in_callback and coroutine.running() == loop then
    return end_frame(present)
  end
  -- A loading screen, or a loop in a coroutine of its own, which cannot be paused from here.
  has_presented = true
  return present()
end

local function clear_for_game(...)
  if not is_in_callback then enter_phase("draw") end
  return clear(...)
end

-- The loop sleeps to limit the frame rate. Anywhere else, a sleep is a stall that players feel.
local function sleep_for_game(seconds)
  time_s, real_lead_s = time_s + math.max(seconds, 0), nil
  if is_in_callback then return sleep(seconds) end
end

local function play_loop(run)
  local pass = run()
  is_looping = true
  while type(pass) == "function" do
    has_presented = false
    if pass() then return end
    if has_presented then end_frame(nothing) end
  end
end

local function resume_loop()
  -- A loop may also yield by itself, as it would to LÖVE.
  while not failure do
    local succeeded, result = coroutine.resume(loop)
    if result == loop then break end
    if coroutine.status(loop) == "dead" then
      failure = failure or succeeded and "the game quit" or debug.traceback(loop, tostring(result))
    end
  end
  if failure then error(failure, 0) end
end

local function start_loop(run)
  loop = coroutine.create(function() play_loop(run) end)
  is_starting, is_looping, uses_callbacks = true, false, false
  resume_loop()
  is_starting = false
end

-- For a scene with callbacks of its own, in a game whose loop would never call them.
local function plain_run()
  return function()
    if love.update then love.update(TICK_S) end
    love.graphics.origin()
    love.graphics.clear(love.graphics.getBackgroundColor())
    if love.draw then love.draw() end
    love.graphics.present()
  end
end

local function play_frame()
  count_as_own()
  -- A game that allocates little would never collect what the replies leave behind.
  if is_running and own_kb > seen_kb / 2 then collect_all() end
  tick()
  local before_kb, started = allocated_kb, now()
  open_scope = root
  perfd.push("present")
  resume_loop()
  enter_phase(COLLECTOR)
  catch_up()
  hold_collector()
  close_scope()
  open_scope = nil
  return (now() - started) * 1000, allocated_kb - before_kb
end

-- Stacks -----------------------------------------------------------------------------------------

local has_profiler, profiler = pcall(require, "jit.profile")
local MAX_DEPTH, MAX_STACKS = 127, 4096
local NAME = "([%w_.:\128-\255]+)"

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
local COLLECTING = { phase = COLLECTOR, frames = { { name = "[garbage collector]" } } }

-- The game's frames, outermost first. A coroutine's go under those of the frame that resumed it.
local function game_frames(thread)
  local frames = {}
  for _, one in ipairs { thread, thread ~= loop and loop or nil } do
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
  if phase == COLLECTOR then return COLLECTING end
  local key = phase .. variant .. profiler.dumpstack(thread, "pl;", MAX_DEPTH)
  if thread ~= loop then key = key .. profiler.dumpstack(loop, "pl;", MAX_DEPTH) end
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
  assert(has_profiler and jit.os == "Linux")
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
    timer.is_running, timer.wall_s, timer.cpu_s = first_tick_ms and true, now(), cpu_time()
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
  local wall_ms, cpu_ms = (now() - timer.wall_s) * 1000, (cpu_time() - timer.cpu_s) * 1000
  ticks = math.max(ticks, math.floor(math.min(wall_ms, cpu_ms) / PERIOD_MS))
  -- Ticks that fell in the last callback are ours.
  ticks = math.min(ticks, math.ceil(wall_ms / PERIOD_MS))
  count_as_games()
  charge(find_stack(thread, state, undo_skid), ticks * tick_ms)
  count_as_own()
  -- Lua code is interrupted at once, so its samples show what a tick costs. Follow their median.
  if not VM_STATES[state] then
    tick_ms = tick_ms + (timer.ms_to_next_tick() > tick_ms and 0.001 or -0.001)
  end
  timer.wall_s, timer.cpu_s = now(), cpu_time()
end

local COMPILING = { frames = { { name = VM_STATES.J } } }

-- A sample aborts the trace that is being recorded, and LuaJIT soon gives up on such code for good.
local function on_trace(event)
  if not is_sampling then return end
  if not timer.is_running then charge(COMPILING, (cpu_time() - timer.cpu_s) * 1000) end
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
  local grown_kb = count_as_games() - known_kb
  -- Unlike debug.getinfo, this allocates only the first time.
  local place = profiler.dumpstack("pl", 3)
  if grown_kb > 0 or places[place] == nil then
    if places[place] == nil then places[place] = game_frame(debug.getinfo(2, "Sl")) end
    if grown_kb > 0 then charge(find_stack(coroutine.running(), last_place, go_back), grown_kb) end
    count_as_own()
    known_kb = allocated_kb
  end
  last_place = place
end

-- Compiled code calls no hooks, so the frame is interpreted.
local function trace_allocations(is_on)
  if is_on then
    had_jit = jit.status()
    jit.off()
    jit.flush()
    count_as_own()
    known_kb, last_place = allocated_kb, ""
    debug.sethook(on_line, "l")
  else
    debug.sethook()
    if had_jit then jit.on() end
  end
end

-- The game's variables ---------------------------------------------------------------------------

-- Calls `visit(holder, key, value)` for each field of a table and each upvalue of a function.
local function each_variable(visit)
  local pending, is_found = { _G, debug.getregistry() }, {}
  local function find(value)
    if not is_found[value] and (type(value) == "table" or type(value) == "function") then
      is_found[value], pending[#pending + 1] = true, value
    end
  end
  while pending[1] do
    local holder = table.remove(pending)
    if type(holder) == "table" then
      find(debug.getmetatable(holder))
      for key, value in next, holder do
        find(value)
        visit(holder, key, value)
      end
    else
      local info = debug.getinfo(holder, "Su")
      for index = 1, info.nups do
        local _, value = debug.getupvalue(holder, index)
        find(value)
        if info.source ~= OWN_SOURCE then visit(holder, index, value) end
      end
    end
  end
end
-- Compiled code would keep `is_found` alive, and so make the heap larger than a player's.
jit.off(each_variable, true)

local function assign(holder, key, value)
  local set = type(holder) == "table" and rawset or debug.setupvalue
  set(holder, key, value)
end

-- Returns a function that puts the clock back to now. With it go the variables that hold a reading
-- of it, and the numbers that love.run shares with its file, such as an accumulator.
local function bookmark(run)
  local saved_s, saved = time_s, {}
  local function save(holder, key, value)
    if type(value) == "number" and (holder == run or value == saved_s or value == START_S) then
      saved[#saved + 1] = { holder = holder, key = key, value = value }
    end
  end
  for index = 1, debug.getinfo(run, "u").nups do
    save(run, index, select(2, debug.getupvalue(run, index)))
  end
  if reads > 0 then each_variable(save) end
  return function()
    set_time(saved_s)
    for _, one in ipairs(saved) do assign(one.holder, one.key, one.value) end
  end
end

-- Requests ---------------------------------------------------------------------------------------

local answer = {}
-- What the game gave to `serve`, and its love.run.
local game, game_run
local asked_size, screenshot
local rewind_to_run, rewind_to_load

local function seed_generators(seed)
  love.math.setRandomSeed(seed)
  math.randomseed(seed)
end

-- A change of mode wipes every canvas, so it is made only for a new size, and before love.run.
local function resize(width, height)
  local size = width .. "x" .. height
  if size == asked_size then return end
  local mode = { vsync = 0, fullscreen = false, minwidth = 1, minheight = 1 }
  local had_width, had_height, flags = love.window.getMode()
  local must_change = had_width ~= width or had_height ~= height or flags.vsync ~= 0
  if must_change then love.window.updateMode(width, height, mode) end
  pump()
  love.event.clear()
  if must_change and asked_size then love.event.push("resize", love.graphics.getDimensions()) end
  asked_size = size
end

local function find_scene(name)
  for _, one in ipairs(game.scenes) do
    if one.name == name then return one end
  end
  error("there is no scene " .. name, 0)
end

function answer.setup(request)
  scene, failure, screenshot = find_scene(request.scene), nil, nil
  release_collector()
  reset_scopes()
  love.event.clear()
  resize(request.width, request.height)
  -- A loop calls only the callbacks that exist.
  love.update = love.update or scene.update and nothing
  love.draw = love.draw or scene.draw and nothing
  -- A new loop has no leftovers of the last, and so the clock can start again.
  rewind_to_run = rewind_to_run or bookmark(game_run)
  rewind_to_run()
  seed_generators(request.seed)
  start_loop(game_run)
  if not uses_callbacks and (scene.update or scene.draw) then start_loop(plain_run) end
  seed_generators(request.seed)
  request.params = request.params or {}
  call_game(scene.setup or nothing, request)
  -- The game may have set a mode of its own.
  if love.window.setVSync then love.window.setVSync(0) end
  gl_finish, cpu_start_s = find_gl_finish(), cpu_time() - time_s
  collect_all()
  note_step(allocated_kb, true)
  local width, height = love.graphics.getPixelDimensions()
  return { width = width, height = height }
end

local function record(series, name, frame, value)
  series[name] = series[name] or {}
  for earlier = #series[name] + 1, frame - 1 do series[name][earlier] = 0 end
  series[name][frame] = value
end

function answer.step(request)
  assert(scene, "there has been no setup")
  local channels, scopes = {}, {}
  screenshot = nil
  for frame = 1, request.frames do
    local frame_ms, frame_kb = play_frame()
    record(channels, "frame_ms", frame, frame_ms)
    record(channels, "allocated_kb", frame, frame_kb)
    record(channels, "draw_calls", frame, engine_stats.drawcalls)
    record(channels, "texture_kb", frame, engine_stats.texturememory / 1024)
    for _, scope in ipairs(all_scopes) do
      record(scope.channel and channels or scopes, scope.channel or scope.path, frame, scope.ms)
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
  local succeeded, reply = pcall(answer.step, { frames = 1 })
  profile.switch(false)
  if not succeeded then error(reply, 0) end
  local found, unit = {}, profile.unit
  for stack, amount in pairs(spent) do
    found[#found + 1] = { phase = stack.phase, frames = stack.frames, [unit] = amount }
  end
  table.sort(found, function(a, b) return a[unit] > b[unit] end)
  reply.stacks = found[1] and { unpack(found, 1, math.min(#found, MAX_STACKS)) }
  return reply
end

function answer.capture(request)
  local reply = {}
  if scene.state_hash then
    reply.state_hash = assert(call_game(scene.state_hash), "state_hash returned nothing") .. ""
  end
  local file = request.path and io.open(request.path, "wb")
  if not file then return reply end
  -- Presenting uses up the back buffer, so a second capture needs the first one's pixels.
  if not screenshot then
    love.graphics.captureScreenshot(function(pixels) screenshot = pixels end)
    present()
  end
  reply.image = screenshot and file:write(screenshot:encode("png"):getString()) and true
  file:close()
  return reply
end

-- Returns a function that reads a line, and one that writes a reply.
local function open_transport()
  local host, port = (os.getenv("PERFD_CONNECT") or ""):match("^(.+):(%d+)$")
  local link = host and assert(require("socket").connect(host, port))
  local function send(reply)
    local line = encode_line(reply)
    if link then return link:send(line) end
    io.stdout:write(line)
    io.stdout:flush()
  end
  return function() return link and link:receive() or not link and io.read() end, send
end

local function greeting()
  local scenes = {}
  for index, one in ipairs(game.scenes) do
    scenes[index] = { name = one.name, ladder = one.ladder or false }
  end
  local _, driver, _, device = love.graphics.getRendererInfo()
  return {
    protocol = 1,
    game = game.name,
    renderer = device .. ", " .. driver,
    gpu_sync = find_gl_finish() and true,
    profiles = has_profiler and { "allocations", timer and "time" or nil } or nil,
    scenes = scenes,
  }
end

local function refuse(request) error("unknown op " .. tostring(request.op), 0) end

local function serve_requests()
  assert(game, "main.lua has not called perfd.serve")
  -- Some games open no window until they load, but the greeting describes the renderer.
  if not love.window.isOpen() then love.window.setMode(64, 64) end
  local has_timer, made = pcall(make_timer)
  timer = has_timer and made
  local read_line, send = open_transport()
  send(greeting())
  return function()
    local line = read_line()
    local request = line and decode(line, 1)
    if not request or request.op == "quit" then return 0 end
    local succeeded, reply = pcall(answer[request.op] or refuse, request)
    open_scope = nil
    send(succeeded and reply or { error = tostring(reply) })
  end
end

function perfd.serve(description) game = description end

-- Taking over ------------------------------------------------------------------------------------

-- From each function that the game must not call to the one that it gets.
local replacements = {}

local function replace(module, functions)
  for name, replacement in pairs(functions) do
    replacements[module[name]], module[name] = replacement, replacement
  end
end

replace(_G, { collectgarbage = collect_for_game })
replace(os, {
  clock = get_cpu_time,
  date = function(format, time) return date(format, time or get_calendar_time()) end,
  time = function(fields) return fields and date_to_time(fields) or get_calendar_time() end,
})
replace(love.timer, {
  getAverageDelta = get_delta,
  getDelta = get_delta,
  getFPS = function() return FPS end,
  getTime = get_time,
  sleep = sleep_for_game,
  step = get_delta,
})
replace(love.graphics, { clear = clear_for_game, present = present_for_game })
-- With no pump, the only events are those that the game and its threads push.
replace(love.event, {
  pump = function() is_looping = is_looping or not is_in_callback end,
  wait = function() return love.event.poll()() end,
})
replace(love.window, {
  -- Loops take their step from the refresh rate, which a virtual display gives as 0.
  getMode = function()
    local width, height, flags = get_mode()
    flags.refreshrate = FPS
    return width, height, flags
  end,
  showMessageBox = function(title, text) error(("message box: %s: %s"):format(title, text), 2) end,
})

-- Libraries keep such functions in locals, and may have been loaded before this file was.
local function replace_copies()
  each_variable(function(holder, key, value)
    if replacements[value] then assign(holder, key, replacements[value]) end
  end)
end

-- What happens when one of LÖVE's callbacks is called. Each is given the game's own.
local hooks = {}

function hooks.run(run, ...)
  -- One love.run may call another that it replaced.
  if game_run then return run(...) end
  game_run = run
  replace_copies()
  return serve_requests()
end

-- Every setup starts the loop again, but the game loads only once.
function hooks.load(load, ...)
  if is_in_callback or not is_starting then return load(...) end
  if not rewind_to_load then
    call_game(load, ...)
    rewind_to_load = bookmark(game_run)
  end
  rewind_to_load()
end

for _, phase in ipairs { "update", "draw" } do
  hooks[phase] = function(callback, ...)
    if is_in_callback or not loop then return callback(...) end
    is_looping, uses_callbacks = true, true
    if is_starting then return end
    enter_phase(phase)
    return call_game(scene[phase] or callback, ...)
  end
end

-- An error screen would wait for a person.
function hooks.errorhandler(_, message)
  io.stderr:write(traceback(message), "\n")
  os.exit(1)
end
hooks.errhand = hooks.errorhandler

-- The game may define its callbacks at any time, so they are kept out of `love`, which then sees
-- each assignment.
local callbacks, is_hooked = {}, setmetatable({}, { __mode = "k" })

local function set_field(_, name, value)
  if not hooks[name] then return rawset(love, name, value) end
  if value and not is_hooked[value] then
    local callback = value
    value = function(...) return hooks[name](callback, ...) end
    is_hooked[value] = true
  end
  callbacks[name] = value
end

for name in pairs(hooks) do
  set_field(love, name, love[name])
  love[name] = nil
end
setmetatable(love, { __index = callbacks, __newindex = set_field })

return perfd
