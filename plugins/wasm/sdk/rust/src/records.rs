// Code generated from abi/internal/description. DO NOT EDIT.

//! The host's enums and records.
#![allow(dead_code)]

use crate::{EntityId, Handler, State, Value, Vec3};
use std::mem::zeroed;

/// EventKind says what happened.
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
    Changed,
    Acted,
}

impl EventKind {
    pub(crate) const COUNT: usize = 16;
}

/// Reason says why sight was lost, or a move or an action ended.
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
    NoReturn,
    Failed,
    Cancelled,
    /// One that is newer than this SDK.
    Unknown = 0x7fff_ffff,
}

impl Reason {
    pub(crate) const COUNT: usize = 11;
}

/// MarkerKind is a kind of named place.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MarkerKind {
    Path,
    Zone,
    Post,
}

impl MarkerKind {
    pub(crate) const COUNT: usize = 3;
}

/// AddressKind says how a message finds its readers.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddressKind {
    Squad,
    Name,
    Tag,
}

impl AddressKind {
    pub(crate) const COUNT: usize = 3;
}

/// MathFunction is one of the host's portable functions.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MathFunction {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan2,
    Exp,
    Ln,
    Log10,
    Pow,
    Remainder,
    Bearing,
    DirectionX,
    DirectionZ,
    WrapDegrees,
    TurnBetween,
}

impl MathFunction {
    pub(crate) const COUNT: usize = 16;
}

/// Order says which of the places that a search finds are best.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    Walk,
    Near,
    Far,
    Random,
}

impl Order {
    pub(crate) const COUNT: usize = 4;
}

pub(crate) const EVENT_NAMES: [&str; EventKind::COUNT] = ["enter", "exit", "lost", "seen", "far", "near", "heard", "signal", "message", "arrived", "blocked", "timer", "tick", "reloaded", "changed", "acted"];

impl<P, M> State<P, M> {
    pub fn enter(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Enter, handler)
    }
    pub fn exit(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Exit, handler)
    }
    pub fn lost(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Lost, handler)
    }
    pub fn seen(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Seen, handler)
    }
    pub fn far(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Far, handler)
    }
    pub fn near(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Near, handler)
    }
    pub fn heard(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Heard, handler)
    }
    pub fn signal(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Signal, handler)
    }
    pub fn message(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Message, handler)
    }
    pub fn arrived(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Arrived, handler)
    }
    pub fn blocked(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Blocked, handler)
    }
    pub fn timer(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Timer, handler)
    }
    pub fn tick(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Tick, handler)
    }
    pub fn reloaded(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Reloaded, handler)
    }
    pub fn changed(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Changed, handler)
    }
    pub fn acted(self, handler: Handler<P, M>) -> Self {
        self.on(EventKind::Acted, handler)
    }
}

/// FrameRecord says where the host puts what each call needs.
#[repr(C)]
#[derive(Clone)]
pub struct FrameRecord {
    pub(crate) size: usize,
    pub event: usize,
    /// The event's entity.
    pub entity: usize,
    /// A buffer of 16,384 bytes for the event's data.
    pub data: usize,
    /// The NPC's memory.
    pub memory: usize,
    pub memory_size: u32,
    /// The parameter record.
    pub params: usize,
    pub params_size: u32,
}

impl FrameRecord {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 32, ..unsafe { zeroed() } }
    }
}

/// Entity is what an NPC knows of another body.
#[repr(C)]
#[derive(Clone)]
pub struct Entity {
    pub(crate) size: usize,
    pub id: EntityId,
    pub player: bool,
    /// In sight now, as opposed to only watched or nearby.
    pub seen: bool,
    pub(crate) has_goal: bool,
    pub(crate) name_length: usize,
    pub position: Vec3,
    /// On the ground, from the NPC that asks.
    pub distance: f64,
    pub(crate) goal: Vec3,
    pub(crate) name: [u8; 136],
    /// Where it looked when it was last perceived, in degrees.
    pub facing: f64,
    /// Of its body.
    pub radius: f64,
}

