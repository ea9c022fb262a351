//! Finds, once in a substep, all that the solid links may touch.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use glam::Vec2;

use super::candidates::{Candidates, Strays};
use super::probe::{Other, Probe, Touch};
use crate::base::parallel::Workers;
use crate::base::tree::{NO_BOUNDS, union};
use crate::model::Model;
use crate::model::links::Links;
use crate::neighbours::Neighbours;

const LINKS_PER_TASK: usize = 64;

/// One thread's share of the looking around.
#[derive(Clone, Debug, Default)]
struct ProbeTask {
    candidates: Candidates,
    runs: Vec<Range<usize>>,
    found: Vec<Touch>,
}

impl ProbeTask {
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        (neighbours, strays): (&Neighbours, &Strays),
        links: &[usize],
        dt: f32,
    ) {
        self.found.clear();
        for (nearby, &link) in self.candidates.nearby(strays).zip(links) {
            let is_alone = nearby.stopped.is_empty() && nearby.strays.is_some_and(<[_]>::is_empty);
            if !is_alone || !model.walls.obstacles.is_empty() {
                let probe = Probe::new(model, link, dt);
                probe.find(simd, neighbours, nearby, &mut self.runs, &mut self.found);
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct TouchFinder {
    /// The solid links' indices among all links.
    links: Vec<usize>,
    searches: Vec<ProbeTask>,
    strays: Strays,
    /// The counts of sorts and of vacated rows for which their candidates hold.
    listed_for: Option<(u64, usize)>,
}

impl TouchFinder {
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn links(&self) -> &[usize] {
        &self.links
    }

    pub fn list(&mut self, links: &Links) {
        self.links.clear();
        self.links.extend(
            links
                .enumerate()
                .filter(|(_, link)| link.spec.solid)
                .map(|(index, _)| index),
        );
    }

    /// Call it when any link has changed, since that can decide what passes through these.
    pub fn forget_candidates(&mut self) {
        self.listed_for = None;
    }

    /// Finds what they may touch within `dt`.
    pub fn probe(&mut self, model: &Model, neighbours: &Neighbours, dt: f32, workers: Workers) {
        self.searches.resize_with(
            self.links.len().div_ceil(LINKS_PER_TASK),
            ProbeTask::default,
        );
        if self.links.is_empty() {
            return;
        }
        let links_of = |task: usize| {
            let first = task * LINKS_PER_TASK;
            &self.links[first..self.links.len().min(first + LINKS_PER_TASK)]
        };
        let layout = Some((neighbours.sorts, model.balls.vacated));
        if std::mem::replace(&mut self.listed_for, layout) != layout {
            workers.each(&mut self.searches[..], |task, search| {
                search.candidates.refill(model, neighbours, links_of(task));
            });
        }
        let boxes = self.searches.iter().map(|it| it.candidates.bounds());
        let within = boxes.fold(NO_BOUNDS, union);
        self.strays
            .refill(model, neighbours, self.links.len(), within, dt);
        workers.each(&mut self.searches[..], |task, search| {
            dispatch!(workers.instructions.0, simd => {
                search.run(simd, model, (neighbours, &self.strays), links_of(task), dt)
            });
        });
    }

    /// In place of that, in a world where nothing moves.
    pub fn forget_touches(&mut self) {
        self.searches
            .iter_mut()
            .for_each(|search| search.found.clear());
    }

    pub fn touches(&self) -> impl Iterator<Item = &Touch> {
        self.searches.iter().flat_map(|search| &search.found)
    }

    /// The row of each ball that was found, with that of its link's first end.
    pub fn touching_rows(&self, model: &Model) -> impl Iterator<Item = [usize; 2]> {
        self.touches().filter_map(|touch| match touch.other {
            Other::Ball(row) => Some([row, model.balls.directory.row(touch.ends[0])]),
            Other::Corner { .. } => None,
        })
    }

    /// Where only one side of a touch sleeps, wakes it. Returns whether it woke any.
    pub fn wake_touched(&self, model: &mut Model) -> bool {
        let mut any = false;
        for touch in self.touches() {
            let end = model.balls.directory.row(touch.ends[0]);
            let is_asleep = |row: usize| model.balls.columns.is_asleep(row);
            let sleeper = match touch.other {
                Other::Ball(row) if is_asleep(row) && !is_asleep(end) => row,
                Other::Ball(row) if is_asleep(end) && !is_asleep(row) => end,
                Other::Corner { velocity, .. } if is_asleep(end) && velocity != Vec2::ZERO => end,
                _ => continue,
            };
            model.wake(sleeper);
            any = true;
        }
        any
    }

    pub fn cramped_at_birth(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        workers: Workers,
    ) -> Vec<(usize, f32)> {
        let columns = &model.balls.columns;
        let is_newborn = |slot: u32| columns.is_newborn(model.balls.directory.row(slot));
        self.probe(model, neighbours, 0.0, workers);
        let cramped = |touch: &Touch| match touch.other {
            Other::Ball(row)
                if columns.is_newborn(row) || touch.ends.into_iter().any(is_newborn) =>
            {
                Some((row, columns.contact_radius[row] + touch.approach.gap))
            }
            _ => None,
        };
        self.touches().filter_map(cramped).collect()
    }
}
