//! Predicts how far links will stretch under their own weight, so that they can be stiff enough from the start.

use super::chunk::Strain;
use crate::model::balls::Balls;
use crate::model::links::{LinkKind, Links};
use crate::physics::link::share_of;

const UNREACHED: u32 = u32::MAX;

/// The strain for each unit of gravity × dt², if every ball hung from the nearest pins by the fewest links.
pub(in crate::step) fn hanging_strain(links: &Links, balls: &Balls) -> Strain {
    let directory = &balls.directory;
    let inverse_mass = |slot: u32| balls.columns.inverse_mass[directory.row(slot)];
    let mut order: Vec<u32> = directory
        .live_slots()
        .filter(|&slot| inverse_mass(slot) == 0.0)
        .collect();
    let mut hops = vec![UNREACHED; directory.details.len()];
    order.iter().for_each(|&pin| hops[pin as usize] = 0);
    let mut next = 0;
    while let Some(&slot) = order.get(next) {
        for (_, other) in links.of(slot) {
            if hops[other as usize] == UNREACHED {
                hops[other as usize] = hops[slot as usize] + 1;
                order.push(other);
            }
        }
        next += 1;
    }

    let mut weights = vec![0.0; hops.len()];
    order.iter().for_each(|&slot| {
        weights[slot as usize] = inverse_mass(slot) * share_of(links.of(slot).count())
    });
    let mut carried = vec![0.0; hops.len()];
    let mut strain = Strain::default();
    for &slot in order.iter().rev() {
        let upward = || {
            links
                .of(slot)
                .filter(|&(_, other)| hops[other as usize] < hops[slot as usize])
        };
        let load =
            (carried[slot as usize] + directory.details(slot).mass) / upward().count() as f32;
        for (link, other) in upward() {
            carried[other as usize] += load;
            let link = &links.records[link];
            if link.spec.kind != LinkKind::Spring {
                let own =
                    load * (weights[slot as usize] + weights[other as usize]) / link.size(balls);
                strain = strain.merged(Strain {
                    total: own,
                    taut: 1.0,
                    worst: own,
                });
            }
        }
    }
    strain
}
