//! `jostle view`, and `jostle` alone.

use clap::Parser;
use jostle::built_in;
use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result};

use crate::args::{Cli, Command, ViewArgs};
use crate::{console, run};

pub fn view(args: &ViewArgs) -> Result<()> {
    window::show(args)?.map_err(|cause| {
        let remedy = format!(
            "`jostle run {} --png picture.png` works without one",
            args.scene.display()
        );
        error(ErrorKind::System, format!("{cause}; {remedy}"))
    })
}

pub fn view_or_run() -> Result<()> {
    let Some(Command::View(args)) = Cli::parse_from(["jostle", "view"]).command else {
        unreachable!("it says view")
    };
    window::show(&args)?.or_else(|cause| {
        console::tell(format_args!(
            "{cause}, so this is `jostle run {}` instead",
            built_in::DEFAULT
        ));
        let Some(Command::Run(args)) =
            Cli::parse_from(["jostle", "run", built_in::DEFAULT]).command
        else {
            unreachable!("it says run")
        };
        run::run(&args)
    })
}

#[cfg(not(feature = "viewer"))]
mod window {
    pub fn show(_: &super::ViewArgs) -> super::Result<Result<(), String>> {
        Ok(Err("this build has no viewer to show on a display".into()))
    }
}

#[cfg(feature = "viewer")]
mod window {
    use jostle_core::{ErrorKind, Result};
    use jostle_player::{Host, Player};
    use jostle_viewer::{Averages, Screen};

    use crate::args::ViewArgs;
    use crate::console;
    use crate::desk::Desk;

    /// The inner error says why there can be no window.
    pub fn show(args: &ViewArgs) -> Result<Result<(), String>> {
        let mut desk = Desk::new(args);
        let name = desk.own_name();
        let first = desk.load(&name)?;
        let screen = match Screen::open(args.size) {
            Err(cause) if cause.kind() == ErrorKind::System => return Ok(Err(cause.to_string())),
            opened => opened?,
        };
        let mut player = Player::new(desk, &name, first, args.size)?;
        let left = player.host().rescue.offered().next();
        if let Some(name) = left {
            player.announce(format_args!(
                "What you built last time was not saved. It is on the menu, as {name}"
            ));
        }
        let averages = screen.play(&mut player, args.fps);
        for path in player.host().rescue.files() {
            console::tell(format_args!("what you built is in {}", path.display()));
        }
        let Averages {
            refresh,
            step,
            draw,
            widgets,
            blit,
        } = averages?;
        let [step, draw, widgets, blit] = [step, draw, widgets, blit].map(|seconds| 1e3 * seconds);
        console::tell(format_args!(
            "{:.1} fps; step {step:.2} ms, draw {draw:.2} ms, widgets {widgets:.2} ms, blit {blit:.2} ms",
            1.0 / refresh
        ));
        Ok(Ok(()))
    }
}
