//! What a substep of the links reads and writes.

use crate::base::parallel::Workers;
use crate::model::Model;
use crate::neighbours::Neighbours;
use crate::notes::Notes;
use crate::step::substep::Substep;

pub(in crate::step) struct LinkContext<'a> {
    pub model: &'a mut Model,
    pub notes: &'a mut Notes,
    pub neighbours: &'a mut Neighbours,
    pub substep: &'a Substep,
    pub workers: Workers,
}
