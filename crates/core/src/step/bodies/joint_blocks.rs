//! Joints that take steps of one length, in blocks that are solved as vectors. No two in a block move the same thing.

use fearless_simd::{dispatch, prelude::*};
use glam::{Vec3, Vec4};

use super::kernel::gather;
use super::movers::{GROUND, Movers};
use crate::base::parallel::Workers;
use crate::base::transpose::to_quads;
use crate::base::wide::{BLOCK, spilled, splat, width};
use crate::physics::body::joint::{JointForm, JointLanes, JointSetting, JointVector};
use crate::physics::body::soft::Softness;

/// A joint that has been pulled apart closes by no more than this share of its smaller end's size in a frame. At the pace of
/// contacts, a chain with a heavy load falls apart.
const RECOVERY: f32 = 0.25;

#[derive(Clone, Debug)]
struct JointBlock {
    lanes: JointLanes,
    /// A lane that is not in use has the ground twice.
    movers: [[u32; BLOCK]; 2],
    form: JointForm,
    len: usize,
}

/// A block and a lane.
pub(super) type Place = [usize; 2];

#[derive(Clone, Copy)]
pub(super) enum JointPass {
    /// This long into the substep.
    FollowMove(f32),
    WarmStart,
    /// For a whole substep, of which this is a step's share.
    WarmStartInParts(f32),
    Solve(Softness),
    Count,
    /// Finds [`JointBlocks::heaviest`].
    Measure,
}

#[derive(Clone, Debug, Default)]
pub(super) struct JointBlocks {
    blocks: Vec<JointBlock>,
    /// For each mover, the colours that it has.
    colours: Vec<u32>,
    /// The colour and the index of each block that has room.
    open: Vec<(u32, usize)>,
    dt: f32,
    frame_rate: f32,
    /// The square of the frequency at which the most loaded would give by its own size, or by a radian.
    pub heaviest: f32,
}

impl JointBlocks {
    pub fn clear(&mut self, dt: f32, frame_rate: f32) {
        for block in self.blocks.drain(..) {
            for &mover in block.movers.iter().flat_map(|ends| &ends[..block.len]) {
                self.colours[mover as usize] = 0;
            }
        }
        self.open.clear();
        (self.dt, self.frame_rate, self.heaviest) = (dt, frame_rate, 0.0);
    }

    /// Returns the first colour that neither has, and gives it to them.
    fn colour(&mut self, movers: [u32; 2]) -> u32 {
        let [first, second] = movers.map(|mover| mover as usize);
        self.colours
            .resize(self.colours.len().max(first.max(second) + 1), 0);
        let colour = (self.colours[first] | self.colours[second]).trailing_ones();
        for mover in movers.into_iter().filter(|&mover| mover != GROUND) {
            self.colours[mover as usize] |= 1_u32.unbounded_shl(colour);
        }
        colour
    }

    /// `loads` are as [`Self::loads`] gave them.
    pub fn add(
        &mut self,
        form: JointForm,
        movers: [u32; 2],
        setting: &JointSetting<f32>,
        loads: [f32; 7],
    ) -> Place {
        let colour = self.colour(movers);
        let fits = |&(own, block): &(u32, usize)| own == colour && self.blocks[block].form == form;
        let open = self.open.iter().position(fits).unwrap_or_else(|| {
            self.open.push((colour, self.blocks.len()));
            self.blocks.push(JointBlock {
                lanes: JointLanes::default(),
                movers: [[GROUND; BLOCK]; 2],
                form,
                len: 0,
            });
            self.open.len() - 1
        });
        let index = self.open[open].1;
        let block = &mut self.blocks[index];
        let lane = block.len;
        block.len += 1;
        // Once the colours have run out, each has a block to itself.
        if block.len == BLOCK || colour == u32::BITS {
            self.open.swap_remove(open);
        }
        let JointLanes {
            setting: lanes,
            impulses,
            parts,
            ..
        } = &mut block.lanes;
        for (field, load) in impulses.iter_mut().chain(parts).zip(loads) {
            field[lane] = load * self.dt;
        }
        lanes.angle[lane] = setting.angle;
        lanes.size[lane] = setting.size;
        for (side, mover) in movers.into_iter().enumerate() {
            block.movers[side][lane] = mover;
            macro_rules! copy {
                ($($field:ident $([$end:literal])?),*) => { $(lanes.$field$([$end])?[side][lane] = setting.$field$([$end])?[side];)* };
            }
            copy!(
                arms[0],
                arms[1],
                apart,
                axis,
                drift,
                linear,
                turning,
                per_gyration,
                spring,
                motor,
                limits
            );
        }
        [index, lane]
    }

    /// The forces that the next step would start from.
    pub fn loads(&self, [block, lane]: Place) -> [f32; 7] {
        let JointLanes {
            impulses: [x, y, z],
            parts: [spring, motor, lower, upper],
            ..
        } = &self.blocks[block].lanes;
        [x, y, z, spring, motor, lower, upper].map(|field| field[lane] / self.dt)
    }

    /// The impulse on its first end, and the moment, since it was added.
    pub fn total(&self, [block, lane]: Place) -> Vec3 {
        self.blocks[block]
            .lanes
            .totals
            .each_ref()
            .map(|field| field[lane])
            .into()
    }

    #[inline]
    pub fn run(&mut self, pass: JointPass, movers: &mut Movers, workers: Workers) {
        if !self.blocks.is_empty() {
            self.dispatch(pass, movers, workers);
        }
    }

    fn dispatch(&mut self, pass: JointPass, movers: &mut Movers, workers: Workers) {
        dispatch!(workers.instructions.0, simd => self.over(simd, pass, movers));
    }

    #[inline(always)]
    fn over<S: Simd>(&mut self, simd: S, pass: JointPass, movers: &mut Movers) {
        for block in &mut self.blocks {
            for at in (0..block.len).step_by(width::<S>()) {
                let used = width::<S>().min(block.len - at);
                let ends = [
                    &block.movers[0][at..at + width::<S>()],
                    &block.movers[1][at..at + width::<S>()],
                ];
                let mut joints = JointVector {
                    simd,
                    form: block.form,
                    lanes: &mut block.lanes,
                    at,
                    velocities: [[splat(simd, 0.0); 4]; 2],
                };
                match pass {
                    JointPass::FollowMove(time) => {
                        joints.follow_move(gather(simd, &movers.travels, ends), time)
                    }
                    JointPass::WarmStart | JointPass::Solve(_) => {
                        joints.velocities = gather(simd, &movers.velocities, ends);
                        match pass {
                            JointPass::Solve(softness) => {
                                joints.solve(softness, self.dt, RECOVERY * self.frame_rate)
                            }
                            _ => joints.warm_start(),
                        }
                        to_quads(simd, joints.velocities[0], &mut movers.velocities, ends[0]);
                        to_quads(simd, joints.velocities[1], &mut movers.velocities, ends[1]);
                    }
                    JointPass::WarmStartInParts(per_step) => {
                        joints.warm_start();
                        for (ends, [x, y, z, _]) in ends.into_iter().zip(joints.velocities) {
                            let [x, y, z] = [spilled(x), spilled(y), spilled(z)];
                            for lane in 0..used {
                                movers.give_in_parts(
                                    ends[lane],
                                    Vec4::new(x[lane], y[lane], z[lane], 0.0),
                                    per_step,
                                );
                            }
                        }
                    }
                    JointPass::Count => joints.count(),
                    JointPass::Measure => {
                        for strain in &spilled(joints.strain())[..used] {
                            self.heaviest = self.heaviest.max(strain / self.dt);
                        }
                    }
                }
            }
        }
    }
}
