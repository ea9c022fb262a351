//! The `.jostle` format. `docs/snapshots.md` describes it byte by byte.

use std::io::{self, Write};

use jostle_core::internal::{self as core, LinkSpec, Serial, StoredLink, error};
use jostle_core::{Ball, BallDef, ErrorKind, GroupId, LinkKind, Result};

use crate::build::check_room;
use crate::simulation::{Script, Simulation};

pub(crate) const MAGIC: &[u8; 8] = b"\x89JOSTLE\n";
const VERSION: u32 = 1;
/// Only a solver of the same name reads the sections for an exact resume.
const SOLVER: &str = concat!("jostle ", env!("CARGO_PKG_VERSION"), ", layout 1");

type Tag = [u8; 4];
type BallRecord = [u32; 10];
type LinkRecord = [u32; 13];

const KINDS: [LinkKind; 3] = [LinkKind::String, LinkKind::Rod, LinkKind::Spring];

fn damaged(what: impl Into<String>) -> jostle_core::Error {
    error(ErrorKind::Invalid, what)
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

fn whole(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn pack_ball(ball: Ball) -> BallRecord {
    let [low, high] = halves(ball.id.serial());
    let [red, green, blue] = ball.color;
    let [x, y] = ball.position.map(f32::to_bits);
    let [vx, vy] = ball.velocity.map(f32::to_bits);
    let look = u32::from_le_bytes([red, green, blue, ball.group.serial() as u8]);
    let flags = u32::from(ball.pinned) | u32::from(ball.collides) << 1;
    [
        low,
        high,
        x,
        y,
        vx,
        vy,
        ball.radius.to_bits(),
        ball.mass.to_bits(),
        look,
        flags,
    ]
}

fn unpack_ball([low, high, numbers @ .., look, flags]: BallRecord) -> (u64, BallDef) {
    let [x, y, vx, vy, radius, mass] = numbers.map(f32::from_bits);
    let [red, green, blue, group] = look.to_le_bytes();
    let ball = BallDef::new([x, y])
        .with_velocity([vx, vy])
        .with_radius(radius)
        .with_mass(mass);
    let ball = ball
        .with_color([red, green, blue])
        .with_group(GroupId::from_serial(group.into()));
    (
        whole(low, high),
        ball.with_pinned(flags & 1 != 0)
            .with_collides(flags & 2 != 0),
    )
}

fn pack_link(
    StoredLink {
        id,
        ends,
        spec,
        tension,
    }: StoredLink,
) -> LinkRecord {
    let mut record = LinkRecord::default();
    let [length, tear_strain, tear_force] =
        [spec.length, spec.tear_strain, spec.tear_force].map(Option::unwrap_or_default);
    record[..6].copy_from_slice([id, ends[0], ends[1]].map(halves).as_flattened());
    record[6..12].copy_from_slice(
        &[
            length,
            spec.stiffness,
            spec.damping,
            tear_strain,
            tear_force,
            tension,
        ]
        .map(f32::to_bits),
    );
    record[12] = KINDS
        .iter()
        .position(|&kind| kind == spec.kind)
        .unwrap_or(KINDS.len()) as u32
        | u32::from(spec.solid) << 8;
    record
}

fn unpack_link(
    [
        id_low,
        id_high,
        a_low,
        a_high,
        b_low,
        b_high,
        numbers @ ..,
        flags,
    ]: LinkRecord,
) -> Result<StoredLink> {
    let [length, stiffness, damping, tear_strain, tear_force, tension] =
        numbers.map(f32::from_bits);
    let kind = *KINDS
        .get(flags as usize & 0xff)
        .ok_or_else(|| damaged("a link is of no known kind"))?;
    let [tear_strain, tear_force] =
        [tear_strain, tear_force].map(|limit| (limit != 0.0).then_some(limit));
    let spec = LinkSpec {
        kind,
        length: Some(length),
        stiffness,
        damping,
        tear_strain,
        tear_force,
        solid: flags >> 8 & 1 != 0,
    };
    Ok(StoredLink {
        id: whole(id_low, id_high),
        ends: [whole(a_low, a_high), whole(b_low, b_high)],
        spec,
        tension,
    })
}

fn bytes_of<const WORDS: usize>(records: impl Iterator<Item = [u32; WORDS]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    records.for_each(|record| bytes.extend_from_slice(record.map(u32::to_le_bytes).as_flattened()));
    bytes
}

fn records_in<const WORDS: usize>(
    bytes: &[u8],
) -> Result<impl ExactSizeIterator<Item = [u32; WORDS]>> {
    let (words, loose_bytes) = bytes.as_chunks::<4>();
    match words.as_chunks::<WORDS>() {
        (records, []) if loose_bytes.is_empty() => {
            Ok(records.iter().map(|record| record.map(u32::from_le_bytes)))
        }
        _ => Err(damaged("a section ends in the middle of a record")),
    }
}

fn write_section(out: &mut impl Write, tag: &Tag, payload: &[u8]) -> io::Result<()> {
    let mut checksum = crc32fast::Hasher::new();
    for part in [tag, &(payload.len() as u64).to_le_bytes()[..], payload] {
        checksum.update(part);
        out.write_all(part)?;
    }
    out.write_all(&checksum.finalize().to_le_bytes())
}

pub(crate) fn write(simulation: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let world = &simulation.world;
    out.write_all(MAGIC)?;
    out.write_all(&VERSION.to_le_bytes())?;
    write_section(out, b"WRLD", &serde_json::to_vec(&core::setup(world))?)?;
    write_section(out, b"BALL", &bytes_of(world.balls().map(pack_ball)))?;
    write_section(
        out,
        b"LINK",
        &bytes_of(core::stored_links(world).map(pack_link)),
    )?;
    write_section(out, b"SCPT", &serde_json::to_vec(&simulation.script)?)?;
    let (progress, rows, shear) = core::progress(world);
    write_section(out, b"solv", SOLVER.as_bytes())?;
    write_section(out, b"pace", &serde_json::to_vec(&progress)?)?;
    write_section(out, b"rows", &bytes_of(rows))?;
    write_section(out, b"grip", &bytes_of(shear.into_iter()))?;
    write_section(out, b"END ", &[])
}

struct Sections<'a>(Vec<(&'a Tag, &'a [u8])>);

impl<'a> Sections<'a> {
    fn split(mut rest: &'a [u8]) -> Result<Self> {
        let mut sections = Vec::new();
        while sections.last().is_none_or(|&(tag, _)| tag != b"END ") {
            let section = || {
                let (tag, after) = rest.split_first_chunk::<4>()?;
                let (length, after) = after.split_first_chunk::<8>()?;
                let (payload, after) =
                    after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
                Some((tag, payload, after.split_first_chunk::<4>()?))
            };
            let (tag, payload, (checksum, after)) =
                section().ok_or_else(|| damaged("it is cut short"))?;
            if crc32fast::hash(&rest[..12 + payload.len()]).to_le_bytes() != *checksum {
                return Err(damaged("a checksum does not match"));
            }
            sections.push((tag, payload));
            rest = after;
        }
        if rest.is_empty() {
            Ok(Self(sections))
        } else {
            Err(damaged("it goes on after its end"))
        }
    }

    fn get(&self, wanted: &Tag) -> Result<&'a [u8]> {
        let found = self
            .0
            .iter()
            .find(|(tag, _)| *tag == wanted)
            .map(|&(_, payload)| payload);
        found.ok_or_else(|| damaged(format!("it has no {} section", wanted.escape_ascii())))
    }

    fn json<T: serde::de::DeserializeOwned>(&self, tag: &Tag) -> Result<T> {
        let unreadable = |cause| {
            damaged(format!(
                "its {} section cannot be read: {cause}",
                tag.escape_ascii()
            ))
        };
        serde_json::from_slice(self.get(tag)?).map_err(unreadable)
    }

    fn restore(&self) -> Result<Simulation> {
        let balls = records_in(self.get(b"BALL")?)?;
        let links = records_in(self.get(b"LINK")?)?;
        check_room(
            &jostle_core::World::new(),
            balls.len() as f64,
            links.len() as f64,
        )?;
        let mut world = core::assemble(
            self.json(b"WRLD")?,
            balls.map(unpack_ball),
            links.map(unpack_link),
        )?;
        if self
            .get(b"solv")
            .is_ok_and(|solver| solver == SOLVER.as_bytes())
        {
            core::resume(
                &mut world,
                self.json(b"pace")?,
                records_in(self.get(b"rows")?)?,
                records_in(self.get(b"grip")?)?,
            )?;
        }
        let script: Script = self.json(b"SCPT")?;
        script
            .emitters
            .iter()
            .try_for_each(|emitter| emitter.check(&world))?;
        script
            .drains
            .iter()
            .try_for_each(|drain| drain.region.check().map(drop))?;
        script
            .events
            .iter()
            .try_for_each(|(_, change)| change.check_values())?;
        Ok(Simulation { world, script })
    }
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
        VERSION => Sections::split(sections).and_then(|sections| sections.restore()),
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
