//! The materials of a list's contacts.

use fearless_simd::prelude::*;

use crate::base::gather::Passes;
use crate::base::wide::{Wide, load_or, set_bits};
use crate::model::balls::Column;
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

    fn set(&mut self, place: usize, value: f32) {
        if let Some(each) = self.each.get_mut(place) {
            *each = value;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PairMaterials {
    pub friction: Coefficient,
    pub restitution: Coefficient,
    pub rolling_friction: Coefficient,
}

impl PairMaterials {
    fn all_mut(&mut self) -> [&mut Coefficient; 3] {
        [
            &mut self.friction,
            &mut self.restitution,
            &mut self.rolling_friction,
        ]
    }

    pub(super) fn clear(&mut self) {
        for coefficient in self.all_mut() {
            coefficient.prepare(std::iter::empty(), 0);
        }
    }

    /// `groups` has a bit for each group that the contacts' balls may be in.
    pub(super) fn mix(&mut self, contacts: &Passes, groups: u64, roster: Roster<'_>) {
        let numbers = |material: Material| {
            [
                material.friction,
                material.restitution,
                material.rolling_friction,
            ]
        };
        for (index, coefficient) in self.all_mut().into_iter().enumerate() {
            let materials = set_bits(groups).map(|group| roster.groups.material(group as u8));
            let values = materials.map(|material| numbers(material.mixed(material))[index]);
            coefficient.prepare(values, contacts.places());
        }
        if self.all_mut().iter().all(|one| one.each.is_empty()) {
            return;
        }
        for row in contacts.rows() {
            let own = roster.material(row);
            for entry in contacts.neighbours_of(row) {
                let values = numbers(own.mixed(roster.material(entry.other)));
                for (coefficient, value) in self.all_mut().into_iter().zip(values) {
                    coefficient.set(entry.place, value);
                }
            }
        }
    }
}
