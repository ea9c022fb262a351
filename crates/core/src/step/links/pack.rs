//! Keeps the solver's copy of the links up to date. A few edits mend it, to just what packing it afresh would give.

use super::nodes::Nodes;
use super::sleep::Waking;
use super::tile::{LinkPlace, TILE_NODES, Tile};
use super::{Demand, LinkSolver};
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::model::Model;
use crate::model::edits::Edit;
use crate::notes::Notes;
use crate::physics::link::share_of;

/// What a solid link's contacts cost in a pass, counted in plain links.
const SOLID_WORK: usize = 2;

impl LinkSolver {
    pub(in crate::step) fn follow_edits(
        &mut self,
        model: &mut Model,
        notes: &mut Notes,
        workers: Workers,
        observe: Observer<'_>,
    ) {
        if !self.is_packed || model.edits.has(Edit::Links) {
            self.pack(model);
            self.pack_tiles(model, workers, observe);
        } else if model.edits.has_balls() || !model.edits.links.is_empty() {
            self.mend(model);
            self.pack_tiles(model, workers, observe);
        }
        if self.is_sleep_stale || (self.asleep > 0 && model.edits.has_balls()) {
            self.follow_sleep(model, notes, Waking::default(), workers);
        }
        if !self.is_idle() {
            notes.surplus_x.resize(model.balls.row_count());
            notes.surplus_y.resize(model.balls.row_count());
        }
    }

    fn pack(&mut self, model: &Model) {
        self.nodes = Nodes::default();
        self.tiles.clear();
        self.is_packed = true;
        self.asleep = 0;
        for slot in model.links.iter().flat_map(|link| link.ends) {
            self.nodes.add_linked(slot);
        }
        self.rings.list(model, &mut self.nodes);
        self.make_room(model);
        (0..self.nodes.balls.len()).for_each(|node| self.refresh_node(model, node));
        self.finder.list(&model.links);
    }

    fn mend(&mut self, model: &Model) {
        let links = &model.links;
        let edited = model.edits.links.iter().map(|&index| &links.records[index]);
        let mut nodes: Vec<usize> = edited
            .clone()
            .flat_map(|link| link.ends)
            .map(|slot| self.nodes.add_linked(slot))
            .collect();
        nodes.extend(self.nodes.repinned(&model.balls));
        if nodes.is_empty() {
            return;
        }
        nodes.order();
        nodes.dedup();
        self.make_room(model);
        for node in nodes {
            // Its links now have another share of it, at their other ends too.
            for (_, other) in links.of(self.nodes.balls[node].slot) {
                self.tiles[self.nodes.of_linked(other) / TILE_NODES].is_stale = true;
            }
            self.refresh_node(model, node);
        }
        if edited.clone().any(|link| link.spec.solid) {
            self.finder.list(links);
        }
    }

    fn make_room(&mut self, model: &Model) {
        let tiles = self.nodes.balls.len().div_ceil(TILE_NODES);
        self.tiles
            .resize_with(tiles.max(self.tiles.len()), Tile::default);
        self.places
            .resize(model.links.records.len(), LinkPlace::default());
    }

    fn refresh_node(&mut self, model: &Model, node: usize) {
        self.tiles[node / TILE_NODES].is_stale = true;
        let slot = self.nodes.balls[node].slot;
        let links = model.links.of(slot).count();
        let extras = &mut self.nodes.extras[node];
        if links == 0 && !extras.is_in_ring {
            return self.nodes.retire(node);
        }
        let inverse_mass = model.balls.columns.inverse_mass[model.balls.directory.row(slot)];
        let is_solid = |(link, _): (usize, u32)| model.links.records[link].spec.solid;
        extras.weight = inverse_mass * share_of(links);
        extras.has_solid_link = model.links.of(slot).any(is_solid);
        self.nodes.columns.inverse_mass[node] = inverse_mass;
    }

    /// Packs those that are stale.
    fn pack_tiles(&mut self, model: &Model, workers: Workers, observe: Observer<'_>) {
        self.exchange.forget_rows();
        self.exchange.due.clear();
        self.exchange.held.clear();
        if !self.tiles.iter().any(|tile| tile.is_stale) && model.links.live > 0 {
            return;
        }
        self.is_sleep_stale = true;
        self.finder.forget_candidates();
        observe(Phase::Links);
        self.workers(workers)
            .each(&mut self.tiles[..], |index, tile| {
                if tile.is_stale {
                    tile.pack(index, model, &self.nodes);
                }
            });
        observe(Phase::Serial);
        for tile in &mut self.tiles {
            for (link, place) in std::mem::take(&mut tile.placed) {
                self.places[link] = place;
            }
        }
        self.count_demand(model);
    }

    fn count_demand(&mut self, model: &Model) {
        let corners: usize = model.links.rings.iter().map(|ring| ring.slots.len()).sum();
        self.demand = Demand {
            spring_rate: self
                .tiles
                .iter()
                .map(|tile| tile.spring_rate)
                .fold(0.0, f32::max),
            work: (model.links.live + SOLID_WORK * self.finder.len() + corners) as f32,
            any_asleep: false,
        };
    }
}
