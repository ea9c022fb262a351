//! Liquids in a substep. In a first sweep every drop finds its density, and all else that needs no pressure. Then the
//! pressures act along with the contacts.
//!
//! None of this runs in a batch without drops.

mod census;
mod density;
mod pairs;
mod pressure;
mod viscosity;

pub(super) use census::{Census, CensusTaker, LiquidSettings};
pub(super) use density::{DensitySweep, WetState, send_densities};
pub(super) use pairs::WetTraits;
pub(super) use pressure::send_pressures;
pub(super) use viscosity::diffuse;
