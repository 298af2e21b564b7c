// See errand-go.
use npchost::{Behaviour, BoundedList, Event, EventKind, Move, Next, Npc, RESTART, ShortText, State, Steps, Vec3};

npchost::memory! { struct Jar { label: ShortText<4> } }
npchost::memory! { struct Memory { word: ShortText<8>, reloads: u32, marks: BoundedList<i32, 3>, shelves: [BoundedList<Jar, 2>; 2] } }

type Caller = Npc<(), Memory>;

fn door(_: &Caller) -> Vec3 {
    Vec3 { x: 5.5, y: 0.0, z: 0.5 }
}

fn note(npc: &mut Caller, event: &Event) -> Next {
    npc.memory.word.set(event.data().as_str().unwrap_or_default());
    npc.say(&npc.memory.word, 0.0);
    None
}

fn obey(npc: &mut Caller, event: &Event) -> Next {
    let n = event.data().as_number().unwrap_or_default() as i32;
    match event.name() {
        "halt" => npc.stop(),
        "again" => return RESTART,
        "push" if npc.memory.marks.push(n) => {}
        "push" => npc.say("Full.", 0.0),
        "evict" => npc.memory.marks.push_evicting(n),
        "clear" => npc.memory.marks.clear(),
        "remove" => _ = npc.memory.marks.remove(n as usize), // fault
        "shelve" => npc.memory.shelves[1].push_evicting(Jar { label: "jam".into() }),
        "sleep" => std::thread::sleep(std::time::Duration::from_secs(1)),
        _ => npc.say("Not now.", 0.0),
    }
    None
}

fn count(npc: &mut Caller, _: &Event) -> Next {
    npc.memory.reloads += 1;
    None
}

fn caller() -> Behaviour<(), Memory> {
    let errand = State::new("errand").signal(obey).steps(Steps::new()
        .walk(door, Move::new(5.0, 0.0)).or_else("stuck")
        .perform("knock", 0.5)
        .wait_for(EventKind::Signal, "go", 2.0).or_else("bored")
        .call(note)
        .wait(0.5)
        .say("At last.")
        .go_to("done"));
    let bored = State::new("bored").steps(Steps::new().wait_by(|_| 1.0).say("Ho hum.").go_to(RESTART));
    Behaviour { states: vec![errand, State::new("stuck"), bored, State::new("done")], ..Behaviour::default() }
        .on(State::default().reloaded(count).signal(|_, _| Some("errand")))
}

npchost::plugin!(caller: Behaviour<(), Memory>);
