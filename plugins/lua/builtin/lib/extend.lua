-- npchost.extend: makes one behaviour out of a base and an extension, and changes neither.
-- It is all worked out at load, so an event that the extension does not handle costs nothing more.

---@class npchost.Owner what the runtime gives for one extension
---@field label string it stands before the names of the extension's timers and watches
---@field npc npchost.NPC the npc whose timers and watches are the extension's
---@field replacing_npc npchost.NPC the same, but only for the names that the extension has handlers for
---@field words table<string, true> the strings in the extension's code

-- Where each event has its handlers by name, and the method that starts what an extension may own.
local NAMED_IN = {
  signal = "signals", message = "messages", timer = "timers", near = "watches", far = "watches", changed = "watches",
}
local STARTED_BY = { timer = "set_timer", near = "watch", far = "watch", changed = "watch_fact" }
local SETTINGS = { "help", "initial", "profile", "opens_doors", "abi" }
local NONE = {}

-- Values of the wrong type are passed over here, since the runtime reports them with their lines.

local function table_in(t, key) return type(t[key]) == "table" and t[key] or NONE end

local function function_in(t, key) return type(t[key]) == "function" and t[key] or nil end

local function copy(t)
  local result = {}
  for key, value in pairs(t) do result[key] = value end
  return result
end

local function add_keys(set, t)
  for key in pairs(t) do set[key] = true end
  return set
end

-- A layer is the handlers of one state, or those of the top, whose general ones are in `on`.

---@class npchost.Layer
---@field general table
---@field named table

---@param behaviour table
---@param state string? nil for the top
---@return npchost.Layer
local function layer_of(behaviour, state)
  if state == nil then return { general = table_in(behaviour, "on"), named = behaviour } end
  local handlers = table_in(table_in(behaviour, "states"), state)
  return { general = handlers, named = handlers }
end

---@param layer npchost.Layer
local function by_name(layer, event, name)
  local handler = name and table_in(layer.named, NAMED_IN[event])[name]
  if type(handler) == "table" then return function_in(handler, event) end
  return event ~= "far" and type(handler) == "function" and handler or nil
end

---@param layer npchost.Layer
local function set_handler(layer, event, name, handler)
  local key = NAMED_IN[event]
  if not name then
    layer.general[event] = handler
    return
  end
  local named = copy(table_in(layer.named, key))
  if key == "watches" then
    named[name] = {
      near = by_name(layer, "near", name), far = by_name(layer, "far", name), changed = by_name(layer, "changed", name),
    }
    named[name][event] = handler
  else
    named[name] = handler
  end
  layer.named[key] = named
end

---Returns the handler that the runtime would choose, and whether that is one by name.
---@return function?, boolean
local function chosen(behaviour, state, event, name)
  local own, top = layer_of(behaviour, state), layer_of(behaviour)
  local named = by_name(own, event, name) or by_name(top, event, name)
  return named or function_in(own.general, event) or function_in(top.general, event), named ~= nil
end

---Calls `visit` with the event, the name if any, and the function of each handler in a layer.
---@param layer npchost.Layer
---@param visit fun(event: string, name: string?, handler: function)
local function each_handler(layer, visit)
  for event, handler in pairs(layer.general) do
    if type(handler) == "function" then visit(event, nil, handler) end
  end
  for event, key in pairs(NAMED_IN) do
    for name in pairs(table_in(layer.named, key)) do
      local handler = type(name) == "string" and by_name(layer, event, name)
      if handler then visit(event, name, handler) end
    end
  end
end

---Calls `visit` with nil for the top, and then with the name of each state.
---@param visit fun(state: string?)
local function each_layer(behaviour, visit)
  visit(nil)
  for state in pairs(table_in(behaviour, "states")) do visit(state) end
end

---Returns a behaviour with the base's handlers and both their states, in tables of its own.
local function copy_behaviour(base, extension)
  local result = copy(base)
  result.on, result.states = copy(table_in(base, "on")), {}
  for state in pairs(add_keys(add_keys({}, base.states), table_in(extension, "states"))) do
    result.states[state] = copy(table_in(base.states, state))
  end
  return result
end

