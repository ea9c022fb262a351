//! A neighbour list for solid links, kept as the balls keep theirs: the balls that each link could touch while all stay
//! within their skins, and a patch of the *strays*, which have not.

use std::ops::Range;

use super::probe::{Nearby, Probe};
use crate::base::order::Order;
use crate::base::rows::RowSet;
use crate::base::tree::{Bounds, Tree, around, meet};
use crate::model::Model;
use crate::model::walls::segment::nearest_fraction;
use crate::neighbours::Neighbours;
use crate::neighbours::lookout::path_bounds;
use crate::physics::solid_link::MARGIN;

/// Looking up this many strays costs about as much as one link's search of the grid.
const STRAYS_PER_LINK: usize = 32;

/// The outliers and the unfiled balls of one substep.
#[derive(Clone, Debug, Default)]
pub(super) struct Strays {
    outliers: RowSet,
    paths: Vec<(Bounds, usize)>,
    are_too_many: bool,
}

impl Strays {
    /// Only the paths that reach `within` are kept.
    pub fn refill(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        links: usize,
        within: Bounds,
        dt: f32,
    ) {
        self.outliers.clear();
        self.paths.clear();
        self.are_too_many = neighbours.looking(model) >= STRAYS_PER_LINK * links;
        if self.are_too_many {
            return;
        }
        let columns = model.balls.columns.view();
        let listed = &neighbours.lists[..neighbours.grid.listed_batches()];
        for &row in listed.iter().flat_map(|list| &list.outliers) {
            self.outliers.insert(row);
            self.paths.push((path_bounds(&columns, row, dt), row));
        }
        self.paths.extend(&neighbours.unfiled.items);
        self.paths.retain(|&(path, _)| meet(path, within));
    }
}

/// One link's part of the list.
#[derive(Clone, Debug)]
struct LinkCandidates {
    /// Its own balls' rows, if the grid lists both.
    ends: Option<[usize; 2]>,
    stopped: Range<usize>,
    passing: Range<usize>,
}

/// That of a run of solid links.
#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    entries: Vec<LinkCandidates>,
    stopped: Vec<usize>,
    passing: Vec<usize>,
    /// Boxes around each link's balls' skins, and all that is between them.
    tree: Tree,
    patch: Vec<[usize; 2]>,
}

impl Candidates {
    /// After a sort, for the links with these indices.
    pub fn refill(&mut self, model: &Model, neighbours: &Neighbours, links: &[usize]) {
        let columns = &model.balls.columns;
        let grid = &neighbours.grid;
        let skin = grid.thickest_skin();
        self.entries.clear();
        self.stopped.clear();
        self.passing.clear();
        self.tree.refill(links.iter().map(|&link| {
            let probe = Probe::new(model, link, 0.0);
            let ends = probe.rows.map(|row| columns.anchor(row).as_dvec2());
            let reach = f64::from((1.0 + 2.0 * MARGIN) * probe.thickness + skin);
            let bounds = around(ends, reach);
            let is_near = |&row: &usize| {
                let anchor = columns.anchor(row).as_dvec2();
                let nearest = ends[0].lerp(ends[1], nearest_fraction(ends, anchor));
                let reach = reach + f64::from(columns.radius[row] + skin);
                nearest.distance_squared(anchor) < reach * reach
            };
            let firsts = [self.stopped.len(), self.passing.len()];
            let is_listed = probe.rows.iter().all(|&row| row < grid.listed_rows());
            if is_listed {
                grid.visit(bounds.map(|corner| corner.as_vec2()), 0.0, false, |rows| {
                    for row in rows.filter(is_near) {
                        if probe.stops(row) {
                            self.stopped.push(row);
                        } else {
                            self.passing.push(row);
                        }
                    }
                });
            }
            self.entries.push(LinkCandidates {
                ends: is_listed.then_some(probe.rows),
                stopped: firsts[0]..self.stopped.len(),
                passing: firsts[1]..self.passing.len(),
            });
            (bounds, self.entries.len() - 1)
        }));
    }

    pub fn bounds(&self) -> Bounds {
        self.tree.bounds()
    }

    /// For each of its links, in order.
    pub fn nearby(&mut self, strays: &Strays) -> impl Iterator<Item = Nearby<'_>> {
        let serves = |entry: &LinkCandidates| {
            let has_stayed =
                |ends: [usize; 2]| !ends.iter().any(|&row| strays.outliers.contains(row));
            !strays.are_too_many && entry.ends.is_some_and(has_stayed)
        };
        self.patch.clear();
        for &(path, row) in &strays.paths {
            self.tree.visit(path, |_, &(_, link)| {
                if serves(&self.entries[link]) {
                    self.patch.push([link, row]);
                }
            });
        }
        self.patch.order();
        let mut patch = &self.patch[..];
        let (stopped, passing) = (&self.stopped, &self.passing);
        self.entries.iter().enumerate().map(move |(index, entry)| {
            let count = patch.iter().take_while(|[link, _]| *link == index).count();
            Nearby {
                stopped: &stopped[entry.stopped.clone()],
                passing: &passing[entry.passing.clone()],
                strays: patch.split_off(..count).filter(|_| serves(entry)),
            }
        })
    }
}
