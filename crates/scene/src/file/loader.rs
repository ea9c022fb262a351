//! Adds a scene's tables in order, and notes what each has made.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use jostle_core::BallId;
use jostle_core::Result;
use jostle_core::internal::Serial;
use jostle_core::internal::next_ids;

use super::document::Document;
use super::tables::{Link, Rope, Scene};
use super::values::{End, Reference};
use crate::input::{Loaded, Part};
use crate::simulation::Simulation;

pub(super) struct Loader<'a> {
    document: Document<'a>,
    scene: &'a Scene,
    loaded: &'a mut Loaded,
    /// The names that the scene calls balls by.
    called: BTreeSet<&'a str>,
}

fn ties_of(rope: &Rope) -> impl Iterator<Item = &Reference> {
    [&rope.from, &rope.to]
        .into_iter()
        .filter_map(|end| match end {
            End::Ball(ball) => Some(ball),
            End::At(_) => None,
        })
}

fn called_in(scene: &Scene) -> BTreeSet<&str> {
    let ends = scene.link.iter().flatten().flat_map(|link| &link.ends);
    let ties = scene.rope.iter().flatten().flat_map(ties_of);
    let pins = scene.pin.iter().flatten().map(|pin| &pin.ball);
    let releases = scene.event.iter().flatten().flat_map(|event| &event.unpin);
    let joined = scene.joint.iter().flatten().flat_map(|joint| &joint.ends);
    let balls = ends.chain(joined).chain(ties).chain(pins).chain(releases);
    let mut called = BTreeSet::new();
    called.extend(balls.filter_map(Reference::name));
    called
}

impl<'a> Loader<'a> {
    pub fn new(document: Document<'a>, scene: &'a Scene, loaded: &'a mut Loaded) -> Self {
        Self {
            document,
            scene,
            loaded,
            called: called_in(scene),
        }
    }

    /// This order decides the ids, and so is part of the format.
    pub fn add_tables(mut self, folder: &Path) -> Result<()> {
        let scene = self.scene;
        macro_rules! add_each {
            ($kind:ident $(, $name:ident)?) => {
                for (index, table) in scene.$kind.iter().flatten().enumerate() {
                    self.add(stringify!($kind), index, &|simulation| table.add(simulation))?;
                    $(self.name_balls(&table.$name);)?
                }
            };
        }
        add_each!(group);
        for (index, group) in scene.group.iter().flatten().enumerate() {
            let filtered = group.filter(&mut self.loaded.simulation);
            filtered.map_err(|cause| self.document.locate(cause, "group", index))?;
        }
        add_each!(obstacle);
        add_each!(force);
        let first_ball = next_ids(&self.loaded.simulation.world).ball;
        add_each!(ball);
        self.add_imports(folder)?;
        add_each!(polygon);
        for (index, ball) in scene.ball.iter().flatten().enumerate() {
            let fixed = ball.fix(
                BallId::from_serial(first_ball + index as u64),
                &mut self.loaded.simulation,
            );
            fixed.map_err(|cause| self.document.locate(cause, "ball", index))?;
        }
        // A link or a rope whose balls come later waits for them.
        let links = self.add_links(scene.link.iter().flatten().enumerate(), true)?;
        let ropes = self.add_ropes(scene.rope.iter().flatten().enumerate(), true)?;
        add_each!(cloth, name);
        add_each!(web, name);
        add_each!(blob, name);
        self.add_ropes(ropes, false)?;
        add_each!(fill, name);
        self.add_links(links, false)?;
        add_each!(joint);
        add_each!(pin);
        add_each!(emitter);
        add_each!(drain);
        add_each!(event);
        Ok(())
    }

    fn add(
        &mut self,
        kind: &'static str,
        index: usize,
        add: &dyn Fn(&mut Simulation) -> Result<()>,
    ) -> Result<()> {
        let document = self.document;
        self.note(kind, index, &|loaded| {
            add(&mut loaded.simulation).map_err(|cause| document.locate(cause, kind, index))
        })
    }

    fn note(
        &mut self,
        kind: &'static str,
        index: usize,
        add: &dyn Fn(&mut Loaded) -> Result<()>,
    ) -> Result<()> {
        let before = next_ids(&self.loaded.simulation.world);
        add(self.loaded)?;
        let after = next_ids(&self.loaded.simulation.world);
        self.loaded.parts.push(Part {
            kind,
            index,
            balls: before.ball..after.ball,
            links: before.link..after.link,
            joints: before.joint..after.joint,
            obstacles: before.obstacle..after.obstacle,
        });
        Ok(())
    }

    /// The nth ball of the last table is `name.n`. Only those that the scene calls for are kept, since a cloth has many.
    fn name_balls(&mut self, name: &Option<String>) {
        let (Some(name), Some(part)) = (name, self.loaded.parts.last()) else {
            return;
        };
        let Range { start, end } = part.balls;
        let prefix = format!("{name}.");
        let names = &mut self.loaded.simulation.script.names.balls;
        for &called in self.called.range(prefix.as_str()..) {
            let Some(number) = called.strip_prefix(&prefix) else {
                break;
            };
            if let Some(number) = number
                .parse::<u64>()
                .ok()
                .filter(|&number| number < end - start)
            {
                names.entry(called.into()).or_insert(start + number);
            }
        }
    }

    fn add_imports(&mut self, folder: &Path) -> Result<()> {
        let document = self.document;
        for (index, import) in self.scene.import.iter().flatten().enumerate() {
            let locate = |cause| document.locate(cause, "import", index);
            self.note("import", index, &|loaded| {
                import.add(folder, loaded, locate)
            })?;
            self.name_balls(&import.name);
        }
        Ok(())
    }

    fn has(&self, ball: &Reference) -> bool {
        let simulation = &self.loaded.simulation;
        match ball.name() {
            Some(name) => simulation.script.names.balls.contains_key(name),
            None => ball
                .ball(simulation)
                .is_ok_and(|id| simulation.world.ball(id).is_ok()),
        }
    }

    /// Returns those that wait.
    fn add_links(
        &mut self,
        links: impl IntoIterator<Item = (usize, &'a Link)>,
        may_wait: bool,
    ) -> Result<Vec<(usize, &'a Link)>> {
        let mut waiting = Vec::new();
        for (index, link) in links {
            if may_wait && !link.ends.iter().all(|end| self.has(end)) {
                waiting.push((index, link));
            } else {
                self.add("link", index, &|simulation| link.add(simulation))?;
            }
        }
        Ok(waiting)
    }

    /// Returns those that wait.
    fn add_ropes(
        &mut self,
        ropes: impl IntoIterator<Item = (usize, &'a Rope)>,
        may_wait: bool,
    ) -> Result<Vec<(usize, &'a Rope)>> {
        let mut waiting = Vec::new();
        for (index, rope) in ropes {
            if may_wait && !ties_of(rope).all(|end| self.has(end)) {
                waiting.push((index, rope));
            } else {
                self.add("rope", index, &|simulation| rope.add(simulation))?;
                self.name_balls(&rope.name);
            }
        }
        Ok(waiting)
    }
}
