-- Behaviour trees. A tree is looked at again after each event, never on every tick,
-- and keeps its progress in npc.memory.tree, so it saves and reloads like any script.
--
-- Progress is the path from the root to the action that is running: the number of the
-- child taken at each level.
local tree = {}

local SUCCESS, FAILURE, RUNNING = "success", "failure", "running"
local WAIT_TIMER, RETRY_TIMER = "tree", "tree.retry"
local RETRY_SECONDS = 0.5

---@class npchost.TreeEvent
---@field kind string the handler's name, such as "arrived"
---@field name? string the timer's, watch's, noise's, signal's or message's name

---@class npchost.TreePass one look at the tree
---@field npc npchost.NPC
---@field event npchost.TreeEvent
---@field before integer[] the path that was running
---@field path integer[] the path being tried
---@field failed table<integer, table<integer, true>> at each depth, a selector's children whose actions failed
---@field running? npchost.TreeNode the action that was running, until it ends or is stopped
---@field acts integer how many actions have been started or updated
---@field ended? boolean whether the running action came to its own end
---@field probing? boolean only tests are run, and any action counts as running
---@field state? string

---@class npchost.TreeNode
---@field kind string
---@field children npchost.TreeNode[]
---@field run fun(node: npchost.TreeNode, pass: npchost.TreePass, depth: integer, resuming: boolean): string
---@field state? string
---@field stop? fun(npc: npchost.NPC)

-- Mistakes are raised at level 3: the script that called the function that checks.

---@param value any
---@param types string the allowed types, such as "number or function"
---@param what string
local function expect(value, types, what)
  if not types:find(type(value), 1, true) then error(("%s must be a %s, not %s"):format(what, types, type(value)), 3) end
end

local function is_node(value) return type(value) == "table" and type(value.run) == "function" end

---@return npchost.TreeNode
local function new_branch(kind, children, run)
  if type(children) ~= "table" or is_node(children) then error(("tree.%s takes a list of nodes"):format(kind), 3) end
  for i = 1, math.max(table.maxn(children), 1) do
    if not is_node(children[i]) then error(("child %d of tree.%s is not a node"):format(i, kind), 3) end
  end
  return { kind = kind, children = children, run = run }
end

---@param pass npchost.TreePass
local function run_child(node, index, pass, depth, resuming)
  local child = node.children[index]
  pass.path[depth] = index
  local status = child:run(pass, depth + 1, resuming and pass.before[depth] == index)
  if status ~= RUNNING then pass.path[depth] = nil end
  return status
end

---@param pass npchost.TreePass
local function interrupt(pass)
  if pass.running and pass.running.stop then pass.running.stop(pass.npc) end
  pass.running = nil
end

---Options and points may be given as functions of the NPC.
local function resolve(value, npc)
  if type(value) == "function" then return value(npc) end
  return value
end

---Reports whether a node's tests would let it reach an action.
---@param node npchost.TreeNode
---@param npc npchost.NPC
local function would_act(node, npc)
  return node:run({ npc = npc, probing = true, path = {}, failed = {}, acts = 0 }, 1, false) == RUNNING
end

---Tries its children in order until one does not fail. It starts from the first after
---every event, so an earlier child interrupts a later one. A child whose action failed
---may not do that until its tests have been false, or the later one would never finish.
---@param children npchost.TreeNode[]
function tree.selector(children)
  return (new_branch("selector", children, function(node, pass, depth, resuming)
    local failed = resuming and pass.failed[depth] or nil
    for index, child in ipairs(node.children) do
      if failed and failed[index] and not would_act(child, pass.npc) then failed[index] = nil end
      if not (failed and failed[index]) then
        local acts = pass.acts
        local status = run_child(node, index, pass, depth, resuming)
        if status == RUNNING then pass.failed[depth] = failed end
        if status ~= FAILURE then return status end
        if pass.acts > acts then
          failed = failed or {}
          failed[index] = true
        end
      end
    end
    return FAILURE
  end))
end

---Does its children in order until one fails. It carries on from the one that was running.
---@param children npchost.TreeNode[]
function tree.sequence(children)
  return (new_branch("sequence", children, function(node, pass, depth, resuming)
    for index = resuming and pass.before[depth] or 1, #node.children do
      local status = run_child(node, index, pass, depth, resuming)
      if status ~= SUCCESS then return status end
    end
    return SUCCESS
  end))
end

---Runs its child for as long as a test holds, and fails when it does not.
---@param test fun(npc: npchost.NPC): any
---@param child npchost.TreeNode
function tree.when(test, child)
  expect(test, "function", "the test of tree.when")
  return (new_branch("when", { child }, function(node, pass, depth, resuming)
    if not test(pass.npc) then return FAILURE end
    return run_child(node, 1, pass, depth, resuming)
  end))
end

---Puts the NPC in a named state while its child is running.
---@param name string
---@param child npchost.TreeNode
function tree.state(name, child)
  expect(name, "string", "the name of tree.state")
  local state = new_branch("state", { child }, function(node, pass, depth, resuming)
    local status = run_child(node, 1, pass, depth, resuming)
    if status == RUNNING then pass.state = pass.state or name end
    return status
  end)
  state.state = name
  return state
