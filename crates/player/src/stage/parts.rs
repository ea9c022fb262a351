//! What each table of the plan has made.

use glam::{Affine2, Vec2};
use jostle_core::internal::{Serial, error};
use jostle_core::{BallId, Error, ErrorKind, JointId, LinkId, ObstacleId, Result, World};
use jostle_scene::internal as scene;

use crate::geometry::bounds_of;

/// Names a part for as long as it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartId(usize);

/// A table, by its kind and its number among those. Unlike an id, it is the same after a reset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Address(&'static str, usize);

/// What one table has made. Some of it may have gone since. Ids ascend.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub id: PartId,
    /// As the scene spells it.
    pub kind: &'static str,
    pub balls: Vec<BallId>,
    pub links: Vec<LinkId>,
    pub joints: Vec<JointId>,
    pub obstacles: Vec<ObstacleId>,
    /// The frame in which it was where its table says.
    pub frame: u64,
    /// Where that is, if it is a polygon or an obstacle.
    pose: Option<Affine2>,
    /// And the box around it there, if it is a fill.
    pub bounds: Option<[Vec2; 2]>,
}

impl Part {
    fn pose_in(&self, world: &World) -> Option<Affine2> {
        let (position, angle) = if self.kind == "polygon" {
            world
                .pose_of(&self.balls)
                .map(|pose| (pose.position, pose.angle))
                .ok()?
        } else {
            world
                .obstacle(*self.obstacles.first()?)
                .map(|wall| (wall.position, wall.angle))
                .ok()?
        };
        Some(Affine2::from_angle_translation(angle, position.into()))
    }

    /// The box around its balls, as they are now.
    pub fn ball_bounds(&self, world: &World) -> Option<[Vec2; 2]> {
        let balls = self.balls.iter().flat_map(|&id| world.ball(id));
        bounds_of(balls.flat_map(|ball| {
            [-ball.radius, ball.radius].map(|side| Vec2::from(ball.position) + side)
        }))
    }

    /// Notes that its table says where it is now.
    fn note_place(&mut self, world: &World) {
        self.frame = world.frame();
        self.pose = self.pose_in(world);
        self.bounds = (self.kind == "fill")
            .then(|| self.ball_bounds(world))
            .flatten();
    }

    /// From where its table has it to where it is.
    pub(super) fn motion(&self, world: &World) -> Affine2 {
        let poses = self.pose_in(world).zip(self.pose);
        poses.map_or(Affine2::IDENTITY, |(now, then)| now * then.inverse())
    }

    /// Notes that its table has been moved.
    pub(super) fn follow(&mut self, motion: Affine2) {
        self.pose = self.pose.map(|pose| motion * pose);
        self.bounds = self
            .bounds
            .map(|corners| corners.map(|corner| corner + motion.translation));
    }
}

/// In order of id, which for each kind is also the order of their tables.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    list: Vec<Part>,
    made: usize,
}

pub(super) fn gone() -> Error {
    error(ErrorKind::Missing, "that is no longer part of the scene")
}

impl Parts {
    pub(super) fn new(mut made: Vec<scene::Part>, world: &World) -> Self {
        made.sort_by_key(|part| part.index);
        let mut parts = Self::default();
        for part in made {
            parts.push_made(part, world);
        }
        parts
    }

    pub(super) fn push(
        &mut self,
        kind: &'static str,
        balls: Vec<BallId>,
        world: &World,
    ) -> &mut Part {
        self.made += 1;
        let part = self.list.push_mut(Part {
            id: PartId(self.made),
            kind,
            balls,
            links: Vec::new(),
            joints: Vec::new(),
            obstacles: Vec::new(),
            frame: 0,
            pose: None,
            bounds: None,
        });
        part.note_place(world);
        part
    }

    pub(super) fn push_made(&mut self, made: scene::Part, world: &World) -> &Part {
        let balls = made.balls.map(BallId::from_serial).collect();
        let part = self.push(made.kind, balls, world);
        part.links = made.links.map(LinkId::from_serial).collect();
        part.joints = made.joints.map(JointId::from_serial).collect();
        part.obstacles = made.obstacles.map(ObstacleId::from_serial).collect();
        part.pose = part.pose_in(world);
        part
    }

    /// Notes that a part's table says where it is now.
    pub(super) fn note_place(&mut self, id: PartId, world: &World) -> Result<()> {
        self.get_mut(id).map(|part| part.note_place(world))
    }

    pub fn address(&self, part: &Part) -> Address {
        Address(part.kind, self.index(part))
    }

    pub fn at(&self, Address(kind, index): Address) -> Result<&Part> {
        self.get(self.nth(kind, index)?)
    }

    fn place(&self, id: PartId) -> Result<usize> {
        self.list
            .binary_search_by_key(&id, |part| part.id)
            .map_err(|_| gone())
    }

    pub(super) fn remove(&mut self, id: PartId) -> Result<()> {
        self.list.remove(self.place(id)?);
        Ok(())
    }

    pub fn get(&self, id: PartId) -> Result<&Part> {
        Ok(&self.list[self.place(id)?])
    }

    pub fn get_mut(&mut self, id: PartId) -> Result<&mut Part> {
        let place = self.place(id)?;
        Ok(&mut self.list[place])
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Part> {
        self.list.iter().filter(move |part| part.kind == kind)
    }

    pub fn nth(&self, kind: &str, index: usize) -> Result<PartId> {
        self.of_kind(kind)
            .nth(index)
            .map(|part| part.id)
            .ok_or_else(gone)
    }

    /// Its number among the tables of its kind.
    pub(super) fn index(&self, part: &Part) -> usize {
        self.of_kind(part.kind)
            .take_while(|other| other.id < part.id)
            .count()
    }

    pub fn with_ball(&self, ball: BallId) -> Option<&Part> {
        self.list
            .iter()
            .find(|part| part.balls.binary_search(&ball).is_ok())
    }

    pub fn with_link(&self, link: LinkId) -> Option<&Part> {
        self.list
            .iter()
            .find(|part| part.links.binary_search(&link).is_ok())
    }

    pub fn with_joint(&self, joint: JointId) -> Option<&Part> {
        self.list.iter().find(|part| part.joints.contains(&joint))
    }

    pub fn with_obstacle(&self, obstacle: ObstacleId) -> Option<&Part> {
        self.list
            .iter()
            .find(|part| part.obstacles.binary_search(&obstacle).is_ok())
    }
}
