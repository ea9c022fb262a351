//! The viewer's clock and files.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use jostle::built_in;
use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result};
use jostle_player::{Host, Saved, WorkId};
use jostle_scene::internal::{Loaded, Output};

use crate::args::{Setup, ViewArgs};
use crate::course::Course;
use crate::naming::unused_path;
use crate::rescue::Rescue;
use crate::{film, paint, scenes};

/// Offers the scene that was asked for, unsaved work, and the built-in scenes.
pub struct Desk<'a> {
    args: &'a ViewArgs,
    opened: Instant,
    watch: Watch,
    pub rescue: Rescue,
}

impl<'a> Desk<'a> {
    pub fn new(args: &'a ViewArgs) -> Self {
        Self {
            args,
            opened: Instant::now(),
            watch: Watch::default(),
            rescue: Rescue::new(),
        }
    }

    /// The name of the scene that was asked for.
    pub fn own_name(&self) -> String {
        self.args.scene.display().to_string()
    }
}

impl Host for Desk<'_> {
    fn now(&self) -> f64 {
        self.opened.elapsed().as_secs_f64()
    }

    fn scene_names(&self) -> Vec<String> {
        let file = Some(self.own_name()).filter(|name| built_in::text_of(name).is_none());
        let others = built_in::ALL.iter().map(|(name, _)| name.to_string());
        file.into_iter()
            .chain(self.rescue.offered())
            .chain(others)
            .collect()
    }

    fn load(&mut self, name: &str) -> Result<Loaded> {
        let args = self.args;
        if name != self.own_name() {
            let setup = Setup {
                threads: args.setup.threads,
                simd: args.setup.simd,
                ..Setup::default()
            };
            return scenes::open(self.rescue.path_of(name).unwrap_or(name.as_ref()), &setup);
        }
        let mut loaded = scenes::open(&args.scene, &args.setup)?;
        self.watch = Watch::new(loaded.files.clone());
        if let Some(image) = &args.paint {
            let course = Course::new(scenes::frames_of(&loaded.simulation), false);
            paint::paint(&mut loaded.simulation, &paint::read_image(image)?, course)?;
        }
        Ok(loaded)
    }

    fn has_changed(&mut self, name: &str) -> bool {
        name == self.own_name() && self.watch.poll()
    }

    fn save(&mut self, name: &str, saved: Saved<'_>) -> Result<String> {
        // A scene goes beside the one that it came from, where its imports are.
        let folder = match saved {
            Saved::Scene(_) if name == self.own_name() => self.args.scene.parent(),
            _ => None,
        };
        let path = unused_path(folder.unwrap_or(Path::new("")), name, saved.extension());
        match saved {
            Saved::Scene(text) => {
                Output::write_all_with(&path, |output| output.write_all(text.as_bytes()))
            }
            Saved::Snapshot(simulation) => simulation.save(&path),
            Saved::Picture(pixels, size) => film::write_png(&path, pixels, size),
        }?;
        self.rescue.retire(name, saved);
        Ok(path.display().to_string())
    }

    fn rescue(&mut self, work: WorkId, name: &str, unsaved: Option<Saved<'_>>) -> Result<()> {
        let Some(unsaved) = unsaved else {
            self.rescue.forget(work);
            return Ok(());
        };
        self.rescue.keep(work, name, unsaved).map_err(|cause| {
            error(
                ErrorKind::System,
                format!(
                    "your work is not safe from a crash, since {cause}; Save (V) makes a file of it"
                ),
            )
        })
    }
}

/// Notices that files have been saved. Polling survives editors that replace a file rather than write to it.
#[derive(Default)]
struct Watch {
    files: Vec<PathBuf>,
    loaded: Vec<Stamp>,
    seen: Vec<Stamp>,
}

type Stamp = Option<(SystemTime, u64)>;

impl Watch {
    fn new(files: Vec<PathBuf>) -> Self {
        let stamps = stamps(&files);
        Self {
            files,
            loaded: stamps.clone(),
            seen: stamps,
        }
    }

    /// Waits for two polls to agree, so that a file is not read while it is half written.
    fn poll(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, stamps(&self.files));
        before == self.seen && std::mem::replace(&mut self.loaded, before) != self.seen
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path: &PathBuf| {
        let found = path.metadata().ok()?;
        Some((found.modified().ok()?, found.len()))
    };
    files.iter().map(stamp).collect()
}
