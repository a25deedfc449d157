//! The command line, for a program that wants to run it in its own process.

// Each command is one file, with a variant and an arm here, and a place in `help`.

mod asm;
mod bisect;
mod check;
mod diff;
mod exit;
#[cfg(unix)]
mod explain;
mod flags;
mod functions;
mod help;
mod import;
mod kinds;
mod opt;
mod output;
mod process;
mod profile;
mod query;
#[cfg(unix)]
mod record;
mod report;
mod sites;
mod sources;
mod stats;
mod training_runs;
#[cfg(unix)]
mod try_cures;
mod why;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use exit::Exit;

#[derive(Parser)]
#[command(
    name = "optstat",
    version,
    about = "Counts every optimisation decision of a compiler by its exact reason, and diffs two runs",
    after_help = "Examples:\n  \
        optstat record -o old -- make CC=clang-19\n  \
        optstat stats old\n  \
        optstat diff old new\n\n\
        Exit status: 0 done, 1 a gate failed, 2 bad usage or unusable input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Opt(opt::Args),
    #[cfg(unix)]
    Record(record::Args),
    Import(import::Args),
    Stats(stats::Args),
    Sites(sites::Args),
    Functions(functions::Args),
    Asm(asm::Args),
    Query(query::Args),
    Why(why::Args),
    Report(report::Args),
    Diff(diff::Args),
    Check(check::Args),
    #[cfg(unix)]
    Explain(explain::Args),
    Bisect(bisect::Args),
    #[cfg(unix)]
    Try(try_cures::Args),
    Kinds(kinds::Args),
    Profile(profile::Args),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  optstat completions bash > ~/.local/share/bash-completion/completions/optstat"
    )]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// The `optstat` binary: runs this process's own command line.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    if let Some(status) = crate::record::run_as_shim() {
        return status;
    }
    process::set_panic_hook();
    crate::interrupt::handle();
    ExitCode::from(run(std::env::args_os()))
}

/// Runs one command line, the program's name first, and returns its exit status.
///
/// `record` puts this very executable in the compilers' place, so it works only through [`main`].
///
/// ```
/// assert_eq!(optstat::cli::run(["optstat", "kinds", "TooCostly"]), 0);
/// ```
pub fn run(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    parse(words).map_or_else(|status| status, Command::status)
}

/// The error is the exit status, once help or a usage error is printed.
fn parse(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Command, u8> {
    let matches = help::grouped(Cli::command()).try_get_matches_from(words);
    matches.and_then(|matches| Cli::from_arg_matches(&matches)).map(|cli| cli.command).map_err(|error| {
        if error.use_stderr() {
            // It quotes what the user typed.
            output::say(error);
            return 2;
        }
        let _ = error.print();
        0
    })
}

impl Command {
    fn status(self) -> u8 {
        self.run().map(Exit::status).unwrap_or_else(|error| {
            output::say(format_args!("error: {error:#}"));
            2
        })
    }

    fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Opt(args) => args.run(),
            #[cfg(unix)]
            Self::Record(args) => args.run(),
            Self::Import(args) => args.run(),
            Self::Stats(args) => args.run(),
            Self::Sites(args) => args.run(),
            Self::Functions(args) => args.run(),
            Self::Asm(args) => args.run(),
            Self::Query(args) => args.run(),
            Self::Why(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Check(args) => args.run(),
            #[cfg(unix)]
            Self::Explain(args) => args.run(),
            Self::Bisect(args) => args.run(),
            #[cfg(unix)]
            Self::Try(args) => args.run(),
            Self::Kinds(args) => args.run(),
            Self::Profile(args) => args.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "optstat", &mut script);
                output::print(|out| out.write_all(&script)).map(|()| Exit::Done)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_lists_every_command_once() {
        let help = help::grouped(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            assert_eq!(help.matches(&format!("\n  {:13}", command.get_name())).count(), 1, "{help}");
        }
    }
}
