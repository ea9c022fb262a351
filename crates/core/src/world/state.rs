//! A world as plain data, for snapshots. Everything that comes back in is checked.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::World;
use crate::ball::BallDef;
use crate::contacts::memory::Memory;
use crate::error::{ErrorKind, Result, error};
use crate::event::Target;
use crate::force::Field;
use crate::group::Group;
use crate::ids::{BallId, LinkId};
use crate::link::{LinkDef, LinkSpec};
use crate::links::ring::Ring;
use crate::rows::{COLUMN_COUNT, Columns, GHOST, GONE};
use crate::settings::{Clock, Container, Settings, Substeps};
use crate::solver::Lists;
use crate::solver::pace::Pace;
use crate::walls::Body;
use crate::{check, limits};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Container", rename_all = "snake_case")]
enum ContainerForm {
    Box { min: [f32; 2], max: [f32; 2] },
    Circle { center: [f32; 2], radius: f32 },
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredContainer(#[serde(with = "ContainerForm")] Container);

#[derive(Debug, Serialize, Deserialize)]
struct NextIds {
    ball: u64,
    link: u64,
    obstacle: u64,
    force: u64,
}

/// The physical state apart from the balls and links. Its field names are part of the snapshot format.
#[derive(Debug, Serialize, Deserialize)]
pub struct Setup {
    settings: Settings,
    clock: Clock,
    friction: f32,
    restitution: f32,
    container: Option<StoredContainer>,
    groups: Vec<Group>,
    obstacles: Vec<Body>,
    forces: BTreeMap<u64, Field>,
    /// The area and the balls of each ring.
    rings: Vec<(f32, Vec<u64>)>,
    pushes: BTreeMap<u64, [f32; 2]>,
    pin_targets: BTreeMap<u64, [f32; 2]>,
    next_ids: NextIds,
}

/// A link with everything that defines it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `Link`")]
pub struct StoredLink {
    pub id: u64,
    pub ends: [u64; 2],
    pub spec: LinkSpec,
    pub tension: f32,
}

/// What only an exact resume needs, apart from the rows and the shear.
#[derive(Debug, Serialize, Deserialize)]
pub struct Progress {
    pace: Pace,
    lists_are_fresh: bool,
    settled: usize,
    recent_impacts: Vec<[u64; 2]>,
}

/// A ball as the solver holds it: its place in id order, then the bits of its columns.
pub type StoredRow = [u32; 1 + COLUMN_COUNT];
/// Two rows, and the bits of their contact's shear.
pub type StoredShear = [u32; 3];

fn damaged(what: &str) -> crate::Error {
    error(ErrorKind::Invalid, what)
}

/// Everything physical but the balls and links.
pub fn setup(world: &World) -> Setup {
    let by_serial = |map: &BTreeMap<BallId, Vec2>| {
        map.iter()
            .map(|(id, value)| (id.0, value.to_array()))
            .collect()
    };
    let ids = |ring: &Ring| {
        ring.slots
            .iter()
            .map(|&slot| world.roster.entry(slot).id.0)
            .collect()
    };
    Setup {
        settings: world.settings,
        clock: world.clock,
        friction: world.friction(),
        restitution: world.restitution(),
        container: world.walls.container.map(StoredContainer),
        groups: world.groups.list.clone(),
        obstacles: world.walls.bodies.clone(),
        forces: world.fields.clone(),
        rings: world
            .links
            .rings
            .iter()
            .map(|ring| (ring.area, ids(ring)))
            .collect(),
        pushes: by_serial(&world.pushes),
        pin_targets: by_serial(&world.pin_targets),
        next_ids: NextIds {
            ball: world.roster.next_id,
            link: world.links.next_id,
            obstacle: world.walls.next_id,
            force: world.next_force,
        },
    }
}

/// The links, in order of id.
pub fn stored_links(world: &World) -> impl Iterator<Item = StoredLink> {
    world.links.iter().map(|record| StoredLink {
        id: record.id.0,
        ends: record.ends.map(|slot| world.roster.entry(slot).id.0),
        spec: LinkSpec {
            length: Some(record.length),
            ..record.spec
        },
        tension: world.links.tension(record),
    })
}

/// Checks that ids ascend, and leave room for more.
fn in_order(id: u64, next: u64) -> Result<u64> {
    if id >= next && id < 1 << 63 {
        Ok(id)
    } else {
        Err(damaged("its ids are out of order"))
    }
}

/// Builds a world from its physical state. The balls start as newborn.
pub fn assemble(
    setup: Setup,
    balls: impl Iterator<Item = (u64, BallDef)>,
    links: impl Iterator<Item = Result<StoredLink>>,
) -> Result<World> {
    let mut world = World::new();
    restore_settings(&mut world, &setup)?;
    for body in setup.obstacles {
        body.check()?;
        world.group_number(crate::GroupId(body.group.into()))?;
        world.walls.next_id = in_order(body.id, world.walls.next_id)? + 1;
        world.walls.piece_count += body.shape.piece_count();
        world.walls.bodies.push(body);
        world.walls.edited = true;
    }
    for (id, field) in setup.forces {
        world.next_force = in_order(id, world.next_force)?;
        world.add_force(crate::Force(field))?;
    }
    for (id, ball) in balls {
        world.roster.next_id = in_order(id, world.roster.next_id)?;
        // A ball may have flown further than one may be born.
        let id = world.add_ball(ball.with_position([0.0; 2]).with_velocity([0.0; 2]))?;
        let row = world.row(id)?;
        let position = Vec2::from(ball.position);
        let velocity = Vec2::from(ball.velocity);
        if !position.is_finite() || !velocity.is_finite() {
            return Err(damaged("a ball's motion is not finite"));
        }
        world.rows.columns.place(row, position);
        world
            .rows
            .columns
            .set_velocity(row, if ball.pinned { Vec2::ZERO } else { velocity });
    }
    for link in links {
        let link = link?;
        world.links.next_id = in_order(link.id, world.links.next_id)?;
        let index = world
            .add_link(link.ends.map(BallId), LinkDef(link.spec))
            .and_then(|id: LinkId| world.links.index(id))?;
        world.links.records[index].tension = link.tension;
    }
    for (area, ids) in setup.rings {
        world.keep_area(&ids.into_iter().map(BallId).collect::<Vec<_>>())?;
        world.links.rings.last_mut().expect("just added").area =
            check::between("area", area, [f32::MIN, f32::MAX])?;
    }
    setup
        .pushes
        .into_iter()
        .try_for_each(|(id, force)| world.apply_force(BallId(id), force))?;
    setup
        .pin_targets
        .into_iter()
        .try_for_each(|(id, target)| world.move_pin(BallId(id), target))?;
    world.roster.next_id = in_order(setup.next_ids.ball, world.roster.next_id)?;
    world.links.next_id = in_order(setup.next_ids.link, world.links.next_id)?;
    world.walls.next_id = in_order(setup.next_ids.obstacle, world.walls.next_id)?;
    world.next_force = in_order(setup.next_ids.force, world.next_force)?;
    Ok(world)
}

fn restore_settings(world: &mut World, setup: &Setup) -> Result<()> {
    let Settings {
        gravity,
        drag,
        frame_rate,
        substeps,
        impact_threshold,
    } = setup.settings;
    world.set_gravity(gravity)?;
    world.set_drag(drag)?;
    world.set_frame_rate(frame_rate)?;
    world.set_substeps(substeps.map_or(Substeps::Auto, Substeps::Fixed))?;
    world.set_impact_threshold(impact_threshold)?;
    world.set_friction(setup.friction)?;
    world.set_restitution(setup.restitution)?;
    world.set_container(setup.container.as_ref().map(|stored| stored.0))?;
    world.clock = Clock {
        frame: in_order(setup.clock.frame, setup.clock.rate_frame)?,
        ..setup.clock
    };
    if !(1..=limits::GROUPS).contains(&setup.groups.len()) {
        return Err(damaged("it has no groups, or too many"));
    }
    setup
        .groups
        .iter()
        .try_for_each(|group| check::material(group.friction, group.restitution))?;
    world.groups.list.clone_from(&setup.groups);
    Ok(())
}

/// For each item, how many before it are kept.
fn ranks(kept: impl Iterator<Item = bool>) -> Vec<u32> {
    kept.scan(0, |count, kept| {
        Some(std::mem::replace(count, *count + u32::from(kept)))
    })
    .collect()
}

/// The solver's own state.
pub fn progress(world: &World) -> (Progress, impl Iterator<Item = StoredRow>, Vec<StoredShear>) {
    let solver = &world.solver;
    let slots = &world.rows.slot;
    let slot_ranks =
        ranks((0..world.roster.entries.len()).map(|slot| world.roster.is_live(slot as u32)));
    let row_ranks = ranks(slots.iter().map(|&slot| slot != GONE).chain([false]));
    let rows = slots
        .iter()
        .enumerate()
        .filter(|&(_, &slot)| slot != GONE)
        .map(move |(row, &slot)| {
            let mut stored = [slot_ranks[slot as usize]; 1 + COLUMN_COUNT];
            stored[1..].copy_from_slice(&world.rows.get(row).into_array().map(f32::to_bits));
            stored
        });
    let listed = solver.tasks.iter().flat_map(|task| task.pairs.sheared());
    let held = listed.chain(solver.memories.iter().flat_map(Memory::iter));
    let held =
        held.filter(|&(rows, shear)| shear != 0.0 && rows.iter().all(|&row| slots[row] != GONE));
    let mut shear: Vec<StoredShear> = held
        .map(|([a, b], shear)| [row_ranks[a], row_ranks[b], shear.to_bits()])
        .collect();
    shear.sort_unstable();
    let between_balls = |&(ball, target): &(BallId, Target)| {
        if let Target::Ball(other) = target {
            Some([ball.0, other.0])
        } else {
            None
        }
    };
    let progress = Progress {
        pace: solver.pace,
        lists_are_fresh: solver.lists <= Lists::Restored,
        settled: row_ranks[solver.settled] as usize,
        recent_impacts: solver
            .recent_impacts
            .iter()
            .filter_map(between_balls)
            .collect(),
    };
    (progress, rows, shear)
}

/// Gives a world fresh from [`assemble`] the solver's state that was saved with it.
pub fn resume(
    world: &mut World,
    progress: Progress,
    rows: impl ExactSizeIterator<Item = StoredRow>,
    shear: impl Iterator<Item = StoredShear>,
) -> Result<()> {
    let count = world.rows.len();
    let pace = progress.pace;
    let mismatch = || damaged("the solver's state does not match the balls");
    let sane_pace = (1..=limits::SUBSTEPS).contains(&pace.substeps)
        && (0.0..=limits::SUBSTEPS as f32).contains(&pace.firmness);
    if rows.len() != count || progress.settled > count || !sane_pace {
        return Err(mismatch());
    }
    let mut physical = std::mem::take(&mut world.rows);
    for [slot, bits @ ..] in rows {
        let values = Columns::from_array(bits.map(f32::from_bits));
        let row = slot as usize;
        // Taking the slot out of the old rows catches one that is listed twice.
        physical
            .slot
            .get_mut(row)
            .and_then(|old| (std::mem::replace(old, GONE) != GONE).then_some(()))
            .ok_or_else(mismatch)?;
        let known = physical.get(row);
        let same_ball = (values.radius, values.inverse_mass, values.reach == GHOST)
            == (known.radius, known.inverse_mass, known.reach == GHOST);
        if !same_ball
            || Vec2::from(values.anchor) + Vec2::from(values.offset) != Vec2::from(known.anchor)
            || values.velocity != known.velocity
        {
            return Err(mismatch());
        }
        world.roster.set_row(slot, world.rows.push(values, slot));
    }
    let mut memory = Memory::default();
    let shear: Vec<StoredShear> = shear.collect();
    if shear.iter().any(|&[a, b, _]| a >= b || b as usize >= count) {
        return Err(mismatch());
    }
    memory.refill(0..count, |memory| {
        shear
            .into_iter()
            .for_each(|[a, b, bits]| memory.insert([a as usize, b as usize], f32::from_bits(bits)));
    });
    let solver = &mut world.solver;
    solver.pace = pace;
    solver.settled = progress.settled;
    solver.growing = true;
    solver.memories = vec![memory];
    solver.lists = if progress.lists_are_fresh {
        Lists::Restored
    } else {
        Lists::Edited
    };
    solver.recent_impacts = progress
        .recent_impacts
        .into_iter()
        .map(|[a, b]| (BallId(a), Target::Ball(BallId(b))))
        .collect();
    Ok(())
}
