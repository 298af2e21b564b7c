use crate::declare::declare;
use crate::records::{FrameRecord, EVENT_NAMES};
use crate::steps::Progress;
use crate::{host, Event, EventKind, Field, Memory, Npc, Params, Reason, Steps, Value};
use std::mem::{offset_of, size_of, zeroed};

/// A handler's answer: the name of the next state, or `None` to stay.
pub type Next = Option<&'static str>;

/// The answer that leaves the current state and enters it anew.
pub const RESTART: Next = Some("\0restart");

/// Answers an event.
pub type Handler<P, M> = fn(&mut Npc<P, M>, &Event) -> Next;

/// One state and its handlers. The plugin is not called for other events.
pub struct State<P, M> {
    name: &'static str,
    lines: &'static [&'static str],
    handlers: [Option<Handler<P, M>>; EventKind::COUNT],
    steps: Option<Steps<P, M>>,
}

/// A state with no name, for [`Behaviour::on`].
impl<P, M> Default for State<P, M> {
    fn default() -> Self {
        Self::new("")
    }
}

impl<P, M> State<P, M> {
    pub fn new(name: &'static str) -> Self {
        Self { name, lines: &[], handlers: [None; EventKind::COUNT], steps: None }
    }

    /// What it may say on entering when no model gives a line.
    pub fn lines(self, lines: &'static [&'static str]) -> Self {
        Self { lines, ..self }
    }

    /// What it does after `enter`.
    pub fn steps(self, steps: Steps<P, M>) -> Self {
        Self { steps: Some(steps.in_state(self.name)), ..self }
    }

    fn handles(&self) -> Value {
        let is_handled = |kind: &usize| self.handlers[*kind].is_some() || self.steps.as_ref().is_some_and(|steps| steps.needs(*kind));
        (0..EventKind::COUNT).filter(is_handled).map(|kind| EVENT_NAMES[kind]).collect()
    }

    pub(crate) fn on(mut self, kind: EventKind, handler: Handler<P, M>) -> Self {
        self.handlers[kind as usize] = Some(handler);
        self
    }
}

/// Describes a plugin.
pub struct Behaviour<P, M> {
    pub help: &'static str,
    /// The conformance profile that it claims.
    pub profile: &'static str,
    /// The author's number for the shape of `M`.
    pub memory_version: u32,
    /// May list "heard" and "message", if only the last of a tick's matters.
    pub latest: &'static [&'static str],
    /// The default for its NPCs.
    pub opens_doors: bool,
    /// The state that an NPC starts in. The default is the first.
    pub initial: &'static str,
    pub states: Vec<State<P, M>>,
}

impl<P, M> Default for Behaviour<P, M> {
    fn default() -> Self {
        Self { help: "", profile: "", memory_version: 0, latest: &[], opens_doors: false, initial: "", states: Vec::new() }
    }
}

impl<P, M> Behaviour<P, M> {
    /// Gives each state the handlers for the events that it does not handle: `.on(State::default().reloaded(convert))`.
    pub fn on(mut self, everywhere: State<P, M>) -> Self {
        for state in &mut self.states {
            for (own, shared) in state.handlers.iter_mut().zip(everywhere.handlers) {
                *own = own.or(shared);
            }
        }
        self
    }
}

fn fail(message: &str) {
    host::fail(message.as_ptr(), message.len());
}

/// Names the panic's line only if that is the author's, whose paths are relative.
fn report(panic: &std::panic::PanicHookInfo) {
    let payload = panic.payload();
    let cause = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or_default();
    let own = panic.location().filter(|at| !at.file().starts_with('/') && !at.file().starts_with("library/") && !at.file().contains(':'));
    let place = own.map(|at| format!("{}:{}: ", at.file(), at.line())).unwrap_or_default();
    fail(&format!("{place}panic: {cause}").replace('\n', " "));
}

/// What the exports of [`plugin!`](crate::plugin) reach.
#[repr(C)] // so that the progress follows the memory
pub struct Plugin<P, M> {
    states: Vec<State<P, M>>,
    npc: Npc<P, M>,
    progress: Progress,
    event: Event,
    pub frame: FrameRecord,
}

