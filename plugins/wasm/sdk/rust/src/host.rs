// Code generated from abi/internal/description. DO NOT EDIT.

//! The host's imports. Text and data go as an address and a length.
#![allow(dead_code)]

use crate::records::*;
use crate::Vec3;

// The host checks every address, so those that it only reads are safe to pass.
#[link(wasm_import_module = "npchost")]
unsafe extern "C" {
    #[link_name = "self"]
    pub safe fn self_(out: &mut Body);
    pub safe fn time() -> f64;
    pub fn perceived(out: *mut Entity, capacity: usize) -> usize;
    pub fn nearby(x: f64, y: f64, z: f64, radius: f64, out: *mut Entity, capacity: usize) -> usize;
    pub safe fn has_tag(entity: u32, tag: *const u8, tag_length: usize) -> bool;
    pub fn fact(key: *const u8, key_length: usize, entity: u32, out: *mut u8, capacity: usize) -> usize;
    pub safe fn random() -> f64;
    pub safe fn random_point(x: f64, y: f64, z: f64, radius: f64, out: &mut Vec3) -> bool;
    pub safe fn line_of_sight(x: f64, y: f64, z: f64) -> bool;
    pub safe fn path_length(x: f64, y: f64, z: f64) -> f64;
    pub fn find_points(search: &SearchRecord, out: *mut Place, capacity: usize) -> usize;
    pub safe fn move_to(x: f64, y: f64, z: f64, move_: &MoveRecord);
    pub safe fn follow(entity: u32, move_: &MoveRecord);
    pub safe fn stop();
    pub safe fn face(degrees: f64);
    pub safe fn face_toward(x: f64, y: f64, z: f64);
    pub safe fn turn(degrees: f64, seconds: f64);
    pub safe fn watch(name: *const u8, name_length: usize, watch: &WatchRecord);
    pub safe fn unwatch(name: *const u8, name_length: usize);
    pub safe fn set_timer(name: *const u8, name_length: usize, seconds: f64, timer: u32);
    pub safe fn cancel_timer(name: *const u8, name_length: usize);
    pub safe fn act(name: *const u8, name_length: usize, options: &ActRecord, data: *const u8, data_length: usize);
    pub safe fn set_door(id: *const u8, id_length: usize, open: bool);
    pub safe fn claim(post: *const u8, post_length: usize);
    pub safe fn set_fact(key: *const u8, key_length: usize, value: *const u8, value_length: usize, options: u32);
    pub safe fn watch_fact(key: *const u8, key_length: usize, options: u32);
    pub safe fn set_body(changes: *const u8, changes_length: usize);
    pub safe fn set_solid(solid: bool);
    pub safe fn set_prompt(text: *const u8, text_length: usize);
    pub safe fn say(text: *const u8, text_length: usize, seconds: f64);
    pub safe fn noise(name: *const u8, name_length: usize, x: f64, y: f64, z: f64, distance: f64);
    pub safe fn send(kind: AddressKind, to: *const u8, to_length: usize, name: *const u8, name_length: usize, data: *const u8, data_length: usize);
    pub safe fn emit(name: *const u8, name_length: usize, data: *const u8, data_length: usize);
    pub safe fn log(text: *const u8, text_length: usize);
    pub safe fn declare(declaration: *const u8, declaration_length: usize);
    pub safe fn math(which: MathFunction, a: f64, b: f64) -> f64;
    pub safe fn fail(message: *const u8, message_length: usize);
    pub fn param(handle: u32, out: *mut u8, capacity: usize) -> usize;
    pub fn post_data(handle: u32, tags: bool, out: *mut u8, capacity: usize) -> usize;
    pub safe fn find_marker(kind: MarkerKind, id: *const u8, id_length: usize) -> u32;
    pub safe fn marker(handle: u32, index: i64, out: &mut Marker) -> bool;
}
