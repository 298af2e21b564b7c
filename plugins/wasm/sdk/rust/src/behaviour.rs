use crate::declare::declare;
use crate::records::FrameRecord;
use crate::{host, Event, EventKind, Memory, Npc, Params, Reason, Value};
use std::mem::{size_of, zeroed};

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
    handlers: [Option<(&'static str, Handler<P, M>)>; EventKind::COUNT],
}

impl<P, M> State<P, M> {
    pub fn new(name: &'static str) -> Self {
        Self { name, lines: &[], handlers: [None; EventKind::COUNT] }
    }

    /// What it may say on entering when no model gives a line.
    pub fn lines(self, lines: &'static [&'static str]) -> Self {
        Self { lines, ..self }
    }

    pub(crate) fn on(mut self, kind: EventKind, name: &'static str, handler: Handler<P, M>) -> Self {
        self.handlers[kind as usize] = Some((name, handler));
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
    /// The state that an NPC starts in. The default is the first.
    pub initial: &'static str,
    pub states: Vec<State<P, M>>,
}

impl<P, M> Default for Behaviour<P, M> {
    fn default() -> Self {
        Self { help: "", profile: "", memory_version: 0, latest: &[], initial: "", states: Vec::new() }
    }
}

/// What the exports of [`plugin!`](crate::plugin) reach.
pub struct Plugin<P, M> {
    states: Vec<State<P, M>>,
    npc: Npc<P, M>,
    event: Event,
    pub frame: FrameRecord,
}

impl<P: Params, M: Memory> Plugin<P, M> {
    pub fn start(describe: fn() -> Behaviour<P, M>) -> *mut Self {
        std::panic::set_hook(Box::new(|panic| {
            let message = panic.to_string().replace('\n', " ");
            host::fail(message.as_ptr(), message.len());
        }));
        let b = describe();
        let version = b.memory_version.into();
        let latest = b.latest.iter().copied().collect();
        declare([("help", b.help.into()), ("profile", b.profile.into()), ("initial", b.initial.into()), ("memory_version", version), ("latest", latest)]);
        for state in &b.states {
            let handles: Value = state.handlers.iter().flatten().map(|handler| handler.0).collect();
            declare([("state", state.name.into()), ("handles", handles), ("lines", state.lines.iter().copied().collect())]);
        }
        P::declare();
        M::declare();
        // SAFETY: both traits promise that zero is valid, and the box is never freed.
        unsafe {
            let p = Box::into_raw(Box::new(Self { states: b.states, npc: zeroed(), event: Event::blank(), frame: zeroed() }));
            (*p).frame = FrameRecord {
                event: &raw mut (*p).event as usize,
                entity: &raw mut (*p).event.entity as usize,
                data: &raw mut (*p).event.data as usize,
                memory: &raw mut (*p).npc.memory as usize,
                memory_size: size_of::<M>() as u32,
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
        let handler = self.states[self.event.state as usize].handlers[self.event.kind as usize];
        let Some(next) = handler.and_then(|handler| handler.1(&mut self.npc, &self.event)) else { return 0 };
        if Some(next) == RESTART {
            return usize::MAX;
        }
        1 + self.states.iter().position(|state| state.name == next).unwrap_or_else(|| panic!("unknown state {next:?}"))
    }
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
