use glam::Vec2;
use jostle_core::{BallDef, LinkDef, Result, World};

use super::assembly::{Assembly, Node, assemble, at_least, check_room};
use crate::region::Area;

/// Builds a sheet: a square mesh of balls and links.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Cloth {
    corners: [[f32; 2]; 2],
    size: [usize; 2],
    pin_every: usize,
    ball: Option<BallDef>,
    link: LinkDef,
}

impl Cloth {
    /// A sheet of strings between its lower left and upper right corners, pinned all along its top.
    pub fn new(
        min: impl Into<[f32; 2]>,
        max: impl Into<[f32; 2]>,
        columns: usize,
        rows: usize,
    ) -> Self {
        Self {
            corners: [min.into(), max.into()],
            size: [columns, rows],
            pin_every: 1,
            ball: None,
            link: LinkDef::string(),
        }
    }

    /// Pins every nth ball of the top row, and the last. Zero pins none.
    pub fn with_pin_every(self, pin_every: usize) -> Self {
        Self { pin_every, ..self }
    }

    /// What its balls are like, apart from position and pin. By default their radius is 0.3 of their spacing.
    pub fn with_ball(self, ball: BallDef) -> Self {
        Self {
            ball: Some(ball),
            ..self
        }
    }

    /// What its links are like.
    pub fn with_link(self, link: LinkDef) -> Self {
        Self { link, ..self }
    }

    fn spacing(&self) -> Vec2 {
        let gaps = Vec2::from(self.size.map(|count| count.max(2) as f32 - 1.0));
        (Vec2::from(self.corners[1]) - Vec2::from(self.corners[0])) / gaps
    }

    pub(crate) fn default_ball(&self) -> BallDef {
        BallDef::new([0.0; 2]).with_radius(0.3 * self.spacing().min_element())
    }

    /// Adds it. The balls are in rows from the top left.
    pub fn build(&self, world: &mut World) -> Result<Assembly> {
        let [min, max] = self.corners;
        let [columns, rows] = self.size;
        Area::Box { min, max }.check()?;
        at_least("columns", columns, 2)?;
        at_least("rows", rows, 2)?;
        check_room(
            world,
            columns as f64 * rows as f64,
            2.0 * columns as f64 * rows as f64,
        )?;
        let step = self.spacing() * Vec2::new(1.0, -1.0);
        let node = |index: usize| {
            let column = index % columns;
            let row = index / columns;
            let pinned = row == 0
                && self.pin_every > 0
                && (column.is_multiple_of(self.pin_every) || column == columns - 1);
            Node::New {
                position: Vec2::new(min[0], max[1]) + step * Vec2::new(column as f32, row as f32),
                pinned,
            }
        };
        let nodes: Vec<Node> = (0..columns * rows).map(node).collect();
        let edges = (0..nodes.len()).flat_map(|index| {
            let right = (index % columns + 1 < columns).then_some([index, index + 1]);
            right
                .into_iter()
                .chain((index + columns < nodes.len()).then_some([index, index + columns]))
        });
        assemble(
            world,
            (self.ball.unwrap_or(self.default_ball()), self.link),
            &nodes,
            edges,
        )
    }
}
