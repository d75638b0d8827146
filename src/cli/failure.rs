//! Why the command stops, and with which exit code.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use super::terminal::print_error;
use crate::Error;

pub enum Failure {
    Content(String),
    Usage(String),
    /// Whoever was reading, such as `head`, has had enough.
    ClosedPipe,
}

impl Failure {
    pub fn file(verb: &str, path: &Path, error: impl std::fmt::Display) -> Failure {
        Failure::Content(format!("cannot {verb} `{}`: {error}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Failure::ClosedPipe => return ExitCode::SUCCESS,
            Failure::Content(message) => (message, 1),
            Failure::Usage(message) => (message, 2),
        };
        print_error(&format!("error: {message}"));
        ExitCode::from(code)
    }
}

/// Prints what clap has to say: the help, the version, or a mistake that may quote an argument.
pub fn report_usage(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() {
        _ = error.print();
        return ExitCode::SUCCESS;
    }
    for line in error.to_string().lines() {
        print_error(line);
    }
    ExitCode::from(2)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::UnknownName(_) | Error::NeedsFlatEngine => Failure::Usage(error.to_string()),
            _ => Failure::Content(error.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Content(format!("cannot write the output: {error}")),
        }
    }
}
