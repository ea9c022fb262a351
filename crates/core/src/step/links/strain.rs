//! What is done for each link once a frame: its creep before, and its tension and strain after.

use super::tile::{LinkPlace, Tile};
use crate::base::limits::MAGNITUDE;
use crate::model::links::PlacedLink;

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

    /// After a substep of `dt`. It also stores the links' tensions, and what is left of their creep.
    pub(super) fn measure(
        links: &mut [PlacedLink],
        places: &[LinkPlace],
        tiles: &[Tile],
        is_asleep: impl Fn(&PlacedLink) -> bool,
        dt: f32,
    ) -> Self {
        let mut all = Self::default();
        for (link, place) in links.iter_mut().zip(places) {
            if !link.live || is_asleep(link) {
                continue;
            }
            let tile = &tiles[place.tile as usize];
            let [impulse, stretch] = tile.tally(place.place as usize);
            link.creep = tile.creep(place.place as usize);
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
/// and give it up slowly: at once, it would fling their load.
pub(super) fn creep(links: &mut [PlacedLink], places: &[LinkPlace], lost: f32) {
    for (link, place) in links.iter_mut().zip(places) {
        if link.live && place.strain_scale > 0.0 {
            link.creep = (link.creep + link.tension / place.mass * lost)
                .max(-link.length)
                .min(MAGNITUDE);
        }
    }
}
