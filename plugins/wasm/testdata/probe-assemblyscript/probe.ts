// Uses all of the binding. See binding_test.go.
import { behaviour, Entity, Event, EventKind, Marker, MarkerKind, maths, npc, Order, param, Reason, remember, rememberArray, state, STAY, Timer, To, Value, Vec3 } from "../../sdk/assemblyscript";
export { npchost_abi_1, npchost_describe, npchost_handle } from "../../sdk/assemblyscript";

function N(n: f64): Value { return Value.number(n); }
function B(b: bool): Value { return Value.bool(b); }
function S(s: string): Value { return Value.string(s); }
function P(p: Vec3 | null): Value { return p ? Value.point(p) : Value.nil(); }
function emit(name: string, items: Value[]): void { npc.emit(name, Value.list(items)); }

behaviour({ help: "Probes", initial: "second", memoryVersion: 7, opensDoors: true });
const flag = param.boolean("flag", { fallback: B(true), help: "A flag" });
const count = param.integer("count", { fallback: N(3), min: -5, max: 10 });
const rate = param.number("rate", { fallback: N(1.5) });
const spot = param.point("spot", { fallback: Value.list([N(1), N(2)]) });
const label = param.text("label", { fallback: S("a"), choices: ["a", "b"] });
const route = param.path("route", { required: true }), area = param.zone("area", { required: true }), stand = param.post("stand", {});
const items = param.list("items", { itemType: "number" });
const calls = remember<u32>("calls"), marks = rememberArray<i16>("marks", 3), where = remember<Vec3>("where");

function entity(e: Entity): Value { return Value.list([N(e.id), S(e.name), P(e.position), N(e.distance), B(e.player), B(e.seen), P(e.goal), N(e.facing), N(e.radius)]); }
function marker(m: Marker): Value { return m.count ? Value.list([S(m.id), N(m.count), P(m.point), N(m.radius), N(m.facing)]) : Value.nil(); }

function echo(e: Event): string {
  const data = e.data;
  emit("event", [N(e.kind), N(e.reason), S(e.name), P(e.at), N(e.number), entity(e.entity), data]);
  emit("read", [N(data.get("n").asNumber()), S(data.get("s").asString()), B(data.get("b").asBool()), data.get("l").at(1), B(e.reason == Reason.None)]);
  calls.value += 1;
  marks[calls.value % 3] = -<i16>calls.value;
  where.value = e.at;
  return e.kind == EventKind.Timer ? "second" : STAY;
}

function everything(e: Event): string {
  const a = new Vec3(1, 2, 3), b = new Vec3(4, 5, 6), s = npc.body();
  emit("params", [B(flag.value), N(<f64>count.value), N(rate.value), P(spot.value), label.value, items.value]);
  emit("self", [N(s.id), S(s.name), P(s.position), N(s.facing), P(s.home), N(s.homeFacing), N(s.radius), N(npc.time())]);
  emit("markers", [marker(route.read()), P(route.read(4).point), P(route.read(-1).point), marker(area.read()), marker(stand.read()),
    marker(npc.marker(MarkerKind.Path, "SPOT")), marker(npc.marker(MarkerKind.Zone, "gate")), marker(npc.marker(MarkerKind.Post, "gate"))]);
  npc.perceived().forEach((other) => { npc.emit("perceived", entity(other)); });
  npc.nearby(a, 4).forEach((other) => { npc.emit("nearby", entity(other)); });
  npc.findPoints({ radius: 1, center: a, hiddenFrom: b, height: 2, minDistance: 3, maxDistance: 4, maxWalk: 5, tag: "seat", order: Order.Far, count: 6, spacing: 7 })
    .forEach((place) => { emit("place", [P(place.position), N(place.distance), Value.string(place.post)]); });
  npc.findPoints({ visibleFrom: a, awayFrom: b });
  const gate = npc.marker(MarkerKind.Post, "gate");
  emit("post", [N(gate.capacity), N(gate.free), npc.postTags("gate"), npc.postData("gate"), npc.postData("none")]);
  npc.claim("gate"); npc.claim(""); npc.setDoor("shop", true);
  emit("answers", [B(npc.hasTag(2, "tag")), N(npc.random()), P(npc.randomPoint(a, 2)), B(npc.randomPoint(a, 0) != null),
    B(npc.lineOfSight(a)), B(npc.lineOfSight(b)), N(npc.pathLength(a)), B(npc.pathLength(b) >= 0)]);
  emit("maths", [N(maths.sin(.5)), N(maths.cos(.5)), N(maths.tan(.5)), N(maths.asin(.5)), N(maths.acos(.5)), N(maths.atan2(1, 2)), N(maths.exp(.5)), N(maths.ln(.5)),
    N(maths.log10(.5)), N(maths.pow(3, .5)), N(maths.mod(7, 4)), N(maths.bearing(a)), P(maths.direction(30)), N(maths.wrapDegrees(-10)), N(maths.turnBetween(10, 350)), N(a.distance(b))]);
  npc.moveTo(a, { speed: 4, arriveRadius: 5, glide: true, seconds: 6 });
  npc.moveTo(a, { glide: true, seconds: 0 });
  npc.moveTo(a, { glide: true });
  npc.follow(9, { ease: true, returnable: true, face: new Vec3(4, 5, 6), faceEntity: 7 });
  npc.stop(); npc.face(10); npc.faceToward(b); npc.turn(20, 30);
  npc.watch("w", { radius: 1, release: 2, at: b, tag: "tag", needsSight: true });
  npc.watch("x", { needsLine: true, needsSight: true });
  npc.watch("y", { outlive: true });
  npc.unwatch("w"); npc.setTimer("t", 1, Timer.Repeat); npc.setTimer("", 2, Timer.Outlive); npc.cancelTimer("t");
  emit("facts", [npc.worldFact("hour"), npc.fact(2, "bag"), npc.fact(3, "bag"), npc.fact(0, "hour")]);
  npc.setFact("hp", N(3)); npc.setWorldFact("alarm", Value.nil()); npc.watchFact("hp", { own: true }); npc.watchFact("hour", { outlive: true });
  npc.act("swing", { seconds: 2, target: 2, data: N(5) }); npc.setBody(Value.table().set("fov", N(90)));
  npc.setSolid(true); npc.setPrompt("Press É"); npc.say("Hello", 3); npc.noise("bang", a, 8);
  npc.send(To.Squad, "red", "m"); npc.send(To.Name, "bob", "m", N(1)); npc.send(To.Tag, "tag", "m", Value.table().set("k", B(false)));
  console.log("logged");
  return "first";
}

function explode(e: Event): string { throw new Error("boom"); }

state("first", { lines: ["One", '"Two"'], enter: echo, exit: echo, lost: echo, seen: echo, far: echo, near: echo, heard: echo,
  signal: echo, message: echo, arrived: echo, blocked: echo, timer: echo, tick: echo, reloaded: echo, changed: echo, acted: echo });
state("second", { tick: everything, signal: explode });
