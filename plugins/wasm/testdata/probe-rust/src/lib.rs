//! Uses all of the binding. See binding_test.go.
use npchost::{maths::*, *};

params! {
    struct Given {
        /// A flag
        flag: bool [default(true)],
        count: i64 [default(3), min(-5), max(10)],
        rate: f64 [default(1.5)],
        spot: Vec3 [default([1, 2])],
        label: Text [default("a"), choices(["a", "b"])],
        route: Path [required()],
        area: Zone [required()],
        stand: Post,
        items: Data [list_of::<f64>()],
    }
}
memory! { struct Kept { calls: u32, marks: [i16; 3], r#where: Vec3 } }
type Probe = Npc<Given, Kept>;

macro_rules! list { ($($item:expr),*) => { Value::List(vec![$($item.into()),*]) }; }

fn entity(e: &Entity) -> Value { list![e.id.0, e.name(), e.position, e.distance, e.player, e.seen, e.goal(), e.facing, e.radius] }
fn marker(m: Option<Marker>) -> Value { m.map(|m| list![m.id(), m.count, m.point, m.radius, m.facing]).into() }

fn echo(p: &mut Probe, e: &Event) -> Next {
    let data = e.data();
    p.emit("event", list![e.kind as u32, e.reason as u32, e.name(), e.at, e.number, entity(&e.entity), data.clone()]);
    p.emit("read", list![data.get("n").as_number().unwrap_or(0.0), data.get("s").as_str().unwrap_or(""),
        data.get("b").as_bool().unwrap_or(false), data.get("l").items().get(1).cloned(), e.succeeded()]);
    p.memory.calls += 1;
    p.memory.marks[p.memory.calls as usize % 3] = -(p.memory.calls as i16);
    p.memory.r#where = e.at;
    (e.kind == EventKind::Timer).then_some("second")
}

fn everything(n: &mut Probe, _: &Event) -> Next {
    let (a, b, s, p) = (Vec3::new(1., 2., 3.), Vec3::new(4., 5., 6.), n.body(), &n.params);
    n.emit("params", list![p.flag, p.count as f64, p.rate, p.spot, p.label.read(), p.items.read()]);
    n.emit("self", list![s.id.0, s.name(), s.position, s.facing, s.home, s.home_facing, s.radius, n.time()]);
    n.emit("markers", list![marker(p.route.read()), p.route.point(4), p.route.point(-1), marker(p.area.read()), marker(p.stand.read()),
        marker(Path::find("SPOT").read()), marker(Zone::find("gate").read()), marker(Post::find("gate").read())]);
    n.perceived().iter().for_each(|e| n.emit("perceived", entity(e)));
    n.nearby(a, 4.).iter().for_each(|e| n.emit("nearby", entity(e)));
    let search = Search { radius: 1., center: Some(a), hidden_from: Some(b), height: 2., min_distance: 3., max_distance: 4., max_walk: 5., tag: "seat",
        order: Order::Far, count: 6, spacing: 7., ..Search::default() };
    n.find_points(search).iter().for_each(|place| n.emit("place", list![place.position, place.distance, place.post()]));
    n.find_points(Search { visible_from: Some(a), away_from: Some(b), ..Search::default() });
    let gate = Post::find("gate");
    n.emit("post", list![gate.read().map(|m| m.capacity), gate.read().map(|m| m.free), gate.tags(), gate.data(), Post::find("none").data()]);
    n.claim("gate"); n.claim(""); n.set_door("shop", true);
    n.emit("answers", list![n.has_tag(EntityId(2), "tag"), n.random(), n.random_point(a, 2.), n.random_point(a, 0.).is_some(),
        n.line_of_sight(a), n.line_of_sight(b), n.path_length(a), n.path_length(b).is_some()]);
    n.emit("maths", list![sin(0.5), cos(0.5), tan(0.5), asin(0.5), acos(0.5), atan2(1., 2.), exp(0.5), ln(0.5), log10(0.5),
        pow(3., 0.5), remainder(7., 4.), bearing(a), direction(30.), wrap_degrees(-10.), turn_between(10., 350.), a.distance(b)]);
    n.move_to(a, Move { glide: true, seconds: 6., ..Move::new(4., 5.) });
    n.move_to(a, Move { glide: true, seconds: 0., ..Move::default() });
    n.move_to(a, Move { glide: true, ..Move::default() });
    let (face, face_entity) = (Some(Vec3 { x: 4., y: 5., z: 6. }), Some(EntityId(7)));
    n.follow(EntityId(9), Move { ease: true, returnable: true, face, face_entity, ..Move::default() });
    n.stop(); n.face(10.); n.face_toward(b); n.turn(20., 30.);
    n.watch("w", Watch { radius: 1., release: 2., at: Some(b), tag: "tag", needs_sight: true, ..Watch::default() });
    n.watch("x", Watch { needs_line: true, needs_sight: true, ..Watch::default() });
    n.watch("y", Watch { outlive: true, ..Watch::default() });
    n.unwatch("w");
    n.set_timer_with("t", 1., Timer { repeat: true, outlive: false });
    n.set_timer_with("", 2., Timer { repeat: false, outlive: true });
    n.cancel_timer("t");
    n.emit("facts", list![n.world_fact("hour"), n.fact(EntityId(2), "bag"), n.fact(EntityId(3), "bag"), n.fact(EntityId::NOBODY, "hour")]);
    n.set_fact("hp", 3); n.set_world_fact("alarm", Value::Nil);
    n.watch_fact("hp", FactWatch { own: true, outlive: false }); n.watch_fact("hour", FactWatch { own: false, outlive: true });
    n.act("swing", Act { seconds: Some(2.), target: EntityId(2), data: 5.into() }); n.set_body([("fov", 90.into())]);
    n.set_solid(true); n.set_prompt("Press É"); n.say("Hello", 3.); n.noise("bang", a, 8.);
    n.send(Address::Squad("red"), "m", Value::Nil);
    n.send(Address::Name("bob"), "m", 1);
    n.send(Address::Tag("tag"), "m", Value::table([("k", false.into())]));
    n.log("logged");
    Some("first")
}

fn explode(_: &mut Probe, _: &Event) -> Next { panic!("boom") }

fn probe() -> Behaviour<Given, Kept> {
    let first = State::new("first").lines(&["One", "\"Two\""]).enter(echo).exit(echo).lost(echo).seen(echo).far(echo).near(echo)
        .heard(echo).signal(echo).message(echo).arrived(echo).blocked(echo).timer(echo).tick(echo).reloaded(echo)
        .changed(echo).acted(echo);
    let states = vec![first, State::new("second").tick(everything).signal(explode)];
    Behaviour { help: "Probes", initial: "second", memory_version: 7, opens_doors: true, states, ..Behaviour::default() }
}
plugin!(probe: Behaviour<Given, Kept>);
