import { Handler, RESTART, STAY, StepList } from "./behaviour";
import { Field, remember } from "./declare";
import { Vec3 } from "./maths";
import { Move, moves, npc } from "./npc";
import { Event, EventKind, Reason } from "./records";
import { firstText, since } from "./scratch";

const TIMER = "(steps)";

enum StepKind { Call, Walk, Wait, WaitFor, Perform, GoTo }

class Step {
  /** The line to say, or the name of the event or the action. */
  text: string = "";
  seconds: f64 = 0;
  awaited: EventKind = EventKind.Timer;
  handler: Handler | null = null;
  goal: (() => Vec3) | null = null;
  move: Move | null = null;
  secondsBy: (() => f64) | null = null;
  /** Where a failure, or a GoTo, leads. */
  next: string = STAY;

  constructor(readonly kind: StepKind) {}

  get waits(): bool { return this.kind != StepKind.Call && this.kind != StepKind.GoTo; }

  start(event: Event): string {
    const handler = this.handler, goal = this.goal, secondsBy = this.secondsBy;
    if (handler) return handler(event);
    if (goal) npc.moveTo(goal(), this.move!);
    else if (this.kind == StepKind.GoTo) return this.next;
    else if (this.kind == StepKind.Call) npc.say(this.text);
    else if (this.kind == StepKind.Perform) npc.act(this.text, { seconds: this.seconds });
    else if (secondsBy) npc.setTimer(TIMER, secondsBy());
    else if (this.kind == StepKind.Wait || this.seconds != 0) npc.setTimer(TIMER, this.seconds);
    return STAY;
  }

  needs(kind: EventKind): bool {
    if (this.kind == StepKind.Walk) return kind == EventKind.Arrived || kind == EventKind.Blocked;
    if (this.kind == StepKind.Perform) return kind == EventKind.Acted;
    return this.waits && (kind == this.awaited || kind == EventKind.Timer);
  }

  isEndedBy(event: Event): bool {
    if (!this.needs(event.kind)) return false;
    if (this.kind == StepKind.Walk || isStepTimer(event)) return true;
    if (this.kind == StepKind.Perform) return event.name == this.text;
    return this.kind == StepKind.WaitFor && event.kind == this.awaited && (this.text == "" || event.name == this.text);
  }

  failsBy(event: Event): bool {
    if (this.kind == StepKind.WaitFor) return isStepTimer(event);
    return event.kind == EventKind.Blocked || (event.kind == EventKind.Acted && event.reason != Reason.None);
  }
}

function isStepTimer(event: Event): bool { return event.kind == EventKind.Timer && event.name == TIMER; }

/** The part of the current NPC's memory that the steps keep. */
class Progress {
  /** The shape of the steps that it is in. */
  list: Field<u32> = remember<u32>("(steps).list");
  /** The number from 1 of the step that waits, or 0. */
  waiting: Field<u32> = remember<u32>("(steps).waiting");
}

let progress: Progress | null = null;

function hashed(hash: u32, kind: i32, name: string): u32 {
  const at = firstText(name);
  for (let i = 0; i < since(at); i++) hash = (hash ^ load<u8>(at + i)) * 16777619;
  return (hash ^ <u32>kind) * 16777619;
}

/**
 * What a state does in turn after enter, as in `new Steps().wait(1).say("Well?")`. They end with
 * the state, and how far each NPC has got is saved with its memory. The state's handlers go on
 * firing, but not for the event that ends a wait.
 */
export class Steps extends StepList {
  private list: Step[] = [];
  private shape: u32 = 0;

  private add(kind: StepKind, text: string = "", seconds: f64 = 0): Step {
    const step = new Step(kind);
    step.text = text;
    step.seconds = seconds;
    this.list.push(step);
    return step;
  }

  /** Runs a function, which gets the event that ended the last wait. A state that it names ends the steps. */
  call(handler: Handler): Steps {
    this.add(StepKind.Call).handler = handler;
    return this;
  }

  /** Shows a line, and goes on at once. */
  say(text: string): Steps {
    this.add(StepKind.Call, text);
    return this;
  }

