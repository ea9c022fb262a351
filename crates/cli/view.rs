//! `jostle view`, and `jostle` alone.

use clap::Parser;
use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result};
use jostle_scene::internal::built_in;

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
    use std::path::{Path, PathBuf};

    use jostle_core::{ErrorKind, Result};
    use jostle_player::{Host, Player};
    use jostle_scene::internal::{Loaded, built_in};
    use jostle_viewer::{Averages, Screen};

    use crate::args::{Setup, ViewArgs};
    use crate::course::Course;
    use crate::{console, film, paint, scenes};

    /// The scene that was asked for, then the built-in ones.
    struct Playlist<'a> {
        args: &'a ViewArgs,
        scenes: Vec<PathBuf>,
    }

    impl Host for Playlist<'_> {
        fn scene_name(&self, index: usize) -> String {
            self.scenes[index % self.scenes.len()].display().to_string()
        }

        fn load(&mut self, index: usize) -> Result<Loaded> {
            let index = index % self.scenes.len();
            let args = self.args;
            if index > 0 {
                return scenes::open(
                    &self.scenes[index],
                    &Setup {
                        threads: args.setup.threads,
                        simd: args.setup.simd,
                        ..Setup::default()
                    },
                );
            }
            let mut loaded = scenes::open(&args.scene, &args.setup)?;
            if let Some(image) = &args.paint {
                let course = Course::new(scenes::frames_of(&loaded.simulation), false);
                paint::paint(&mut loaded.simulation, &paint::read_image(image)?, course)?;
            }
            Ok(loaded)
        }

        fn save_png(&self, path: &Path, pixels: &[u32], size: [usize; 2]) -> Result<()> {
            film::write_png(path, pixels, size)
        }

        fn folder(&self) -> PathBuf {
            PathBuf::new()
        }
    }

    /// The inner error says why there can be no window.
    pub fn show(args: &ViewArgs) -> Result<Result<(), String>> {
        let mut others: Vec<PathBuf> = built_in::ALL.iter().map(|(name, _)| name.into()).collect();
        if let Some(own) = others.iter().position(|name| *name == args.scene) {
            others.rotate_left(own);
            others.remove(0);
        }
        let mut playlist = Playlist {
            args,
            scenes: [vec![args.scene.clone()], others].concat(),
        };
        let first = playlist.load(0)?;
        let screen = match Screen::open(args.size) {
            Err(cause) if cause.kind() == ErrorKind::System => return Ok(Err(cause.to_string())),
            opened => opened?,
        };
        let Averages {
            refresh,
            step,
            draw,
            blit,
        } = screen.play(&mut Player::new(playlist, first, args.size), args.fps)?;
        let [step, draw, blit] = [step, draw, blit].map(|seconds| 1e3 * seconds);
        console::tell(format_args!(
            "{:.1} fps; step {step:.2} ms, draw {draw:.2} ms, blit {blit:.2} ms",
            1.0 / refresh
        ));
        Ok(Ok(()))
    }
}
