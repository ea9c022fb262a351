//! What the batches of a sweep share.

use fearless_simd::Level;

use super::liquid::Soaked;
use super::records::Tables;
use super::substep::Substep;
use super::sums::Sums;
use crate::base::mail::Mail;
use crate::base::rows::RowSet;
use crate::base::transpose::Quad;
use crate::model::forces::Forces;
use crate::model::roster::Roster;
use crate::physics::wall::WallSweep;

/// All that a batch may read while it writes its own rows.
pub(super) struct Shared<'a> {
    pub level: Level,
    /// How many there have been.
    pub sorts: u64,
    pub substep: &'a Substep,
    pub sweep: WallSweep<'a>,
    pub roster: Roster<'a>,
    pub forces: &'a Forces,
    pub records: Tables<&'a [Quad]>,
    /// The records of drops that have found their densities.
    pub pressures: &'a [Quad],
    pub patched: &'a Mail<Sums<f32>>,
    /// What bodies do for the drops near them.
    pub soaked: &'a Mail<Soaked>,
    /// The rows that links, bodies or strikes will take past the walls. Their batches only move them straight on.
    pub held: &'a RowSet,
    /// The same holds for the balls that collide and are fixed to a body, but their batches keep up their clearance.
    pub solid_marks: &'a RowSet,
    /// The rows that are wholly left to links or bodies.
    pub detached: &'a RowSet,
    /// No other rows have a surplus.
    pub with_surplus: &'a RowSet,
}
