import { since, take, text } from "./scratch";
import { Vec3 } from "./maths";

export enum Kind { Nil, Bool, Number, String, List, Table }

/** Plain data. Reading a value as another kind gives that kind's zero. */
export class Value {
  private scalar: f64 = 0;
  private content: string = "";
  private names: string[] | null = null;
  private items: Value[] | null = null;

  private constructor(readonly kind: Kind) {}

  static nil(): Value { return new Value(Kind.Nil); }

  static bool(b: bool): Value {
    const value = new Value(Kind.Bool);
    value.scalar = b ? 1 : 0;
    return value;
  }

  static number(n: f64): Value {
    const value = new Value(Kind.Number);
    value.scalar = n;
    return value;
  }

  static string(content: string): Value {
    const value = new Value(Kind.String);
    value.content = content;
    return value;
  }

  static list(items: Value[]): Value {
    const value = new Value(Kind.List);
    value.items = items;
    return value;
  }

  static strings(texts: string[]): Value { return Value.list(texts.map<Value>((item: string) => Value.string(item))); }

  /** An empty table, to be filled with `set`. */
  static table(): Value {
    const value = new Value(Kind.Table);
    value.names = [];
    value.items = [];
    return value;
  }

  static point(p: Vec3): Value {
    return Value.table().set("x", Value.number(p.x)).set("y", Value.number(p.y)).set("z", Value.number(p.z));
  }

  /** Sets a key of a table, and returns the table. */
  set(key: string, value: Value): Value {
    let index = this.names!.indexOf(key);
    if (index < 0) index = this.names!.push(key) - 1;
    this.items![index] = value;
    return this;
  }

  asBool(): bool { return this.kind == Kind.Bool && this.scalar != 0; }
  asNumber(): f64 { return this.kind == Kind.Number ? this.scalar : 0; }
  asString(): string { return this.content; }

  /** How many items a list has, or fields a table. */
  get length(): i32 { return this.items ? this.items!.length : 0; }

  /** A list's item or a table's value, counting from 0. */
  at(index: i32): Value { return index >= 0 && index < this.length ? this.items![index] : Value.nil(); }

  keys(): string[] { return this.names ? this.names!.slice() : []; }

  get(key: string): Value { return this.at(this.names ? this.names!.indexOf(key) : -1); }

  /** Reads [x, z], [x, y, z] or a table of x, z and perhaps y. */
  asPoint(): Vec3 | null {
    const count = this.length, listed = this.kind == Kind.List && (count == 2 || count == 3);
    const x = listed ? this.at(0) : this.get("x"), z = listed ? this.at(count - 1) : this.get("z");
    const y = listed && count == 3 ? this.at(1) : this.get("y");
    if (x.kind != Kind.Number || z.kind != Kind.Number || (y.kind != Kind.Number && y.kind != Kind.Nil)) return null;
    return new Vec3(x.scalar, y.scalar, z.scalar);
  }

  /** @internal Writes the value to scratch memory, and returns its address. */
  encode(): usize {
    const start = take(1);
    store<u8>(start, <u8>this.kind);
    if (this.kind == Kind.Bool) store<bool>(take(1), this.asBool());
    else if (this.kind == Kind.Number) store<f64>(take(8), this.scalar);
    else if (this.kind == Kind.String) encodeText(this.content);
    else if (this.items) store<i32>(take(4), this.length);
    for (let i = 0; i < this.length; i++) {
      if (this.names) encodeText(this.names![i]);
      this.at(i).encode();
    }
    return start;
  }

  /** @internal */
  static decode(at: usize): Value {
    cursor = at;
    return decodeValue();
  }
}

function encodeText(content: string): void {
  const count = take(4);
  store<i32>(count, since(text(content)));
}

let cursor: usize = 0;

function advance(bytes: i32): usize {
  cursor += bytes;
  return cursor - bytes;
}

function decodeText(): string {
  const length = load<i32>(advance(4));
  return String.UTF8.decodeUnsafe(advance(length), length);
}

function decodeValue(): Value {
  const kind = <Kind>load<u8>(advance(1));
  if (kind == Kind.Nil) return Value.nil();
  if (kind == Kind.Bool) return Value.bool(load<bool>(advance(1)));
  if (kind == Kind.Number) return Value.number(load<f64>(advance(8)));
  if (kind == Kind.String) return Value.string(decodeText());
  const items: Value[] = [], value = kind == Kind.List ? Value.list(items) : Value.table();
  for (let left = load<i32>(advance(4)); left > 0; left--) {
    if (kind == Kind.List) items.push(decodeValue());
    else value.set(decodeText(), decodeValue());
  }
  return value;
}
