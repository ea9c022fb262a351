//! The viscosity of a thick liquid takes passes of its own, so that it need not shorten the substeps of all else.

use fearless_simd::prelude::*;

use crate::base::transpose::{Quad, load_quads};
use crate::base::wide::{add_to, load, only, splat, vectors};
use crate::model::balls::Columns;
use crate::model::balls::flags::{ASLEEP, having};
use crate::neighbours::list::NeighbourList;
use crate::physics::liquid::WetPairs;
use crate::step::plan::BlockChoice;
use crate::step::records::wet::WetTraits;
use crate::step::records::{Motion, Tables};
use crate::step::substep::LiquidSettings;

/// One pass for one batch. It changes only the velocities in the columns. All that the `alike` blocks read is alike.
#[inline(always)]
pub(in crate::step) fn diffuse<S: Simd>(
    simd: S,
    list: &NeighbourList,
    own: &mut Columns<&mut [f32]>,
    records: Tables<&[Quad]>,
    settings: &LiquidSettings,
    alike: BlockChoice<'_>,
) {
    let scale = splat(simd, list.scale);
    let zero = splat(simd, 0.0);
    for at in vectors::<S>(own.len()) {
        let row = list.rows.start + at;
        if !list.wet.any_for::<S>(row) {
            continue;
        }
        let motion = Motion::<S>::from_fields(load_quads(simd, records.motions, row));
        let mut traits = WetTraits::<S>::of(own, at, scale, settings);
        traits.cohesion = zero;
        let are_alike = alike.contains(at);
        let mut push = [zero; 2];
        for pass in list.wet.of(simd, row) {
            let other = Motion::from_fields(pass.read(records.motions));
            let (line, velocity) = (motion.line_to(&other), motion.velocity_of(&other));
            let wetting = if are_alike {
                let pairs = WetPairs::new(line, traits.reach + traits.reach);
                pairs.between_drops(velocity, Some(traits.damper), None)
            } else {
                let other = WetTraits::from_fields(pass.read(records.wet));
                traits.meet(&other, line, velocity, 1.0)
            };
            push[0] -= wetting.push[0];
            push[1] -= wetting.push[1];
        }
        let is_awake = !having(simd, own.flags, at, ASLEEP);
        let per_push = only(is_awake, load(simd, own.inverse_mass, at) / settings.dt);
        add_to(own.velocity[0], at, push[0] * per_push);
        add_to(own.velocity[1], at, push[1] * per_push);
    }
}
