package lua

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// prelude is shared by all generated programs. It prints only what Lua defines:
// no address, no sign of NaN or zero, no error text and no order of keys.
const prelude = `
local out = {}
local function text(v, depth)
  local kind = type(v)
  if kind == "number" then return v ~= v and "nan" or v == 0 and "0" or string.format("%.17g", v) end
  if kind == "string" then return (string.format("%q", v):gsub("[^ -~]", function(c) return "<" .. c:byte() .. ">" end)) end
  if kind ~= "table" or depth > 1 then return kind == "boolean" and tostring(v) or kind end
  local parts = {}
  for k, item in pairs(v) do parts[#parts + 1] = text(k, 2) .. "=" .. text(item, depth + 1) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end
local function show(...)
  for i = 1, select("#", ...) do out[#out + 1] = text((select(i, ...)), 0) end
  out[#out + 1] = ";"
end
local function try(ok, ...) if ok then show(...) else show("error") end end
local function id(...) return ... end
local function none() end
local function loud(v) show(v) return v end
local function tidy(n) return (n ~= n or n == 0) and 0 or n end
local class = {}
local function box(v) return setmetatable({ v = v }, class) end
local function open(o) return type(o) == "table" and rawget(o, "v") or 1 end
for _, e in ipairs({ "add", "sub", "mul", "div", "mod", "pow", "concat", "unm" }) do
  class["__" .. e] = function(a, b) show(e, a, b) return box(open(a) + 1) end
end
class.__eq = function(a, b) return a.v == b.v end
class.__lt = function(a, b) show("lt") return a.v < b.v end
class.__call = function(self, ...) return self.v, ... end
class.__tostring = function(self) return "box" end
class.__index = function(self, k) if k == "get" then return function(s, ...) return s.v, ... end end return k end
class.__newindex = function(self, k, v) show("set", k, v) end
local function run(program)
  out, g1, g2 = {}, nil, nil
  try(pcall(program, 1, nil, "x"))
  print(table.concat(out, " "))
end
`

