import * as host from "./imports";
import { Vec3 } from "./maths";
import { readMarker } from "./npc";
import { Marker } from "./records";
import { reset, since, take } from "./scratch";
import { Value } from "./value";

const RECORD_BYTES = 16384;

/** @internal A record that the host fills before each call. */
export class Room {
  used: i32 = 0;
  constructor(readonly start: usize) {}

  /** Sets aside room for a T, or for several, and returns its offset. */
  add<T>(count: i32 = 1): i32 {
    const offset = this.used;
    this.used += count * bytesOf<T>();
    if (this.used > RECORD_BYTES) throw new Error("too much memory or too many parameters are declared");
    return offset;
  }
}

/** @internal */
export const paramRoom = new Room(memory.data(RECORD_BYTES, 8));
/** @internal */
export const memoryRoom = new Room(memory.data(RECORD_BYTES, 8));

/** @internal */
export function sendDeclaration(table: Value): void {
  reset();
  const at = table.encode();
  host.declare_(at, since(at));
}

function isPoint<T>(): bool {
  if (isReference<T>()) {
    if (idof<T>() != idof<Vec3>()) ERROR("only numbers, booleans and Vec3 can be stored");
  }
  return isReference<T>();
}

/** @internal */
export function bytesOf<T>(): i32 { return isPoint<T>() ? 24 : <i32>sizeof<T>(); }

/** @internal */
export function read<T>(at: usize): T {
  if (isReference<T>()) return changetype<T>(Vec3.load(at));
  return load<T>(at);
}

/** @internal */
export function write<T>(at: usize, value: T): void {
  if (isReference<T>()) changetype<Vec3>(value).store(at);
  else store<T>(at, value);
}

/** A part of the current NPC's memory. */
export class Field<T> {
  constructor(private address: usize) {}
  get value(): T { return read<T>(this.address); }
  set value(value: T) { write<T>(this.address, value); }
}

/** An array in the current NPC's memory. */
export class ArrayField<T> {
  constructor(private address: usize, readonly length: i32) {}
  @operator("[]") get(index: i32): T { return read<T>(this.place(index)); }
  @operator("[]=") set(index: i32, value: T): void { write<T>(this.place(index), value); }

  private place(index: i32): usize {
    if (<u32>index >= <u32>this.length) throw new RangeError("the index is outside the memory's array");
    return this.address + index * bytesOf<T>();
  }
}

/** @internal */
export function declareField<T>(name: string, count: i32, declaration: Value, type: string = isPoint<T>() ? "point" : nameof<T>()): usize {
  const offset = memoryRoom.add<T>(count);
  sendDeclaration(declaration.set("field", Value.string(name))
    .set("type", Value.string(type)).set("offset", Value.number(offset)));
  return memoryRoom.start + offset;
}

/** Declares a number, a boolean or a Vec3 that each NPC remembers. It starts as zero, and the host saves it. */
export function remember<T>(name: string): Field<T> { return new Field<T>(declareField<T>(name, 1, Value.table())); }

/** Like `remember`, for an array. */
export function rememberArray<T>(name: string, length: i32): ArrayField<T> {
  return new ArrayField<T>(declareField<T>(name, length, Value.table().set("count", Value.number(length))), length);
}

/** What a parameter accepts. */
export class ParamOptions {
  help: string = "";
  fallback: Value | null = null;
  required: bool = false;
  min: f64 = -Infinity;
  max: f64 = Infinity;
  choices: string[] = [];
  /** The type of a list's items or a table's values, such as "number". */
  itemType: string = "";
}

function declareParam<T>(name: string, type: string, options: ParamOptions): usize {
  const offset = paramRoom.add<T>(), fallback = options.fallback;
  const table = Value.table().set("param", Value.string(name)).set("type", Value.string(type))
    .set("offset", Value.number(offset)).set("help", Value.string(options.help))
    .set("required", Value.bool(options.required)).set("choices", Value.strings(options.choices));
  if (fallback) table.set("default", fallback);
  if (isFinite(options.min)) table.set("min", Value.number(options.min));
  if (isFinite(options.max)) table.set("max", Value.number(options.max));
  if (options.itemType.length) table.set("of", Value.string(options.itemType));
  sendDeclaration(table);
  return paramRoom.start + offset;
}

/** A parameter of the current NPC. */
export class Param<T> {
  constructor(private address: usize) {}
  get value(): T { return read<T>(this.address); }
}

/** A parameter that is a string, a list, a table or of any type. */
export class DataParam {
  constructor(private address: usize) {}

  get value(): Value {
    reset();
    const at = take(RECORD_BYTES);
    host.param(load<u32>(this.address), at, RECORD_BYTES);
    return Value.decode(at);
  }
}

/** A parameter that names a path, a zone or a post. */
export class MarkerParam {
  constructor(private address: usize) {}
  /** The marker with its point at index, modulo their number. */
  read(index: i64 = 0): Marker { return readMarker(load<u32>(this.address), index); }
}

/** Declares parameters. */
export namespace param {
  export function boolean(name: string, o: ParamOptions): Param<bool> { return new Param<bool>(declareParam<bool>(name, "boolean", o)); }
  export function number(name: string, o: ParamOptions): Param<f64> { return new Param<f64>(declareParam<f64>(name, "number", o)); }
  export function integer(name: string, o: ParamOptions): Param<i64> { return new Param<i64>(declareParam<i64>(name, "integer", o)); }
  export function point(name: string, o: ParamOptions): Param<Vec3> { return new Param<Vec3>(declareParam<Vec3>(name, "point", o)); }
  export function text(name: string, o: ParamOptions): DataParam { return new DataParam(declareParam<u32>(name, "string", o)); }
  export function list(name: string, o: ParamOptions): DataParam { return new DataParam(declareParam<u32>(name, "list", o)); }
  export function table(name: string, o: ParamOptions): DataParam { return new DataParam(declareParam<u32>(name, "table", o)); }
  export function any(name: string, o: ParamOptions): DataParam { return new DataParam(declareParam<u32>(name, "any", o)); }
  export function path(name: string, o: ParamOptions): MarkerParam { return new MarkerParam(declareParam<u32>(name, "path", o)); }
  export function zone(name: string, o: ParamOptions): MarkerParam { return new MarkerParam(declareParam<u32>(name, "zone", o)); }
  export function post(name: string, o: ParamOptions): MarkerParam { return new MarkerParam(declareParam<u32>(name, "post", o)); }
}