impl<P: Params, M: Memory> Plugin<P, M> {
    pub fn start(describe: fn() -> Behaviour<P, M>) -> *mut Self {
        std::panic::set_hook(Box::new(report));
        let b = describe();
        declare([
            ("help", b.help.into()),
            ("profile", b.profile.into()),
            ("initial", b.initial.into()),
            ("memory_version", b.memory_version.into()),
            ("latest", b.latest.iter().copied().collect()),
            ("opens_doors", b.opens_doors.into()),
        ]);
        for state in &b.states {
            for next in state.steps.iter().flat_map(Steps::states) {
                state_number(&b.states, next);
            }
            declare([("state", state.name.into()), ("handles", state.handles()), ("lines", state.lines.iter().copied().collect())]);
        }
        P::declare();
        M::declare();
        let mut memory_size = size_of::<M>();
        if b.states.iter().any(|state| state.steps.is_some()) {
            let start = offset_of!(Self, progress) - offset_of!(Self, npc) - offset_of!(Npc<P, M>, memory);
            <Progress as Field>::declare("(steps)", start, &[]);
            memory_size = start + size_of::<Progress>();
        }
        // SAFETY: both traits promise that zero is valid, and the box is never freed.
        unsafe {
            let p = Box::into_raw(Box::new(Self { states: b.states, npc: zeroed(), progress: zeroed(), event: Event::blank(), frame: zeroed() }));
            (*p).frame = FrameRecord {
                event: &raw mut (*p).event as usize,
                entity: &raw mut (*p).event.entity as usize,
                data: &raw mut (*p).event.data as usize,
                memory: &raw mut (*p).npc.memory as usize,
                memory_size: memory_size as u32,
                params: &raw mut (*p).npc.params as usize,
                params_size: size_of::<P>() as u32,
                ..FrameRecord::blank()
            };
            p
        }
    }

    /// # Safety
    /// `plugin` must come from `start`, and no other call may be using it.
    pub unsafe fn handle(plugin: *mut Self) -> usize {
        unsafe {
            // A later host may have written a reason that `Reason` lacks.
            let reason = &raw mut (*plugin).event.reason;
            if reason.cast::<usize>().read() >= Reason::COUNT {
                reason.write(Reason::Unknown);
            }
            (*plugin).dispatch()
        }
    }

    fn dispatch(&mut self) -> usize {
        let state = &self.states[self.event.state as usize];
        let handler = state.handlers[self.event.kind as usize];
        let next = match &state.steps {
            Some(steps) => steps.handle(&mut self.progress, handler, &mut self.npc, &self.event),
            None => handler.and_then(|handler| handler(&mut self.npc, &self.event)),
        };
        next.map_or(0, |name| state_number(&self.states, name))
    }
}

fn state_number<P, M>(states: &[State<P, M>], name: &'static str) -> usize {
    if Some(name) == RESTART {
        return usize::MAX;
    }
    let index = states.iter().position(|state| state.name == name);
    if index.is_none() {
        fail(&format!("unknown state {name:?}"));
    }
    index.map_or(0, |index| index + 1)
}

/// Makes the crate a plugin: `plugin!(describe: Behaviour<Params, Memory>)`, where
/// `describe` is a function that returns the [`Behaviour`].
#[macro_export]
macro_rules! plugin {
    ($describe:ident: Behaviour<$params:ty, $memory:ty>) => {
        const _: () = {
            static mut PLUGIN: *mut $crate::Plugin<$params, $memory> = ::core::ptr::null_mut();

            #[unsafe(no_mangle)]
            extern "C" fn npchost_abi_1() {}

            // SAFETY: there is one thread, and the host calls this one first.
            #[unsafe(no_mangle)]
            unsafe extern "C" fn npchost_describe() -> *const u8 {
                unsafe {
                    PLUGIN = $crate::Plugin::start($describe);
                    (&raw const (*PLUGIN).frame).cast()
                }
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn npchost_handle() -> usize {
                unsafe { $crate::Plugin::handle(PLUGIN) }
            }
        };
    };
}
