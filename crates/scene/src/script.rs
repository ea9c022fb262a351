//! What drives a world, and what a scene says of it.

use std::collections::BTreeMap;

use crate::action::Change;
use crate::emitter::Emitter;
use crate::look::Look;
use crate::region::Area;

/// Everything but the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub description: String,
    pub frames: Option<u64>,
    pub look: Look,
    pub emitters: Vec<Emitter>,
    pub drains: Vec<Drain>,
    pub events: Vec<(f64, Change)>,
    pub names: Names,
    /// Colours that wait for the balls with these serial numbers to be emitted.
    pub dyes: BTreeMap<u64, [u8; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Drain {
    pub region: Area,
    pub count: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub balls: BTreeMap<String, u64>,
    pub joints: BTreeMap<String, u64>,
    pub obstacles: BTreeMap<String, u64>,
    pub groups: BTreeMap<String, u64>,
    pub emitters: BTreeMap<String, u64>,
    pub drains: BTreeMap<String, u64>,
}
