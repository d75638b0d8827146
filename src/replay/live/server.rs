//! The HTTP server. A page asks it for `/recording` a few times a second, each time on a new connection.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde::Deserialize;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;

use super::{LiveOptions, access};
use crate::replay::html;

/// A client that has not asked, and read its answer, within this time is dropped.
const CONNECTION_TIME: Duration = Duration::from_secs(10);
/// Past this many connections, the oldest is dropped. So stalled clients hold little memory, and keep no one out.
const MOST_CONNECTIONS: usize = 16;
const UPDATE_EVERY: Duration = Duration::from_millis(50);
/// As a main thread has, for the editor loads content on this one.
const STACK_BYTES: usize = 8 << 20;

/// What makes a server write. Only `aggro edit` has one.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) struct Editor {
    pub page: String,
    pub answer: Answerer,
}

/// From the JSON of a `POST` to that of its answer.
type Answerer = Box<dyn FnMut(&[u8]) -> String + Send>;

/// Where the server gets what the page shows.
pub(super) trait Source: Send + 'static {
    /// Takes in what is new, and returns a number that changes when the answer does.
    fn update(&mut self) -> u64;
    /// Hears what a page wants to watch.
    fn hear(&mut self, _query: &Query) {}
    /// How far it has come with the next answer, in percent, if it is at work on one.
    fn progress(&self) -> Option<u8> {
        None
    }
    /// The answer, as JSON: see `page/live.js`.
    fn answer(&self) -> String;
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Query {
    token: String,
    /// The version that the page has. While it is paused, `any`.
    has: String,
    /// A number that tells one open page from another.
    pub page: u64,
    /// The page is being closed or loaded again.
    pub closes: bool,
    pub search: String,
    pub selected: Option<String>,
    pub left: Option<f32>,
    pub bottom: Option<f32>,
    pub right: Option<f32>,
    pub top: Option<f32>,
}

/// Serves until it is dropped.
pub(crate) struct Server {
    url: String,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

struct Site {
    token: String,
    /// Tells this run's versions from those of a run before it.
    run: String,
    page: Bytes,
    source: Box<dyn Source>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    editor: Option<Editor>,
    /// The last answer, with its version. Every client shares it.
    answer: Option<(u64, Bytes)>,
}

impl Server {
    pub(super) fn start(
        options: &LiveOptions,
        source: impl Source,
        editor: Option<Editor>,
    ) -> io::Result<Server> {
        let explain =
            |what: String, error: io::Error| io::Error::new(error.kind(), format!("{what}: {error}"));
        let token = match &options.token_file {
            Some(file) => access::kept_token(file)
                .map_err(|error| explain(format!("cannot use the token file `{}`", file.display()), error))?,
            None => access::random_token()?,
        };
        let listener = std::net::TcpListener::bind(options.address)
            .map_err(|error| explain(format!("cannot listen on {}", options.address), error))?;
        listener.set_nonblocking(true)?;
        let url = format!("http://{}/?token={token}", reachable(listener.local_addr()?));
        let page = editor.as_ref().map_or_else(|| html::page("null"), |editor| editor.page.clone()).into();
        let site = Site {
            token,
            run: access::random_token()?,
            page,
            source: Box::new(source),
            editor,
            answer: None,
        };
        let site = Arc::new(Mutex::new(site));

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)?
        };
        runtime.spawn(keep_updated(site.clone()));
        runtime.spawn(accept(listener, site));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new()
            .name("aggro live".into())
            .stack_size(STACK_BYTES)
            .spawn(move || _ = runtime.block_on(stopped))?;
        Ok(Server { url, stop: Some(stop), thread: Some(thread) })
    }

    pub fn url(&self) -> &str {
        &self.url
    }
}

/// It waits for the thread, so that the port is free again afterwards.
impl Drop for Server {
    fn drop(&mut self) {
        self.stop = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

/// A browser cannot open "every address", but loopback is one of them.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(ip) if ip.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}

fn lock(site: &Mutex<Site>) -> MutexGuard<'_, Site> {
    site.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It polls, because waking this thread would cost the game's tick a system call.
async fn keep_updated(site: Arc<Mutex<Site>>) {
    loop {
        lock(&site).source.update();
        tokio::time::sleep(UPDATE_EVERY).await;
    }
}

async fn accept(listener: TcpListener, site: Arc<Mutex<Site>>) {
    let mut connections: VecDeque<tokio::task::JoinHandle<()>> = VecDeque::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of file handles for a moment.
            tokio::time::sleep(UPDATE_EVERY).await;
            continue;
        };
        connections.retain(|connection| !connection.is_finished());
        if connections.len() >= MOST_CONNECTIONS
            && let Some(oldest) = connections.pop_front()
        {
            oldest.abort();
        }
        connections.push_back(tokio::spawn(serve(stream, site.clone())));
    }
}

