import { math } from "./imports";
import { MathFunction } from "./records";

/** A point or a direction. The ground is x and z, and y is up. */
export class Vec3 {
  constructor(readonly x: f64 = 0, readonly y: f64 = 0, readonly z: f64 = 0) {}

  add(other: Vec3): Vec3 { return new Vec3(this.x + other.x, this.y + other.y, this.z + other.z); }
  sub(other: Vec3): Vec3 { return new Vec3(this.x - other.x, this.y - other.y, this.z - other.z); }
  scale(k: f64): Vec3 { return new Vec3(this.x * k, this.y * k, this.z * k); }

  /** The distance on the ground. */
  distance(other: Vec3): f64 {
    const dx = other.x - this.x, dz = other.z - this.z;
    return sqrt(dx * dx + dz * dz);
  }

  /** @internal */
  static load(at: usize): Vec3 { return new Vec3(load<f64>(at), load<f64>(at, 8), load<f64>(at, 16)); }

  /** @internal */
  store(at: usize): void {
    store<f64>(at, this.x);
    store<f64>(at, this.y, 8);
    store<f64>(at, this.z, 16);
  }
}

/**
 * The host's portable maths, which agrees to the bit with every other language.
 * Facings are in degrees, and other angles in radians.
 */
export namespace maths {
  export function sin(x: f64): f64 { return math(MathFunction.Sin, x, 0); }
  export function cos(x: f64): f64 { return math(MathFunction.Cos, x, 0); }
  export function tan(x: f64): f64 { return math(MathFunction.Tan, x, 0); }
  export function asin(x: f64): f64 { return math(MathFunction.Asin, x, 0); }
  export function acos(x: f64): f64 { return math(MathFunction.Acos, x, 0); }
  export function atan2(y: f64, x: f64): f64 { return math(MathFunction.Atan2, y, x); }
  export function exp(x: f64): f64 { return math(MathFunction.Exp, x, 0); }
  export function ln(x: f64): f64 { return math(MathFunction.Ln, x, 0); }
  export function log10(x: f64): f64 { return math(MathFunction.Log10, x, 0); }
  export function pow(x: f64, y: f64): f64 { return math(MathFunction.Pow, x, y); }
  export function mod(x: f64, y: f64): f64 { return math(MathFunction.Remainder, x, y); }
  export function bearing(direction: Vec3): f64 { return math(MathFunction.Bearing, direction.x, direction.z); }
  export function direction(facing: f64): Vec3 { return new Vec3(math(MathFunction.DirectionX, facing, 0), 0, math(MathFunction.DirectionZ, facing, 0)); }
  export function wrapDegrees(degrees: f64): f64 { return math(MathFunction.WrapDegrees, degrees, 0); }
  export function turnBetween(from: f64, to: f64): f64 { return math(MathFunction.TurnBetween, from, to); }
}
