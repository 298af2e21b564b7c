//! The guard of docs/guard.md in Rust. Build it with build.sh.

use npchost::{Address, Behaviour, EntityId, Event, EventKind, Move, Next, Npc, Path, State, Vec3, Watch};

npchost::params! {
    struct Params {
        /// The points to walk in a loop
        path: Path,
        /// The first point to head for, counted from 0
        start_index: i64 [default(0), min(0), max(1_000_000)],
        /// Walking speed
        speed: f64 [default(2.2), min(0.01), max(100)],
        /// Running speed
        chase_speed: f64 [default(6), min(0.01), max(100)],
        /// The pause before it acts
        notice_time: f64 [default(0.5), min(0), max(3600)],
        /// How long it chases without sight
        give_up_time: f64 [default(3), min(0), max(3600)],
        /// How long it looks around
        look_time: f64 [default(2), min(0), max(3600)],
        /// How near to a point is near enough
        arrive_radius: f64 [default(0.5), min(0), max(100)],
        /// How near it must come to catch someone
        catch_distance: f64 [default(0.8), min(0), max(100)],
        /// The pause at each point
        move_delay: f64 [default(0), min(0), max(3600)],
        /// The most that chance adds to a pause
        move_delay_jitter: f64 [default(0), min(0), max(3600)],
        /// Whether it heeds sightings, noises and reports
        hostile: bool [default(true)],
    }
}

npchost::memory! {
    struct Memory {
        /// Path points reached or skipped.
        passed: u64,
        /// The last known position.
        last: Vec3,
        /// Points in a row that it could not reach.
        failures: u32,
        /// The one it is after, while that one is in sight.
        quarry: EntityId,
        /// Whether it has seen anyone since it last patrolled.
        sighted: bool,
    }
}

type Guard = Npc<Params, Memory>;

const PATROL: &str = "patrol";
const NOTICE: &str = "notice";
const CHASE: &str = "chase";
const GIVE_UP: &str = "give_up";

npchost::plugin!(guard: Behaviour<Params, Memory>);

fn guard() -> Behaviour<Params, Memory> {
    Behaviour {
        help: "Walks a path, and chases whoever it sees",
        profile: "guard",
        states: vec![patrol(), notice(), chase(), give_up()],
        ..Behaviour::default()
    }
}

/// Takes the nearest one in sight as the quarry.
fn pick(g: &mut Guard) {
    g.memory.quarry = EntityId::NOBODY;
    if let Some(nearest) = g.perceived().iter().find(|other| other.seen) {
        g.memory.quarry = nearest.id;
        g.memory.last = nearest.position;
        g.memory.sighted = true;
    }
}

fn has_quarry(g: &Guard) -> bool {
    g.memory.quarry != EntityId::NOBODY
}

/// Notes the place of a noise or of a squad's report, if the event is one.
fn take_lead(g: &mut Guard, event: &Event) -> bool {
    let place = match event.kind {
        EventKind::Heard => Some(event.at),
        _ if event.name() == "sighting" => event.data().as_point(),
        _ => None,
    };
    g.memory.last = place.unwrap_or(g.memory.last);
    place.is_some()
}

/// Notes where the quarry was last seen, if it is the one that was lost.
fn lose(g: &mut Guard, event: &Event) -> bool {
    let is_quarry = event.entity.id == g.memory.quarry;
    if is_quarry {
        g.memory.last = event.entity.position;
    }
    is_quarry
}

fn report(g: &Guard) {
    g.send(Address::OwnSquad, "sighting", g.memory.last);
}

fn move_to_last(g: &Guard, speed: f64) {
    g.move_to(g.memory.last, Move::new(speed, g.params.arrive_radius));
}

fn walk(g: &Guard) {
    match g.params.path.point(g.params.start_index + g.memory.passed as i64) {
        Some(point) => g.move_to(point, Move::new(g.params.speed, g.params.arrive_radius)),
        None => g.move_to(g.body().home, Move::new(g.params.speed, 0.0)),
    }
}

fn pause_or_walk(g: &Guard) {
    let mut pause = g.params.move_delay;
    if g.params.move_delay_jitter > 0.0 {
        pause += g.params.move_delay_jitter * g.random();
    }
    if pause > 0.0 { g.set_timer("", pause) } else { walk(g) }
}

