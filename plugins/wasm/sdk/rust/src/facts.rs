use crate::records::ActRecord;
use crate::{host, EntityId, Event, Npc, Reason, Value};

/// The options of `act`.
#[derive(Clone, Debug, Default)]
pub struct Act {
    /// How long it takes. The default is 1, and 0 is one tick.
    pub seconds: Option<f64>,
    /// Whom it is aimed at, for the game to know.
    pub target: EntityId,
    pub data: Value,
}

/// The options of `watch_fact`.
#[derive(Clone, Copy, Debug, Default)]
pub struct FactWatch {
    /// Watch the NPC's own fact, and not the world's.
    pub own: bool,
    /// Keep the watch when the state changes.
    pub outlive: bool,
}

impl Event {
    /// Whether the action of an `acted` did.
    pub fn succeeded(&self) -> bool {
        self.reason == Reason::None
    }
}

fn read_fact(key: &str, id: EntityId) -> Value {
    // SAFETY: the host writes no more than the capacity that it is given.
    Value::fetch(|out, capacity| unsafe { host::fact(key.as_ptr(), key.len(), id.0, out, capacity) })
}

fn write_fact(key: &str, value: Value, is_worlds: bool) {
    let value = value.encode();
    host::set_fact(key.as_ptr(), key.len(), value.as_ptr(), value.len(), is_worlds as u32);
}

/// Facts and actions.
impl<P, M> Npc<P, M> {
    /// A fact of the world, or nil if it is not set.
    pub fn world_fact(&self, key: &str) -> Value {
        read_fact(key, EntityId::NOBODY)
    }

    /// A fact of the NPC itself, of someone whom it perceives, or of the sender of this signal or message. Otherwise nil.
    pub fn fact(&self, id: EntityId, key: &str) -> Value {
        if id == EntityId::NOBODY { Value::Nil } else { read_fact(key, id) }
    }

    /// Sets one of the NPC's own facts. Nil takes it away.
    pub fn set_fact(&self, key: &str, value: impl Into<Value>) {
        write_fact(key, value.into(), false);
    }

    /// Sets one of the world's facts that the game shares.
    pub fn set_world_fact(&self, key: &str, value: impl Into<Value>) {
        write_fact(key, value.into(), true);
    }

    /// Starts or replaces the watch whose name is the key. Each later change comes as `changed`.
    pub fn watch_fact(&self, key: &str, watch: FactWatch) {
        host::watch_fact(key.as_ptr(), key.len(), watch.own as u32 | (watch.outlive as u32) << 1);
    }

    /// Starts an action, in place of the last. It ends with `acted`.
    pub fn act(&self, name: &str, act: Act) {
        let record = ActRecord { target: act.target, seconds: act.seconds.unwrap_or(0.), timed: act.seconds.is_some(), ..ActRecord::blank() };
        let data = act.data.encode();
        host::act(name.as_ptr(), name.len(), &record, data.as_ptr(), data.len());
    }

    /// Changes any of "sight_range", "fov", "tags", "notices" and "squad".
    pub fn set_body<'a>(&self, changes: impl IntoIterator<Item = (&'a str, Value)>) {
        let changes = Value::table(changes).encode();
        host::set_body(changes.as_ptr(), changes.len());
    }
}
