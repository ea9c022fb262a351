//! The `jostle` command.

mod args;
mod bench;
mod check;
mod compare;
mod console;
mod course;
#[cfg(feature = "viewer")]
mod desk;
mod film;
mod interrupt;
#[cfg(feature = "viewer")]
mod naming;
mod paint;
mod record;
mod report;
#[cfg(feature = "viewer")]
mod rescue;
mod run;
mod scenes;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, ValueHint};
use jostle_core::{ErrorKind, Result};

use args::{Cli, Command};

fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        // It may quote what was typed.
        Err(mistake) if mistake.use_stderr() => {
            console::tell(mistake.to_string().trim_end());
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    match dispatch(command) {
        Ok(()) if interrupt::was_interrupted() => ExitCode::from(interrupt::EXIT_STATUS),
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::tell(format_args!("error: {error}"));
            let bad_input = matches!(
                error.kind(),
                ErrorKind::Invalid | ErrorKind::Missing | ErrorKind::Limit
            );
            ExitCode::from(if bad_input { 2 } else { 1 })
        }
    }
}

fn dispatch(command: Option<Command>) -> Result<()> {
    match command {
        None => view::view_or_run(),
        Some(Command::View(args)) => view::view(&args),
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Bench(args)) => bench::bench(&args),
        Some(Command::Compare(args)) => compare::compare(&args),
        Some(Command::Scenes { name }) => scenes::show(name.as_deref()),
        Some(Command::Check { scene, set }) => check::check(&scene, &set.overrides),
        Some(Command::Schema) => console::print(jostle_scene::internal::schema()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut with_whole_paths(Cli::command()),
                "jostle",
                &mut script,
            );
            console::print_verbatim(&script)
        }
    }
}

/// Without this hint, bash's completion splits a path at its spaces.
fn with_whole_paths(command: clap::Command) -> clap::Command {
    let hint = |arg: clap::Arg| {
        if arg.get_value_hint() == ValueHint::AnyPath {
            arg.value_hint(ValueHint::FilePath)
        } else {
            arg
        }
    };
    command.mut_args(hint).mut_subcommands(with_whole_paths)
}
