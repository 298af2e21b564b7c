//! The host's portable maths, which agrees to the bit with every other language.
//! Facings are in degrees, and other angles in radians.

use crate::host;
use crate::records::MathFunction;
use std::ops::{Add, Mul, Sub};

/// A point or a direction. The ground is x and z, and y is up.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Vec3 {
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The distance on the ground.
    pub fn distance(self, other: Self) -> f64 {
        let d = other - self;
        (d.x * d.x + d.z * d.z).sqrt()
    }
}

impl Add for Vec3 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f64> for Vec3 {
    type Output = Self;
    fn mul(self, k: f64) -> Self {
        Self::new(self.x * k, self.y * k, self.z * k)
    }
}

macro_rules! functions {
    ($($which:ident $name:ident($a:ident $(, $b:ident)?))*) => {$(
        pub fn $name($a: f64 $(, $b: f64)?) -> f64 {
            host::math(MathFunction::$which, $a, [$($b,)? 0.0][0])
        }
    )*};
}

functions! {
    Sin sin(x) Cos cos(x) Tan tan(x) Asin asin(x) Acos acos(x) Atan2 atan2(y, x) Exp exp(x) Ln ln(x) Log10 log10(x)
    Pow pow(x, y) Remainder remainder(x, y) WrapDegrees wrap_degrees(degrees) TurnBetween turn_between(from, to)
}

/// The facing that looks along a direction.
pub fn bearing(direction: Vec3) -> f64 {
    host::math(MathFunction::Bearing, direction.x, direction.z)
}

/// The unit vector of a facing.
pub fn direction(facing: f64) -> Vec3 {
    Vec3::new(host::math(MathFunction::DirectionX, facing, 0.0), 0.0, host::math(MathFunction::DirectionZ, facing, 0.0))
}
