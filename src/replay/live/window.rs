//! The recent past of a running game, on the server's thread, and what each open page wants to watch.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::LiveOptions;
use super::server::{Query, Source};
use crate::RecordFilter;
use crate::replay::frame::Frame;
use crate::replay::recording::Recording;

/// A page that has not asked for this long is taken to be closed. A hidden tab may ask only once a minute.
const PAGE_LAPSES: Duration = Duration::from_secs(70);
/// A page that says that it closes is kept so long, in which a reload takes its place with no gap in the past.
const CLOSED_PAGE_LAPSES: Duration = Duration::from_secs(2);
/// Past this many pages, the one that asked longest ago loses its filters.
const MOST_PAGES: usize = 4;

struct Page {
    id: u64,
    lapses_at: Instant,
    has_closed: bool,
    filters: Vec<RecordFilter>,
}

pub(super) struct Window {
    recording: Recording,
    version: u64,
    limit: usize,
    frames: mpsc::Receiver<Frame>,
    pages: VecDeque<Page>,
    filters: mpsc::Sender<Vec<RecordFilter>>,
    /// Whether the game has yet to be told of a change in the pages' filters.
    has_news: bool,
}

impl Window {
    pub fn new(
        title: &str,
        options: &LiveOptions,
        frames: mpsc::Receiver<Frame>,
        filters: mpsc::Sender<Vec<RecordFilter>>,
    ) -> Window {
        let mut recording = Recording::new(title);
        recording.set_window(Some(options.window));
        let pages = VecDeque::new();
        Window { recording, version: 0, limit: options.limit, frames, pages, filters, has_news: false }
    }
}

impl Source for Window {
    fn update(&mut self) -> u64 {
        // Only those that wait now, or a fast game could keep this thread here for good.
        for _ in 0..self.frames.len() {
            if let Ok(frame) = self.frames.try_recv() {
                self.recording.add(frame);
                self.version += 1;
            }
        }
        let (open, now) = (self.pages.len(), Instant::now());
        self.pages.retain(|page| now < page.lapses_at);
        self.has_news |= self.pages.len() < open;
        if self.has_news {
            let wanted = self.pages.iter().flat_map(|page| page.filters.clone()).collect();
            self.has_news = self.filters.try_send(wanted).is_err();
        }
        self.version
    }

    fn hear(&mut self, query: &Query) {
        let mut filter = RecordFilter::all().limit(self.limit);
        if let (Some(left), Some(bottom), Some(right), Some(top)) =
            (query.left, query.bottom, query.right, query.top)
        {
            filter = filter.area([left, bottom], [right, top]);
        }
        let mut filters = vec![filter];
        // A search adds to those who are watched, from the whole world, so that a typo costs no one's past.
        if !query.search.trim().is_empty() {
            filters.push(RecordFilter::all().search(&query.search).limit(self.limit));
        }
        filters.extend(query.selected.as_deref().map(RecordFilter::exactly));

        let known = self.pages.iter().position(|page| page.id == query.page);
        let before = known.and_then(|index| self.pages.remove(index));
        // A request that was on its way when the page closed may come last.
        let may_be_closed = query.closes || before.as_ref().is_some_and(|page| page.has_closed);
        self.has_news |= before.is_none_or(|page| page.filters != filters);
        let lapses_at = Instant::now() + if may_be_closed { CLOSED_PAGE_LAPSES } else { PAGE_LAPSES };
        self.pages.push_back(Page { id: query.page, lapses_at, has_closed: query.closes, filters });
        if self.pages.len() > MOST_PAGES {
            self.pages.pop_front();
        }
    }

    fn answer(&self) -> String {
        format!(r#"{{"limit":{},"recording":{}}}"#, self.limit, self.recording.to_json())
    }
}
