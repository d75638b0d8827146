//! `aggro test`.

use super::Cli;
use super::args::Test;
use super::failure::Failure;
use super::progress::Progress;
use super::terminal::Output;
use crate::testing::Suite;

pub fn test(cli: &Cli, arguments: &Test, program: &str, out: &mut Output) -> Result<(), Failure> {
    let content = cli.load(&arguments.sources)?;
    let mut suite = Suite::new(&content).seeds(arguments.seeds);
    if let Some(name) = &arguments.play.scenario {
        suite = suite.scenario(name);
    }
    suite.options = cli.options(&arguments.play);
    suite.program = program.into();
    if let Some(threads) = arguments.threads {
        suite.threads = threads.into();
    }
    let progress = Progress::new();
    let report = suite.run_with_progress(|runs| progress.one_more_of(runs))?;
    drop(progress);
    let printed = out.lines(&report.to_string());
    // A reader that has had enough, such as `head`, must not turn a failure into a success.
    if !report.passed() {
        return Err(Failure::Content("an expectation failed".into()));
    }
    Ok(printed?)
}
