//! Serves the page from a running game.

mod access;
#[cfg(feature = "cli")]
pub(crate) mod latest_run;
pub(crate) mod server;
mod window;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use server::Server;
use tokio::sync::mpsc;
use window::Window;

use super::frame::Frame;
use super::sampler::Sampler;
use crate::{ActorId, Director, Event, Host, RecordFilter};

/// How many ticks may wait for the server's thread. Ticks past that are not recorded.
const WAITING_FRAMES: usize = 1024;

/// How a [`Live`] view is served.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LiveOptions {
    /// Where it listens: `127.0.0.1:7470` by default. With port 0, the system picks one.
    pub address: SocketAddr,
    /// How many seconds of the past it keeps: 60 by default.
    pub window: f64,
    /// The most NPCs that one page watches, and the most that its search adds: 100 by default.
    pub limit: usize,
    /// A file that keeps the random token from run to run, so that an open page goes on after a restart.
    /// It is made if it is missing. With `None`, each run has a new token.
    pub token_file: Option<PathBuf>,
}

impl Default for LiveOptions {
    fn default() -> Self {
        LiveOptions {
            address: (Ipv4Addr::LOCALHOST, 7470).into(),
            window: 60.0,
            limit: 100,
            token_file: None,
        }
    }
}

/// Lets a browser watch a running game, pause the view and scrub back. Needs the `live` feature.
///
/// It only reads the game, and records only while a page is open. The server has a thread of its own, for
/// which a tick never waits, and it stops when this is dropped.
///
/// ```no_run
/// # fn play(director: &mut aggro::Director<u32>, game: &mut impl aggro::Host<Id = u32>) -> std::io::Result<()> {
/// let mut live = aggro::Live::start("My game")?;
/// loop {
///     director.tick(game, 0.05);
///     for event in director.drain_events() {
///         live.note(&event);
///     }
///     live.record(director, game, |id| format!("actor {id}"));
/// }
/// # }
/// ```
pub struct Live<Id> {
    sampler: Sampler<Id>,
    frames: mpsc::Sender<Frame>,
    filters: mpsc::Receiver<Vec<RecordFilter>>,
    server: Server,
}

impl<Id: ActorId> Live<Id> {
    /// Listens on loopback, and prints the address to open on standard error. It fails if the port is taken.
    pub fn start(title: &str) -> io::Result<Self> {
        Live::start_with(title, &LiveOptions::default())
    }

    /// The same, served in another way. It also fails if the window is not a positive number of seconds,
    /// or the token file cannot be used.
    pub fn start_with(title: &str, options: &LiveOptions) -> io::Result<Self> {
        if !(options.window > 0.0 && options.window.is_finite()) {
            let message =
                format!("the live view's window must be above 0 seconds, and is {}", options.window);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let (frames, frames_in) = mpsc::channel(WAITING_FRAMES);
        let (filters_out, filters) = mpsc::channel(1);
        let server = Server::start(options, Window::new(title, options, frames_in, filters_out), None)?;
        // If standard error is closed, there is no one to tell.
        _ = io::Write::write_all(&mut io::stderr(), format!("aggro: watch at {}\n", server.url()).as_bytes());
        Ok(Live { sampler: Sampler::spread_out(), frames, filters, server })
    }

    /// The address to open, with its token.
    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// Draws a box on the map, by two opposite corners.
    pub fn add_obstacle(&mut self, corner: [f32; 3], opposite: [f32; 3]) {
        self.sampler.add_obstacle(corner, opposite);
    }

    /// Puts a note on the timeline at the next [`Live::record`], about one actor or about no one.
    pub fn add_mark(&mut self, actor: Option<Id>, text: &str) {
        self.sampler.add_note(actor, text);
    }

    /// Takes in one of the director's events. Call it for each, before [`Live::record`].
    #[inline]
    pub fn note(&mut self, event: &Event<Id>) {
        self.sampler.note(event);
    }

    /// Looks at the watched actors after a tick. `name` says what to call each actor.
    pub fn record(
        &mut self,
        director: &Director<Id>,
        host: &impl Host<Id = Id>,
        name: impl Fn(Id) -> String,
    ) {
        if let Ok(filters) = self.filters.try_recv() {
            self.sampler.set_filters(filters);
        }
        // A frame builds on those before it, so one is made only if it can be sent.
        if !self.sampler.is_idle()
            && let Ok(permit) = self.frames.try_reserve()
        {
            permit.send(self.sampler.sample(director, host, &name));
        } else {
            self.sampler.skip_frame();
        }
    }
}

impl<Id> std::fmt::Debug for Live<Id> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Live").finish_non_exhaustive()
    }
}
