// See keeper-go.
use npchost::{Behaviour, Event, Next, Npc, State};
use std::collections::BTreeMap;

npchost::memory! { struct Stats { wit: u8, level: i64 } }
npchost::memory! { struct Item { weight: f32, count: u8, id: u64 } }
npchost::memory! { struct Home { z: f32, y: f32, x: f32 } }
npchost::memory! { struct Memory { fame: u16, bag: [Item; 4], stats: Stats, grid: [[f32; 4]; 2], gold: f64, home: Home } }

type Keeper = Npc<(), Memory>;

fn fill(npc: &mut Keeper, _: &Event) -> Next {
    let m = &mut npc.memory;
    (m.fame, m.gold, m.stats, m.home) = (3, 120.25, Stats { wit: 4, level: 9 }, Home { x: 1.0, y: 2.0, z: 3.0 });
    for i in 0..4 {
        m.bag[i] = Item { weight: 0.5, count: 20 + i as u8, id: 10 + i as u64 };
        (m.grid[0][i], m.grid[1][i]) = (1.0 + i as f32, 11.0 + i as f32);
    }
    None
}

fn chain(length: usize) -> BTreeMap<String, Vec<usize>> {
    (0..length).map(|n| (format!("n{n}"), (0..n * 30).filter(|i| i % 3 > 0).collect())).collect()
}

fn churn(npc: &mut Keeper, event: &Event) -> Next {
    let mut text = String::new();
    for (name, load) in chain(event.number as usize) {
        text += &format!("{name} {};", load.len());
    }
    npc.emit("churned", text.as_str());
    None
}

fn crash(npc: &mut Keeper, event: &Event) -> Next {
    npc.memory.gold += 1.0;
    npc.memory.gold += chain(event.number as usize)["none"].len() as f64;
    None
}

fn run_away(npc: &mut Keeper, _: &Event) -> Next {
    loop {
        npc.memory.gold += std::hint::black_box(chain(3)).len() as f64;
    }
}

fn keeper() -> Behaviour<(), Memory> {
    Behaviour { states: vec![State::new("keep").signal(fill).tick(churn).message(crash).heard(run_away)], ..Behaviour::default() }
}

npchost::plugin!(keeper: Behaviour<(), Memory>);