impl Entity {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 224, ..unsafe { zeroed() } }
    }

    pub fn name(&self) -> &str {
        std::str::from_utf8(&self.name[..self.name_length]).unwrap_or_default()
    }

    /// Where another NPC is walking to. Only `nearby` gives it.
    pub fn goal(&self) -> Option<Vec3> {
        self.has_goal.then_some(self.goal)
    }
}

/// Event is something that happened to an NPC. Each kind lists the fields that it sets.
#[repr(C)]
#[derive(Clone)]
pub struct Event {
    pub(crate) size: usize,
    pub kind: EventKind,
    pub(crate) state: u32,
    pub reason: Reason,
    pub at: Vec3,
    pub number: f64,
    pub(crate) data_length: usize,
    pub(crate) name_length: usize,
    pub(crate) name: [u8; 136],
    pub entity: Entity,
    pub(crate) data: [u8; 16384],
}

impl Event {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 192, entity: Entity::blank(), ..unsafe { zeroed() } }
    }

    /// The name of the timer, watch, noise, signal, message, fact, action or other state.
    pub fn name(&self) -> &str {
        std::str::from_utf8(&self.name[..self.name_length]).unwrap_or_default()
    }

    /// The payload of a signal or a message, or the value of a fact.
    pub fn data(&self) -> Value {
        Value::decode(&self.data[..self.data_length])
    }
}

/// Body describes an NPC's own body.
#[repr(C)]
#[derive(Clone)]
pub struct Body {
    pub(crate) size: usize,
    pub id: EntityId,
    pub position: Vec3,
    pub facing: f64,
    /// Where it was spawned.
    pub home: Vec3,
    pub home_facing: f64,
    pub radius: f64,
    pub(crate) name_length: usize,
    pub(crate) gap_84: [u8; 4],
    pub(crate) name: [u8; 136],
}

impl Body {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 224, ..unsafe { zeroed() } }
    }

    pub fn name(&self) -> &str {
        std::str::from_utf8(&self.name[..self.name_length]).unwrap_or_default()
    }
}

/// Marker is a named place in a level.
#[repr(C)]
#[derive(Clone)]
pub struct Marker {
    pub(crate) size: usize,
    pub(crate) kind: MarkerKind,
    /// How many points it has, or 0 if there is no such marker.
    pub count: u32,
    pub(crate) id_length: usize,
    /// The point asked for, a zone's centre or a post's place.
    pub point: Vec3,
    /// Of a zone.
    pub radius: f64,
    /// Of a post.
    pub facing: f64,
    pub(crate) id: [u8; 136],
    /// How many NPCs can claim a post. In a config, 0 means 1.
    pub capacity: u32,
    /// How many of a post's places nobody has claimed. The host keeps it.
    pub free: u32,
}

impl Marker {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 200, ..unsafe { zeroed() } }
    }

    pub fn id(&self) -> &str {
        std::str::from_utf8(&self.id[..self.id_length]).unwrap_or_default()
    }
}

/// MoveRecord holds the options of a move or a follow.
#[repr(C)]
#[derive(Clone)]
pub struct MoveRecord {
    pub(crate) size: usize,
    /// Go straight to the point, ignoring the level. A follow does not glide.
    pub glide: bool,
    /// Start and end a glide gently.
    pub ease: bool,
    /// In metres a second. 0 means the default, 2.2.
    pub speed: f64,
    /// How near is near enough, by default 0. A follower waits at this distance.
    pub arrive_radius: f64,
    /// How long a glide takes, in place of a speed. It takes at least one tick.
    pub seconds: f64,
    /// Take the seconds even if they are 0, which otherwise means none.
    pub timed: bool,
    /// Take no drop or link that it could not come back from. A move then ends as `blocked`, for `no_return`,
    /// and a follower waits.
    pub returnable: bool,
    pub(crate) gap_34: [u8; 6],
    /// Whom to look at while the NPC perceives that one, and after that where it last did.
    pub face_entity: EntityId,
    /// Whether it has a point to look at.
    pub faces: bool,
    /// What to look at on the way, in place of where it walks.
    pub face: Vec3,
}

