// See listener-go.
use npchost::{Behaviour, Event, Next, Npc, State};

npchost::memory! { struct Memory { heard: i32 } }

fn hear(npc: &mut Npc<(), Memory>, event: &Event) -> Next {
    match &*event.name() {
        "go" => npc.memory.heard = 1,
        "buy" => npc.memory.heard += 2,
        "damaged" => npc.memory.heard *= 3,
        "quest_completed" => npc.memory.heard -= 4,
        "the_bell_of_the_north_tower_has_rung" => npc.memory.heard ^= 5,
        "trade" => {
            let data = event.data();
            if data.get("item").as_str() == Some("sword") && data.get("quantity").as_number() > Some(5.0) {
                panic!("sold out");
            }
        }
        _ => {}
    }
    None
}

fn listener() -> Behaviour<(), Memory> {
    Behaviour { states: vec![State::new("listen").signal(hear)], ..Behaviour::default() }
}

npchost::plugin!(listener: Behaviour<(), Memory>);
