//! The sections that only an exact resume needs. Only a solver of the same name reads them.

use std::io::{self, Write};

use jostle_core::internal as live;
use jostle_core::{Result, World};
use serde::{Deserialize, Serialize};

use super::sections::{Sections, bytes_of, records_in, write_section};

const NAME: &str = concat!("jostle ", env!("CARGO_PKG_VERSION"), ", layout 12");

#[derive(Serialize, Deserialize)]
#[serde(remote = "live::Progress")]
struct Progress {
    control: Vec<f32>,
    lists_are_current: bool,
    has_thin_skin: bool,
    sorted_rows: usize,
    vacated: usize,
    debt: [u32; 3],
    dt: f32,
    patch_shear: Vec<[u32; 4]>,
    columns: Vec<bool>,
    segments_are_edited: bool,
    placed: Option<[[f64; 2]; 2]>,
    sensed: Option<[[f64; 2]; 2]>,
    freed: Option<[[f64; 2]; 2]>,
    tangles: Vec<[usize; 2]>,
    recent_impacts: Vec<[u64; 2]>,
    supports: Vec<live::SupportState>,
    memories: Vec<([u64; 3], [u32; 2])>,
    bodies: live::BodyProgress,
}

#[derive(Serialize, Deserialize)]
struct Stored(#[serde(with = "Progress")] live::Progress);

pub(super) fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    let (progress, rows, shear) = live::progress(world);
    write_section(out, b"solv", NAME.as_bytes())?;
    write_section(out, b"pace", &serde_json::to_vec(&Stored(progress))?)?;
    write_section(out, b"rows", &bytes_of(rows))?;
    write_section(
        out,
        b"slak",
        &bytes_of(live::creep(world).map(|creep| [creep.to_bits()])),
    )?;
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
    let Stored(progress) = sections.json(b"pace")?;
    let rows = records_in(sections.get(b"rows")?)?;
    let shear = records_in(sections.get(b"grip")?)?;
    let creep = records_in(sections.get(b"slak")?)?.map(|[bits]| f32::from_bits(bits));
    live::resume(world, progress, rows, shear, creep)
}
