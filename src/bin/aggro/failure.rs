//! Why the command stops, and with which exit code.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub enum Failure {
    Diagnostics(aggro::Diagnostics),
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
            Failure::Diagnostics(diagnostics) => {
                crate::print_diagnostics(&diagnostics);
                ("nothing was loaded".into(), 1)
            }
            Failure::Content(message) => (message, 1),
            Failure::Usage(message) => (message, 2),
        };
        _ = writeln!(io::stderr(), "error: {message}");
        ExitCode::from(code)
    }
}

impl From<aggro::Diagnostics> for Failure {
    fn from(diagnostics: aggro::Diagnostics) -> Failure {
        Failure::Diagnostics(diagnostics)
    }
}

impl From<aggro::Error> for Failure {
    fn from(error: aggro::Error) -> Failure {
        match error {
            aggro::Error::UnknownName(_) | aggro::Error::NeedsFlatEngine => Failure::Usage(error.to_string()),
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
