//! The contacts of bodies with each other and with walls, in blocks that can be solved as vectors and on threads.
//!
//! A block's contacts have one colour: no two share a body. A *strip* is two runs of movers, with the blocks whose bodies are
//! all in it, so strips can be solved at once. A second layer of strips straddles their borders. One last strip has the rest.

use super::movers::{GROUND, RUN};
use crate::base::parallel::Workers;
use crate::base::transpose::Quad;
use crate::base::wide::BLOCK;

/// One point of a contact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point<T> {
    /// How each body's turning moves it along the normal.
    pub lever: [T; 2],
    pub mass: T,
    /// The share of a push at the other point that this one feels.
    pub coupling: T,
    /// Its gap now, and what that would be without the travel of this frame.
    pub gap: T,
    pub first_gap: T,
    /// That of a wall, along the normal.
    pub wall_speed: T,
    /// The impulse of a step.
    pub push: T,
    /// How fast it was closing after the last step, if it bore no load.
    pub closing: T,
    /// That speed, if this step has stopped it and it was not too slow to count.
    pub blow: T,
}

/// A manifold as the solver needs it: one, or a block of them. The second party may be the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Constraint<T> {
    pub normal: [T; 2],
    pub weight: [T; 2],
    pub points: [Point<T>; 2],
    /// Both points slide alike, so friction has one row.
    pub slide_lever: [T; 2],
    pub slide_mass: T,
    pub wall_sliding: T,
    pub grip: T,
    pub friction: T,
    pub restitution: T,
    pub kick: T,
    pub recovery: T,
    pub slowest: T,
    /// Since it was written: the sums of each point's pushes and of the grips, and the fastest meeting.
    pub pushed: [T; 2],
    pub gripped: T,
    pub hardest: T,
}

/// Calls a macro for each field.
macro_rules! each_field {
    ($then:ident) => {
        for side in 0..2 {
            $then!(normal[side]);
            $then!(weight[side]);
            $then!(slide_lever[side]);
            $then!(pushed[side]);
            $then!(points[side].lever[0]);
            $then!(points[side].lever[1]);
            $then!(points[side].mass);
            $then!(points[side].coupling);
            $then!(points[side].gap);
            $then!(points[side].first_gap);
            $then!(points[side].wall_speed);
            $then!(points[side].push);
            $then!(points[side].closing);
            $then!(points[side].blow);
        }
        $then!(slide_mass);
        $then!(wall_sliding);
        $then!(grip);
        $then!(friction);
        $then!(restitution);
        $then!(kick);
        $then!(recovery);
        $then!(slowest);
        $then!(gripped);
        $then!(hardest);
    };
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct ContactBlock {
    pub lanes: Constraint<[f32; BLOCK]>,
    /// They count from the start of the strip. A lane that is not in use has the ground twice.
    pub movers: [[u32; BLOCK]; 2],
    pub len: usize,
}

impl ContactBlock {
    #[inline]
    fn write(&mut self, lane: usize, constraint: &Constraint<f32>) {
        macro_rules! copy {
            ($($field:tt)*) => { self.lanes.$($field)*[lane] = constraint.$($field)* };
        }
        assert!(lane < BLOCK);
        each_field!(copy);
    }

    #[inline(always)]
    fn read(&self, lane: usize) -> Constraint<f32> {
        let mut constraint = Constraint::default();
        macro_rules! copy {
            ($($field:tt)*) => { constraint.$($field)* = self.lanes.$($field)*[lane] };
        }
        assert!(lane < BLOCK);
        each_field!(copy);
        constraint
    }
}

/// A task, and a place among its constraints.
pub(super) type Source = [u32; 2];

const COLOURS: usize = u32::BITS as usize;

#[derive(Clone, Debug, Default)]
struct Palette {
    blocks: Vec<ContactBlock>,
    /// For each colour, the block that is being filled.
    open: [Option<u32>; COLOURS],
    /// The block and the lane of each contact that is yet to be written, and where its numbers are.
    pending: Vec<(u32, u8, Source)>,
}

impl Palette {
    /// Returns the block and the lane. A contact without a colour gets a block to itself.
    fn add(&mut self, colour: usize, movers: [u32; 2]) -> (u32, u8) {
        let open = self.open.get(colour).copied().flatten();
        let index = open
            .filter(|&index| self.blocks[index as usize].len < BLOCK)
            .unwrap_or_else(|| {
                self.blocks.push(ContactBlock::default());
                self.blocks.len() as u32 - 1
            });
        if let Some(open) = self.open.get_mut(colour) {
            *open = Some(index);
        }
        let block = &mut self.blocks[index as usize];
        let lane = block.len;
        [block.movers[0][lane], block.movers[1][lane]] = movers;
        block.len += 1;
        (index, lane as u8)
    }
}

/// The contacts between bodies, and then those with walls. What is solved last is obeyed best.
#[derive(Clone, Debug, Default)]
struct Strip([Palette; 2]);

/// In the order in which they are solved.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Layer {
    Whole,
    Straddling,
    Aligned,
}

