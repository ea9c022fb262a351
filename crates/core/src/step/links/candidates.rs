//! A neighbour list for solid links: the balls that each could touch while all stay within their skins.

use std::ops::Range;

use super::probe::Probe;
use crate::base::tree::{Bounds, Tree, around};
use crate::model::Model;
use crate::model::walls::segment::nearest_fraction;
use crate::neighbours::Neighbours;
use crate::neighbours::lookout::path_bounds;
use crate::physics::solid_link::MARGIN;

/// Looking up this many outliers costs about as much as one link's search of the grid.
const OUTLIERS_PER_LINK: usize = 32;

/// One link's part of the list.
#[derive(Clone, Debug)]
struct LinkCandidates {
    rows: Range<usize>,
    /// Around its balls' skins, and all that is between them.
    bounds: Bounds,
    /// False if the grid has not filed both its balls, or a ball that no list covers is near.
    serves: bool,
    is_filed: bool,
}

/// That of a run of solid links.
#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    entries: Vec<LinkCandidates>,
    rows: Vec<usize>,
    tree: Tree,
}

impl Candidates {
    /// After a sort, for the links with these indices.
    pub fn refill(&mut self, model: &Model, neighbours: &Neighbours, links: &[usize]) {
        let columns = &model.balls.columns;
        let grid = &neighbours.grid;
        let skin = grid
            .levels
            .iter()
            .fold(0.0, |most, level| level.skin.max(most));
        self.entries.clear();
        self.rows.clear();
        for &link in links {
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
            let first = self.rows.len();
            let is_filed = probe.rows.iter().all(|&row| row < grid.listed_rows());
            if is_filed {
                grid.visit(bounds.map(|corner| corner.as_vec2()), 0.0, false, |rows| {
                    self.rows
                        .extend(rows.filter(is_near).filter(|&row| probe.stops(row)))
                });
            }
            self.entries.push(LinkCandidates {
                rows: first..self.rows.len(),
                bounds,
                serves: is_filed,
                is_filed,
            });
        }
        let boxes = self.entries.iter().map(|entry| entry.bounds);
        self.tree.refill(boxes.zip(0..));
    }

    /// Before a substep of `dt`: finds the links that it does not serve. A link's own ball that has left its skin may be far
    /// from there, so its anchor counts too.
    pub fn check(&mut self, model: &Model, neighbours: &Neighbours, dt: f32) {
        let columns = model.balls.columns.view();
        let outliers = || neighbours.lists.iter().flat_map(|list| &list.outliers);
        let uncovered = outliers().count() + neighbours.unfiled.items.len();
        let are_few = uncovered < OUTLIERS_PER_LINK * self.entries.len();
        for entry in &mut self.entries {
            entry.serves = entry.is_filed && are_few;
        }
        if !are_few {
            return;
        }
        let paths = outliers().flat_map(|&row| {
            [
                path_bounds(&columns, row, dt),
                [columns.anchor(row).as_dvec2(); 2],
            ]
        });
        for bounds in paths.chain(neighbours.unfiled.items.iter().map(|&(bounds, _)| bounds)) {
            self.tree
                .visit(bounds, |_, &(_, link)| self.entries[link].serves = false);
        }
    }

    /// Those of one of its links, if it serves that.
    pub fn of(&self, link: usize) -> Option<&[usize]> {
        let entry = &self.entries[link];
        entry.serves.then(|| &self.rows[entry.rows.clone()])
    }
}
