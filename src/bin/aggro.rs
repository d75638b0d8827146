//! The `aggro` command, which knows the built-in nodes.

fn main() -> std::process::ExitCode {
    aggro::cli::Cli::new().run()
}