impl MoveRecord {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 72, ..unsafe { zeroed() } }
    }
}

/// WatchRecord senses entities by their distance on the ground.
#[repr(C)]
#[derive(Clone)]
pub struct WatchRecord {
    pub(crate) size: usize,
    /// Whether to measure from a point, not from the NPC.
    pub fixed: bool,
    /// Count only entities in sight.
    pub needs_sight: bool,
    /// Count only entities that nothing hides, in any direction.
    pub needs_line: bool,
    /// Keep the watch when the state changes.
    pub outlive: bool,
    /// How near an entity must come for `near`.
    pub radius: f64,
    /// How far it must go for `far`. Less than the radius means the radius.
    pub release: f64,
    /// The point to measure from, in place of the NPC.
    pub at: Vec3,
    pub(crate) tag: *const u8,
    pub(crate) tag_length: usize,
}

impl WatchRecord {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 56, ..unsafe { zeroed() } }
    }
}

/// ActRecord holds the options of an action.
#[repr(C)]
#[derive(Clone)]
pub struct ActRecord {
    pub(crate) size: usize,
    /// Whom it is aimed at, for the game to know.
    pub target: EntityId,
    /// How long it takes, by default 1. It takes at least one tick.
    pub seconds: f64,
    /// Take the seconds even if they are 0, which otherwise means the default.
    pub timed: bool,
}

impl ActRecord {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 24, ..unsafe { zeroed() } }
    }
}

/// SearchRecord says which places are wanted.
#[repr(C)]
#[derive(Clone)]
pub struct SearchRecord {
    pub(crate) size: usize,
    pub has_center: bool,
    pub has_hidden_from: bool,
    pub has_visible_from: bool,
    pub has_away_from: bool,
    /// How far from the centre to look. 0 means 10 m, or for posts the whole level.
    pub radius: f64,
    /// Where to look, on that point's floor, in place of round the NPC.
    pub center: Vec3,
    /// Only places where someone who stands here could not see the NPC.
    pub hidden_from: Vec3,
    /// Only places where someone who stands here could see the NPC.
    pub visible_from: Vec3,
    /// What distance is kept from. By default it is `hidden_from`, or else `visible_from`, or else the centre.
    pub away_from: Vec3,
    /// How high above a place those looks aim. 0 means the NPC's `body_height`.
    pub height: f64,
    /// The least distance from `away_from`.
    pub min_distance: f64,
    /// The greatest distance from `away_from`. 0 means any.
    pub max_distance: f64,
    /// The longest walk. 0 means the walk to the centre and twice the radius, or for posts any.
    pub max_walk: f64,
    /// The least distance between any two of them.
    pub spacing: f64,
    pub(crate) tag: *const u8,
    pub(crate) tag_length: usize,
    /// Which come first: `walk`, the default, for the shortest walk, `near` the centre, `far` from
    /// `away_from`, or `random`.
    pub order: Order,
    /// How many to give at most, up to 64. 0 means 4 points or 32 posts.
    pub count: u32,
}

impl SearchRecord {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 168, ..unsafe { zeroed() } }
    }
}

/// Place is somewhere that an NPC can walk to and back from.
#[repr(C)]
#[derive(Clone)]
pub struct Place {
    pub(crate) size: usize,
    pub(crate) post_length: usize,
    pub position: Vec3,
    /// How far the NPC would walk.
    pub distance: f64,
    pub(crate) post: [u8; 136],
}

impl Place {
    pub(crate) fn blank() -> Self {
        // SAFETY: every field is a number, a bool, an address or an enum with a zero variant.
        Self { size: 176, ..unsafe { zeroed() } }
    }

    /// The id of the post, if it is one.
    pub fn post(&self) -> &str {
        std::str::from_utf8(&self.post[..self.post_length]).unwrap_or_default()
    }
}
