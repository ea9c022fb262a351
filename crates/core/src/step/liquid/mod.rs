//! Liquids in a substep. In a first sweep every drop finds its density, and all else that needs no pressure. Then the
//! pressures act along with the contacts.
//!
//! None of this runs in a batch without drops.

mod density;
mod lift;
mod parting;
mod pressure;
mod viscosity;

pub(super) use density::{DensityBuffers, DensitySweep, Soaked, WetState, send_densities};
pub(super) use pressure::{send_pressures, wall_push};
pub(super) use viscosity::diffuse;