async fn serve(stream: TcpStream, site: Arc<Mutex<Site>>) {
    let Ok(local) = stream.local_addr() else { return };
    let service =
        service_fn(|request| async { Ok::<_, Infallible>(respond(&site, request, local.ip()).await) });
    let connection = http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), service);
    // However it ends, the page asks again.
    _ = tokio::time::timeout(CONNECTION_TIME, connection).await;
}

async fn respond(site: &Mutex<Site>, request: Request<Incoming>, local: IpAddr) -> Response<Full<Bytes>> {
    let Ok(query) = serde_urlencoded::from_str::<Query>(request.uri().query().unwrap_or_default()) else {
        return plain(StatusCode::BAD_REQUEST, "The address is damaged: open the one that was printed.");
    };
    if let Some(reason) = access::refusal(request.headers(), local, &query.token, &lock(site).token) {
        return plain(StatusCode::FORBIDDEN, reason);
    }
    #[cfg(feature = "cli")]
    if request.method() == Method::POST && request.uri().path() == "/editor" && lock(site).editor.is_some() {
        return post(site, request).await;
    }
    lock(site).read(&request, &query)
}

#[cfg(feature = "cli")]
async fn post(site: &Mutex<Site>, request: Request<Incoming>) -> Response<Full<Bytes>> {
    use http_body_util::{BodyExt, Limited};
    /// Room for a whole file of content.
    const MOST_POSTED: usize = 32 << 20;

    // A browser always tells where a `POST` is from, and `refusal` has found any `Origin` to be the page's own.
    if !request.headers().contains_key(header::ORIGIN) {
        return plain(StatusCode::FORBIDDEN, "Wrong Origin: only the editor's own page may write.");
    }
    let Ok(body) = Limited::new(request.into_body(), MOST_POSTED).collect().await else {
        return plain(StatusCode::PAYLOAD_TOO_LARGE, "The request is too large, or was cut short.");
    };
    let answer = lock(site).editor.as_mut().map(|editor| (editor.answer)(&body.to_bytes()));
    response(StatusCode::OK, "application/json", answer.unwrap_or_default().into())
}

impl Site {
    fn read(&mut self, request: &Request<Incoming>, query: &Query) -> Response<Full<Bytes>> {
        // `hyper` leaves the body out of the answer to a `HEAD`.
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            let mut refusal = plain(StatusCode::METHOD_NOT_ALLOWED, "This page is read-only.");
            refusal.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
            return refusal;
        }
        match request.uri().path() {
            "/" => response(StatusCode::OK, "text/html; charset=utf-8", self.page.clone()),
            "/recording" => {
                // It is read first, so that the end of a run is never told without the run.
                let progress = self.source.progress();
                let mut answer = self.recording(query);
                if let Some(percent) = progress {
                    answer.headers_mut().insert("aggro-progress", u16::from(percent).into());
                }
                answer
            }
            _ => plain(StatusCode::NOT_FOUND, "There is no such page."),
        }
    }

    fn recording(&mut self, query: &Query) -> Response<Full<Bytes>> {
        self.source.hear(query);
        let version = self.source.update();
        let tag = format!("{}-{version}", self.run);
        if query.has == tag || query.has == "any" {
            return plain(StatusCode::NO_CONTENT, "");
        }
        self.answer.take_if(|(cached, _)| *cached != version);
        let (_, body) = self.answer.get_or_insert_with(|| (version, self.source.answer().into()));
        let mut answer = response(StatusCode::OK, "application/json", body.clone());
        if let Ok(tag) = HeaderValue::from_str(&tag) {
            answer.headers_mut().insert("aggro-version", tag);
        }
        answer
    }
}

fn plain(status: StatusCode, text: &'static str) -> Response<Full<Bytes>> {
    response(status, "text/plain; charset=utf-8", text.into())
}

fn response(status: StatusCode, content_type: &'static str, body: Bytes) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
