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
---@field name? string the timer's, watch's, signal's or message's name

---@class npchost.TreePass one look at the tree
---@field npc npchost.NPC
---@field event npchost.TreeEvent
---@field before integer[] the path that was running
---@field path integer[] the path being tried
---@field running? npchost.TreeNode the action that was running, until it ends or is stopped
---@field state? string

---@class npchost.TreeNode
---@field kind string
---@field children npchost.TreeNode[]
---@field run fun(node: npchost.TreeNode, pass: npchost.TreePass, depth: integer, resuming: boolean): string
---@field state? string
---@field stop? fun(npc: npchost.NPC)

---@return npchost.TreeNode
local function new_node(kind, children, run)
  for i = 1, math.max(table.maxn(children), kind == "action" and 0 or 1) do
    if type(children[i]) ~= "table" or not children[i].run then
      error(("child %d of this %s is not a node of npchost.tree"):format(i, kind), 3)
    end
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

---Tries its children in order until one does not fail. It starts from the first after
---every event, so an earlier child interrupts a later one.
---@param children npchost.TreeNode[]
function tree.selector(children)
  return (new_node("selector", children, function(node, pass, depth, resuming)
    for index = 1, #node.children do
      local status = run_child(node, index, pass, depth, resuming)
      if status ~= FAILURE then return status end
    end
    return FAILURE
  end))
end

---Does its children in order until one fails. It carries on from the one that was running.
---@param children npchost.TreeNode[]
function tree.sequence(children)
  return (new_node("sequence", children, function(node, pass, depth, resuming)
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
  return (new_node("when", { child }, function(node, pass, depth, resuming)
    if not test(pass.npc) then return FAILURE end
    return run_child(node, 1, pass, depth, resuming)
  end))
end

---Puts the NPC in a named state while its child is running.
---@param name string
---@param child npchost.TreeNode
function tree.state(name, child)
  local state = new_node("state", { child }, function(node, pass, depth, resuming)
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
  return (new_node("action", {}, function(_, pass) return test(pass.npc) and SUCCESS or FAILURE end))
end

---@class npchost.TreeAction
---@field start? fun(npc: npchost.NPC): boolean? true is success, false is failure, nil runs on
---@field update? fun(npc: npchost.NPC, event: npchost.TreeEvent): boolean? after each later event
---@field stop? fun(npc: npchost.NPC) when something else interrupts it

---Makes an action. A bare function is done at once, and succeeds unless it returns false.
---@param action npchost.TreeAction|fun(npc: npchost.NPC): boolean?
function tree.action(action)
  if type(action) == "function" then
    local act = action
    action = { start = function(npc) return act(npc) ~= false end }
  end
  local leaf = new_node("action", {}, function(node, pass, _, resuming)
    local result
    if resuming and pass.running == node then
      pass.running = nil
      if action.update then result = action.update(pass.npc, pass.event) end
    else
      interrupt(pass)
      if action.start then result = action.start(pass.npc) end
    end
    if result == nil then return RUNNING end
    return result and SUCCESS or FAILURE
  end)
  leaf.stop = action.stop
  return leaf
end

---Walks to a point. It fails if it is blocked, or if the point is nil.
---@param point npchost.Point|fun(npc: npchost.NPC): npchost.Point?
---@param options? table|fun(npc: npchost.NPC): table as for npc:move_to
function tree.walk(point, options)
  return tree.action({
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
  return tree.action({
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
  return tree.action(function(npc) npc:say(resolve(text, npc)) end)
end

---Makes the tree start again from its root. Call it from a handler in `on`.
---@param npc npchost.NPC
function tree.restart(npc)
  npc.memory.tree.restart = true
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
  local pass = { npc = npc, event = event, before = before, path = {}, running = before and action_at(root, before) }
  local resuming = before ~= nil and not progress.restart
  local status = root:run(pass, 1, resuming)
  interrupt(pass)
  if status ~= RUNNING and resuming then status = root:run(pass, 1, false) end

  progress.restart, progress.path = nil, status == RUNNING and pass.path or nil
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
  return node.kind:sub(1, 3) .. "(" .. table.concat(parts) .. ")"
end

---@param text string
local function checksum(text)
  local sum = 0
  for i = 1, #text do sum = (sum * 31 + text:byte(i)) % 2147483647 end
  return sum
end

local EVENTS = { "lost", "seen", "far", "near", "heard", "signal", "message", "arrived", "blocked", "timer" }

---Turns a tree into a behaviour. It takes a behaviour's keys, with `root` in place of
---`states`, and `lines` by state. The handlers in `on` run before the tree is looked at.
---@param description table
---@return npchost.Behaviour
function tree.behaviour(description)
  local root, initial, own = description.root, description.initial or "tree", description.on or {}
  new_node("behaviour", { root })
  local states = { [initial] = {} }
  local shape = checksum(survey(root, states))
  for name, lines in pairs(description.lines or {}) do
    (states[name] or error(("lines: the tree has no state %q"):format(name), 2)).lines = lines
  end

  ---Progress made in a tree of another shape means nothing in this one.
  local function begin(npc)
    if npc.memory.tree and npc.memory.tree.shape == shape then return end
    npc.memory.tree = { shape = shape }
    npc:stop()
    npc:cancel_timer(WAIT_TIMER)
    return evaluate(root, npc, { kind = "enter" }) or initial
  end

  local on = {}
  for kind, handler in pairs(own) do on[kind] = handler end
  for _, kind in ipairs({ "enter", "reloaded" }) do
    on[kind] = function(npc, ...)
      if own[kind] then own[kind](npc, ...) end
      return begin(npc)
    end
  end
  for _, kind in ipairs(own.tick and { "tick", unpack(EVENTS) } or EVENTS) do
    on[kind] = function(npc, first, second, ...)
      if own[kind] then own[kind](npc, first, second, ...) end
      local name = (kind == "near" or kind == "far") and second or type(first) == "string" and first or nil
      return evaluate(root, npc, { kind = kind, name = name }) or initial
    end
  end

  local behaviour = { initial = initial, states = states, on = on }
  for key, value in pairs(description) do
    if key ~= "root" and key ~= "lines" and not behaviour[key] then behaviour[key] = value end
  end
  return behaviour
end

return tree
