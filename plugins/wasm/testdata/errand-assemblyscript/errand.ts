// See errand-go.
import { Event, EventKind, npc, on, remember, rememberList, rememberText, RESTART, state, STAY, Steps, Vec3 } from "../../sdk/assemblyscript";
export { npchost_abi_1, npchost_describe, npchost_handle } from "../../sdk/assemblyscript";

const word = rememberText("word", 8);
const marks = rememberList<i32>("marks", 3);
const reloads = remember<u32>("reloads");

function door(): Vec3 { return new Vec3(5.5, 0, 0.5); }

function note(event: Event): string {
  word.value = event.data.asString();
  npc.say(word.value);
  return STAY;
}

function obey(event: Event): string {
  const n = <i32>event.data.asNumber(), name = event.name;
  if (name == "again") return RESTART;
  if (name == "halt") npc.stop();
  else if (name == "push") { if (!marks.push(n)) npc.say("Full."); }
  else if (name == "evict") marks.pushEvicting(n);
  else if (name == "clear") marks.clear();
  else if (name == "remove") marks.remove(n);
  else if (name == "throw") throw new Error("no"); // fault
  else if (name == "console") {
    console.warn(Date.now().toString());
    console.error("bad");
    console.assert(n > 0, "n");
  } else npc.say("Not now.");
  return STAY;
}

state("errand", { signal: obey, steps: new Steps()
  .walk(door, { speed: 5 }).orElse("stuck")
  .perform("knock", 0.5)
  .waitFor(EventKind.Signal, "go", 2).orElse("bored")
  .call(note)
  .wait(0.5)
  .say("At last.")
  .goTo("done"),
});
state("stuck", {});
state("bored", { steps: new Steps().waitBy(() => 1).say("Ho hum.").goTo(RESTART) });
state("done", {});
on({
  reloaded: () => {
    reloads.value++;
    return STAY;
  },
  signal: () => "errand",
});
