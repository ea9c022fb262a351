//! Undo and redo. Each goes back to a whole stage, with the world as it was at that moment.

use std::collections::VecDeque;

use crate::sliders::Setting;
use crate::stage::Stage;

const MOST_STEPS: usize = 100;
/// The most balls and links in all the steps together, at about 300 bytes each. The latest step is kept whatever it has.
const MOST_THINGS: usize = 1_000_000;

#[derive(Default)]
pub(crate) struct History {
    past: VecDeque<Stage>,
    future: Vec<Stage>,
    /// How many steps have been let go from the start of the past.
    dropped: usize,
    /// What the last change was, if more of it counts as the same one.
    ongoing: Option<Ongoing>,
}

/// A change that comes in many small parts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ongoing {
    Slider(Setting),
    Typing,
}

impl History {
    /// Notes the stage as it was before a change.
    pub fn push(&mut self, mut before: Stage) {
        before.shed();
        self.past.push_back(before);
        self.future.clear();
        self.ongoing = None;
        let things = |stage: &Stage| stage.world().ball_count() + stage.world().link_count();
        let is_full = |past: &VecDeque<Stage>| {
            past.len() > MOST_STEPS || past.iter().map(things).sum::<usize>() > MOST_THINGS
        };
        while self.past.len() > 1 && is_full(&self.past) {
            self.past.pop_front();
            self.dropped += 1;
        }
    }

    /// Whether a change would only go on from the last.
    pub fn continues(&self, change: Option<Ongoing>) -> bool {
        change.is_some() && self.ongoing == change
    }

    /// As [`History::push`], unless it does.
    pub fn push_as(&mut self, before: Stage, change: Option<Ongoing>) {
        if !self.continues(change) {
            self.push(before);
            self.ongoing = change;
        }
    }

    pub fn end_change(&mut self) {
        self.ongoing = None;
    }

    /// How many changes lie behind.
    pub fn depth(&self) -> usize {
        self.dropped + self.past.len()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn stages_mut(&mut self) -> impl Iterator<Item = &mut Stage> {
        self.past.iter_mut().chain(&mut self.future)
    }

    pub fn undo(&mut self, stage: &mut Stage) {
        self.ongoing = None;
        let now = self
            .past
            .pop_back()
            .map(|before| std::mem::replace(stage, before));
        self.future.extend(now);
    }

    pub fn redo(&mut self, stage: &mut Stage) {
        self.ongoing = None;
        let now = self
            .future
            .pop()
            .map(|after| std::mem::replace(stage, after));
        self.past.extend(now);
    }
}
