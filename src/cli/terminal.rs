//! All that the commands print goes through here, so that a name in content stays text on a terminal.

use std::io::{self, BufWriter, IsTerminal, Write};

use serde::Serialize;

use crate::Diagnostics;
use crate::base::{is_unprintable, printable};

/// Standard output. It is not a `Write`, so that nothing can be printed uncleaned.
pub struct Output(Box<dyn Write + Send>);

impl Output {
    pub fn stdout() -> Output {
        Output(Box::new(BufWriter::new(io::stdout())))
    }

    /// An output that prints nothing.
    pub fn sink() -> Output {
        Output(Box::new(io::sink()))
    }

    /// Prints one line, whatever the text holds.
    pub fn line(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.0, "{}", printable(text))
    }

    /// Prints text whose line feeds are its own, and not those of a name.
    pub fn lines(&mut self, text: &str) -> io::Result<()> {
        for line in text.split_terminator('\n') {
            self.line(line)?;
        }
        Ok(())
    }

    /// Prints one line of JSON. What is not printable is escaped, so a reader gets every name exactly.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        let json = serde_json::to_string(value)?;
        let mut printed = 0;
        for (at, c) in json.char_indices().filter(|&(_, c)| is_unprintable(c)) {
            write!(self.0, "{}\\u{:04x}", &json[printed..at], u32::from(c))?;
            printed = at + c.len_utf8();
        }
        writeln!(self.0, "{}", &json[printed..])
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints one line to standard error. If that is closed, there is no one left to tell.
pub fn print_error(text: &str) {
    _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Diagnostics clean their own text as they render.
pub fn print_diagnostics(diagnostics: &Diagnostics) {
    if diagnostics.is_empty() {
        return;
    }
    let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let text = if wants_colour && io::stderr().is_terminal() {
        diagnostics.to_ansi()
    } else {
        diagnostics.to_string()
    };
    _ = writeln!(io::stderr(), "{text}\n");
}
