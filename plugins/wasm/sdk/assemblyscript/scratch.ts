// Scratch memory for what is passed to the host.

const SCRATCH_BYTES = 65536;
const scratch = memory.data(SCRATCH_BYTES, 8);
let used: usize = 0;

/** Frees the scratch memory. Each function that passes something to the host starts with this. */
export function reset(): void {
  used = 0;
}

/** Returns the address of some bytes of scratch memory. */
export function take(bytes: i32): usize {
  if (bytes > SCRATCH_BYTES - <i32>used) throw new Error("the text or data is too large");
  used += bytes;
  return scratch + used - bytes;
}

/** Returns how many bytes have been taken since an address was. */
export function since(start: usize): i32 {
  return <i32>(scratch + used - start);
}

/** Writes text as UTF-8, and returns its address. */
export function text(value: string): usize {
  const start = take(String.UTF8.byteLength(value));
  String.UTF8.encodeUnsafe(changetype<usize>(value), value.length, start);
  return start;
}

/** Resets the scratch memory and writes text. */
export function firstText(value: string): usize {
  reset();
  return text(value);
}