fn patrol() -> State<Params, Memory> {
    fn lead(g: &mut Guard, event: &Event) -> Next {
        (g.params.hostile && take_lead(g, event)).then_some(NOTICE)
    }
    State::new(PATROL)
        .lines(&["All quiet."])
        .enter(|g: &mut Guard, _| {
            g.memory.sighted = false;
            g.memory.failures = 0;
            walk(g);
            None
        })
        .arrived(|g, _| {
            match g.params.path.count() {
                0 => g.face(g.body().home_facing),
                1 => {}
                _ => {
                    g.memory.passed += 1;
                    g.memory.failures = 0;
                    pause_or_walk(g);
                }
            }
            None
        })
        .blocked(|g, _| {
            let points = g.params.path.count();
            if points == 0 {
                g.face(g.body().home_facing);
            } else {
                g.memory.passed += 1;
                g.memory.failures += 1;
                if g.memory.failures < points {
                    walk(g);
                    return None;
                }
                g.memory.failures = 0;
            }
            g.set_timer("", 1.0);
            None
        })
        .timer(|g, _| {
            walk(g);
            None
        })
        .signal(|g, event| {
            if event.name() == "shoved" && g.params.path.count() <= 1 {
                walk(g);
            }
            None
        })
        .seen(|g, _| {
            g.params.hostile.then(|| {
                pick(g);
                NOTICE
            })
        })
        .heard(lead)
        .message(lead)
}

fn notice() -> State<Params, Memory> {
    fn lead(g: &mut Guard, event: &Event) -> Next {
        if !g.memory.sighted && take_lead(g, event) {
            g.face_toward(g.memory.last);
        }
        None
    }
    State::new(NOTICE)
        .lines(&["Who's there?"])
        .enter(|g: &mut Guard, _| {
            g.stop();
            g.face_toward(g.memory.last);
            g.set_timer("", g.params.notice_time);
            None
        })
        .seen(|g, _| {
            if !has_quarry(g) {
                pick(g);
                g.face_toward(g.memory.last);
            }
            None
        })
        .lost(|g, event| {
            if lose(g, event) {
                pick(g);
                g.face_toward(g.memory.last);
            }
            None
        })
        .heard(lead)
        .message(lead)
        .timer(|g, _| Some(if g.memory.sighted { CHASE } else { GIVE_UP }))
}

fn pursue(g: &Guard) {
    if has_quarry(g) {
        g.cancel_timer("");
        g.follow(g.memory.quarry, Move::new(g.params.chase_speed, 0.9 * g.params.catch_distance));
    } else {
        move_to_last(g, g.params.chase_speed);
        g.set_timer("", g.params.give_up_time);
    }
}

fn chase() -> State<Params, Memory> {
    State::new(CHASE)
        .lines(&["Stop right there!"])
        .enter(|g: &mut Guard, _| {
            if let Some(quarry) = g.perceived().iter().find(|other| other.id == g.memory.quarry) {
                g.memory.last = quarry.position;
            }
            let radius = g.params.catch_distance;
            g.watch("catch", Watch { radius, release: radius + 0.5, needs_line: true, ..Watch::default() });
            report(g);
            pursue(g);
            None
        })
        .seen(|g, _| {
            if !has_quarry(g) {
                pick(g);
                pursue(g);
            }
            None
        })
        .lost(|g, event| {
            if lose(g, event) {
                report(g);
                pick(g);
                pursue(g);
            }
            None
        })
        .near(|g, event| {
            g.emit("caught", npchost::Value::table([("target", event.entity.name().into())]));
            None
        })
        .message(|g, event| {
            if !has_quarry(g) && take_lead(g, event) {
                move_to_last(g, g.params.chase_speed);
            }
            None
        })
        .timer(|_, _| Some(GIVE_UP))
}

fn give_up() -> State<Params, Memory> {
    fn look_around(g: &mut Guard, _: &Event) -> Next {
        g.turn(360.0, g.params.look_time);
        g.set_timer("", g.params.look_time);
        None
    }
    fn lead(g: &mut Guard, event: &Event) -> Next {
        if take_lead(g, event) {
            g.cancel_timer("");
            move_to_last(g, g.params.speed);
        }
        None
    }
    State::new(GIVE_UP)
        .lines(&["Must have been the wind."])
        .enter(|g: &mut Guard, _| {
            move_to_last(g, g.params.speed);
            None
        })
        .arrived(look_around)
        .blocked(look_around)
        .heard(lead)
        .message(lead)
        .seen(|g, _| {
            pick(g);
            Some(CHASE)
        })
        .timer(|_, _| Some(PATROL))
}
