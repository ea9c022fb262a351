//! Islands: balls that are joined by links, by rings, by touching solid links or bodies, or by a liquid.
//!
//! A sleeping drop would be a rock in its pond, and a sleeping knot a nail in its cloth. So they sleep together or not at all.

use crate::base::order::Order;
use crate::base::rows::RowSet;
use crate::model::Model;
use crate::model::balls::flags::{IN_ISLAND, TICK, TIMER, WAYS};
use crate::model::balls::{Columns, NONE};
use crate::neighbours::Neighbours;
use crate::notes::Notes;

/// A liquid flows if those that go one way lead by one in this many of its drops. Fitted to ponds that have settled.
const FLOWING: usize = 4;

/// Working memory for the search for islands.
#[derive(Clone, Debug, Default)]
pub(in crate::step) struct IslandBuffers {
    bonds: Vec<[usize; 2]>,
    seen: RowSet,
    members: Vec<usize>,
}

/// What joins balls, by their rows.
struct Bonds<'a> {
    /// Without them, liquids join nothing.
    neighbours: Option<&'a Neighbours>,
    /// Those that are neither links nor wet pairs, both ways round and in order.
    others: &'a [[usize; 2]],
}

impl<'a> Bonds<'a> {
    /// `others` comes with the touches, one way round.
    fn new(
        model: &Model,
        neighbours: Option<&'a Neighbours>,
        others: &'a mut Vec<[usize; 2]>,
    ) -> Self {
        let sides = model
            .links
            .rings
            .iter()
            .flat_map(|ring| ring.slots.windows(2));
        let sides = sides.map(|side| [0, 1].map(|end| model.balls.directory.row(side[end])));
        others.extend(sides);
        let count = others.len();
        others.extend_from_within(..);
        others[count..].iter_mut().for_each(|pair| pair.reverse());
        others.order();
        Self { neighbours, others }
    }

    /// The rows that are joined to this one.
    fn of(&self, model: &Model, row: usize) -> impl Iterator<Item = usize> {
        let links = model.links.of(model.balls.slots[row]);
        let linked = links.map(|(_, slot)| model.balls.directory.row(slot));
        let first = self.others.partition_point(|&[own, _]| own < row);
        let others = self.others[first..].iter();
        let others = others.map_while(move |&[own, other]| (own == row).then_some(other));
        let wet = self.neighbours.into_iter();
        let wet = wet.flat_map(move |neighbours| wet_neighbours(model, neighbours, row));
        linked.chain(others).chain(wet)
    }

    /// Wakes the islands that are joined to these balls.
    fn wake_from(&self, model: &mut Model, mut rows: Vec<usize>) {
        let mut joined = Vec::new();
        while let Some(row) = rows.pop() {
            joined.extend(self.of(model, row));
            for other in joined.drain(..) {
                if model.balls.columns.has(other, IN_ISLAND) {
                    model.wake(other);
                    rows.push(other);
                }
            }
        }
    }

    /// Finds the `members`: the drowsy balls that are joined to one through such. It adds them to `seen`, and returns whether no
    /// restless ball is joined to them.
    fn find_members(
        &self,
        model: &Model,
        row: usize,
        seen: &mut RowSet,
        members: &mut Vec<usize>,
    ) -> bool {
        let columns = &model.balls.columns;
        members.clear();
        members.push(row);
        let mut is_whole = true;
        seen.insert(row);
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            for other in self.of(model, member) {
                if !columns.has(other, TIMER) {
                    is_whole &= columns.is_asleep(other);
                } else if !seen.contains(other) {
                    seen.insert(other);
                    members.push(other);
                }
            }
            next += 1;
        }
        is_whole
    }
}

fn wet_neighbours(
    model: &Model,
    neighbours: &Neighbours,
    row: usize,
) -> impl Iterator<Item = usize> {
    let columns = &model.balls.columns;
    let list = &neighbours.lists[neighbours.grid.batch_of_row(row)];
    let listed = list.wet.neighbours_of(row).map(|entry| entry.other);
    listed.filter(move |&other| {
        let reach = columns.reach[row] + columns.reach[other];
        columns.collides(other) && columns.between(row, other).length_squared() < reach * reach
    })
}

/// Wakes all that links and rings join to these balls.
pub(in crate::step) fn wake_linked(model: &mut Model, rows: Vec<usize>) {
    Bonds::new(model, None, &mut Vec::new()).wake_from(model, rows);
}

/// Wakes each island that a liquid joins to a ball that is awake. It looks in these batches, and returns whether it found any.
pub(super) fn wake_wetted(
    model: &mut Model,
    neighbours: &Neighbours,
    batches: impl Iterator<Item = usize>,
) -> bool {
    let columns = &model.balls.columns;
    let lists = batches.map(|batch| &neighbours.lists[batch]);
    let rows = lists
        .filter(|list| !list.wet.is_empty())
        .flat_map(|list| list.rows.clone());
    let awake: Vec<usize> = rows
        .filter(|&row| columns.has(row, IN_ISLAND))
        .flat_map(|row| wet_neighbours(model, neighbours, row))
        .filter(|&other| !columns.is_asleep(other))
        .collect();
    let any = !awake.is_empty();
    if any {
        Bonds::new(model, Some(neighbours), &mut Vec::new()).wake_from(model, awake);
    }
    any
}

/// At the end of a window: leaves only those islands drowsy that are so throughout, and marks their balls. `add_touches` adds the
/// rows of each ball at a solid link, and of an end of that. Returns whether there are any.
pub(super) fn find_drowsy(
    model: &mut Model,
    notes: &mut Notes,
    neighbours: &Neighbours,
    add_touches: impl FnOnce(&Model, &mut Vec<[usize; 2]>),
    buffers: &mut IslandBuffers,
) -> bool {
    if model.links.is_empty()
        && model.bodies.live == 0
        && model.joints.is_empty()
        && model.balls.columns.reach.is_empty()
    {
        return false;
    }
    let IslandBuffers {
        bonds,
        seen,
        members,
    } = buffers;
    bonds.clear();
    add_touches(model, bonds);
    let bonds = Bonds::new(model, Some(neighbours), bonds);
    seen.clear();
    let mut any = false;
    for row in 0..model.balls.row_count() {
        let columns = &model.balls.columns;
        if !columns.has(row, TIMER) || model.balls.slots[row] == NONE || seen.contains(row) {
            continue;
        }
        if !columns.is_drop(row) && bonds.of(model, row).next().is_none() {
            continue;
        }
        let is_whole = bonds.find_members(model, row, seen, members);
        let sleeps = is_whole && !flows(columns, members);
        let flags = if sleeps {
            TIMER | IN_ISLAND
        } else {
            TIMER - TICK
        };
        for &member in members.iter() {
            model.balls.columns.set_flags(member, flags);
        }
        any |= sleeps;
    }
    if any {
        let len = model.balls.row_count();
        notes.imbalance_x.resize(len);
        notes.imbalance_y.resize(len);
        notes.imbalance_turn.resize(len);
    }
    any
}

/// Whether many more of an island's drops have gone only one way along an axis than only the other. In eddies they balance.
fn flows(columns: &Columns, members: &[usize]) -> bool {
    let drops = members.iter().filter(|&&row| columns.is_drop(row));
    let count = |way: i32| drops.clone().filter(|&&row| columns.has(row, way)).count();
    let lead = |[backwards, forwards]: [i32; 2]| count(backwards).abs_diff(count(forwards));
    WAYS.into_iter()
        .any(|ways| lead(ways) > drops.clone().count() / FLOWING)
}
