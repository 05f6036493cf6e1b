-- Runs in MAME's interpreter and talks to the runner, one line at a time:
--   !log HEX              bytes from the serial port
--   !start SITE SIGNAL    the stopwatch starts; the answer is 1 to trace, or 0
--   !trace HEX            address, opcode and operand of each instruction
--   !restart              the count starts again
--   !stop CYCLES          MAME's own count; the answer goes to the image in its place
--   !resume               the answer is 1 to go on tracing a count that lies round that one, or 0
--   !ccr VALUE            a write to CCR
--   !qacr VALUE           a write to QACR0
--   !sound SAMPLES        the stream starts, this far into the recording
--   !voices               the AICA's other channels are in use
--   !stack SP PC PR       the stack has been this deep
--   !frame SECONDS PC     a video frame has ended; the answer is 1 to go on, or 0
--   !keys                 the answer has a bit for each of KEYS that is down in the next frame
-- The runner defines KEYS, RECORDS, MAY_USE_VOICES, STOPWATCH, TEXT_START and TEXT_END, and writes
-- operands.bin.
-- It defines STACK_LIMIT and STACK_TOP if the stack is to be watched.
local machine = manager.machine
local cpu = machine.devices[":maincpu"]
local bus, pc, r0 = cpu.spaces.program, cpu.state["PC"], cpu.state["R0"]

local function say(...)
  io.stdout:write(string.format(...), "\n")
end

local function ask(...)
  say(...)
  io.stdout:flush()
  return io.stdin:read("n") or os.exit(1)
end

-- Taps are kept in a global, or they are collected. The bus is 64 bits wide.
taps = {}

serial_tap:remove()
serial_tap = nil
collectgarbage()
taps.log = bus:install_write_tap(0xffe80008, 0xffe8000f, "log", function(_, data, mask)
  if (mask >> 32) & 0xff ~= 0 then say("!log %02x", (data >> 32) & 0xff) end
end)

-- For each opcode: 0, or the place of a register in this list, plus 32 to add R0 to it.
local operands = assert(io.open("operands.bin", "rb")):read("a")
local registers = {}
for number = 0, 15 do registers[number + 1] = cpu.state["R" .. number] end
registers[17], registers[18] = cpu.state["GBR"], cpu.state["SR"]

local steps, count = {}, 0

local function send_steps()
  say("!trace %s", table.concat(steps, "", 1, count))
  count = 0
end

-- Lua gets a bus word whose top bit is set as a float, so opcodes come from a copy of the code.
local offsets = { [0xffff] = 0, [0xffff << 16] = 2, [0xffff << 32] = 4, [0xffff * 2.0 ^ 48] = 6, [0xffff << 48] = 6 }
local code, is_tracing

local function on_read(word, _, mask)
  local offset = offsets[mask]
  -- Constants and jump tables lie among the code.
  if not is_tracing or not offset or pc.value & 0x1fffffff ~= word + offset then return end
  local opcode = string.unpack("<I2", code, word + offset - TEXT_START + 1)
  local kind, operand = operands:byte(opcode + 1), 0
  if kind ~= 0 then
    operand = registers[kind & 31].value
    if kind >= 32 then operand = (operand + r0.value) & 0xffffffff end
  end
  count = count + 1
  steps[count] = string.format("%08x%04x%08x", word + offset, opcode, operand)
  if count == 4096 then send_steps() end
end

local function set_tracing(answer)
  if (answer == 1) == (is_tracing == true) then return end
  is_tracing = answer == 1
  if not is_tracing then return taps.trace:remove() end
  code = code or bus:read_range(TEXT_START, TEXT_END - 1, 8)
  if taps.trace then return taps.trace:reinstall() end
  taps.trace = bus:install_read_tap(TEXT_START, TEXT_END - 1, "trace", on_read)
end

local RESTART, STOP = 3, 4

taps.stopwatch = bus:install_write_tap(STOPWATCH, STOPWATCH + 7, "stopwatch", function(_, data, mask)
  local signal = data & mask & 0xffffffff
  if is_tracing then send_steps() end
  if signal == RESTART then
    say("!restart")
  elseif signal == STOP then
    bus:write_u32(STOPWATCH + 8, ask("!stop %d", bus:read_u32(STOPWATCH + 8)))
    set_tracing(ask("!resume"))
  elseif signal ~= 0 then
    set_tracing(ask("!start %d %d", pc.value, signal))
  end
end)

taps.ccr = bus:install_write_tap(0xff000018, 0xff00001f, "ccr", function(_, data, mask)
  if mask ~= 0xffffffff then say("!ccr %d", data >> 32) end
end)

taps.qacr = bus:install_write_tap(0xff000038, 0xff00003f, "qacr", function(_, data, mask)
  if mask ~= 0xffffffff then return end
  if is_tracing then send_steps() end
  say("!qacr %d", data & mask)
end)

-- MAME scales the AICA's output, so the samples are also taken as the AICA fetches them.
local RING_START, RING_END, KEY_ON_NOW = 0x1000, 0x1000 + 8 * 4 * 736, 0xc000
local fetched, next_sample = assert(io.open("fetched.bin", "wb")), RING_START

