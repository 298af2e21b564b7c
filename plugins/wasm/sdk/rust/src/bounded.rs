use crate::Field;
use std::mem::{offset_of, replace, zeroed};
use std::ops::{Deref, DerefMut};

/// A list of at most `N` items that memory can hold. It reads and changes as a slice does.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BoundedList<T, const N: usize> {
    length: u32,
    room: [T; N],
}

impl<T: Field, const N: usize> BoundedList<T, N> {
    /// Adds an item at the end, and says whether there was room.
    pub fn push(&mut self, item: T) -> bool {
        let length = self.len();
        if length < N {
            self.room[length] = item;
            self.length = length as u32 + 1;
        }
        length < N
    }

    /// Adds an item at the end, and makes room by dropping the first.
    pub fn push_evicting(&mut self, item: T) {
        if self.len() == N && N > 0 {
            self.remove(0);
        }
        self.push(item);
    }

    /// Takes out the item at an index, and keeps the rest in order.
    #[track_caller]
    pub fn remove(&mut self, index: usize) -> T {
        let length = self.len();
        assert!(index < length, "there is no item {index} in a list of {length}");
        self.room[index..length].rotate_left(1);
        self.length = length as u32 - 1;
        // SAFETY: a field starts as zero.
        replace(&mut self.room[length - 1], unsafe { zeroed() })
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

impl<T: Field, const N: usize> Default for BoundedList<T, N> {
    fn default() -> Self {
        // SAFETY: a field starts as zero.
        unsafe { zeroed() }
    }
}

impl<T, const N: usize> Deref for BoundedList<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.room[..N.min(self.length as usize)] // an earlier version may have had more room
    }
}

impl<T, const N: usize> DerefMut for BoundedList<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        let length = self.len();
        &mut self.room[..length]
    }
}

unsafe impl<T: Field, const N: usize> Field for BoundedList<T, N> {
    const NAME: &'static str = T::NAME;

    fn declare(name: &str, offset: usize, arrays: &[(u32, u32)]) {
        let depth = ["", "1", "2", "3", "4", "5", "6", "7"].get(arrays.len()).unwrap_or(&"8");
        u32::declare(&[name, "#", depth].concat(), offset, arrays);
        <[T; N]>::declare(name, offset + offset_of!(Self, room), arrays);
    }
}

/// A string of at most `N` bytes that memory can hold. It reads as a `str` does.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct ShortText<const N: usize>([u8; N]);

impl<const N: usize> ShortText<N> {
    /// Keeps as many whole characters as fit, and says whether that is all.
    pub fn set(&mut self, text: &str) -> bool {
        let end = (0..=text.len().min(N)).rfind(|end| text.is_char_boundary(*end)).unwrap_or(0);
        self.0 = [0; N];
        self.0[..end].copy_from_slice(&text.as_bytes()[..end]);
        end == text.len()
    }
}

impl<const N: usize> From<&str> for ShortText<N> {
    fn from(text: &str) -> Self {
        let mut short = Self([0; N]);
        short.set(text);
        short
    }
}

impl<const N: usize> Deref for ShortText<N> {
    type Target = str;

    fn deref(&self) -> &str {
        let bytes = self.0.split(|byte| *byte == 0).next().unwrap_or_default();
        bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()) // an earlier version may have had more room
    }
}

unsafe impl<const N: usize> Field for ShortText<N> {
    const NAME: &'static str = "text";
    const COUNT: Option<u32> = Some(N as u32);
}
