//! The balls' moving state, as a structure of arrays. A ball's row changes with every sort.

use std::ops::Deref;

use glam::{DVec2, Vec2};

use crate::base::columns::table;
use crate::model::liquid::CORE;

/// The `contact_radius` of a ball that touches no other.
pub(crate) const NO_CONTACTS: f32 = f32::NEG_INFINITY;
/// That of a ball that did, and has gone. Its row stays in the lists until the next sort.
pub(crate) const GONE: f32 = f32::MIN;
/// The slot of a row that holds no ball, or whose ball has gone, and the row of such a slot.
pub(crate) const NONE: u32 = u32::MAX;

table! {
    /// The numbers of each ball.
    Columns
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
        /// Bits, as [`flags`](super::flags) has them.
        flags,
    }
    optional {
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
        /// A force for the coming frame.
        push_x,
        push_y,
    }
}

impl<C: Deref<Target = [f32]>> Columns<C> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.radius.len()
    }

    /// As [`Self::cut_to`].
    #[inline(always)]
    pub fn cut(&self) -> Columns<&[f32]> {
        self.cut_to(self.len())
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

impl Columns {
    /// Adds a last row.
    pub fn push_row(&mut self, values: Columns<f32>) {
        self.each_mut()
            .zip(values)
            .map(|(column, value), optional| {
                if !optional || !column.is_empty() {
                    column.push(value);
                }
            });
    }

    pub fn set_velocity(&mut self, row: usize, velocity: Vec2) {
        [self.velocity[0][row], self.velocity[1][row]] = velocity.into();
    }

    /// Only for a newborn ball.
    pub fn place(&mut self, row: usize, position: Vec2) {
        [self.anchor[0][row], self.anchor[1][row]] = position.into();
        [self.offset[0][row], self.offset[1][row]] = [0.0; 2];
    }
}

impl Columns<&mut [f32]> {
    /// As [`Self::cut`].
    #[inline(always)]
    pub fn cut_mut(&mut self) -> Columns<&mut [f32]> {
        self.cut_mut_to(self.len())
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