---@param first function? the base's handler
---@param second function the extension's
---@param own_npc npchost.NPC
local function chain(first, second, own_npc)
  if not first then
    return function(_, a, b, c) return second(own_npc, a, b, c) end
  end
  return function(npc, a, b, c)
    local next_state = first(npc, a, b, c)
    return second(own_npc, a, b, c) or next_state
  end
end

---@param owner npchost.Owner
local function replace_handlers(result, replace, owner)
  each_layer(replace, function(state)
    if state and not result.states[state] then return end
    each_handler(layer_of(replace, state), function(event, name, handler)
      set_handler(layer_of(result, state), event, name, chain(nil, handler, owner.replacing_npc))
    end)
  end)
end

---Returns the extension's handler for an event that is not its own timer or watch.
---Once it starts any timer, only a name that its code does not hold can mean the base's.
---@param owner npchost.Owner
local function listener(extension, owner, state, event, name)
  local handler, is_named = chosen(extension, state, event, name)
  local starts_its_own = owner.words[STARTED_BY[event] or NONE]
  if starts_its_own and (not is_named or name == "" or owner.words[name]) then return nil end
  return handler
end

---@param owner npchost.Owner
local function chain_handlers(result, base, extension, owner)
  each_layer(result, function(state)
    local function add(event, name)
      if name and STARTED_BY[event] and name:find("^extend%(") then return end -- another extension's
      local first, second = chosen(base, state, event, name), listener(extension, owner, state, event, name)
      local handler = second and chain(first, second, owner.npc) or first
      if handler and handler ~= chosen(result, state, event, name) then
        set_handler(layer_of(result, state), event, name, handler)
      end
    end
    -- General handlers go first, since one by name is needed wherever they would do otherwise.
    local layers = { layer_of(extension), layer_of(extension, state), layer_of(base), layer_of(base, state) }
    for _, named in ipairs({ false, true }) do
      for _, layer in ipairs(layers) do
        each_handler(layer, function(event, name)
          if named == (name ~= nil) then add(event, name) end
        end)
      end
    end
  end)
end

---@param owner npchost.Owner
local function add_own_handlers(result, extension, owner)
  each_layer(extension, function(state)
    each_handler(layer_of(extension, state), function(event, name, handler)
      if not STARTED_BY[event] then return end
      local owned = name and owner.label .. ":" .. name or owner.label
      set_handler(layer_of(result, state), event, owned, chain(nil, handler, owner.npc))
    end)
  end)
end

local function add_lines(result, extension, replace)
  for name, state in pairs(result.states) do
    local lines = layer_of(replace, name).general.lines or state.lines
    local more = table_in(layer_of(extension, name).general, "lines")
    if #more > 0 then
      lines = copy(type(lines) == "table" and lines or NONE)
      for _, line in ipairs(more) do lines[#lines + 1] = line end
    end
    state.lines = lines
  end
end

local function is_declaration(param) return type(param) == "table" and param.__param ~= nil end

---A bare value changes only the default of a parameter that the base declares.
local function merge_params(base, extension)
  local params = copy(table_in(base, "params"))
  for name, param in pairs(table_in(extension, "params")) do
    if is_declaration(params[name]) and not is_declaration(param) then
      params[name] = copy(params[name])
      params[name].default, params[name].required = param, nil
    else
      params[name] = param
    end
  end
  return params
end

---@param base npchost.Behaviour
---@param extension npchost.Extension
---@param owner npchost.Owner
---@return npchost.Behaviour
return function(base, extension, owner)
  if not owner then error("call npchost.extend, which needs no require", 2) end
  local replace = table_in(extension, "replace")
  local replaced = copy_behaviour(base, extension)
  replace_handlers(replaced, replace, owner)

  local result = copy_behaviour(replaced, NONE)
  chain_handlers(result, replaced, extension, owner)
  add_own_handlers(result, extension, owner)
  add_lines(result, extension, replace)
  result.params = merge_params(base, extension)

  local first = next(base.states)
  if first and not next(base.states, first) then result.initial = result.initial or first end
  for _, key in ipairs(SETTINGS) do
    if extension[key] ~= nil then result[key] = extension[key] end
  end
  -- A number that went down would put the base's memory aside.
  local version = extension.memory_version
  if version ~= nil and not (type(version) == "number" and version < (tonumber(base.memory_version) or 0)) then
    result.memory_version = version
  end
  return result
end
