//! The balls' moving state, as a structure of arrays. A ball's row changes with every sort.

use std::ops::{Deref, DerefMut, Range};

use aligned_vec::{AVec, ConstAlign};
use glam::{DVec2, Vec2};

use crate::base::split::Split;
use crate::base::wide::BLOCK;
use crate::model::liquid::CORE;

/// The `contact_radius` of a ball that touches no other.
pub(crate) const NO_CONTACTS: f32 = f32::NEG_INFINITY;
/// That of a ball that did, and has gone. Its row stays in the lists until the next sort.
pub(crate) const GONE: f32 = f32::MIN;
/// The slot of a row that holds no ball, or whose ball has gone, and the row of such a slot.
pub(crate) const NONE: u32 = u32::MAX;

/// Starts on a cache line, so that no vector straddles two.
#[derive(Clone, Debug)]
pub(crate) struct Column(AVec<f32, ConstAlign<64>>);

impl Default for Column {
    fn default() -> Self {
        Self(AVec::new(64))
    }
}

impl Column {
    pub fn resize(&mut self, len: usize) {
        if len > self.0.capacity() {
            // Each sort pads the rows a little differently, and a column that moves for that leaves a hole in the heap.
            self.0.reserve(len + len / 16 - self.0.len());
        }
        self.0.resize(len, 0.0);
    }

    /// The first row of each block that has any bit set.
    pub fn blocks_with_values(&self) -> impl Iterator<Item = usize> {
        let has_value = |block: &[f32]| block.iter().fold(0, |bits, it| bits | it.to_bits()) != 0;
        let (blocks, rest) = self.as_chunks::<BLOCK>();
        let filled = blocks.iter().map(move |block| has_value(block));
        let filled = filled.chain([has_value(rest)]).enumerate();
        filled.filter_map(|(block, is_filled)| is_filled.then_some(block * BLOCK))
    }

    /// Makes it this many zeros.
    pub fn reset(&mut self, len: usize) {
        self.0.clear();
        self.resize(len);
    }
}