  /** Moves to a point. It fails if it is blocked, or if a handler gives another move. */
  walk(goal: () => Vec3, move: Move = new Move()): Steps {
    const step = this.add(StepKind.Walk);
    step.goal = goal;
    step.move = move;
    return this;
  }

  wait(seconds: f64): Steps {
    this.add(StepKind.Wait, "", seconds);
    return this;
  }

  /** Waits for as many seconds as a function gives. */
  waitBy(seconds: () => f64): Steps {
    this.add(StepKind.Wait).secondsBy = seconds;
    return this;
  }

  /** Waits for an event with a name, or with any if that is "". It fails after a timeout, unless that is 0. */
  waitFor(kind: EventKind, name: string = "", timeout: f64 = 0): Steps {
    this.add(StepKind.WaitFor, name, timeout).awaited = kind;
    return this;
  }

  /** Starts an action that takes some seconds, and waits for its end. It fails if the action does. */
  perform(name: string, seconds: f64 = 1): Steps {
    this.add(StepKind.Perform, name, seconds);
    return this;
  }

  /** Changes to a state. With RESTART the steps begin again. */
  goTo(state: string): Steps {
    this.add(StepKind.GoTo).next = state;
    return this;
  }

  /** Changes to a state if the step before it fails. Without it the steps go on. */
  orElse(state: string): Steps {
    if (!this.list.length) throw new Error("orElse must follow a step");
    this.list[this.list.length - 1].next = state;
    return this;
  }

  /** @internal The shape is a hash, the same in each SDK, that changes when progress would no longer fit. */
  prepare(state: string, checkState: (name: string) => i32): void {
    if (!progress) progress = new Progress();
    this.shape = hashed(2166136261, 0, state);
    for (let i = 0; i < this.list.length; i++) {
      const step = this.list[i];
      checkState(step.next);
      if (step.kind == StepKind.WaitFor) this.shape = hashed(this.shape, step.awaited, "");
      this.shape = hashed(this.shape, step.kind, step.waits ? step.text : "");
    }
  }

  /** @internal */
  needs(kind: EventKind): bool {
    for (let i = 0; i < this.list.length; i++) if (this.list[i].needs(kind)) return true;
    return kind == EventKind.Enter || kind == EventKind.Reloaded;
  }

  /** @internal */
  handle(state: string, own: Handler | null, event: Event): string {
    const list = progress!.list, at = progress!.waiting, movesBefore = moves;
    if (event.kind == EventKind.Enter) {
      list.value = this.shape;
      at.value = 0;
    }
    const isWaiting = list.value == this.shape && at.value - 1 < <u32>this.list.length && event.kind != EventKind.Exit;
    const waiting = isWaiting ? this.list[at.value - 1] : null;
    if (waiting && waiting.isEndedBy(event)) return this.resume(waiting, waiting.failsBy(event), event);
    const next = own ? own(event) : STAY;
    if (next != STAY && next != state) return next;
    if (event.kind == EventKind.Enter) return this.advance(event);
    if (event.kind == EventKind.Reloaded && list.value != this.shape) return RESTART;
    if (!waiting) return STAY;
    const isReplaced = waiting.kind == StepKind.Walk ? moves != movesBefore : waiting.kind == StepKind.Perform && event.kind == EventKind.Acted;
    return isReplaced ? this.resume(waiting, true, event) : STAY;
  }

  private resume(ended: Step, failed: bool, event: Event): string {
    if (ended.kind == StepKind.WaitFor && !failed) npc.cancelTimer(TIMER);
    if (!failed || ended.next == STAY) return this.advance(event);
    progress!.waiting.value = 0;
    return ended.next;
  }

  /** Runs the steps after the one that waited, as far as the next that waits. */
  private advance(event: Event): string {
    const at = progress!.waiting, first = <i32>at.value;
    at.value = 0;
    for (let i = first; i < this.list.length; i++) {
      const next = this.list[i].start(event);
      if (next != STAY) return next;
      if (!this.list[i].waits) continue;
      at.value = i + 1;
      break;
    }
    return STAY;
  }
}
