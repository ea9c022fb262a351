//! What each table of the plan has made.

use jostle_core::internal::{Serial, error};
use jostle_core::{BallId, Error, ErrorKind, LinkId, ObstacleId, Pose, Result, World};
use jostle_scene::internal as scene;

/// Names a part for as long as it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartId(usize);

/// What one table has made. Some of it may have gone since. Ids ascend.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub id: PartId,
    /// As the scene spells it.
    pub kind: &'static str,
    pub balls: Vec<BallId>,
    pub links: Vec<LinkId>,
    pub obstacles: Vec<ObstacleId>,
    /// The frame in which it was where its table says.
    pub frame: u64,
    /// Where it was then, if it is a polygon.
    pub pose: Option<Pose>,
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
        self.list.push_mut(Part {
            id: PartId(self.made),
            kind,
            pose: (kind == "polygon")
                .then(|| world.pose_of(&balls).ok())
                .flatten(),
            balls,
            links: Vec::new(),
            obstacles: Vec::new(),
            frame: world.frame(),
        })
    }

    pub(super) fn push_made(&mut self, made: scene::Part, world: &World) -> &Part {
        let balls = made.balls.map(BallId::from_serial).collect();
        let part = self.push(made.kind, balls, world);
        part.links = made.links.map(LinkId::from_serial).collect();
        part.obstacles = made.obstacles.map(ObstacleId::from_serial).collect();
        part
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

    pub fn with_obstacle(&self, obstacle: ObstacleId) -> Option<&Part> {
        self.list
            .iter()
            .find(|part| part.obstacles.binary_search(&obstacle).is_ok())
    }
}
