//! The materials of a list's contacts.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::base::columns::Column;
use crate::base::gather::Passes;
use crate::base::wide::{BLOCK, Wide, load_or, set_bits};
use crate::model::groups::Material;
use crate::model::roster::Roster;

/// One coefficient of each contact.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coefficient {
    /// No contact's is greater.
    greatest: f32,
    /// By place. Empty if they all have the greatest.
    each: Column,
}

impl Coefficient {
    /// False if it is zero for all.
    #[inline(always)]
    pub fn acts(&self) -> bool {
        self.greatest > 0.0
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, place: usize) -> Wide<S> {
        load_or(simd, &self.each, place, self.greatest)
    }

    /// False if it is zero for the vector of contacts from this place on.
    #[inline(always)]
    pub fn acts_at<S: Simd>(&self, simd: S, place: usize) -> bool {
        self.each.is_empty() || self.load(simd, place).simd_gt(0.0).any_true()
    }

    /// For contacts among balls that have these values.
    fn prepare(&mut self, mut values: impl Iterator<Item = f32> + Clone, places: usize) {
        self.greatest = values.clone().fold(0.0, f32::max);
        let are_equal = values.all(|value| value == self.greatest);
        self.each.reset(if are_equal { 0 } else { places });
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PairMaterials {
    pub friction: Coefficient,
    pub restitution: Coefficient,
    pub rolling_friction: Coefficient,
}

/// In the order of [`PairMaterials`].
fn numbers(material: Material) -> [f32; 3] {
    [
        material.friction,
        material.restitution,
        material.rolling_friction,
    ]
}

impl PairMaterials {
    fn all_mut(&mut self) -> [&mut Coefficient; 3] {
        [
            &mut self.friction,
            &mut self.restitution,
            &mut self.rolling_friction,
        ]
    }

    #[inline]
    fn set(&mut self, places: Range<usize>, material: Material) {
        for (coefficient, value) in self.all_mut().into_iter().zip(numbers(material)) {
            if value > 0.0 && !coefficient.each.is_empty() {
                coefficient.each[places.clone()].fill(value);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        for coefficient in self.all_mut() {
            coefficient.prepare(std::iter::empty(), 0);
        }
    }

    /// `groups` has a bit for each group that the contacts' balls may be in.
    pub(super) fn mix(&mut self, contacts: &Passes, groups: u64, roster: Roster<'_>) {
        for (index, coefficient) in self.all_mut().into_iter().enumerate() {
            let materials = set_bits(groups).map(|group| roster.groups.material(group as u8));
            let values = materials.map(|material| numbers(material.mixed(material))[index]);
            coefficient.prepare(values, contacts.places());
        }
        if self.all_mut().iter().all(|one| one.each.is_empty()) {
            return;
        }
        for first in contacts.rows().step_by(BLOCK) {
            let group = roster.group(first);
            let differs = |row: usize| roster.group(row) != group;
            if (first..first + BLOCK).any(differs) || contacts.any_in_block(first, differs) {
                self.mix_block(contacts, first, roster);
                continue;
            }
            let material = roster.groups.material(group);
            self.set(contacts.places_of_block(first), material.mixed(material));
        }
    }

    fn mix_block(&mut self, contacts: &Passes, first: usize, roster: Roster<'_>) {
        for row in first..first + BLOCK {
            let own = roster.material(row);
            for entry in contacts.neighbours_of(row) {
                let material = own.mixed(roster.material(entry.other));
                self.set(entry.place..entry.place + 1, material);
            }
        }
    }
}
