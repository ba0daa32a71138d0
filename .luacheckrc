std = "lua54"
-- The faulty plugins are bad on purpose.
exclude_files = { "target", "crates/*/target", "crates/*/tests/data/faults" }

read_globals = { "golly", "parameters" }

-- The prelude is what replaces or makes these.
files["crates/lua/src/module/prelude.lua"] = {
  globals = {
    "arg", "coroutine.resume", "dofile", "golly", "loadfile", "math.random", "os.exit", "package.searchers", "parameters",
    "pcall", "print", "xpcall",
  },
}

-- Declarations for editors: the functions have no bodies.
files["scripts/library"] = { unused = false, globals = { "golly", "parameters" } }
