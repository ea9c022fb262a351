//! Islands: balls that are joined by links, by rings, by lying on solid links, or by a liquid.
//!
//! A sleeping drop would be a rock in its pond, and a sleeping knot a nail in its cloth. So they sleep together or not at all.

use crate::model::Model;
use crate::model::balls::NONE;
use crate::model::balls::flags::{IN_ISLAND, TICK, TIMER};
use crate::neighbours::Neighbours;

/// What joins balls, by their rows.
struct Bonds<'a> {
    /// Without them, liquids join nothing.
    neighbours: Option<&'a Neighbours>,
    /// Those that are neither links nor wet pairs, both ways round and in order.
    others: Vec<[usize; 2]>,
}

impl<'a> Bonds<'a> {
    fn new(
        model: &Model,
        neighbours: Option<&'a Neighbours>,
        touches: impl Iterator<Item = [usize; 2]>,
    ) -> Self {
        let sides = model
            .links
            .rings
            .iter()
            .flat_map(|ring| ring.slots.windows(2));
        let sides = sides.map(|side| [0, 1].map(|end| model.balls.directory.row(side[end])));
        let both_ways = sides.chain(touches).flat_map(|[a, b]| [[a, b], [b, a]]);
        let mut others: Vec<_> = both_ways.collect();
        others.sort_unstable();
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

    /// Goes on from these rows to all that have the `flags` and can be reached through such. `clear` must take those away.
    fn spread(
        &self,
        model: &mut Model,
        mut rows: Vec<usize>,
        flags: i32,
        clear: impl Fn(&mut Model, usize),
    ) {
        let mut joined = Vec::new();
        while let Some(row) = rows.pop() {
            joined.extend(self.of(model, row));
            for other in joined.drain(..) {
                if model.balls.columns.has(other, flags) {
                    clear(model, other);
                    rows.push(other);
                }
            }
        }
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
    Bonds::new(model, None, std::iter::empty()).spread(model, rows, IN_ISLAND, Model::wake);
}

/// Wakes each island that a liquid joins to a ball that is awake. It looks in these batches, and returns whether it found any.
pub(in crate::step) fn wake_wetted(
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
        let bonds = Bonds::new(model, Some(neighbours), std::iter::empty());
        bonds.spread(model, awake, IN_ISLAND, Model::wake);
    }
    any
}

/// At the end of a window: leaves only those islands drowsy that are so throughout, and marks their balls. `touches` has the
/// rows of each ball at a solid link, and of an end of that. Returns whether there are any.
pub(in crate::step) fn find_drowsy(
    model: &mut Model,
    neighbours: &Neighbours,
    touches: impl Iterator<Item = [usize; 2]>,
) -> bool {
    if model.links.is_empty() && model.balls.columns.reach.is_empty() {
        return false;
    }
    let bonds = Bonds::new(model, Some(neighbours), touches);
    let columns = &model.balls.columns;
    let is_member = |&row: &usize| columns.is_drop(row) || bonds.of(model, row).next().is_some();
    let drowsy = (0..columns.len()).filter(|&row| columns.has(row, TIMER));
    let drowsy = drowsy.filter(|&row| model.balls.slots[row] != NONE);
    let mut members: Vec<usize> = drowsy.filter(is_member).collect();

    let joined = members.iter().flat_map(|&row| bonds.of(model, row));
    let is_restless = |&row: &usize| !columns.has(row, TIMER) && !columns.is_asleep(row);
    let restless = joined.filter(is_restless).collect();
    bonds.spread(model, restless, TIMER, |model, row| {
        model.balls.columns.set_flags(row, TIMER - TICK);
    });

    let columns = &mut model.balls.columns;
    members.retain(|&row| columns.has(row, TIMER));
    for &row in &members {
        columns.set_flags(row, TIMER | IN_ISLAND);
    }
    if !members.is_empty() {
        let len = columns.len();
        columns.imbalance_x.resize(len);
        columns.imbalance_y.resize(len);
        columns.imbalance_turn.resize(len);
    }
    !members.is_empty()
}