end

---Succeeds at once if a test holds, and fails if not.
---@param test fun(npc: npchost.NPC): any
function tree.condition(test)
  expect(test, "function", "the test of tree.condition")
  return { kind = "condition", children = {}, run = function(_, pass) return test(pass.npc) and SUCCESS or FAILURE end }
end

---@class npchost.TreeAction
---@field start? fun(npc: npchost.NPC): boolean? true is success, false is failure, nil runs on
---@field update? fun(npc: npchost.NPC, event: npchost.TreeEvent): boolean? after each later event
---@field stop? fun(npc: npchost.NPC) when something else interrupts it

---@param kind string
---@param action npchost.TreeAction
---@return npchost.TreeNode
local function new_action(kind, action)
  local function run(node, pass, _, resuming)
    if pass.probing then return RUNNING end
    pass.acts = pass.acts + 1
    local result
    if resuming and pass.running == node then
      pass.running = nil
      if action.update then result = action.update(pass.npc, pass.event) end
      pass.ended = result ~= nil
    else
      interrupt(pass)
      if action.start then result = action.start(pass.npc) end
    end
    if result == nil then return RUNNING end
    return result and SUCCESS or FAILURE
  end
  return { kind = kind, children = {}, run = run, stop = action.stop }
end

---Makes an action. A bare function is done at once, and succeeds unless it returns false.
---@param action npchost.TreeAction|fun(npc: npchost.NPC): boolean?
function tree.action(action)
  expect(action, "function or table", "the argument of tree.action")
  if type(action) == "function" then
    return new_action("do", { start = function(npc) return action(npc) ~= false end })
  end
  for key, step in pairs(action) do
    if key ~= "start" and key ~= "update" and key ~= "stop" then
      error(("tree.action takes start, update and stop, not %s"):format(tostring(key)), 2)
    end
    expect(step, "function", key)
  end
  return new_action("action", action)
end

local MOVE_OPTIONS = {
  speed = "number", arrive_radius = "number", glide = "boolean", seconds = "number", ease = "boolean", returnable = "boolean",
  face = "table or number",
}

