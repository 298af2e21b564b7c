use crate::{host, EntityId, Path, Post, Value, Vec3, Zone};
use std::mem::size_of;

pub(crate) fn declare<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) {
    let table = Value::table(fields).encode();
    host::declare(table.as_ptr(), table.len());
}

/// A parameter that is a list, a table or of any type.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Data(u32);

impl Data {
    pub fn read(self) -> Value {
        // SAFETY: the host writes no more than the capacity that it is given.
        Value::fetch(|out, capacity| unsafe { host::param(self.0, out, capacity) })
    }
}

/// A parameter that is a string.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Text(Data);

impl Text {
    /// The string, or "" if the scene gives none.
    pub fn read(self) -> String {
        self.0.read().as_str().unwrap_or_default().into()
    }
}

/// A type that a parameter can have.
///
/// # Safety
/// Its layout must be the one that the host writes for `NAME`.
pub unsafe trait ParamType {
    const NAME: &'static str;
}

/// A type that an NPC's memory can hold: a number, a boolean, a point, an array, a
/// [`BoundedList`](crate::BoundedList), a [`ShortText`](crate::ShortText), or a struct made by [`memory!`](crate::memory).
///
/// # Safety
/// It must be plain bytes, with no pointers.
pub unsafe trait Field: Sized {
    const NAME: &'static str;
    const COUNT: Option<u32> = None;

    /// `arrays` holds the count and the stride of each array round the value.
    #[doc(hidden)]
    fn declare(name: &str, offset: usize, arrays: &[(u32, u32)]) {
        let own = Self::COUNT.map(|count| (count, size_of::<Self>() as u32 / count.max(1)));
        let all = || arrays.iter().copied().chain(own);
        declare([
            ("field", name.into()),
            ("type", Self::NAME.into()),
            ("offset", (offset as u32).into()),
            ("count", all().map(|array| array.0).collect()),
            ("stride", all().map(|array| array.1).collect()),
        ]);
    }
}

/// The name of a struct's field, inside whatever holds the struct.
#[doc(hidden)]
pub fn field_name(outer: &str, field: &str) -> String {
    [outer, if outer.is_empty() { "" } else { "." }, field.trim_start_matches("r#")].concat()
}

macro_rules! name_types {
    ($role:ident: $($type:ty = $name:literal),*) => {$(
        unsafe impl $role for $type {
            const NAME: &'static str = $name;
        }
    )*};
}

name_types!(ParamType: bool = "boolean", f64 = "number", i64 = "integer", Vec3 = "point", Text = "string",
    Data = "any", Path = "path", Zone = "zone", Post = "post");
name_types!(Field: bool = "bool", u8 = "u8", u16 = "u16", u32 = "u32", u64 = "u64", i8 = "i8", i16 = "i16",
    i32 = "i32", i64 = "i64", f32 = "f32", f64 = "f64", Vec3 = "point", EntityId = "u32");

unsafe impl<T: Field, const N: usize> Field for [T; N] {
    const NAME: &'static str = T::NAME;

    fn declare(name: &str, offset: usize, arrays: &[(u32, u32)]) {
        T::declare(name, offset, &[arrays, &[(N as u32, size_of::<T>() as u32)]].concat());
    }
}

/// A parameter's declaration. [`params!`](crate::params) calls its methods.
pub struct Param(Vec<(&'static str, Value)>);

impl Param {
    #[doc(hidden)]
    pub fn new<T: ParamType>(name: &str, offset: usize, help: &str) -> Self {
        Self(vec![("param", name.trim_start_matches("r#").into()), ("offset", (offset as u32).into())]).with("type", T::NAME).with("help", help.trim())
    }

    fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.0.retain(|field| field.0 != key);
        self.0.push((key, value.into()));
        self
    }

    pub fn default(self, value: impl Into<Value>) -> Self {
        self.with("default", value)
    }

    pub fn min(self, least: impl Into<f64>) -> Self {
        self.with("min", least.into())
    }

    pub fn max(self, greatest: impl Into<f64>) -> Self {
        self.with("max", greatest.into())
    }

    pub fn required(self) -> Self {
        self.with("required", true)
    }

    pub fn choices<const N: usize>(self, choices: [&str; N]) -> Self {
        self.with("choices", choices)
    }

    /// Makes a [`Data`] parameter a list of `T`.
    pub fn list_of<T: ParamType>(self) -> Self {
        self.with("type", "list").with("of", T::NAME)
    }

    /// Makes a [`Data`] parameter a table of `T`.
    pub fn table_of<T: ParamType>(self) -> Self {
        self.with("type", "table").with("of", T::NAME)
    }

    #[doc(hidden)]
    pub fn declare(self) {
        declare(self.0);
    }
}

/// A struct made by [`params!`](crate::params), or `()`.
///
/// # Safety
/// Zero bytes must be a valid value of it.
pub unsafe trait Params {
    fn declare() {}
}

/// A struct made by [`memory!`](crate::memory), or `()`.
///
/// # Safety
/// Zero bytes must be a valid value of it, and it must hold no pointers.
pub unsafe trait Memory {
    fn declare() {}
}

unsafe impl Params for () {}
unsafe impl Memory for () {}

/// Declares the parameters. A doc comment is the help, and the methods of [`Param`]
/// follow in brackets: `speed: f64 [default(2.2), min(0)],`.
#[macro_export]
macro_rules! params {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $help:literal])* $field:ident: $type:ty $([$($option:ident $(::<$item:ty>)? ($($argument:expr)?)),*])?),* $(,)?
    }) => {
        $(#[$meta])* $vis struct $name { $($(#[doc = $help])* pub $field: $type),* }

        unsafe impl $crate::Params for $name {
            fn declare() {$(
                $crate::Param::new::<$type>(stringify!($field), ::core::mem::offset_of!(Self, $field), concat!($($help),*))
                    $($(.$option $(::<$item>)? ($($argument)?))*)?.declare();
            )*}
        }
    };
}

/// Declares what each NPC remembers. It starts as zero, and the host saves it.
/// It passes from one version of the plugin to another by the names of its fields.
/// A struct made in this way can be a field of another, or an array's item.
#[macro_export]
macro_rules! memory {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty),* $(,)? }) => {
        $(#[$meta])* #[repr(C)] $vis struct $name { $($(#[$doc])* pub $field: $type),* }

        unsafe impl $crate::Field for $name {
            const NAME: &'static str = stringify!($name);

            fn declare(_name: &str, _offset: usize, _arrays: &[(u32, u32)]) {$(
                let name = $crate::field_name(_name, stringify!($field));
                <$type as $crate::Field>::declare(&name, _offset + ::core::mem::offset_of!(Self, $field), _arrays);
            )*}
        }

        unsafe impl $crate::Memory for $name {
            fn declare() {
                <Self as $crate::Field>::declare("", 0, &[]);
            }
        }
    };
}