// grammar makes programs. <x> is a rule; n, s, l, o, f and v are expressions that give
// a number, a string, a list without holes, an object, a function and anything.
// Calls have no effect on variables, since Lua leaves the order of reads open.
var grammar = map[string]string{
	"program": `run(function(...) local n1, n2, s1, s2, v1, v2, v3 = <int>, <number>, <text>, <text> ` +
		`local l1, t, f1 = {3, 1, 2}, {x = {}}, id <block> <block> <block> show(n1, n2, s1, s2, v1, v2, v3, l1, t, g1, g2) end)`,
	"block": `<stmt> ¦ <stmt> <stmt> ¦ <stmt> <stmt> <stmt>`,
	"stmt": `show(<values>); ¦ <place> = <v>; ¦ <nv> = <n>; ¦ <sv> = (<s>):sub(1, 20); ¦ <vv>, <field> = <values>;
		¦ <field>, <vv>, g1 = <values>; ¦ v1, v2, v3 = <values>; ¦ g2, t.a, v1 = <values>; ¦ n1, n2 = n2, n1; ¦ v1, v2 = v2, v1;
		¦ n1, t[tidy(n1)] = <n>, <v>; ¦ t.a, t.b = t.b, t.a; ¦ local v1, v2 = <values>; ¦ local <nv> = <n>; ¦ local v3; ¦ local <sv> = <s>;
		¦ if <v> then <block> end ¦ if <b> then <block> else <block> end ¦ if <b> then <block> elseif <v> then <block> else <block> end
		¦ do <block> end ¦ for n1 = <int>, <int> do show(n1) <block> end ¦ for n2 = 3, "1", -<step> do <block> <exit> end
		¦ for n1, v1 in ipairs({unpack(l1, 1, math.min(#l1, 3))}) do <block> <exit> end
		¦ do local i = 0 while i < 3 and <v> do i = i + 1 <block> <exit> end end
		¦ do local i = 0 repeat local j = i i = i + 1 <block> until j > 1 or <b> end
		¦ do local fs = {} for i = 1, 3 do local n1 = i fs[i] = function() n1 = n1 + i return n1 end <block> <exit> end for _, f in ipairs(fs) do show(f(), f()) end end
		¦ do local function f(v1, ...) <block> return <values> end local a, b = f(<values>) show(a, b) end
		¦ do local function f(n1, v2, ...) if n1 > 0 then return f(n1 - 1, <values>) end return v2, ... end show(f(2)) end
		¦ try(pcall(function(...) <block> if <b> then error(<v>) end return <values> end, <values>)); ¦ try(pcall(function(...) return <risky> end));
		¦ try(xpcall(function(...) local v1 = <v> f1 = function() return v1 end <block> return <risky> end, id)); ¦ f1 = <f>; ¦ local f1 = function(...) return f1(...) end
		¦ function t.x:m(v1, ...) return self == t.x, <values> end show(t.x:m(<values>)); ¦ do (<o>).k = <v> end
		¦ table.insert(l1, tidy(<n>)); ¦ table.insert(l1, #l1 > 1 and 2 or 1, <int>); ¦ show(table.remove(l1)); ¦ show(table.remove(l1, <int>));
		¦ l1[#l1] = nil; ¦ l1[#l1 + 1] = <int>; ¦ table.sort(l1); ¦ table.sort(l1, function(a, b) return a > b end); ¦ l1 = <l>;
		¦ for k in pairs(t) do if k ~= "x" then t[k] = nil end end ¦ rawset(t, <key>, <v>); ¦ show(table.maxn(t));
		¦ try(pcall(string.find, <s>, <pattern>, <int>)); ¦ try(pcall(string.match, <s>, <pattern>)); ¦ show((<s>):find(<text>, <int>, true));
		¦ try(pcall(string.gsub, <s>, <pattern>, <with>)); ¦ try(pcall(string.gsub, <s>, <pattern>, <with>, <int>));
		¦ try(pcall(function(...) for a, b in string.gmatch(<s>, <pattern>) do show(a, b) end end));
		¦ show(string.format("%<directive> %%", tidy(<n>))); ¦ show(("%<width><precision>s %-4s %q %c"):format(<s>, <int>, <s>, 65));`,
	"exit":   `¦ ¦ if <b> then break end ¦ do break end ¦ if <b> then return <values> end`,
	"step":   `1 ¦ 2 ¦ 0.75`,
	"nv":     `n1 ¦ n2`,
	"sv":     `s1 ¦ s2`,
	"vv":     `v1 ¦ v2 ¦ v3`,
	"field":  `t.a ¦ t.b ¦ t.x.y ¦ t[<key>]`,
	"key":    `1 ¦ 2 ¦ 3 ¦ 4 ¦ 0 ¦ -1 ¦ 1.5 ¦ 9000 ¦ true ¦ "a"`,
	"place":  `<vv> ¦ <field> ¦ g1 ¦ g2`,
	"int":    `1 ¦ 0 ¦ 2 ¦ 3 ¦ -1 ¦ -2 ¦ 5`,
	"number": `7 ¦ 0.1 ¦ 010 ¦ 0x1F ¦ 2e2 ¦ .5 ¦ 1e15 ¦ 123456.789 ¦ 1e-7 ¦ 1e100 ¦ 99999999999999.9 ¦ 255`,
	"text":   `"a" ¦ "" ¦ "hello world" ¦ 'a(b(c))d' ¦ "12" ¦ " 0x10 " ¦ "A-b_c 1.5" ¦ [[aab]] ¦ "\200\n\"" ¦ "2e2" ¦ "%a]"`,
	"n": `<nv> ¦ <int> ¦ <number> ¦ (<n> + <n>) ¦ (<n> - <n> * <n>) ¦ (<n> / tidy(<n>)) ¦ (<n> % <n>) ¦ (- <n>) ¦ (<int>) ^ 2 ¦ 2 ^ <int>
		¦ #(<s>) ¦ #<l> ¦ ("10" + <n>) ¦ math.floor(<n>) ¦ math.ceil(<n>) ¦ math.abs(<n>) ¦ math.max(<n>, <n>) ¦ math.min(<n>, <n>)
		¦ math.fmod(<n>, <n>) ¦ math.sqrt(<n>) ¦ (math.modf(<n>)) ¦ select("#", <values>) ¦ (<b> and <n> or <n>) ¦ (tonumber(<text>) or 4) ¦ (<o>).v`,
	"s": `<sv> ¦ <text> ¦ <text> ¦ <s> .. <s> ¦ <s> .. tidy(<n>) .. <s> ¦ tostring(tidy(<n>)) ¦ (<s>):sub(<int>, <int>) ¦ (<s>):upper() ¦ (<s>):lower()
		¦ (<s>):reverse() ¦ (<text>):rep(<int>) ¦ table.concat(<l>, <text>) ¦ type((<v>)) ¦ string.char(65, 97) ¦ tostring(<o>)`,
	"l": `l1 ¦ {} ¦ {<int>, tidy(<n>), <int>} ¦ {id(<int>, <int>)} ¦ {(<text>):byte(1, -1)} ¦ {<int>, k = <int>, [2] = 4; unpack({5, 6})}
		¦ {1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7,8,9,1,2,3,4,5,6, k = 1, 7, id(8, 9)}`,
	"o": `box(<int>) ¦ (<o> + <n>) ¦ (<n> * <o>) ¦ (<o> % <o>) ¦ (- <o>) ¦ (<o> ^ 2) ¦ (<s> .. <s> .. <o>) ¦ (<o> .. <s> .. 1) ¦ ("3" - <o>) ¦ (<o> / 2)`,
	"f": `id ¦ none ¦ function(v1, ...) return <values> end ¦ function(...) local v2, v3 = ... return v3, v2 end`,
	"b": `true ¦ false ¦ (<n> < <n>) ¦ (<n> >= <n>) ¦ (<n> > <n>) ¦ (<s> <= <s>) ¦ (<s> > <s>) ¦ (<v> == <v>) ¦ (<v> ~= <v>) ¦ (not <v>)
		¦ (<b> and <b>) ¦ (<b> or <b>) ¦ (<o> < <o>) ¦ (<o> >= <o>) ¦ (<o> == <o>) ¦ rawequal(<v>, (<v>))`,
	"v": `<vv> ¦ nil ¦ <place> ¦ <n> ¦ <s> ¦ <b> ¦ (<v> and <v>) ¦ (<v> or <v>) ¦ (<v> and <v> or <v>) ¦ (not <v> or <v> and <v>) ¦ loud(<v>) ¦ (<many>)
		¦ {a = <v>, b = <v>} ¦ {<values>} ¦ {[<key>] = <v>, a = <v>, <values>} ¦ (<o>).other`,
	"many": `... ¦ id(<values>) ¦ none() ¦ f1(<values>) ¦ (<f>)(<values>) ¦ select(2, 0, <values>) ¦ select(-1, 0, <values>) ¦ unpack(<l>)
		¦ (<o>)(<values>) ¦ (<o>):get(<values>) ¦ (<s>):byte(<int>) ¦ unpack({1, nil, 3}) ¦ math.frexp(<number>) ¦ tonumber(<text>, 16)`,
	"values": `<v> ¦ <v>, <v> ¦ <many> ¦ <v>, <many> ¦ <many>, <v> ¦ <v>, <v>, <v>, <v>`,
	"risky": `<vv> + 1 ¦ <vv>.a ¦ <vv>() ¦ <vv> < <vv> ¦ <vv> <= 1 ¦ - <vv> ¦ #(v1 and "ab") ¦ (v2 and 1) .. "" ¦ assert(<values>) ¦ {[v1] = 1} and 1
		¦ setmetatable({}, {__index = t}).a ¦ getmetatable(setmetatable({}, {__metatable = <v>})) == 1 ¦ ("x"):bad() ¦ math.floor(<vv>)`,
	"pattern": `"<items>" ¦ "^<items>" ¦ "<items>$" ¦ "(<items>)<items>" ¦ "(<item>)(<item>)"`,
	"items":   `<item> ¦ <item><item> ¦ <item><items> ¦ (<items>)`,
	"item":    `<class> ¦ <class>* ¦ <class>+ ¦ <class>- ¦ <class>? ¦ <class>+ ¦ <odd>`,
	"class":   `. ¦ a ¦ b ¦ l ¦ %a ¦ %d ¦ %s ¦ %w ¦ %p ¦ %A ¦ %l ¦ %u ¦ %x ¦ %c ¦ %( ¦ [a-f] ¦ [^%s] ¦ []a] ¦ [%d.-] ¦ [^]b]`,
	"odd":     `() ¦ %b() ¦ %f[%w] ¦ %f[%W] ¦ %1 ¦ () ¦ %bab ¦ [ ¦ ) ¦ ( ¦ % ¦ $ ¦ ^ ¦ %f`,
	"with":    `"" ¦ "-" ¦ "%0%0" ¦ "[%1]" ¦ "%2%%" ¦ 7 ¦ {a = "A", l = false, b = 1} ¦ id ¦ none ¦ string.upper`,
	"flags":   `¦ ¦ - ¦ + ¦ 0 ¦ +0`,
	// No %#g: glibc drops its zeros when rounding adds a digit, against the C standard.
	"directive": `<flags><width><precision><verb> ¦ <flags><width><precision><verb> ¦ #<flags><width><precision>f ¦ #<precision>e`,
	"width":     `¦ ¦ 3 ¦ 12`,
	"precision": `¦ ¦ .0 ¦ .2 ¦ .14`,
	"verb":      `d ¦ i ¦ f ¦ e ¦ g ¦ G ¦ E ¦ d ¦ g`,
}

