//! The host's imports. Text and data go as an address and a length.

use crate::{Body, Entity, Marker, Vec3};

#[repr(C)]
pub struct MoveRecord {
    pub size: usize,
    pub flags: [bool; 2],
    pub numbers: [f64; 3],
}

#[repr(C)]
pub struct WatchRecord {
    pub size: usize,
    pub flags: [bool; 4],
    pub radius: f64,
    pub release: f64,
    pub at: Vec3,
    pub tag: *const u8,
    pub tag_length: usize,
}

// The host checks every address, so those that it only reads are safe to pass.
#[link(wasm_import_module = "npchost")]
unsafe extern "C" {
    pub safe fn declare(data: *const u8, length: usize);
    pub safe fn math(function: u32, a: f64, b: f64) -> f64;
    #[link_name = "log"]
    pub safe fn log_text(text: *const u8, length: usize);
    pub safe fn fail(text: *const u8, length: usize);

    #[link_name = "self"]
    pub safe fn body(out: &mut Body);
    pub safe fn time() -> f64;
    pub fn param(handle: u32, out: *mut u8, capacity: usize) -> usize;
    pub safe fn find_marker(kind: u32, id: *const u8, length: usize) -> u32;
    pub safe fn marker(handle: u32, index: i64, out: &mut Marker) -> bool;
    pub fn perceived(out: *mut Entity, capacity: usize) -> usize;
    pub fn nearby(x: f64, y: f64, z: f64, radius: f64, out: *mut Entity, capacity: usize) -> usize;
    pub safe fn has_tag(id: u32, tag: *const u8, length: usize) -> bool;
    pub safe fn random() -> f64;
    pub safe fn random_point(x: f64, y: f64, z: f64, radius: f64, out: &mut Vec3) -> bool;
    pub safe fn line_of_sight(x: f64, y: f64, z: f64) -> bool;
    pub safe fn path_length(x: f64, y: f64, z: f64) -> f64;

    pub safe fn move_to(x: f64, y: f64, z: f64, options: &MoveRecord);
    pub safe fn follow(id: u32, options: &MoveRecord);
    pub safe fn stop();
    pub safe fn face(degrees: f64);
    pub safe fn face_toward(x: f64, y: f64, z: f64);
    pub safe fn turn(degrees: f64, seconds: f64);
    pub safe fn watch(name: *const u8, length: usize, options: &WatchRecord);
    pub safe fn unwatch(name: *const u8, length: usize);
    pub safe fn set_timer(name: *const u8, length: usize, seconds: f64, flags: u32);
    pub safe fn cancel_timer(name: *const u8, length: usize);
    pub safe fn set_solid(solid: u32);
    pub safe fn set_prompt(text: *const u8, length: usize);
    pub safe fn say(text: *const u8, length: usize, seconds: f64);
    pub safe fn noise(name: *const u8, length: usize, x: f64, y: f64, z: f64, distance: f64);
    pub safe fn send(
        kind: u32,
        to: *const u8,
        to_length: usize,
        name: *const u8,
        name_length: usize,
        data: *const u8,
        data_length: usize,
    );
    pub safe fn emit(name: *const u8, name_length: usize, data: *const u8, data_length: usize);
}
