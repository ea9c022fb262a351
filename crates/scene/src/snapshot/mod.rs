//! The `.jostle` format. `docs/snapshots.md` describes it byte by byte.

mod sections;
mod solver;
mod v1;
mod v2;
mod v3;

use std::io::{self, Write};

use jostle_core::internal::{assemble, error, link_states, setup};
use jostle_core::{ErrorKind, Result, World};

use crate::build::check_room;
use crate::script::Script;
use crate::simulation::Simulation;
use sections::{Sections, bytes_of, damaged, records_in, write_section};
use v1::records::{pack_ball, pack_link, unpack_ball, unpack_link};

pub(crate) const MAGIC: &[u8; 8] = b"\x89JOSTLE\n";
const VERSION: u32 = 3;

pub(crate) fn write(simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let world = &simulation.world;
    let setup = setup(world);
    let more = v2::More::of(&setup, &simulation.script);
    let bodies = v3::Bodies::of(&setup, &simulation.script);
    let stored_world = v1::world::World::from(setup);
    let stored_script = v1::script::Script::from(simulation.script.clone());
    out.write_all(MAGIC)?;
    out.write_all(&VERSION.to_le_bytes())?;
    write_section(out, b"WRLD", &serde_json::to_vec(&stored_world)?)?;
    write_section(out, b"BALL", &bytes_of(world.balls().map(pack_ball)))?;
    write_section(out, b"LINK", &bytes_of(link_states(world).map(pack_link)))?;
    write_section(out, b"SCPT", &serde_json::to_vec(&stored_script)?)?;
    write_section(out, b"MORE", &serde_json::to_vec(&more)?)?;
    v2::write_for_each_ball(world, out)?;
    write_section(out, b"BODY", &serde_json::to_vec(&bodies)?)?;
    solver::write(world, out)?;
    write_section(out, b"END ", &[])
}

fn restore(sections: &Sections<'_>, version: u32) -> Result<Simulation> {
    let balls = records_in(sections.get(b"BALL")?)?;
    let links = records_in(sections.get(b"LINK")?)?;
    check_room(&World::new(), balls.len() as f64, links.len() as f64)?;
    let mut setup = sections.json::<v1::world::World>(b"WRLD")?.into();
    let mut script: Script = sections.json::<v1::script::Script>(b"SCPT")?.into();
    if version >= 2 {
        sections
            .json::<v2::More>(b"MORE")?
            .add_to(&mut setup, &mut script)?;
    }
    if version >= 3 {
        sections
            .json::<v3::Bodies>(b"BODY")?
            .add_to(&mut setup, &mut script)?;
    }
    let mut world = assemble(setup, balls.map(unpack_ball), links.map(unpack_link))?;
    if version >= 2 {
        v2::read_for_each_ball(sections, &mut world)?;
    }
    solver::read(sections, &mut world)?;

    script
        .emitters
        .iter()
        .try_for_each(|emitter| emitter.check_stored(&world))?;
    script
        .drains
        .iter()
        .try_for_each(|drain| drain.region.check().map(drop))?;
    script
        .events
        .iter()
        .try_for_each(|(_, change)| change.check_values())?;
    Ok(Simulation {
        world,
        script,
        warnings: Vec::new(),
    })
}

pub(crate) fn read(bytes: &[u8], name: &str) -> Result<Simulation> {
    let Some((version, sections)) = bytes
        .strip_prefix(MAGIC)
        .and_then(|rest| rest.split_first_chunk::<4>())
    else {
        return Err(damaged(format!(
            "{name} is damaged, or is not a Jostle snapshot; use a file written by `--save`"
        )));
    };
    let restored = match u32::from_le_bytes(*version) {
        0 => Err(damaged("its version is 0")),
        known @ ..=VERSION => {
            Sections::split(sections).and_then(|sections| restore(&sections, known))
        }
        newer => {
            let versions =
                format!("it has format version {newer}, and this release reads up to {VERSION}");
            return Err(damaged(format!(
                "{name} is from a newer Jostle: {versions}; upgrade to open it"
            )));
        }
    };
    restored.map_err(|cause| match cause.kind() {
        ErrorKind::Limit => error(ErrorKind::Limit, format!("{name}: {cause}")),
        _ => damaged(format!(
            "{name} is damaged: {cause}; use another copy or an earlier checkpoint"
        )),
    })
}
