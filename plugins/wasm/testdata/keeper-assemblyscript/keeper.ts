// See keeper-go.
import { npc, remember, rememberArray, state, STAY, Value, Vec3 } from "../../sdk/assemblyscript";
export { npchost_abi_1, npchost_describe, npchost_handle } from "../../sdk/assemblyscript";

const counts = rememberArray<i16>("bag.count", 2), ids = rememberArray<u32>("bag.id", 2);
const level = remember<f32>("stats.level"), home = remember<Vec3>("home"), gold = remember<u64>("gold");

class Node {
  load: i32[] = [];
  constructor(readonly next: Node | null, readonly name: string) {}
}

function chain(length: i32): Node {
  const node = new Node(length > 0 ? chain(length - 1) : null, "n" + length.toString());
  for (let i = 0; i < 8 * length; i++) node.load.push(i);
  return node;
}

state("keep", {
  signal: (event) => {
    gold.value = 500;
    level.value = 9;
    home.value = new Vec3(1, 2, 3);
    for (let i = 0; i < 2; i++) ids[i] = 10 + i;
    for (let i = 0; i < 2; i++) counts[i] = <i16>(20 + i);
    return STAY;
  },
  tick: (event) => {
    const sizes = new Map<string, i32>();
    for (let node: Node | null = chain(<i32>event.number); node; node = node.next) sizes.set(node.name, node.load.length);
    npc.emit("churned", Value.string(sizes.keys().sort().join(",")));
    return STAY;
  },
  message: (event) => {
    gold.value += 1;
    return chain(<i32>event.number).load[-1].toString();
  },
  heard: (event) => {
    while (event.number >= 0) gold.value += chain(3).name.length;
    return STAY;
  },
});
