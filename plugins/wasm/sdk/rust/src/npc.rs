use crate::records::{AddressKind, MarkerKind, MoveRecord, WatchRecord};
use crate::{host, Body, Entity, Marker, Value, Vec3};
use std::mem::size_of;

/// Names a player or an NPC. The default is nobody.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u32);

impl EntityId {
    /// The id of no entity.
    pub const NOBODY: Self = Self(0);
}

/// The NPC that a call is about. The host fills both fields before each call.
#[repr(C)]
pub struct Npc<P, M> {
    pub params: P,
    pub memory: M,
}

/// The options of `move_to` and `follow`.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// 0 is the host's walking speed.
    pub speed: f64,
    pub arrive_radius: f64,
    /// Go straight, ignoring the level.
    pub glide: bool,
    /// How long a glide takes, in place of `speed`. 0 is one tick, and NaN, the default, is none.
    pub seconds: f64,
    /// Start and end a glide gently.
    pub ease: bool,
    /// Take no drop or link that it could not come back from.
    pub returnable: bool,
    /// What to look at on the way, in place of where it walks.
    pub face: Option<Vec3>,
    /// Whom to look at while the NPC perceives that one.
    pub face_entity: Option<EntityId>,
}

impl Default for Move {
    fn default() -> Self {
        Self {
            speed: 0.,
            arrive_radius: 0.,
            glide: false,
            seconds: f64::NAN,
            ease: false,
            returnable: false,
            face: None,
            face_entity: None,
        }
    }
}

impl Move {
    /// A move at a speed that ends within a radius of its goal.
    pub fn new(speed: f64, arrive_radius: f64) -> Self {
        Self { speed, arrive_radius, ..Self::default() }
    }

    fn record(self) -> MoveRecord {
        let Self { speed, arrive_radius, glide, seconds, ease, returnable, face, face_entity } = self;
        let timed = !seconds.is_nan();
        let seconds = if timed { seconds } else { 0. };
        MoveRecord {
            speed,
            arrive_radius,
            glide,
            seconds,
            ease,
            timed,
            returnable,
            faces: face.is_some(),
            face: face.unwrap_or_default(),
            face_entity: face_entity.unwrap_or_default(),
            ..MoveRecord::blank()
        }
    }
}

/// What `watch` senses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Watch<'a> {
    pub radius: f64,
    pub release: f64,
    /// Measure from here, not from the NPC.
    pub at: Option<Vec3>,
    pub tag: &'a str,
    pub needs_sight: bool,
    pub needs_line: bool,
    /// Keep the watch when the state changes.
    pub outlive: bool,
}

/// The options of `set_timer_with`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timer {
    pub repeat: bool,
    /// Keep the timer when the state changes.
    pub outlive: bool,
}

