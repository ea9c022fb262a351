//! Readies the batches for a sweep: brings their records up to date, and chooses how each is to be solved.

use fearless_simd::{dispatch, prelude::*};

use super::records::{Part, RecordDetail, Recorder, Records, Tables};
use super::substep::{LiquidSettings, Substep};
use super::survey::{Likeness, Survey};
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::rows::RowSet;
use crate::base::wide::{BLOCK, vectors};
use crate::neighbours::list::NeighbourList;
use crate::neighbours::{Neighbours, PARALLEL_BATCHES};
use crate::notes::Noted;
use crate::physics::field::Uniform;
use crate::physics::strike::MASS_CONTRAST;

/// After this many substeps in which nothing moved, another would change nothing. The first may still trim some shear,
/// and it takes two to fill both sets of records.
const SETTLED: u8 = 2;

/// How a batch stands between two substeps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Status {
    pub survey: Survey,
    /// Those that its records have.
    pub details: RecordDetail,
    /// Whether all its balls slept through the last substep, and have not been disturbed since.
    pub is_still: bool,
    /// For how many substeps that has also held of all that it reads.
    pub quiet: u8,
}

impl Status {
    pub fn is_settled(&self) -> bool {
        self.quiet >= SETTLED
    }
}

/// What follows for a batch from the statuses of all that it reads.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    /// That of the balls outside its mixed blocks and all their neighbours, if they have one.
    pub likeness: Option<Likeness>,
    /// Whether two of its balls and their neighbours may be so far apart in weight that they strike.
    pub has_contrast: bool,
    /// Whether any of them turns.
    pub any_turns: bool,
    pub has_still_surroundings: bool,
    /// Those of its balls that some batch needs.
    pub details: RecordDetail,
}

impl Plan {
    /// What its kernels read of its own balls and their neighbours.
    fn reads(&self, mixed: &RowSet) -> RecordDetail {
        match (self.mixed(mixed).any(), self.any_turns) {
            (false, _) => RecordDetail::None,
            (true, false) => RecordDetail::Traits,
            (true, true) => RecordDetail::Spins,
        }
    }

    /// The blocks that have its likeness, given those that its list has as mixed.
    pub fn alike<'a>(&self, mixed: &'a RowSet) -> BlockChoice<'a> {
        BlockChoice {
            exceptions: mixed,
            takes_exceptions: false,
            takes_rest: self.likeness.is_some(),
        }
    }

    /// And all the others.
    pub fn mixed<'a>(&self, mixed: &'a RowSet) -> BlockChoice<'a> {
        BlockChoice {
            exceptions: mixed,
            takes_exceptions: true,
            takes_rest: self.likeness.is_none(),
        }
    }
}

/// Some of a batch's blocks.
#[derive(Clone, Copy)]
pub(super) struct BlockChoice<'a> {
    exceptions: &'a RowSet,
    takes_exceptions: bool,
    takes_rest: bool,
}

impl BlockChoice<'_> {
    pub fn any(self) -> bool {
        self.takes_rest || (self.takes_exceptions && !self.exceptions.is_empty())
    }

    pub fn all(self) -> bool {
        self.takes_rest && (self.takes_exceptions || self.exceptions.is_empty())
    }

    /// For a row within the batch.
    #[inline(always)]
    pub fn contains(self, row: usize) -> bool {
        if self.exceptions.contains(row / BLOCK * BLOCK) {
            self.takes_exceptions
        } else {
            self.takes_rest
        }
    }

    /// Where each of their vectors starts, in a batch of this many rows.
    #[inline(always)]
    pub fn vectors<S: Simd>(self, rows: usize) -> impl Iterator<Item = usize> {
        vectors::<S>(rows).filter(move |&at| self.contains(at))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    /// One of each for each list.
    pub statuses: Vec<Status>,
    pub plans: Vec<Plan>,
    /// The statuses that the plans were made from, and the count of sorts then.
    planned_for: (Vec<Status>, u64),
    any_details: bool,
    /// What records depend on, apart from the balls and the substep's length.
    any_spin: bool,
    liquid: Option<LiquidSettings>,
    /// The stiffness and the forces under which settled batches were last stepped.
    rest_conditions: (f32, Uniform),
}

impl Planner {
    /// Whether all the balls of a batch slept through its last sweep.
    pub fn is_still(&self, batch: usize) -> bool {
        self.statuses
            .get(batch)
            .is_some_and(|status| status.is_still)
    }

    /// Whether all that it reads did, too.
    pub fn is_quiet(&self, batch: usize) -> bool {
        self.statuses[batch].quiet > 0
    }

    pub fn prepare(
        &mut self,
        records: &mut Records,
        neighbours: &mut Neighbours,
        columns: &Noted<&[f32]>,
        substep: &Substep,
        workers: Workers,
        observe: Observer<'_>,
    ) {
        let count = neighbours.lists.len();
        self.statuses.resize(count, Status::default());
        self.plans.resize(count, Plan::default());
        self.follow_conditions(neighbours, substep);
        if substep.any_asleep {
            neighbours.disturb_wet_sleepers(columns);
        }
        let rows = neighbours.grid.listed_rows();
        records.fit(rows, self.any_details, substep);
        self.refresh(records, neighbours, columns, substep, workers, observe);
        if self.planned_for.1 != neighbours.sorts || self.planned_for.0 != self.statuses {
            self.plan(&neighbours.lists);
            self.planned_for.0.clone_from(&self.statuses);
            self.planned_for.1 = neighbours.sorts;
            records.fit(rows, self.any_details, substep);
            self.refresh(records, neighbours, columns, substep, workers, observe);
        }
    }