impl Deref for Column {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl AsRef<[f32]> for Column {
    #[inline(always)]
    fn as_ref(&self) -> &[f32] {
        self
    }
}

impl DerefMut for Column {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

/// Declares [`Columns`], and all that has to visit each of its fields.
macro_rules! columns {
    (
        vectors { $($(#[$vector_doc:meta])* $vector:ident,)* }
        numbers { $($(#[$number_doc:meta])* $number:ident,)* }
        optional { $($(#[$optional_doc:meta])* $optional:ident,)* }
    ) => {
        /// One `C` for each number that a ball has: a column, a part of one, or a single value.
        /// An optional column is empty in a world that has no use for it.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Columns<C> {
            $($(#[$vector_doc])* pub $vector: [C; 2],)*
            $($(#[$number_doc])* pub $number: C,)*
            $($(#[$optional_doc])* pub $optional: C,)*
        }

        pub(crate) const COLUMN_COUNT: usize = size_of::<Columns<u8>>();

        impl<C> Columns<C> {
            pub fn into_array(self) -> [C; COLUMN_COUNT] {
                let vectors = [$(self.$vector),*].into_iter().flatten();
                let mut all = vectors.chain([$(self.$number,)* $(self.$optional,)*]);
                std::array::from_fn(|_| all.next().expect("there are as many as were counted"))
            }

            /// `change` is also told whether the column is optional.
            #[inline(always)]
            pub fn map<D>(self, mut change: impl FnMut(C, bool) -> D) -> Columns<D> {
                Columns {
                    $($vector: { let [x, y] = self.$vector; [change(x, false), change(y, false)] },)*
                    $($number: change(self.$number, false),)*
                    $($optional: change(self.$optional, true),)*
                }
            }

            #[inline(always)]
            pub fn zip<D>(self, other: Columns<D>) -> Columns<(C, D)> {
                Columns {
                    $($vector: { let ([x, y], [u, v]) = (self.$vector, other.$vector); [(x, u), (y, v)] },)*
                    $($number: (self.$number, other.$number),)*
                    $($optional: (self.$optional, other.$optional),)*
                }
            }

            #[inline(always)]
            pub fn each_ref(&self) -> Columns<&C> {
                Columns {
                    $($vector: self.$vector.each_ref(),)*
                    $($number: &self.$number,)*
                    $($optional: &self.$optional,)*
                }
            }

            #[inline(always)]
            pub fn each_mut(&mut self) -> Columns<&mut C> {
                Columns {
                    $($vector: self.$vector.each_mut(),)*
                    $($number: &mut self.$number,)*
                    $($optional: &mut self.$optional,)*
                }
            }
        }
    };
}

/// These rows of a column, or none if it is not in use.
#[inline(always)]
fn in_use(rows: Range<usize>, column: &[f32], optional: bool) -> Range<usize> {
    if optional && column.is_empty() {
        0..0
    } else {
        rows
    }
}

columns! {
    vectors {
        /// Where the grid filed the ball. Its position is `anchor + offset`.
        anchor,
        /// Motion adds up here, near zero, so it keeps its precision far from the origin.
        offset,
        velocity,
    }
    numbers {
        radius,
        /// The radius that other balls feel. It is less while a ball is dented, or grows into place.
        contact_radius,
        /// Zero while pinned.
        inverse_mass,
        /// How many balls it has been touching lately.
        contact_count,
        /// Its overlaps at the end of the last frame, summed.
        overlap_sum,
        /// It can travel at least this far before it meets an obstacle, other than its `near_segment`.
        clearance,
        /// Bits, as [`flags`](super::flags) has them.
        flags,
    }
    optional {
        /// A ball that links move has its mean velocity over the last substep in `velocity`. This much more is left over.
        surplus_x,
        surplus_y,
        /// How a ball that sleeps in an island would speed up without links and walls: on each axis, and at its surface.
        imbalance_x,
        imbalance_y,
        imbalance_turn,
        /// One more than the number of the fixed segment that it lies against, or zero.
        near_segment,
        /// Where the sensors last saw it, and how far it can go from there before it crosses the outline of one.
        sensed_x,
        sensed_y,
        leeway,
        /// Its group's coefficient against other balls.
        friction,
        /// In radians, and radians a second.
        angle,
        spin,
        /// What a unit of impulse along its surface adds to the speed of that. Zero if it cannot turn.
        turn_weight,
        /// How far it feels other balls: a drop further than its radius, and any other ball that far.
        reach,
        /// Those of a drop's liquid.
        viscosity,
        surface_tension,
        /// How crowded a drop is, as in `physics::liquid`. Its pressure is in units of the liquids' stiffness.
        squeeze,
        slack,
        pressure,
        lasting_squeeze,
        /// The share of the drops' pressures that lifts a solid ball, as in `physics::buoyancy`.
        lift,
        /// A force for the coming frame.
        push_x,
        push_y,
    }
}

impl Columns<f32> {
    /// The reverse of [`Self::into_array`].
    pub fn from_array(values: [f32; COLUMN_COUNT]) -> Self {
        let mut values = values.into_iter();
        Self::default().map(|_, _| values.next().unwrap_or_default())
    }
}

impl<C: Deref<Target = [f32]>> Columns<C> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.radius.len()
    }

    pub fn view(&self) -> Columns<&[f32]> {
        self.each_ref().map(|column, _| &**column)
    }

    pub fn slice(&self, rows: Range<usize>) -> Columns<&[f32]> {
        self.each_ref()
            .map(|column, optional| &column[in_use(rows.clone(), column, optional)])
    }

    /// A view that a loop can keep in registers, and whose bounds it need check only once, as the lengths are plainly equal.
    #[inline(always)]
    pub fn cut(&self) -> Columns<&[f32]> {
        let len = self.len();
        self.each_ref().map(
            #[inline(always)]
            |column, optional| if optional { &**column } else { &column[..len] },
        )
    }

    #[inline]
    pub fn anchor(&self, row: usize) -> Vec2 {
        Vec2::new(self.anchor[0][row], self.anchor[1][row])
    }

    #[inline]
    pub fn offset(&self, row: usize) -> Vec2 {
        Vec2::new(self.offset[0][row], self.offset[1][row])
    }

    #[inline]
    pub fn position(&self, row: usize) -> Vec2 {
        self.anchor(row) + self.offset(row)
    }

    #[inline]
    pub fn exact_position(&self, row: usize) -> DVec2 {
        self.anchor(row).as_dvec2() + self.offset(row).as_dvec2()
    }

    /// From one ball to another, as precisely far from the origin as near it.
    #[inline]
    pub fn between(&self, from: usize, to: usize) -> Vec2 {
        (self.anchor(to) - self.anchor(from)) + (self.offset(to) - self.offset(from))
    }

    #[inline]
    pub fn velocity(&self, row: usize) -> Vec2 {
        Vec2::new(self.velocity[0][row], self.velocity[1][row])
    }

    #[inline]
    pub fn surplus(&self, row: usize) -> Vec2 {
        match self.surplus_x.get(row) {
            Some(&x) => Vec2::new(x, self.surplus_y[row]),
            None => Vec2::ZERO,
        }
    }

    #[inline]
    pub fn imbalance(&self, row: usize) -> Vec2 {
        match self.imbalance_x.get(row) {
            Some(&x) => Vec2::new(x, self.imbalance_y[row]),
            None => Vec2::ZERO,
        }
    }

    #[inline]
    pub fn push(&self, row: usize) -> Vec2 {
        self.push_x
            .get(row)
            .map_or(Vec2::ZERO, |&x| Vec2::new(x, self.push_y[row]))
    }

    #[inline]
    pub fn turns(&self, row: usize) -> bool {
        self.turn_weight
            .get(row)
            .is_some_and(|&weight| weight > 0.0)
    }

    #[inline]
    pub fn is_drop(&self, row: usize) -> bool {
        self.reach
            .get(row)
            .is_some_and(|&reach| reach > self.radius[row])
    }

    /// The share of its radius at which it touches a solid ball or a body.
    #[inline]
    pub fn core(&self, row: usize) -> f32 {
        if self.is_drop(row) { CORE } else { 1.0 }
    }

    /// With each ball as large as its reach, which is how the search for neighbours sees them.
    pub fn by_reach(&self) -> Columns<&[f32]> {
        let columns = self.view();
        let radius = if columns.reach.is_empty() {
            columns.radius
        } else {
            columns.reach
        };
        Columns { radius, ..columns }
    }

    /// Whether the row holds a ball that touches others.
    #[inline]
    pub fn collides(&self, row: usize) -> bool {
        self.contact_radius[row] > GONE && self.radius[row] > 0.0
    }
}

impl Columns<Column> {
    pub fn view_mut(&mut self) -> Columns<&mut [f32]> {
        self.each_mut().map(|column, _| &mut column[..])
    }

    pub fn get(&self, row: usize) -> Columns<f32> {
        self.each_ref()
            .map(|column, _| column.get(row).copied().unwrap_or(0.0))
    }

    pub fn set(&mut self, row: usize, values: Columns<f32>) {
        self.each_mut().zip(values).map(|(column, value), _| {
            if let Some(place) = column.get_mut(row) {
                *place = value;
            }
        });
    }

    /// Adds a last row.
    pub fn push_row(&mut self, values: Columns<f32>) {
        self.each_mut()
            .zip(values)
            .map(|(column, value), optional| {
                if !optional || !column.is_empty() {
                    column.0.push(value);
                }
            });
    }

    /// New rows are zeros.
    pub fn resize(&mut self, len: usize) {
        self.each_mut().map(|column, optional| {
            if !optional || !column.is_empty() {
                column.resize(len);
            }
        });
    }

    pub fn set_velocity(&mut self, row: usize, velocity: Vec2) {
        [self.velocity[0][row], self.velocity[1][row]] = velocity.into();
    }

    /// Only for a row that the grid has not filed yet.
    pub fn place(&mut self, row: usize, position: Vec2) {
        [self.anchor[0][row], self.anchor[1][row]] = position.into();
        [self.offset[0][row], self.offset[1][row]] = [0.0; 2];
        self.clearance[row] = 0.0;
    }
}

impl Columns<&mut [f32]> {
    /// As [`Self::cut`].
    #[inline(always)]
    pub fn cut_mut(&mut self) -> Columns<&mut [f32]> {
        let len = self.len();
        self.each_mut().map(
            #[inline(always)]
            |column, optional| {
                if optional {
                    &mut **column
                } else {
                    &mut column[..len]
                }
            },
        )
    }

    #[inline]
    pub fn set_surface_speed(&mut self, row: usize, speed: f64) {
        if self.turns(row) {
            self.spin[row] = (speed / f64::from(self.radius[row])) as f32;
        }
    }

    pub fn set_motion(&mut self, row: usize, offset: Vec2, velocity: Vec2) {
        [self.offset[0][row], self.offset[1][row]] = offset.into();
        [self.velocity[0][row], self.velocity[1][row]] = velocity.into();
    }
}

impl Split for Columns<&mut [f32]> {
    // WebAssembly has to stay small.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn take_front(&mut self, count: usize) -> Self {
        self.each_mut().map(
            #[inline(always)]
            |column, optional| match optional && column.is_empty() {
                true => &mut [],
                false => column.take_front(count),
            },
        )
    }
}