type generator struct {
	*rand.Rand
	rules map[string][]string
	out   strings.Builder
}

// newGenerator takes more choices for some rules.
func newGenerator(more map[string]string) *generator {
	g := &generator{rules: map[string][]string{}}
	for name, rule := range grammar {
		if more[name] != "" {
			rule += "¦" + more[name]
		}
		for choice := range strings.SplitSeq(rule, "¦") {
			g.rules[name] = append(g.rules[name], strings.TrimSpace(choice))
		}
	}
	return g
}

func (g *generator) program(seed int) string {
	g.Rand = rand.New(rand.NewPCG(uint64(seed), 51))
	g.out.Reset()
	g.expand("program", 0)
	return g.out.String() + " -- seed " + strconv.Itoa(seed) + "\n"
}

// expand takes the first choice, which always ends, more often the deeper it is.
func (g *generator) expand(name string, depth int) {
	text := g.rules[name][0]
	if depth < 3+g.IntN(8) || !strings.Contains(grammar[name], "<") {
		text = g.rules[name][g.IntN(len(g.rules[name]))]
	}
	for {
		before, after, found := strings.Cut(text, "<")
		if g.out.WriteString(before); !found {
			return
		}
		if rule, rest, _ := strings.Cut(after, ">"); g.rules[rule] != nil {
			g.expand(rule, depth+1)
			text = rest
		} else {
			g.out.WriteString("<")
			text = after
		}
	}
}
