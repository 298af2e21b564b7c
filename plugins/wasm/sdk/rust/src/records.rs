//! The host's records, whose layouts are fixed.

use crate::{Value, Vec3};
use std::mem::{offset_of, size_of, zeroed};

/// Names a player or an NPC. The default is nobody.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u32);

impl EntityId {
    /// The id of no entity.
    pub const NOBODY: Self = Self(0);
}

/// What happened.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    Enter,
    Exit,
    Lost,
    Seen,
    Far,
    Near,
    Heard,
    Signal,
    Message,
    Arrived,
    Blocked,
    Timer,
    Tick,
    Reloaded,
}

/// Why sight was lost or a move ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    None,
    Range,
    Angle,
    Hidden,
    Gone,
    Unreachable,
    Stuck,
    Nearest,
    /// One that is newer than this SDK.
    Unknown = 0x7fff_ffff,
}

type Name = [u8; 136];

fn text(name: &Name, length: usize) -> &str {
    std::str::from_utf8(&name[..length]).unwrap_or_default()
}

/// What an NPC knows of another body.
#[repr(C)]
#[derive(Clone)]
pub struct Entity {
    pub(crate) size: usize,
    pub id: EntityId,
    pub player: bool,
    /// In sight now, as opposed to only watched or nearby.
    pub seen: bool,
    has_goal: bool,
    name_length: usize,
    pub position: Vec3,
    pub distance: f64,
    goal: Vec3,
    name: Name,
}

impl Entity {
    pub fn name(&self) -> &str {
        text(&self.name, self.name_length)
    }

    /// Where another NPC is walking to. Only `nearby` tells.
    pub fn goal(&self) -> Option<Vec3> {
        self.has_goal.then_some(self.goal)
    }
}

/// Something that happened to an NPC.
#[repr(C)]
pub struct Event {
    size: usize,
    pub kind: EventKind,
    pub(crate) state: usize,
    pub reason: Reason,
    pub at: Vec3,
    pub number: f64,
    data_length: usize,
    name_length: usize,
    name: Name,
    pub entity: Entity,
    pub(crate) data: [u8; 16384],
}

impl Event {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool or an enum with a zero variant.
        let mut event: Self = unsafe { zeroed() };
        event.size = offset_of!(Self, entity);
        event.entity.size = size_of::<Entity>();
        event
    }

    /// Makes the event valid after a later host has written a reason that `Reason` lacks.
    pub(crate) unsafe fn settle_reason(event: *mut Self) {
        // SAFETY: the caller gives a live event, whose reason is read only as a number.
        unsafe {
            let reason = &raw mut (*event).reason;
            if reason.cast::<u32>().read() > Reason::Nearest as u32 {
                reason.write(Reason::Unknown);
            }
        }
    }

    /// The name of the timer, watch, noise, signal, message or other state.
    pub fn name(&self) -> &str {
        text(&self.name, self.name_length)
    }

    /// The payload of a signal or a message.
    pub fn data(&self) -> Value {
        Value::decode(&self.data[..self.data_length])
    }
}

/// The NPC's own body.
#[repr(C)]
#[derive(Clone)]
pub struct Body {
    size: usize,
    pub id: EntityId,
    pub position: Vec3,
    pub facing: f64,
    pub home: Vec3,
    pub home_facing: f64,
    pub radius: f64,
    name_length: usize,
    unused: u32,
    name: Name,
}

impl Body {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is made of numbers.
        Self { size: size_of::<Self>(), ..unsafe { zeroed() } }
    }

    pub fn name(&self) -> &str {
        text(&self.name, self.name_length)
    }
}

/// A named place, and one of its points.
#[repr(C)]
#[derive(Clone)]
pub struct Marker {
    size: usize,
    kind: u32,
    /// How many points it has.
    pub count: u32,
    id_length: usize,
    /// The point asked for, a zone's centre or a post's place.
    pub point: Vec3,
    pub radius: f64,
    pub facing: f64,
    id: Name,
}

impl Marker {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is made of numbers.
        Self { size: size_of::<Self>(), ..unsafe { zeroed() } }
    }

    pub fn id(&self) -> &str {
        text(&self.id, self.id_length)
    }
}
