//! The sections that only an exact resume needs. Only a solver of the same name reads them.

use std::io::{self, Write};

use jostle_core::internal as live;
use jostle_core::{Result, World};
use serde::{Deserialize, Serialize};

use super::sections::{Sections, bytes_of, records_in, write_section};

const NAME: &str = concat!("jostle ", env!("CARGO_PKG_VERSION"), ", layout 3");

#[derive(Serialize, Deserialize)]
struct Progress {
    control: Vec<f32>,
    lists_are_current: bool,
    obstacles_are_edited: bool,
    first_newborn: usize,
    recent_impacts: Vec<[u64; 2]>,
}

impl From<live::Progress> for Progress {
    fn from(live: live::Progress) -> Self {
        Self {
            control: live.control,
            lists_are_current: live.lists_are_current,
            obstacles_are_edited: live.obstacles_are_edited,
            first_newborn: live.first_newborn,
            recent_impacts: live.recent_impacts,
        }
    }
}

impl From<Progress> for live::Progress {
    fn from(stored: Progress) -> Self {
        Self {
            control: stored.control,
            lists_are_current: stored.lists_are_current,
            obstacles_are_edited: stored.obstacles_are_edited,
            first_newborn: stored.first_newborn,
            recent_impacts: stored.recent_impacts,
        }
    }
}

pub(super) fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    let (progress, rows, shear) = live::progress(world);
    write_section(out, b"solv", NAME.as_bytes())?;
    write_section(
        out,
        b"pace",
        &serde_json::to_vec(&Progress::from(progress))?,
    )?;
    write_section(out, b"rows", &bytes_of(rows))?;
    write_section(out, b"grip", &bytes_of(shear.into_iter()))
}

/// Leaves the world as it is if another solver wrote the sections.
pub(super) fn read(sections: &Sections<'_>, world: &mut World) -> Result<()> {
    if !sections
        .get(b"solv")
        .is_ok_and(|name| name == NAME.as_bytes())
    {
        return Ok(());
    }
    let progress: Progress = sections.json(b"pace")?;
    let rows = records_in(sections.get(b"rows")?)?;
    let shear = records_in(sections.get(b"grip")?)?;
    live::resume(world, progress.into(), rows, shear)
}