---Refuses now what npc:move_to would refuse when the walk begins.
---@param options table
local function check_move_options(options)
  for key, value in pairs(options) do
    if not MOVE_OPTIONS[key] then
      local known = {}
      for name in pairs(MOVE_OPTIONS) do known[#known + 1] = name end
      error(("tree.walk: unknown option %q; the options are %s"):format(tostring(key), table.concat(known, ", ")), 3)
    end
    if not MOVE_OPTIONS[key]:find(type(value), 1, true) then
      error(("the option %s of tree.walk must be a %s, not %s"):format(key, MOVE_OPTIONS[key], type(value)), 3)
    end
    if type(value) == "number" and value < 0 then error(("the option %s of tree.walk is below 0"):format(key), 3) end
  end
end

---Walks to a point. It fails if it is blocked, or if the point is nil.
---@param point npchost.Point|fun(npc: npchost.NPC): npchost.Point?
---@param options? table|fun(npc: npchost.NPC): table as for npc:move_to
function tree.walk(point, options)
  expect(point, "table or function", "the point of tree.walk")
  if type(point) == "table" and (type(point.x) ~= "number" or type(point.z) ~= "number") then
    error("the point of tree.walk needs x and z", 2)
  end
  expect(options or {}, "table or function", "the options of tree.walk")
  if type(options) == "table" then check_move_options(options) end
  return new_action("walk", {
    start = function(npc)
      local goal = resolve(point, npc)
      if not goal then return false end
      npc:move_to(goal, resolve(options, npc))
    end,
    update = function(_, event)
      if event.kind == "arrived" or event.kind == "blocked" then return event.kind == "arrived" end
    end,
    stop = function(npc) npc:stop() end,
  })
end

---Waits.
---@param seconds number|fun(npc: npchost.NPC): number
function tree.wait(seconds)
  expect(seconds, "number or function", "the time of tree.wait")
  if type(seconds) == "number" and seconds < 0 then error("the time of tree.wait is below 0", 2) end
  return new_action("wait", {
    start = function(npc) npc:set_timer(resolve(seconds, npc), { name = WAIT_TIMER, outlive = true }) end,
    update = function(_, event)
      if event.kind == "timer" and event.name == WAIT_TIMER then return true end
    end,
    stop = function(npc) npc:cancel_timer(WAIT_TIMER) end,
  })
end

---Says a line.
---@param text string|fun(npc: npchost.NPC): string
function tree.say(text)
  expect(text, "string or function", "the text of tree.say")
  return new_action("say", {
    start = function(npc)
      npc:say(resolve(text, npc))
      return true
    end,
  })
end

---Makes the tree start again from its root. Call it from a handler in `on`.
---@param npc npchost.NPC
function tree.restart(npc)
  if npc.memory.tree then npc.memory.tree.restart = true end
end

---@param node npchost.TreeNode
---@param path integer[]
local function action_at(node, path)
  for _, index in ipairs(path) do node = node.children[index] end
  return node
end

---Looks at the tree, and returns the state that it asks for.
---@param root npchost.TreeNode
---@param npc npchost.NPC
---@param event npchost.TreeEvent
local function evaluate(root, npc, event)
  local progress = npc.memory.tree
  local before = progress.path
  local pass = {
    npc = npc, event = event, before = before, path = {}, acts = 0,
    failed = progress.failed or {}, running = before and action_at(root, before),
  }
  local status = root:run(pass, 1, before ~= nil and not progress.restart)
  interrupt(pass)
  -- Work well done starts the tree again at once. Anything else might spin, so it waits.
  if status == SUCCESS and pass.ended then status = root:run(pass, 1, false) end

  progress.restart, progress.path = nil, status == RUNNING and pass.path or nil
  progress.failed = status == RUNNING and next(pass.failed) and pass.failed or nil
  if status ~= RUNNING then
    npc:set_timer(RETRY_SECONDS, { name = RETRY_TIMER, outlive = true })
  elseif not before then
    npc:cancel_timer(RETRY_TIMER)
  end
  return pass.state
end

---Returns the tree's shape as text, and collects its states.
---@param node npchost.TreeNode
---@param states table<string, npchost.State>
local function survey(node, states)
  if node.state then states[node.state] = {} end
  local parts = {}
  for i, child in ipairs(node.children) do parts[i] = survey(child, states) end
  return node.kind .. (node.state or "") .. "(" .. table.concat(parts) .. ")"
end

---@param text string
local function checksum(text)
  local sum = 0
  for i = 1, #text do sum = (sum * 31 + text:byte(i)) % 2147483647 end
  return sum
end

local EVENTS = { "reloaded", "enter", "lost", "seen", "far", "near", "heard", "signal", "message", "arrived", "blocked", "timer" }

local NAMED = { signals = "signal", messages = "message", timers = "timer", watches = "near" }

---Wraps each handler in a table of them by name. Anything else is kept, for the runtime to report.
---@param kind string
---@param wrap fun(kind: string, handler: function): function
local function wrap_named(value, kind, wrap)
  if type(value) ~= "table" then return value end
  local wrapped = {}
  for name, handler in pairs(value) do
    if kind == "near" and type(handler) == "function" then handler = { near = handler, changed = handler } end
    if type(handler) == "function" then
      handler = wrap(kind, handler)
    elseif kind == "near" and type(handler) == "table" then
      local by_kind = {}
      for event, each in pairs(handler) do by_kind[event] = type(each) == "function" and wrap(event, each) or each end
      handler = by_kind
    end
    wrapped[name] = handler
  end
  return wrapped
end

---Finds an event's name among its handler's arguments.
---@param kind string
---@return string?
local function name_of(kind, first, second)
  if kind == "near" or kind == "far" then return second end
  if kind == "heard" then return first.name end
  if kind == "timer" or kind == "signal" or kind == "message" then return first end
end

---Turns a tree into a behaviour. It takes a behaviour's keys, with `root` in place of
---`states`, and `lines` by state. The handlers in `on` and those by name run before the tree is looked at.
---@param description table
---@return npchost.Behaviour
function tree.behaviour(description)
  expect(description, "table", "the argument of tree.behaviour")
  local root, initial, own = description.root, description.initial or "tree", description.on or {}
  if not is_node(root) then error("tree.behaviour needs a node as its root", 2) end
  if description.states then error("tree.behaviour takes no states; name them with tree.state", 2) end
  local states = { [initial] = {} }
  local shape = checksum(survey(root, states))
  for name, lines in pairs(description.lines or {}) do
    (states[name] or error(("lines: the tree has no state %q"):format(name), 2)).lines = lines
  end

  ---@param npc npchost.NPC
  ---@param event npchost.TreeEvent
  local function look(npc, event)
    local progress = npc.memory.tree
    if not progress or progress.shape ~= shape then
      -- Progress made in a tree of another shape means nothing in this one.
      npc.memory.tree = { shape = shape }
      if event.kind ~= "enter" then npc:stop() end
      npc:cancel_timer(WAIT_TIMER)
    elseif event.kind == "enter" or event.kind == "reloaded" and not progress.path then
      return
    end
    return evaluate(root, npc, event) or initial
  end

  ---@param kind string
  ---@param handler function?
  local function then_look(kind, handler)
    return function(npc, first, second, ...)
      if handler then handler(npc, first, second, ...) end
      return look(npc, { kind = kind, name = name_of(kind, first, second) })
    end
  end

  local on = {}
  for kind, handler in pairs(own) do on[kind] = handler end
  for _, kind in ipairs(own.tick and { "tick", unpack(EVENTS) } or EVENTS) do on[kind] = then_look(kind, own[kind]) end

  local behaviour = { initial = initial, states = states, on = on }
  for key, kind in pairs(NAMED) do behaviour[key] = wrap_named(description[key], kind, then_look) end
  for key, value in pairs(description) do
    if key ~= "root" and key ~= "lines" and not behaviour[key] then behaviour[key] = value end
  end
  return behaviour
end

return tree
