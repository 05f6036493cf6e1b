-- Prints each line that the image sends to the SH-4's serial port, SCIF.
local bus = manager.machine.devices[":maincpu"].spaces.program
local line = {}
-- Global, or the tap is collected. The bus is 64 bits wide, and SCFTDR2 is byte 4 of this word.
serial_tap = bus:install_write_tap(0xffe80008, 0xffe8000f, "scif", function(_, data, mask)
  if (mask >> 32) & 0xff == 0 then return end
  local character = string.char((data >> 32) & 0xff)
  if character == "\n" then
    print(table.concat(line))
    line = {}
  else
    line[#line + 1] = character
  end
end)
