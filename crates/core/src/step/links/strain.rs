//! What is done for each link once a frame: its creep before, and its tension and strain after.

use super::tile::{LinkPlace, Tile};
use crate::model::links::PlacedLink;

/// What is left of a link's creep after a frame.
const CREEP_KEPT: f32 = 1.0 - 1.0 / 120.0;
/// Strains are added up in whole numbers of this, so that their order cannot matter.
const STRAIN_UNIT: f32 = 1.0 / (1 << 28) as f32;

/// How far the strings and rods are from their lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::step) struct Strain {
    total: u64,
    taut: u64,
    pub worst: f32,
    /// The deepest that anything is in a solid link, as a share of the smaller diameter.
    pub solid_overlap: f32,
}

impl Strain {
    pub fn mean(&self) -> f32 {
        self.total as f32 * STRAIN_UNIT / self.taut.max(1) as f32
    }

    pub(super) fn merged(self, other: &Self) -> Self {
        Self {
            total: self.total + other.total,
            taut: self.taut + other.taut,
            worst: self.worst.max(other.worst),
            ..self
        }
    }

    /// After a substep of `dt`. It also stores the links' tensions.
    pub(super) fn measure(
        links: &mut [PlacedLink],
        places: &[LinkPlace],
        tiles: &[Tile],
        dt: f32,
    ) -> Self {
        let mut all = Self::default();
        for (link, place) in links.iter_mut().zip(places).filter(|(link, _)| link.live) {
            let [impulse, stretch] = tiles[place.tile as usize].tally(place.place as usize);
            link.tension = impulse / dt;
            if link.tension != 0.0 && place.strain_scale > 0.0 {
                let strain = (stretch.abs() * place.strain_scale).min(1.0);
                all.total += u64::from((strain / STRAIN_UNIT) as u32);
                all.taut += 1;
                all.worst = all.worst.max(strain);
            }
        }
        all
    }
}

/// Strings and rods stretch by `lost` less for each unit of acceleration than they did. They keep that stretch as creep,
/// and give it up slowly: at once, it would fling their load. Returns whether any has some.
pub(super) fn creep(links: &mut [PlacedLink], places: &[LinkPlace], lost: f32) -> bool {
    let mut any = false;
    for (link, place) in links.iter_mut().zip(places).filter(|(link, _)| link.live) {
        let creep = link.creep * CREEP_KEPT + link.tension / place.mass * lost;
        link.creep = if creep.abs() * place.strain_scale > f32::EPSILON {
            creep.max(-link.length)
        } else {
            0.0
        };
        any |= link.creep != 0.0;
    }
    any
}
