package lua

import (
	"strings"
)

const (
	sword, axe, bow = `{ name = "sword", hit = 5, tags = {} }`, `{ name = "axe", hit = 3, tags = {} }`, `{ name = "bow", hit = 3, tags = {} }`
	items           = `local T = { ` + sword + `, ` + axe + `, ` + bow + ` }`
	bigItem         = `{ name = "axe", text = ("x"):rep(5000) }`
)

func class(name, methods string) string {
	return strings.ReplaceAll("local @ = {} @.__index = @ "+methods+" ", "@", name)
}

const bump, peek = `function @:bump() self.n = self.n + 1 end `, `function @:peek() return self.n end `

// An update changes a script while an NPC holds one of its constants.
type update struct {
	name string
	// The top of the script, and what the NPC takes from it.
	before, held string
	// The new top, and what must be true of v, which is what the NPC holds then.
	after, holds string
	// What it logs, and whether the first release saved too little to get this right.
	logs     string
	needsNew bool
}

const keepsACopy = "memory.v held a table of the script that has gone, and keeps a copy"

var updates = []update{
	{name: "tuned", before: `local A = { 1 }`, held: `A`, after: `local B, A = { 1 }, { 10 }`, holds: `v == A and B`},
	{name: "tuned past a sibling", before: `local T = { easy = { hp = 1 }, hard = { hp = 2 } }`, held: `T.hard`,
		after: `local T = { easy = { hp = 2 }, hard = { hp = 3 } }`, holds: `v == T.hard`},
	{name: "retitled", before: `local A = { name = "Bob" }`, held: `A`, after: `local A = { name = "Rob" }`, holds: `v == A`},
	{name: "renamed", before: `local A = { 1, { 2 } }`, held: `A`, after: `local B = { 1, { 2 } }`, holds: `v == B`},
	{name: "made global", before: `local A = { 5 }`, held: `A`, after: `A = { 5 }`, holds: `v == A`},
	{name: "names swapped", before: `local A, B = { "sword" }, { "axe" }`, held: `A or B`, after: `local A, B = { "axe" }, { "sword" }`, holds: `A and v == B`},
	{name: "empty twins renamed", before: `local A, B = {}, {}`, held: `A and B`, after: `local C, D = {}, {}`, holds: `C and v == D`, needsNew: true},
	{name: "an empty twin deleted", before: `local A, B = {}, {}`, held: `A and B`, after: `local A = {}`, holds: `v ~= A`, logs: keepsACopy, needsNew: true},
	{name: "renamed and tuned", before: `local A = { a = 1, b = 2, c = 3 }`, held: `A`, after: `local B = { a = 1, b = 2, c = 4 }`, holds: `v == B`, needsNew: true},
	{name: "deleted beside its like", before: `local A, B = { a = 1, b = 2, c = 3 }, { a = 1, b = 2, c = 4 }`, held: `A or B`,
		after: `local B = { a = 1, b = 2, c = 4 }`, holds: `v.c == 3 and B`, logs: keepsACopy},
	{name: "reordered", before: items, held: `T[2]`, after: `local T = { ` + axe + `, ` + bow + `, ` + sword + ` }`, holds: `v == T[1]`},
	{name: "reordered and tuned", before: items, held: `T[2]`, after: `local T = { { name = "axe", hit = 9 }, ` + bow + ` }`, holds: `v == T[1]`},
	{name: "reordered and reworded", before: `local T = { { id = 1, say = "a" }, { id = 2, say = "b" } }`, held: `T[1]`,
		after: `local T = { { id = 2, say = "c" }, { id = 1, say = "d" } }`, holds: `v == T[2]`},
	{name: "a part of a reordered item", before: items, held: `T[2].tags`, after: `local T = { ` + axe + `, ` + bow + ` }`, holds: `v == T[1].tags`, needsNew: true},
	{name: "reordered numbers", before: `local T = { { 1 }, { 2 } }`, held: `T[1]`, after: `local T = { { 0 }, { 2 }, { 1 } }`, holds: `v == T[3]`},
	{name: "an item tuned in place", before: `local T = { { 1 }, { 2 } }`, held: `T[1]`, after: `local T = { { 7 }, { 2 } }`, holds: `v == T[1]`},
	{name: "an item removed", before: items, held: `T[2]`, after: `local T = { ` + sword + `, ` + bow + ` }`, holds: `v.name == "axe" and T`, logs: keepsACopy},
	{name: "an item replaced", before: items, held: `T[2]`, after: `local T = { ` + sword + `, { name = "club", hit = 3, tags = {} } }`,
		holds: `v.name == "axe" and T`, logs: keepsACopy},
	{name: "a nameless item removed", before: `local T = { { 1 }, { 2 } }`, held: `T[1]`, after: `local T = { { 2 } }`, holds: `v[1] == 1 and T`, logs: keepsACopy, needsNew: true},
	{name: "an alias moved", before: items + ` local first = T[1]`, held: `first or T`,
		after: `local T = { ` + axe + `, { name = "sword", hit = 6 } } local first = T[1]`, holds: `v == T[2] and first`},
	{name: "large and reordered", before: `local T = { ` + sword + `, ` + bigItem + ` }`, held: `T[2]`, after: `local T = { ` + bigItem + `, ` + sword + ` }`, holds: `v == T[1]`, needsNew: true},
	{name: "large and deleted", before: `local A = ` + bigItem, held: `A`, holds: `#v.text == 5000`, logs: keepsACopy, needsNew: true},
	{name: "huge and renamed", before: `local s = ("x"):rep(60000) local A = { s, s, s }`, held: `A`,
		after: `local s = ("x"):rep(60000) local B = { s, s, s }`, holds: `v == B`, needsNew: true},
	{name: "a cycle deleted", before: `local A = { n = 1 } A.next = { back = A }`, held: `A`, holds: `v.next.back == v`, logs: keepsACopy, needsNew: true},
	{name: "methods changed", before: class("C", bump), held: `setmetatable({}, C)`, after: class("C", peek), holds: `getmetatable(v) == C`},
	{name: "a class renamed", before: class("C", bump) + class("D", peek), held: `setmetatable({}, C or D)`,
		after: class("F", peek) + class("E", bump), holds: `F and getmetatable(v) == E`, needsNew: true},
	{name: "a class renamed and changed", before: class("C", bump+peek) + class("D", bump+peek), held: `setmetatable({}, C or D)`,
		after: class("D", bump+peek) + class("E", `function @:bump() end function @:peek() end function @:more() end`), holds: `D and getmetatable(v) == E`, needsNew: true},
	{name: "a class in two tables", before: `local M = { f = function() end } local C = { __index = M }`, held: `setmetatable({}, C)`,
		after: `local N = { f = function() return 1 end } local E = { __index = N }`, holds: `getmetatable(v) == E`, needsNew: true},
	{name: "a class deleted beside its like", before: class("C", bump+`@.legs = 4`) + class("D", bump+`@.legs = 2`), held: `setmetatable({ n = 1 }, C or D)`,
		after: class("D", bump+`@.legs = 2`), holds: `v.legs == 4 and v.n == 1 and D`, logs: "memory.v (its metatable) held a table", needsNew: true},
	{name: "a function renamed", before: `local function f(a) return a + 1 end`, held: `f`,
		after: "local function h() end\n\nlocal function g(b) return b + 1 end", holds: `h and v == g`, needsNew: true},
	{name: "a function changed", before: `local function f() return 1 end`, held: `f`, after: `local function f() return 2 end`, holds: `v == f`, needsNew: true},
	{name: "functions reordered", before: `local function say(s) return function() return s end end local T = { say("a"), say("b") }`, held: `T[1]`,
		after: `local function say(s) return function() return s end end local T = { say("b"), say("a") }`, holds: `v == T[2]`, needsNew: true},
	{name: "a function renamed as its data changed", before: `local A = { 1 } local function f() return A[1] end`, held: `f`,
		after: `local A = { 2 } local function g() return A[1] end`, holds: `v == g`, needsNew: true},
	{name: "a function deleted", before: `local function f() return 1 end`, held: `f`, holds: `select(2, pcall(v)):find("no longer has it")`,
		logs: "memory.v is a function that has gone", needsNew: true},
}

// taker is the handler of the first version. It prints whether it holds what it took.
func (u update) taker() string {
	return `local m, now = npc.memory, ` + u.held + ` if m.v then print(m.v == now or getmetatable(now) ~= nil and getmetatable(m.v) == getmetatable(now)) end m.v = now`
}
