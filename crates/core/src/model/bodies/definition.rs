use super::PlacedBody;
use crate::base::ids::{BodyId, GroupId};

/// A copy of one rigid body's state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its id.
    pub id: BodyId,
    /// Its centre of mass.
    pub position: [f32; 2],
    /// How far it has turned since it was built, in radians anticlockwise. Whole turns count.
    pub angle: f32,
    /// That of its centre, in units per second.
    pub velocity: [f32; 2],
    /// Radians per second, anticlockwise.
    pub spin: f32,
    /// Its mass.
    pub mass: f32,
    /// Its moment of inertia about its centre.
    pub inertia: f32,
    /// Whether anything can turn it.
    pub turns: bool,
    /// Its group.
    pub group: GroupId,
    /// A number of your own, which Jostle only keeps. It is zero unless it has been set.
    pub tag: u64,
}

impl PlacedBody {
    pub fn describe(&self) -> Body {
        Body {
            id: self.id,
            position: self.position.as_vec2().into(),
            angle: self.angle as f32,
            velocity: self.velocity.into(),
            spin: self.spin,
            mass: self.mass,
            inertia: self.mass * self.gyration * self.gyration,
            turns: self.turns,
            group: GroupId(self.group.into()),
            tag: self.tag,
        }
    }
}