-- MAME makes sound in batches of 20 ms, and dates each write to a channel back to its batch's start.
-- So for a recording, the writes for the voices are kept back and made as the ring reaches their frame.
local BATCH_FRAMES, RING_CHANNELS_END = 882, 0x00700100
local kept, first_kept, last_kept = {}, 1, 0
local key_on, ring_frame, is_replaying, has_voices

local function frame_now() return math.floor(machine.time:as_double() * 44100) end

local function replay()
  is_replaying = true
  while first_kept <= last_kept and kept[first_kept].frame <= ring_frame do
    bus:write_u32(kept[first_kept].address, kept[first_kept].value)
    kept[first_kept], first_kept = nil, first_kept + 1
  end
  is_replaying = false
end

local function on_fetch(address, data)
  if address ~= next_sample then return end
  fetched:write(string.pack("<I2", data))
  next_sample = address + 2 < RING_END and address + 2 or RING_START
  if address & 2 == 0 and ring_frame then
    ring_frame = ring_frame + 1
    if first_kept <= last_kept then replay() end
  end
end

if RECORDS then
  local sound_ram = machine.devices[":aica"].spaces.data
  taps.fetch = sound_ram:install_read_tap(RING_START, RING_END - 1, "fetch", on_fetch)
end

taps.sound = bus:install_write_tap(0x00700000, 0x00701fff, "sound", function(word, data, mask)
  if is_replaying then return end
  local shift = mask == 0xffffffff and 0 or 32
  local address, value = word + shift // 8, data >> shift & 0xffff
  local turns_keys_on = address == 0x00700000 and value & KEY_ON_NOW == KEY_ON_NOW
  if address == 0x00700000 and not turns_keys_on then
    -- The ring stops, and starts again from its beginning.
    if ring_frame then ring_frame = math.maxinteger; replay() end
    ring_frame, next_sample = nil, RING_START
  elseif turns_keys_on and not ring_frame then
    key_on = frame_now()
    ring_frame = key_on - key_on % BATCH_FRAMES
    say("!sound %d", key_on)
  elseif RECORDS and ring_frame and (turns_keys_on or address >= RING_CHANNELS_END) then
    if not has_voices then say("!voices") end
    has_voices, last_kept = true, last_kept + 1
    kept[last_kept] = { frame = frame_now(), address = address, value = value }
    return bus:read_u32(address) << shift
  end
end)

-- The voices keep time by the ring's position, so they are told the true one and not the batch's.
if RECORDS and MAY_USE_VOICES then
  taps.position = bus:install_read_tap(0x00702810, 0x00702817, "position", function(_, _, mask)
    if mask == 0xffffffff or not ring_frame then return end
    return 2 * ((frame_now() - key_on) % ((RING_END - RING_START) // 4)) << 32
  end)
end

local fields, held = {}, 0
for tag, port in pairs(machine.ioport.ports) do
  if tag:find("^:P1:") then
    for name, field in pairs(port.fields) do fields[name] = field end
  end
end

-- Only what changes is set, so that a window's own keys still work.
local function press(now)
  for place, name in ipairs(KEYS) do
    if (now ~ held) >> (place - 1) & 1 == 1 then
      fields[name]:set_value((now >> (place - 1) & 1) * fields[name].mask)
    end
  end
  held = now
end

-- The stack's depth shows in paint, on as much of it as any game is likely to use.
local PAINT, PAINTED_BYTES, GUARD_BYTES, PHYSICAL = 0x4c4c4c4c, 1 << 20, 4096, 0x1fffffff
local painted = STACK_TOP and math.max((STACK_LIMIT + 7) & ~7, STACK_TOP - PAINTED_BYTES)

local function report_stack(pointer)
  say("!stack %d %d %d", pointer, pc.value, cpu.state["PR"].value)
end

-- Asm may keep anything in R15, but what is near RAM is taken for a stack pointer.
local function look_at_stack()
  local pointer = registers[16].value
  if pointer >> 24 == STACK_LIMIT >> 24 then report_stack(pointer) end
end

if painted then
  for address = painted, STACK_TOP - 4, 4 do bus:write_u32(address & PHYSICAL, PAINT) end
  -- A frame that goes past the limit is found as it is filled.
  local guard = (STACK_LIMIT & PHYSICAL) & ~7
  local has_overflowed = false
  taps.stack = bus:install_write_tap(guard, guard + GUARD_BYTES - 1, "stack", function()
    if has_overflowed or registers[16].value >= STACK_LIMIT + 8 then return end
    has_overflowed = true
    report_stack(math.min(registers[16].value, STACK_LIMIT - 4))
  end)
end

local function report_depth()
  local address = painted
  while address < STACK_TOP and bus:read_u32(address & PHYSICAL) == PAINT do address = address + 4 end
  report_stack(address)
end

local is_leaving = false

emu.register_frame_done(function()
  if is_leaving then return end
  if painted then look_at_stack() end
  if ask("!frame %f %d", machine.time:as_double(), pc.value) == 1 then return press(ask("!keys")) end
  is_leaving = true
  if painted then report_depth() end
  local pixels, width = machine.screens[":screen"]:pixels()
  assert(io.open("screen.bin", "wb")):write(string.pack("<I4", width), pixels):close()
  fetched:flush()
  machine:exit()
end)
