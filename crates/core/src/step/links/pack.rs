//! Keeps the solver's copy of the links up to date. A few edits mend it, to just what packing it afresh would give.

use super::chunk::{CHUNK_LINKS, Chunk};
use super::ends::Ends;
use super::nodes::Nodes;
use super::{Demand, LinkSolver};
use crate::base::wide::LANES;
use crate::model::Model;
use crate::model::edits::Edit;
use crate::physics::link::share_of;

/// What a solid link's contacts cost in a pass, counted in plain links.
const SOLID_WORK: usize = 2;

impl LinkSolver {
    pub(in crate::step) fn follow_edits(&mut self, model: &mut Model) {
        if self.impulses.is_empty() || model.edits.has(Edit::Links) {
            self.pack(model);
        } else if model.edits.has_balls() || !model.edits.links.is_empty() {
            self.mend(model);
        }
        if !self.is_idle() {
            let columns = &mut model.balls.columns;
            columns.surplus_x.resize(columns.radius.len());
            columns.surplus_y.resize(columns.radius.len());
        }
    }

    fn pack(&mut self, model: &Model) {
        self.nodes = Nodes::default();
        self.chunks.clear();
        self.make_room(model);
        for slot in model.links.iter().flat_map(|link| link.ends) {
            self.nodes.add_linked(slot);
        }
        self.rings.list(model, &mut self.nodes);
        (0..self.nodes.balls.len()).for_each(|node| self.refresh_node(model, node));
        (0..model.links.records.len()).for_each(|index| self.refresh_link(model, index));
        self.solid.list(&model.links);
        self.count_demand(model);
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
        nodes.sort_unstable();
        nodes.dedup();
        self.make_room(model);
        nodes
            .iter()
            .for_each(|&node| self.refresh_node(model, node));
        model
            .edits
            .links
            .iter()
            .for_each(|&index| self.refresh_link(model, index));
        for node in nodes {
            // Its other links now have another share of it.
            links
                .of(self.nodes.balls[node].slot)
                .for_each(|(index, _)| self.refresh_link(model, index));
        }
        if edited.clone().any(|link| link.spec.solid) {
            self.solid.list(links);
        }
        self.count_demand(model);
    }

    fn make_room(&mut self, model: &Model) {
        let count = model.links.records.len();
        self.chunks
            .resize_with(count.div_ceil(CHUNK_LINKS), Chunk::default);
        self.impulses
            .resize(1 + count.next_multiple_of(LANES), [0.0; 2]);
    }

    fn refresh_node(&mut self, model: &Model, node: usize) {
        let slot = self.nodes.balls[node].slot;
        let (ends, more) = Ends::of(&model.links, slot);
        let links = model.links.of(slot).count();
        if links == 0 && !self.nodes.extras[node].is_in_ring {
            return self.nodes.retire(node);
        }
        let inverse_mass = model.balls.columns.inverse_mass[model.balls.directory.row(slot)];
        self.nodes.extras[node].weight = inverse_mass * share_of(links);
        self.nodes.extras[node].more_ends = more;
        self.nodes.states[node].ends = ends;
        self.nodes.states[node].inverse_mass = inverse_mass;
    }

    fn refresh_link(&mut self, model: &Model, index: usize) {
        let link = &model.links.records[index];
        let chunk = &mut self.chunks[index / CHUNK_LINKS];
        let place = index % CHUNK_LINKS;
        match link.ends.map(|slot| self.nodes.of_slot(slot)) {
            [Some(a), Some(b)] if link.live => chunk.set(
                place,
                link,
                [a, b],
                [a, b].map(|node| self.nodes.extras[node].weight),
                link.size(&model.balls),
            ),
            _ => chunk.clear(place),
        }
    }

    fn count_demand(&mut self, model: &Model) {
        let corners: usize = model.links.rings.iter().map(|ring| ring.slots.len()).sum();
        self.demand = Demand {
            spring_rate: self
                .chunks
                .iter_mut()
                .map(Chunk::spring_rate)
                .fold(0.0, f32::max),
            work: (model.links.live + SOLID_WORK * self.solid.len() + corners) as f32,
        };
    }
}