    fn follow_conditions(&mut self, neighbours: &mut Neighbours, substep: &Substep) {
        if std::mem::replace(&mut self.any_spin, substep.contacts.any_spin) != self.any_spin {
            neighbours.disturb_all();
        }
        if std::mem::replace(&mut self.liquid, substep.liquid) != substep.liquid {
            let batches = self.statuses.iter_mut().zip(&neighbours.lists);
            for (status, _) in batches.filter(|(_, list)| list.any_drops) {
                status.details = RecordDetail::None;
                status.quiet = 0;
            }
        }
        let for_rest = (substep.contacts.stiffness, substep.uniform);
        if std::mem::replace(&mut self.rest_conditions, for_rest) != for_rest {
            self.statuses.iter_mut().for_each(|status| status.quiet = 0);
        }
    }

    /// Surveys and records the batches that have been disturbed, and those that lack details.
    fn refresh(
        &mut self,
        records: &mut Records,
        neighbours: &mut Neighbours,
        columns: &Noted<&[f32]>,
        substep: &Substep,
        workers: Workers,
        observe: Observer<'_>,
    ) {
        let Self {
            statuses, plans, ..
        } = self;
        let mut due = 0;
        for ((drift, status), plan) in neighbours.drifts.iter_mut().zip(&*statuses).zip(&*plans) {
            if status.details < plan.details {
                drift.is_disturbed = true;
            }
            due += usize::from(drift.is_disturbed);
        }
        if due == 0 {
            return;
        }
        observe(Phase::Contacts);
        workers.parallel_if(due >= PARALLEL_BATCHES).each_with_rows(
            (&mut statuses[..], &mut neighbours.drifts[..]),
            |batch| neighbours.grid.start_of(batch),
            records.now.view_mut(neighbours.grid.listed_rows()),
            |batch, (status, drift), tables| {
                if drift.is_disturbed {
                    drift.is_disturbed = false;
                    let list = &neighbours.lists[batch];
                    let own = columns.slice(list.rows.clone());
                    *status = dispatch!(workers.instructions.0, simd => {
                        record_anew(simd, list, &own, tables, &plans[batch], substep)
                    });
                }
            },
        );
        observe(Phase::Serial);
    }

    fn plan(&mut self, lists: &[NeighbourList]) {
        for (batch, (plan, list)) in self.plans.iter_mut().zip(lists).enumerate() {
            let likeness_of = |batch: usize| self.statuses[batch].survey.likeness();
            let likeness = likeness_of(batch);
            let is_shared = list
                .reads_usual
                .iter()
                .all(|&read| likeness_of(read) == likeness);
            *plan = Plan {
                likeness: likeness.filter(|_| is_shared),
                has_still_surroundings: true,
                ..Plan::default()
            };
            let [mut heaviest, mut lightest] = [f32::MAX, 0.0];
            for status in list.reads.iter().map(|&read| &self.statuses[read]) {
                let [least, greatest] = status.survey.inverse_masses;
                heaviest = heaviest.min(least);
                lightest = greatest.max(lightest);
                plan.any_turns |= status.survey.any_turns;
                plan.has_still_surroundings &= status.is_still;
            }
            plan.has_contrast = lightest > heaviest * MASS_CONTRAST;
        }
        // A drop's pressure depends on its neighbours, so wet batches depend on those that are two away.
        let is_near_still = |batch: usize| {
            lists[batch]
                .reads
                .iter()
                .all(|&read| self.statuses[read].is_still)
        };
        for (batch, list) in lists.iter().enumerate() {
            if list.any_drops {
                self.plans[batch].has_still_surroundings &=
                    list.reads.iter().all(|&read| is_near_still(read));
            }
            let needed_by = |&reader: &usize| self.plans[reader].reads(&lists[reader].mixed);
            // Batches read each other both ways.
            let details = list.reads.iter().map(needed_by).max().unwrap_or_default();
            self.plans[batch].details = details;
            self.any_details |= details > RecordDetail::None;
        }
    }
}

#[inline(always)]
fn record_anew<S: Simd>(
    simd: S,
    list: &NeighbourList,
    own: &Noted<&[f32]>,
    tables: Tables<Part<'_>>,
    plan: &Plan,
    substep: &Substep,
) -> Status {
    let mut status = Status {
        details: plan.details,
        ..Status::default()
    };
    if list.rows.is_empty() {
        return status;
    }
    status.survey = Survey::take(simd, own, list.usual_reach);
    if list.is_listed() {
        let recorder = Recorder {
            list,
            substep,
            details: plan.details,
        };
        status.survey.any_crowded = recorder.write(simd, own, tables);
    }
    status
}
