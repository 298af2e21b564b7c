// Views of the host's records, whose layouts are fixed. Each record ends in a name.

import { Vec3 } from "./maths";
import { Value } from "./value";

export enum EventKind { Enter, Exit, Lost, Seen, Far, Near, Heard, Signal, Message, Arrived, Blocked, Timer, Tick, Reloaded }
export enum Reason { None, Range, Angle, Hidden, Gone, Unreachable, Stuck, Nearest }

/** Names a player or an NPC. */
export type EntityId = u32;
export const NOBODY: EntityId = 0;

const NAME_BYTES = 136;

/** @internal */
export function recordBytes<T>(): i32 { return <i32>offsetof<T>() + NAME_BYTES; }

function nameOf<T>(record: T, length: u32): string {
  return String.UTF8.decodeUnsafe(changetype<usize>(record) + offsetof<T>(), length);
}

/** What an NPC knows of another body. It is overwritten by the next query or call. */
@unmanaged
export class Entity {
  private size: u32;
  readonly id: EntityId;
  readonly player: bool;
  /** In sight now, as opposed to only watched or nearby. */
  readonly seen: bool;
  private hasGoal: bool;
  private nameLength: u32;
  private x: f64; private y: f64; private z: f64;
  readonly distance: f64;
  private goalX: f64; private goalY: f64; private goalZ: f64;

  get name(): string { return nameOf(this, this.nameLength); }
  get position(): Vec3 { return new Vec3(this.x, this.y, this.z); }
  /** Where another NPC is walking to. Only `nearby` tells. */
  get goal(): Vec3 | null { return this.hasGoal ? new Vec3(this.goalX, this.goalY, this.goalZ) : null; }
}

/** Something that happened to an NPC. Its entity and its data lie after it. */
@unmanaged
export class Event {
  private size: u32;
  readonly kind: EventKind;
  /** @internal */
  readonly state: i32;
  readonly reason: Reason;
  private x: f64; private y: f64; private z: f64;
  readonly number: f64;
  private dataLength: u32;
  private nameLength: u32;

  /** The name of the timer, watch, noise, signal, message or other state. */
  get name(): string { return nameOf(this, this.nameLength); }
  get at(): Vec3 { return new Vec3(this.x, this.y, this.z); }
  get entity(): Entity { return changetype<Entity>(changetype<usize>(this) + recordBytes<Event>()); }
  /** The payload of a signal or a message. */
  get data(): Value {
    return this.dataLength ? Value.decode(changetype<usize>(this.entity) + recordBytes<Entity>()) : Value.nil();
  }
}

/** The NPC's own body. */
@unmanaged
export class Body {
  private size: u32;
  readonly id: EntityId;
  private x: f64; private y: f64; private z: f64;
  readonly facing: f64;
  private homeX: f64; private homeY: f64; private homeZ: f64;
  readonly homeFacing: f64;
  readonly radius: f64;
  private nameLength: u32;
  private unused: u32;

  get name(): string { return nameOf(this, this.nameLength); }
  get position(): Vec3 { return new Vec3(this.x, this.y, this.z); }
  get home(): Vec3 { return new Vec3(this.homeX, this.homeY, this.homeZ); }
}

/** A named place, and one of its points. It is overwritten when the next one is read. */
@unmanaged
export class Marker {
  private size: u32;
  private kind: u32;
  /** How many points it has, or 0 if there is no such marker. */
  readonly count: u32;
  private idLength: u32;
  private x: f64; private y: f64; private z: f64;
  readonly radius: f64;
  readonly facing: f64;

  get id(): string { return nameOf(this, this.idLength); }
  /** The point asked for, a zone's centre or a post's place. */
  get point(): Vec3 { return new Vec3(this.x, this.y, this.z); }
}
