// The guard of docs/guard.md in AssemblyScript. Build it with build.sh.

import {
  behaviour, EntityId, Event, EventKind, NOBODY, npc, param, Param, remember, state, STAY, To, Value, Vec3,
} from "../../plugins/wasm/sdk/assemblyscript";

export { npchost_abi_1, npchost_describe, npchost_handle } from "../../plugins/wasm/sdk/assemblyscript";

behaviour({ help: "Walks a path, and chases whoever it sees", profile: "guard" });

function ranged(name: string, fallback: f64, min: f64, max: f64, help: string): Param<f64> {
  return param.number(name, { fallback: Value.number(fallback), min, max, help });
}

const path = param.path("path", { help: "The points to walk in a loop" });
const startIndex = param.integer("start_index", {
  fallback: Value.number(0), min: 0, max: 1000000, help: "The first point to head for, counted from 0",
});
const speed = ranged("speed", 2.2, 0.01, 100, "Walking speed");
const chaseSpeed = ranged("chase_speed", 6, 0.01, 100, "Running speed");
const noticeTime = ranged("notice_time", 0.5, 0, 3600, "The pause before it acts");
const giveUpTime = ranged("give_up_time", 3, 0, 3600, "How long it chases without sight");
const lookTime = ranged("look_time", 2, 0, 3600, "How long it looks around");
const arriveRadius = ranged("arrive_radius", 0.5, 0, 100, "How near to a point is near enough");
const catchDistance = ranged("catch_distance", 0.8, 0, 100, "How near it must come to catch someone");
const moveDelay = ranged("move_delay", 0, 0, 3600, "The pause at each point");
const moveDelayJitter = ranged("move_delay_jitter", 0, 0, 3600, "The most that chance adds to a pause");
const hostile = param.boolean("hostile", { fallback: Value.bool(true), help: "Whether it heeds sightings, noises and reports" });

const passed = remember<u64>("passed"); // path points reached or skipped
const last = remember<Vec3>("last"); // the last known position
const failures = remember<u32>("failures"); // points in a row that it could not reach
const quarry = remember<EntityId>("quarry"); // the one it is after, while that one is in sight
const sighted = remember<bool>("sighted"); // whether it has seen anyone since it last patrolled

/** Takes the nearest one in sight as the quarry. */
function pick(): void {
  const around = npc.perceived();
  quarry.value = NOBODY;
  for (let i = 0; i < around.length; i++) {
    if (!around[i].seen) continue;
    quarry.value = around[i].id;
    last.value = around[i].position;
    sighted.value = true;
    return;
  }
}

/** Notes the place of a noise or of a squad's report, if the event is one. */
function takeLead(event: Event): bool {
  let place: Vec3 | null = null;
  if (event.kind == EventKind.Heard) place = event.at;
  else if (event.name == "sighting") place = event.data.asPoint();
  if (place) last.value = place;
  return place != null;
}

/** Notes where the quarry was last seen, if it is the one that was lost. */
function lose(event: Event): bool {
  if (event.entity.id != quarry.value) return false;
  last.value = event.entity.position;
  return true;
}

function report(): void {
  npc.send(To.Squad, "", "sighting", Value.point(last.value));
}

function moveToLast(speed: f64): string {
  npc.moveTo(last.value, { speed, arriveRadius: arriveRadius.value });
  return STAY;
}

function wait(seconds: f64): string {
  npc.setTimer("", seconds);
  return STAY;
}

function walk(): string {
  const route = path.read(startIndex.value + passed.value);
  if (route.count == 0) npc.moveTo(npc.body().home, { speed: speed.value });
  else npc.moveTo(route.point, { speed: speed.value, arriveRadius: arriveRadius.value });
  return STAY;
}

function patrolLead(event: Event): string {
  return hostile.value && takeLead(event) ? "notice" : STAY;
}

state("patrol", {
  lines: ["All quiet."],
  enter: () => {
    sighted.value = false;
    failures.value = 0;
    return walk();
  },
  arrived: () => {
    const points = path.read().count;
    if (points == 0) npc.face(npc.body().homeFacing);
    if (points <= 1) return STAY;
    passed.value += 1;
    failures.value = 0;
    let pause = moveDelay.value;
    if (moveDelayJitter.value > 0) pause += moveDelayJitter.value * npc.random();
    return pause > 0 ? wait(pause) : walk();
  },
  blocked: () => {
    const points = path.read().count;
    if (points == 0) {
      npc.face(npc.body().homeFacing);
    } else {
      passed.value += 1;
      failures.value += 1;
      if (failures.value < points) return walk();
      failures.value = 0;
    }
    return wait(1);
  },
  timer: () => walk(),
  signal: (event) => (event.name == "shoved" && path.read().count <= 1 ? walk() : STAY),
  seen: () => {
    if (!hostile.value) return STAY;
    pick();
    return "notice";
  },
  heard: patrolLead,
  message: patrolLead,
});

function pickAndFace(): string {
  pick();
  npc.faceToward(last.value);
  return STAY;
}

function noticeLead(event: Event): string {
  if (!sighted.value && takeLead(event)) npc.faceToward(last.value);
  return STAY;
}

state("notice", {
  lines: ["Who's there?"],
  enter: () => {
    npc.stop();
    npc.faceToward(last.value);
    return wait(noticeTime.value);
  },
  seen: () => (quarry.value == NOBODY ? pickAndFace() : STAY),
  lost: (event) => (lose(event) ? pickAndFace() : STAY),
  heard: noticeLead,
  message: noticeLead,
  timer: () => (sighted.value ? "chase" : "give_up"),
});

function pursue(): string {
  if (quarry.value == NOBODY) {
    moveToLast(chaseSpeed.value);
    return wait(giveUpTime.value);
  }
  npc.cancelTimer("");
  npc.follow(quarry.value, { speed: chaseSpeed.value, arriveRadius: 0.9 * catchDistance.value });
  return STAY;
}

state("chase", {
  lines: ["Stop right there!"],
  enter: () => {
    const around = npc.perceived();
    for (let i = 0; i < around.length; i++) {
      if (around[i].id == quarry.value) last.value = around[i].position;
    }
    npc.watch("catch", { radius: catchDistance.value, release: catchDistance.value + 0.5, needsLine: true });
    report();
    return pursue();
  },
  seen: () => {
    if (quarry.value != NOBODY) return STAY;
    pick();
    return pursue();
  },
  lost: (event) => {
    if (!lose(event)) return STAY;
    report();
    pick();
    return pursue();
  },
  near: (event) => {
    npc.emit("caught", Value.table().set("target", Value.string(event.entity.name)));
    return STAY;
  },
  message: (event) => (quarry.value == NOBODY && takeLead(event) ? moveToLast(chaseSpeed.value) : STAY),
  timer: () => "give_up",
});

function lookAround(event: Event): string {
  npc.turn(360, lookTime.value);
  return wait(lookTime.value);
}

function giveUpLead(event: Event): string {
  if (!takeLead(event)) return STAY;
  npc.cancelTimer("");
  return moveToLast(speed.value);
}

state("give_up", {
  lines: ["Must have been the wind."],
  enter: () => moveToLast(speed.value),
  arrived: lookAround,
  blocked: lookAround,
  heard: giveUpLead,
  message: giveUpLead,
  seen: () => {
    pick();
    return "chase";
  },
  timer: () => "patrol",
});
