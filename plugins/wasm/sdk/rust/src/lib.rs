//! The npchost guest SDK for Rust. A plugin is a `cdylib` that declares its
//! [`params!`] and [`memory!`] and names its [`Behaviour`] in [`plugin!`]. Build it with
//!
//! ```text
//! cargo build --release --target wasm32-unknown-unknown
//! ```
//!
//! Keep what an NPC remembers in its memory struct. A `static` is shared by all
//! NPCs and lost by a save.

mod behaviour;
mod bounded;
mod declare;
mod facts;
mod host;
pub mod maths;
mod npc;
mod places;
mod records;
mod steps;
mod value;

pub use behaviour::{Behaviour, Handler, Next, State, RESTART};
pub use bounded::{BoundedList, ShortText};
pub use declare::{Data, Field, Memory, Param, ParamType, Params, Text};
pub use facts::{Act, FactWatch};
pub use maths::Vec3;
pub use npc::{Address, EntityId, Move, Npc, Path, Post, Timer, Watch, Zone};
pub use places::Search;
pub use records::{Body, Entity, Event, EventKind, Marker, Order, Place, Reason};
pub use steps::Steps;
pub use value::Value;

#[doc(hidden)]
pub use {behaviour::Plugin, declare::field_name};
