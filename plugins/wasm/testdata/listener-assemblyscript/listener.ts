// See listener-go.
import { remember, state, STAY } from "../../sdk/assemblyscript";
export { npchost_abi_1, npchost_describe, npchost_handle } from "../../sdk/assemblyscript";

const heard = remember<i32>("heard");

state("listen", {
  signal: (event) => {
    if (event.name == "go") heard.value = 1;
    if (event.name == "buy") heard.value += 2;
    if (event.name == "damaged") heard.value *= 3;
    if (event.name == "quest_completed") heard.value -= 4;
    if (event.name == "the_bell_of_the_north_tower_has_rung") heard.value ^= 5;
    if (event.name != "trade") return STAY;
    if (event.data.get("item").asString() == "sword" && event.data.get("quantity").asNumber() > 5) throw new Error("sold out");
    return STAY;
  },
});
