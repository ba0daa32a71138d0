-- Assertions for the tests that are written in Lua.
local check = {}

function check.equal(actual, expected)
  if actual ~= expected then error(("expected %s, got %s"):format(expected, actual), 2) end
end

-- The list's items must be these, in this order.
function check.list(actual, expected)
  local found, wanted = table.concat(actual, ","), table.concat(expected, ",")
  if found ~= wanted then error(("expected { %s }, got { %s }"):format(wanted, found), 2) end
end

-- The call must fail with a message that has these words and a place in the test.
function check.fails(words, body)
  local ok, message = pcall(body)
  if ok or not message:find(words, 1, true) or not message:find "^test%.lua:%d+: " then
    error(("expected an error with %q, got %s"):format(words, ok and "none" or message), 2)
  end
end

function check.contents(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

return check
