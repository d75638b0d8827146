//! Serves the last good run of a scenario, with the mistakes that have been made since.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::LiveOptions;
use super::server::{Server, Source};
use crate::replay::html;

pub(crate) struct RunServer {
    server: Server,
    news: Sender<News>,
}

enum News {
    Run(String),
    Mistakes(String),
}

struct LatestRun {
    news: Receiver<News>,
    version: u64,
    recording: String,
    mistakes: String,
}

impl RunServer {
    pub fn start(options: &LiveOptions) -> io::Result<RunServer> {
        let (sender, news) = channel();
        let source = LatestRun { news, version: 0, recording: "null".into(), mistakes: String::new() };
        Ok(RunServer { server: Server::start(options, source)?, news: sender })
    }

    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// Shows the run of an offline page.
    pub fn show_run(&self, page: &str) {
        _ = self.news.send(News::Run(html::data_of(page).unwrap_or("null").into()));
    }

    pub fn show_mistakes(&self, text: String) {
        _ = self.news.send(News::Mistakes(text));
    }
}

impl Source for LatestRun {
    fn update(&mut self) -> u64 {
        for news in self.news.try_iter() {
            self.version += 1;
            match news {
                News::Run(recording) => {
                    self.recording = recording;
                    self.mistakes.clear();
                }
                News::Mistakes(text) => self.mistakes = text,
            }
        }
        self.version
    }

    fn answer(&self) -> String {
        format!(r#"{{"mistakes":{},"recording":{}}}"#, serde_json::json!(self.mistakes), self.recording)
    }
}