/// A message's readers.
#[derive(Clone, Copy, Debug)]
pub enum Address<'a> {
    OwnSquad,
    Squad(&'a str),
    Name(&'a str),
    Tag(&'a str),
}

fn read_marker(handle: u32, index: i64) -> Option<Marker> {
    let mut marker = Marker::blank();
    host::marker(handle, index, &mut marker).then_some(marker)
}

macro_rules! markers {
    ($($name:ident)*) => {$(
        /// Names a marker, or none, for one call.
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Looks for an id in any letter case.
            pub fn find(id: &str) -> Self {
                Self(host::find_marker(MarkerKind::$name, id.as_ptr(), id.len()))
            }

            pub fn read(self) -> Option<Marker> {
                read_marker(self.0, 0)
            }
        }
    )*};
}

markers!(Path Zone Post);

impl Path {
    /// How many points it has, or 0 if there is no path.
    pub fn count(self) -> u32 {
        self.read().map_or(0, |path| path.count)
    }

    /// The point at an index, modulo the number of points: -1 is the last.
    pub fn point(self, index: i64) -> Option<Vec3> {
        read_marker(self.0, index).map(|path| path.point)
    }
}

fn entities(fill: impl FnOnce(*mut Entity, usize) -> usize) -> Vec<Entity> {
    const MOST: usize = 64;
    let mut found = Vec::<Entity>::with_capacity(MOST);
    // SAFETY: the host reads the first size, and writes every field of the entities that it counts.
    unsafe {
        (&raw mut (*found.as_mut_ptr()).size).write(size_of::<Entity>());
        let count = fill(found.as_mut_ptr(), MOST);
        found.set_len(count);
    }
    found
}

/// Queries, which answer at once.
impl<P, M> Npc<P, M> {
    pub fn body(&self) -> Body {
        let mut body = Body::blank();
        host::self_(&mut body);
        body
    }

    /// The seconds since the world began.
    pub fn time(&self) -> f64 {
        host::time()
    }

    /// The entities in sight or inside a watch, nearest first.
    pub fn perceived(&self) -> Vec<Entity> {
        // SAFETY: `entities` passes room for `capacity` records.
        entities(|out, capacity| unsafe { host::perceived(out, capacity) })
    }

    /// The other NPCs that stand within `radius` of `center` or are walking there.
    pub fn nearby(&self, center: Vec3, radius: f64) -> Vec<Entity> {
        // SAFETY: `entities` passes room for `capacity` records.
        entities(|out, capacity| unsafe { host::nearby(center.x, center.y, center.z, radius, out, capacity) })
    }

    pub fn has_tag(&self, id: EntityId, tag: &str) -> bool {
        host::has_tag(id.0, tag.as_ptr(), tag.len())
    }

    /// The next number of the NPC's own stream, from 0 up to 1.
    pub fn random(&self) -> f64 {
        host::random()
    }

    /// A point within `radius` of `center` that the NPC can walk to.
    pub fn random_point(&self, center: Vec3, radius: f64) -> Option<Vec3> {
        let mut point = Vec3::default();
        host::random_point(center.x, center.y, center.z, radius, &mut point).then_some(point)
    }

    /// Whether nothing hides a body that stands at a point.
    pub fn line_of_sight(&self, to: Vec3) -> bool {
        host::line_of_sight(to.x, to.y, to.z)
    }

    /// How far the NPC would walk to a point, if it can get there.
    pub fn path_length(&self, to: Vec3) -> Option<f64> {
        Some(host::path_length(to.x, to.y, to.z)).filter(|length| *length >= 0.0)
    }
}

/// Commands, which take effect when the handler returns.
impl<P, M> Npc<P, M> {
    pub fn move_to(&self, to: Vec3, options: Move) {
        crate::steps::note_move();
        host::move_to(to.x, to.y, to.z, &options.record());
    }

    pub fn follow(&self, id: EntityId, options: Move) {
        crate::steps::note_move();
        host::follow(id.0, &options.record());
    }

    pub fn stop(&self) {
        crate::steps::note_move();
        host::stop();
    }

    pub fn face(&self, degrees: f64) {
        host::face(degrees);
    }

    pub fn face_toward(&self, point: Vec3) {
        host::face_toward(point.x, point.y, point.z);
    }

    /// Turns by an angle over some seconds, or at the body's own rate if that is 0.
    pub fn turn(&self, degrees: f64, seconds: f64) {
        host::turn(degrees, seconds);
    }

    pub fn watch(&self, name: &str, watch: Watch) {
        let record = WatchRecord {
            fixed: watch.at.is_some(),
            needs_sight: watch.needs_sight,
            needs_line: watch.needs_line,
            outlive: watch.outlive,
            radius: watch.radius,
            release: watch.release,
            at: watch.at.unwrap_or_default(),
            tag: watch.tag.as_ptr(),
            tag_length: watch.tag.len(),
            ..WatchRecord::blank()
        };
        host::watch(name.as_ptr(), name.len(), &record);
    }

    pub fn unwatch(&self, name: &str) {
        host::unwatch(name.as_ptr(), name.len());
    }

    /// Starts or replaces the timer with a name, which may be "".
    pub fn set_timer(&self, name: &str, seconds: f64) {
        self.set_timer_with(name, seconds, Timer::default());
    }

    pub fn set_timer_with(&self, name: &str, seconds: f64, timer: Timer) {
        host::set_timer(name.as_ptr(), name.len(), seconds, timer.repeat as u32 | (timer.outlive as u32) << 1);
    }

    pub fn cancel_timer(&self, name: &str) {
        host::cancel_timer(name.as_ptr(), name.len());
    }

    pub fn set_solid(&self, solid: bool) {
        host::set_solid(solid);
    }

    /// Offers the player an interaction, or withdraws it with "".
    pub fn set_prompt(&self, text: &str) {
        host::set_prompt(text.as_ptr(), text.len());
    }

    /// Shows a line for some seconds, or for the game's own time if that is 0.
    pub fn say(&self, text: &str, seconds: f64) {
        host::say(text.as_ptr(), text.len(), seconds);
    }

    pub fn noise(&self, name: &str, at: Vec3, distance: f64) {
        host::noise(name.as_ptr(), name.len(), at.x, at.y, at.z, distance);
    }

    pub fn send(&self, to: Address, name: &str, data: impl Into<Value>) {
        let (kind, to) = match to {
            Address::OwnSquad => (AddressKind::Squad, ""),
            Address::Squad(squad) => (AddressKind::Squad, squad),
            Address::Name(npc) => (AddressKind::Name, npc),
            Address::Tag(tag) => (AddressKind::Tag, tag),
        };
        let data = data.into().encode();
        host::send(kind, to.as_ptr(), to.len(), name.as_ptr(), name.len(), data.as_ptr(), data.len());
    }

    pub fn emit(&self, name: &str, data: impl Into<Value>) {
        let data = data.into().encode();
        host::emit(name.as_ptr(), name.len(), data.as_ptr(), data.len());
    }

    pub fn log(&self, text: &str) {
        host::log(text.as_ptr(), text.len());
    }
}
