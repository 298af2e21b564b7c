-- The globals that a script has, which docs/lua.md lists.
std = "lua51"
read_globals = { "npchost" }
not_globals = {
  "coroutine", "io", "os", "debug", "package", "module", "load", "loadstring", "loadfile", "dofile", "getfenv", "setfenv",
  "collectgarbage", "gcinfo", "newproxy", "arg", "string.dump", "math.randomseed", "table.foreach", "table.foreachi",
}

-- A file of annotations declares functions with no body.
files["**/*.d.lua"] = { allow_defined_top = true, unused = false, unused_args = false, globals = { "npchost" } }

-- These stand for other people's plugins, and keep their own style.
files["conformance/testdata/sound"] = { max_line_length = false, unused_args = false }
