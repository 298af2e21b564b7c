import { bytesOf, declareField, Field, read, remember, write } from "./declare";
import { Value } from "./value";

/** A list in the current NPC's memory. */
export class ListField<T> {
  constructor(private used: Field<u32>, private address: usize, readonly capacity: i32) {}

  /** How many items it has. An earlier version may have had room for more. */
  get length(): i32 { return <i32>min(this.used.value, <u32>this.capacity); }
  @operator("[]") get(index: i32): T { return read<T>(this.place(index)); }
  @operator("[]=") set(index: i32, value: T): void { write<T>(this.place(index), value); }

  /** Adds an item at the end, and says whether there was room. */
  push(item: T): bool {
    const length = this.length;
    if (length == this.capacity) return false;
    this.used.value = length + 1;
    this.set(length, item);
    return true;
  }

  /** Adds an item at the end, and makes room by dropping the first. */
  pushEvicting(item: T): void {
    if (this.length == this.capacity && this.capacity > 0) this.remove(0);
    this.push(item);
  }

  /** Takes out the item at an index, and keeps the rest in order. */
  remove(index: i32): void {
    const at = this.place(index), last = this.place(this.length - 1);
    memory.copy(at, at + bytesOf<T>(), last - at);
    memory.fill(last, 0, bytesOf<T>());
    this.used.value = this.length - 1;
  }

  clear(): void {
    memory.fill(this.address, 0, this.capacity * bytesOf<T>());
    this.used.value = 0;
  }

  private place(index: i32): usize {
    if (<u32>index >= <u32>this.length) throw new RangeError(`there is no item ${index} in a list of ${this.length}`);
    return this.address + index * bytesOf<T>();
  }
}

/** Like `remember`, for a list of at most so many numbers, booleans or Vec3. */
export function rememberList<T>(name: string, capacity: i32): ListField<T> {
  const used = remember<u32>(name + "#");
  return new ListField<T>(used, declareField<T>(name, capacity, Value.table().set("count", Value.number(capacity))), capacity);
}

/** Returns where the last whole character ends in some bytes of UTF-8, none of them zero. */
function wholeEnd(at: usize, bytes: i32): i32 {
  let start = bytes - 1;
  while (start > 0 && (load<u8>(at + start) & 0xc0) == 0x80) start--;
  if (start < 0) return 0;
  const needs = clz<u32>(~(<u32>load<u8>(at + start) << 24)); // a first byte has a leading one for each byte
  return start + <i32>needs > bytes ? start : bytes;
}

/** A string in the current NPC's memory. Setting it keeps as many whole characters as fit. */
export class TextField {
  constructor(private address: usize, readonly capacity: i32) {}

  get value(): string {
    let bytes = 0;
    while (bytes < this.capacity && load<u8>(this.address + bytes)) bytes++;
    return String.UTF8.decodeUnsafe(this.address, wholeEnd(this.address, bytes));
  }

  set value(text: string) {
    const encoded = String.UTF8.encode(text);
    const bytes = wholeEnd(changetype<usize>(encoded), min(encoded.byteLength, this.capacity));
    memory.fill(this.address, 0, this.capacity);
    memory.copy(this.address, changetype<usize>(encoded), bytes);
  }
}

/** Like `remember`, for a string of at most so many bytes. */
export function rememberText(name: string, bytes: i32): TextField {
  return new TextField(declareField<u8>(name, bytes, Value.table().set("count", Value.number(bytes)), "text"), bytes);
}