impl Layer {
    const ALL: [Self; 3] = [Self::Whole, Self::Straddling, Self::Aligned];

    fn strip_of(self, mover: u32) -> usize {
        match self {
            Self::Whole => 0,
            Self::Straddling => (mover as usize + RUN) / (2 * RUN),
            Self::Aligned => mover as usize / (2 * RUN),
        }
    }

    fn start_of(self, strip: usize) -> usize {
        match self {
            Self::Whole => 0,
            Self::Straddling => (2 * RUN * strip).saturating_sub(RUN),
            Self::Aligned => 2 * RUN * strip,
        }
    }
}

/// Where a contact is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    layer: Layer,
    is_wall: bool,
    lane: u8,
    strip: u32,
    block: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Blocks {
    layers: [Vec<Strip>; 3],
    /// For each mover, the colours that it has in each layer, and against walls.
    colours: Vec<[u32; 4]>,
    pending: usize,
}

impl Blocks {
    pub fn clear(&mut self, movers: usize) {
        for layer in Layer::ALL {
            let strips = &mut self.layers[layer as usize];
            strips.resize_with(layer.strip_of(movers as u32 - 1) + 1, Strip::default);
            for palette in strips.iter_mut().flat_map(|strip| &mut strip.0) {
                palette.blocks.clear();
                palette.open = [None; COLOURS];
            }
        }
        self.colours.clear();
        self.colours.resize(movers, [0; 4]);
    }

    pub fn add(&mut self, [own, other]: [u32; 2]) -> Lane {
        let is_wall = other == GROUND;
        let has_both = |layer: &Layer| is_wall || layer.strip_of(own) == layer.strip_of(other);
        let layer = Layer::ALL
            .into_iter()
            .rfind(has_both)
            .unwrap_or(Layer::Whole);
        let set = layer as usize + usize::from(is_wall);
        let bodies = [own, if is_wall { own } else { other }].map(|mover| mover as usize);
        let colour = (self.colours[bodies[0]][set] | self.colours[bodies[1]][set]).trailing_ones();
        for mover in bodies {
            self.colours[mover][set] |= 1_u32.unbounded_shl(colour);
        }
        let strip = layer.strip_of(own);
        let movers = [own, other].map(|mover| mover.saturating_sub(layer.start_of(strip) as u32));
        let palette = &mut self.layers[layer as usize][strip].0[usize::from(is_wall)];
        let (block, lane) = palette.add(colour as usize, movers);
        Lane {
            layer,
            is_wall,
            lane,
            strip: strip as u32,
            block,
        }
    }

    #[inline(always)]
    pub fn read(&self, at: Lane) -> Constraint<f32> {
        let strip = &self.layers[at.layer as usize][at.strip as usize];
        strip.0[usize::from(at.is_wall)].blocks[at.block as usize].read(at.lane.into())
    }

    /// Has a contact written by the next [`Self::flush`].
    #[inline]
    pub fn post(&mut self, at: Lane, source: Source) {
        let strip = &mut self.layers[at.layer as usize][at.strip as usize];
        strip.0[usize::from(at.is_wall)]
            .pending
            .push((at.block, at.lane, source));
        self.pending += 1;
    }

    pub fn flush<'a>(
        &mut self,
        workers: Workers,
        find: impl Fn(Source) -> &'a Constraint<f32> + Sync,
    ) {
        let pending = std::mem::take(&mut self.pending);
        for strips in self.layers.iter_mut().take_while(|_| pending > 0) {
            workers
                .parallel_if(pending > RUN)
                .each(&mut strips[..], |_, strip| {
                    for Palette {
                        blocks, pending, ..
                    } in &mut strip.0
                    {
                        for (block, lane, source) in pending.drain(..) {
                            blocks[block as usize].write(lane.into(), find(source));
                        }
                    }
                });
        }
    }

    /// Calls `work` with all the blocks in runs, each with its strip's first mover and the velocities from there on.
    pub fn each(
        &mut self,
        velocities: &mut [Quad],
        workers: Workers,
        work: impl Fn(&mut [ContactBlock], usize, &mut [Quad]) + Sync,
    ) {
        for layer in Layer::ALL {
            let strips = &mut self.layers[layer as usize];
            let is_used = |palette: &&Palette| !palette.blocks.is_empty();
            let used = strips
                .iter()
                .flat_map(|strip| &strip.0)
                .filter(is_used)
                .count();
            if used == 0 {
                continue;
            }
            workers.parallel_if(used > 2).each_with_rows(
                &mut strips[..],
                |strip| layer.start_of(strip),
                &mut *velocities,
                |index, strip, velocities| {
                    for palette in &mut strip.0 {
                        work(&mut palette.blocks, layer.start_of(index), velocities);
                    }
                },
            );
        }
    }
}
