//! Links in a substep: each finds its impulse from the same state, then each ball sums its own.

mod chunk;
mod ends;
mod load;
mod solid;

use fearless_simd::dispatch;

use chunk::Chunk;
pub(super) use chunk::{LinkStep, Strain};
use ends::Ends;
pub(super) use load::hanging_strain;
use solid::SolidLinks;

use super::report::Report;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::edits::Edit;
use crate::model::links::LinkKind;
use crate::neighbours::Neighbours;
use crate::physics::link::{Motion, share_of};
use crate::physics::ring;

const CHUNK_LINKS: usize = 2048;

#[derive(Clone, Debug, Default)]
pub(super) struct LinkSolver {
    /// For each row.
    pub motion: Vec<Motion>,
    /// A substep longer than one over this is too long for the stiffest spring.
    pub spring_rate: f32,
    chunks: Vec<Chunk>,
    /// For each place in the chunks, the impulse on its link's first ball; then one that is always zero.
    /// Empty until the links have been packed.
    impulses: Vec<[f32; 2]>,
    ends: Ends,
    solid: SolidLinks,
}

impl LinkSolver {
    /// Catches up with a sort, and with the edit log.
    pub fn follow(&mut self, model: &Model, workers: Workers) {
        if self.impulses.is_empty() || model.edits.has_any(&[Edit::Links, Edit::Pins]) {
            self.pack(model);
        }
        workers.each(&mut self.chunks, |_, chunk| {
            chunk.find_rows(&model.links, &model.balls)
        });
    }

    /// Lays the links out: strings and rods first, then springs.
    fn pack(&mut self, Model { balls, links, .. }: &Model) {
        let mut counts = vec![0; links.slot_count()];
        for slot in links.iter().flat_map(|link| link.ends) {
            counts[slot as usize] += 1;
        }
        let weight_at = |slot: u32| {
            balls.columns.inverse_mass[balls.directory.row(slot)] * share_of(counts[slot as usize])
        };
        let mut places = vec![0; links.records.len()];
        self.chunks.clear();
        self.spring_rate = 0.0;
        for springs in [false, true] {
            let chosen = links
                .enumerate()
                .filter(|(_, link)| (link.spec.kind == LinkKind::Spring) == springs);
            for (count, (index, link)) in chosen.enumerate() {
                if count % CHUNK_LINKS == 0 {
                    self.chunks.push(Chunk::default());
                }
                let last = self.chunks.len() - 1;
                let weight = weight_at(link.ends[0]) + weight_at(link.ends[1]);
                places[index] = (last * CHUNK_LINKS + self.chunks[last].len) as u32;
                self.chunks[last].push(index, link, weight, balls);
                if springs {
                    let rate = (link.spec.stiffness * weight)
                        .sqrt()
                        .max(link.spec.damping * weight);
                    self.spring_rate = self.spring_rate.max(rate);
                }
            }
        }
        let gap = self.chunks.len() * CHUNK_LINKS;
        let placed = links
            .enumerate()
            .map(|(index, link)| (link.ends, places[index]));
        self.ends = Ends::new(links.slot_count(), placed, gap as u32);
        self.impulses.resize(gap + 1, [0.0; 2]);
        self.impulses[gap] = [0.0; 2];
        self.solid.list(links);
    }

    pub fn collide_solid_links(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        workers: Workers,
        dt: f32,
        report: &mut Report,
    ) {
        self.solid
            .find_contacts(model, neighbours, workers, &self.motion, dt);
        self.solid.push(
            &model.balls,
            &mut self.motion,
            dt,
            &mut report.obstacle_impulses,
        );
    }

    pub fn inflate_rings(&mut self, model: &Model, dt: f32) {
        let balls = &model.balls;
        for ring in &model.links.rings {
            ring::inflate(
                ring,
                &balls.directory,
                &balls.columns.inverse_mass,
                &mut self.motion,
                dt,
            );
        }
    }

    /// Finds every link's impulse.
    pub fn pull(&mut self, model: &Model, workers: Workers, step: LinkStep) {
        let velocity = model.balls.columns.view().velocity;
        workers.each_with_chunk(&mut self.chunks, &mut self.impulses[..], CHUNK_LINKS, |chunk, impulses| {
            dispatch!(workers.instructions.0, simd => chunk.pull(simd, &self.motion, velocity, step, impulses));
        });
    }

    /// The impulse of all its links on the ball in each of these slots.
    #[inline(always)]
    pub fn sum_impulses(&self, slots: &[u32], sums: &mut [[f32; 2]]) {
        self.ends.sum(&self.impulses, slots, sums);
    }

    /// The balls that overlap a solid link where either is newborn, each with the radius that would clear it.
    pub fn cramped_at_birth(
        &self,
        model: &Model,
        neighbours: &Neighbours,
        is_newborn: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f32)> {
        self.solid.cramped_at_birth(model, neighbours, is_newborn)
    }

    pub fn store_tensions(&self, model: &mut Model) {
        for (index, tension) in self.chunks.iter().flat_map(Chunk::tensions) {
            model.links.tensions[index as usize] = tension;
        }
    }

    /// The indices of the links that have torn since this was last called.
    pub fn take_torn(&mut self) -> Vec<u32> {
        let mut torn: Vec<u32> = self
            .chunks
            .iter_mut()
            .flat_map(|chunk| chunk.torn.drain(..))
            .collect();
        torn.sort_unstable();
        torn
    }

    pub fn strain(&self) -> Strain {
        self.chunks
            .iter()
            .map(|chunk| chunk.strain)
            .fold(Strain::default(), Strain::merged)
    }

    pub fn worst_solid_overlap(&self) -> f32 {
        self.solid.worst_overlap
    }
}
