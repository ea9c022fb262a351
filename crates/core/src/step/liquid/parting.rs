//! Pressure cannot part two drops that are alone, since they crowd each other too little. So once a frame drops are moved
//! away from others that are too near, which gives them no speed.

use fearless_simd::prelude::*;

use crate::base::transpose::{Quad, load_quads};
use crate::base::wide::{add_to, counting_from, load, max, only, splat, vectors};
use crate::model::balls::flags::{ASLEEP, having};
use crate::neighbours::list::NeighbourList;
use crate::notes::Noted;
use crate::physics::liquid::Crowding;
use crate::step::contacts::watch::part_coincident;
use crate::step::plan::BlockChoice;
use crate::step::records::wet::WetTraits;
use crate::step::records::{Motion, Tables};
use crate::step::substep::LiquidSettings;

/// For one batch. It changes only the offsets in the columns. All that the `alike` blocks read is alike.
#[inline(always)]
pub(super) fn part_near_drops<S: Simd>(
    simd: S,
    list: &NeighbourList,
    own: &mut Noted<&mut [f32]>,
    records: Tables<&[Quad]>,
    settings: &LiquidSettings,
    alike: BlockChoice<'_>,
) {
    for at in vectors::<S>(own.len()) {
        let row = list.rows.start + at;
        let crowding = Crowding::<S> {
            squeeze: load(simd, own.notes.squeeze, at),
            slack: load(simd, own.notes.slack, at),
            lasting: load(simd, own.notes.lasting_squeeze, at),
        };
        let may_move = crowding.is_loose()
            & load(simd, own.inverse_mass, at).simd_gt(0.0)
            & !having(simd, own.flags, at, ASLEEP);
        if !may_move.any_true() || !list.wet.any_for::<S>(row) {
            continue;
        }
        let motion = Motion::<S>::from_fields(load_quads(simd, records.motions, row));
        let traits = WetTraits::<S>::of(own, at, splat(simd, list.scale), settings);
        let are_alike = alike.contains(at);
        let [mut x, mut y] = [splat(simd, 0.0); 2];
        for pass in list.wet.of(simd, row) {
            let line = motion.line_to(&Motion::from_fields(pass.read(records.motions)));
            let line = part_coincident(simd, line, [counting_from(simd, row), pass.rows()]);
            let mut other = traits;
            if !are_alike {
                other = WetTraits::from_fields(pass.read(records.wet));
            }
            let way = traits.way_to_near_drop(&other, line);
            x -= way[0];
            y -= way[1];
        }
        let length = max((x * x + y * y).sqrt(), splat(simd, 1.0));
        let step = only(
            may_move,
            load(simd, own.radius, at) * settings.parting / length,
        );
        add_to(own.offset[0], at, x * step);
        add_to(own.offset[1], at, y * step);
    }
}
