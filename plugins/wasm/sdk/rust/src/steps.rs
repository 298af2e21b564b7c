use crate::{Act, Event, EventKind, Handler, Move, Next, Npc, Vec3, RESTART};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const TIMER: &str = "(steps)";

crate::memory! {
    /// The part of an NPC's memory that the steps keep.
    pub(crate) struct Progress {
        /// The shape of the steps that it is in.
        list: u32,
        /// The number from 1 of the step that waits, or 0.
        waiting: u32,
    }
}

static HAS_MOVED: AtomicBool = AtomicBool::new(false);

/// Tells a step that walks that a handler has given another move, or stopped it.
pub(crate) fn note_move() {
    HAS_MOVED.store(true, Relaxed);
}

enum Step<P, M> {
    Call(Handler<P, M>),
    Say(&'static str),
    Walk(fn(&Npc<P, M>) -> Vec3, Move),
    Wait(f64),
    WaitBy(fn(&Npc<P, M>) -> f64),
    WaitFor(EventKind, &'static str, f64),
    Perform(&'static str, f64),
    GoTo(Next),
}

/// What a state does in turn after `enter`, as in `Steps::new().wait(1.0).say("Well?")`.
/// They end with the state, and how far each NPC has got is saved with its memory. The state's
/// handlers go on firing, but not for the event that ends a wait.
pub struct Steps<P, M> {
    /// Each step, and where its failure leads.
    list: Vec<(Step<P, M>, Next)>,
    state: &'static str,
    shape: u32,
}

impl<P, M> Default for Steps<P, M> {
    fn default() -> Self {
        Self { list: Vec::new(), state: "", shape: 0 }
    }
}

impl<P, M> Steps<P, M> {
    pub fn new() -> Self {
        Self::default()
    }

    fn add(mut self, step: Step<P, M>) -> Self {
        self.list.push((step, None));
        self
    }

    /// Runs a function, which gets the event that ended the last wait. A state that it names ends the steps.
    pub fn call(self, handler: Handler<P, M>) -> Self {
        self.add(Step::Call(handler))
    }

    /// Shows a line, and goes on at once.
    pub fn say(self, text: &'static str) -> Self {
        self.add(Step::Say(text))
    }

    /// Moves to a point. It fails if it is blocked, or if a handler gives another move.
    pub fn walk(self, goal: fn(&Npc<P, M>) -> Vec3, options: Move) -> Self {
        self.add(Step::Walk(goal, options))
    }

    pub fn wait(self, seconds: f64) -> Self {
        self.add(Step::Wait(seconds))
    }

    /// Waits for as many seconds as a function gives.
    pub fn wait_by(self, seconds: fn(&Npc<P, M>) -> f64) -> Self {
        self.add(Step::WaitBy(seconds))
    }

    /// Waits for an event with a name, or with any if that is "". It fails after a timeout, unless that is 0.
    pub fn wait_for(self, kind: EventKind, name: &'static str, timeout: f64) -> Self {
        self.add(Step::WaitFor(kind, name, timeout))
    }

    /// Starts an action that takes some seconds, and waits for its end. It fails if the action does.
    pub fn perform(self, name: &'static str, seconds: f64) -> Self {
        self.add(Step::Perform(name, seconds))
    }

    /// Changes to a state. With [`RESTART`] the steps begin again.
    pub fn go_to(self, state: impl Into<Next>) -> Self {
        self.add(Step::GoTo(state.into()))
    }

    /// Changes to a state if the step before it fails. Without it the steps go on.
    #[track_caller]
    pub fn or_else(mut self, state: impl Into<Next>) -> Self {
        self.list.last_mut().expect("or_else must follow a step").1 = state.into();
        self
    }

    /// Works out the shape: a hash, the same in each SDK, that changes when progress would no longer fit.
    pub(crate) fn in_state(self, state: &'static str) -> Self {
        let add = |hash: u32, kind: u8, name: &str| name.bytes().chain([kind]).fold(hash, |hash, byte| (hash ^ byte as u32).wrapping_mul(16777619));
        let shape = self.list.iter().fold(add(2166136261, 0, state), |hash, (step, _)| match step {
            Step::Call(_) | Step::Say(_) => add(hash, 0, ""),
            Step::Walk(..) => add(hash, 1, ""),
            Step::Wait(_) | Step::WaitBy(_) => add(hash, 2, ""),
            Step::WaitFor(kind, name, _) => add(add(hash, *kind as u8, ""), 3, name),
            Step::Perform(name, _) => add(hash, 4, name),
            Step::GoTo(_) => add(hash, 5, ""),
        });
        Self { state, shape, ..self }
    }

    /// The states that it can lead to by name.
    pub(crate) fn states(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.list.iter().filter_map(|(step, otherwise)| if let Step::GoTo(next) = step { *next } else { *otherwise })
    }

    pub(crate) fn needs(&self, kind: usize) -> bool {
        let among = |kinds: &[EventKind]| kinds.iter().any(|each| *each as usize == kind);
        among(&[EventKind::Enter, EventKind::Reloaded])
            || self.list.iter().any(|(step, _)| match step {
                Step::Walk(..) => among(&[EventKind::Arrived, EventKind::Blocked]),
                Step::Wait(_) | Step::WaitBy(_) => among(&[EventKind::Timer]),
                Step::WaitFor(awaited, ..) => among(&[*awaited, EventKind::Timer]),
                Step::Perform(..) => among(&[EventKind::Acted]),
                _ => false,
            })
    }

    pub(crate) fn handle(&self, progress: &mut Progress, own: Option<Handler<P, M>>, npc: &mut Npc<P, M>, event: &Event) -> Next {
        if event.kind == EventKind::Enter {
            *progress = Progress { list: self.shape, waiting: 0 };
        }
        let is_under_way = progress.list == self.shape && event.kind != EventKind::Exit;
        let waiting = self.list.get((progress.waiting as usize).wrapping_sub(1)).filter(|_| is_under_way).map(|(step, _)| step);
        if let Some(failed) = waiting.and_then(|step| step.ending(event)) {
            return self.resume(progress, failed, npc, event);
        }
        HAS_MOVED.store(false, Relaxed);
        if let Some(next) = own.and_then(|handler| handler(npc, event)).filter(|next| *next != self.state) {
            return Some(next);
        }
        match (event.kind, waiting) {
            (EventKind::Enter, _) => self.advance(progress, npc, event),
            (EventKind::Reloaded, _) if !is_under_way => RESTART,
            (_, Some(Step::Walk(..))) if HAS_MOVED.load(Relaxed) => self.resume(progress, true, npc, event),
            (EventKind::Acted, Some(Step::Perform(..))) => self.resume(progress, true, npc, event),
            _ => None,
        }
    }

    fn resume(&self, progress: &mut Progress, failed: bool, npc: &mut Npc<P, M>, event: &Event) -> Next {
        let (ended, otherwise) = &self.list[progress.waiting as usize - 1];
        if matches!(ended, Step::WaitFor(..)) && !failed {
            npc.cancel_timer(TIMER);
        }
        if failed && otherwise.is_some() {
            progress.waiting = 0;
            return *otherwise;
        }
        self.advance(progress, npc, event)
    }

    /// Runs the steps after the one that waited, as far as the next that waits.
    fn advance(&self, progress: &mut Progress, npc: &mut Npc<P, M>, event: &Event) -> Next {
        let first = std::mem::take(&mut progress.waiting) as usize;
        for (index, (step, _)) in self.list.iter().enumerate().skip(first) {
            if let Some(next) = step.start(npc, event) {
                return Some(next);
            }
            if !matches!(step, Step::Call(_) | Step::Say(_) | Step::GoTo(_)) {
                progress.waiting = index as u32 + 1;
                break;
            }
        }
        None
    }
}

impl<P, M> Step<P, M> {
    fn start(&self, npc: &mut Npc<P, M>, event: &Event) -> Next {
        match *self {
            Self::Call(handler) => return handler(npc, event),
            Self::GoTo(next) => return next,
            Self::Say(text) => npc.say(text, 0.0),
            Self::Walk(goal, options) => npc.move_to(goal(npc), options),
            Self::Wait(seconds) => npc.set_timer(TIMER, seconds),
            Self::WaitBy(seconds) => npc.set_timer(TIMER, seconds(npc)),
            Self::WaitFor(_, _, timeout) if timeout != 0.0 => npc.set_timer(TIMER, timeout),
            Self::WaitFor(..) => {}
            Self::Perform(name, seconds) => npc.act(name, Act { seconds: Some(seconds), ..Act::default() }),
        }
        None
    }

    /// Whether it has failed, if an event ends it.
    fn ending(&self, event: &Event) -> Option<bool> {
        let is_timer = event.kind == EventKind::Timer && event.name() == TIMER;
        match (self, event.kind) {
            (Self::Walk(..), EventKind::Arrived | EventKind::Blocked) => Some(event.kind == EventKind::Blocked),
            (Self::Wait(_) | Self::WaitBy(_), _) if is_timer => Some(false),
            (Self::WaitFor(..), _) if is_timer => Some(true),
            (Self::WaitFor(awaited, name, _), kind) if kind == *awaited && (name.is_empty() || event.name() == *name) => Some(false),
            (Self::Perform(name, _), EventKind::Acted) if event.name() == *name => Some(!event.succeeded()),
            _ => None,
        }
    }
}
