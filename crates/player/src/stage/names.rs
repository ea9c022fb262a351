//! How tables call each other.

use std::collections::{BTreeMap, BTreeSet};

use jostle_core::internal::{Serial, error};
use jostle_core::{BallId, ErrorKind, ObstacleId, Result};
use toml_edit::{Item, Table, Value};

use super::parts::gone;
use super::{Part, PartId, Stage};
use crate::keys::id_of;

/// What a name can stand for. A body's balls are `name.0`, `name.1` and so on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Noun {
    Ball,
    /// A ball, or else the polygon that it is part of.
    Whole,
    Body,
    Obstacle,
    Emitter,
}

/// The kinds of table that can be called. Of two with one name, the first counts.
const CALLED: [(&str, Noun); 10] = [
    ("ball", Noun::Ball),
    ("polygon", Noun::Body),
    ("import", Noun::Body),
    ("rope", Noun::Body),
    ("cloth", Noun::Body),
    ("web", Noun::Body),
    ("blob", Noun::Body),
    ("fill", Noun::Body),
    ("obstacle", Noun::Obstacle),
    ("emitter", Noun::Emitter),
];
/// The kinds that call others.
const CALLERS: [&str; 6] = ["ball", "link", "joint", "rope", "pin", "event"];

/// How the name starts of a ball that is only there for something to be tied to a crate.
const HOLD: &str = "hold";

type Directory = BTreeMap<(Noun, String), PartId>;

/// The values in one key of a table that are a name or an id.
fn calls<'a>(kind: &str, key: &str, item: &'a mut Item) -> Vec<(Noun, &'a mut Value)> {
    let (noun, values): (Noun, Vec<&mut Value>) = match (kind, key) {
        ("link" | "joint", "ends") => (
            if kind == "link" {
                Noun::Ball
            } else {
                Noun::Whole
            },
            item.as_array_mut()
                .into_iter()
                .flat_map(|ends| ends.iter_mut())
                .collect(),
        ),
        ("ball", "fixed_to") => (Noun::Whole, Vec::from_iter(item.as_value_mut())),
        ("rope", "from" | "to") | ("pin", "ball") | ("event", "unpin") => {
            (Noun::Ball, Vec::from_iter(item.as_value_mut()))
        }
        ("event", "remove") => (Noun::Obstacle, Vec::from_iter(item.as_value_mut())),
        ("event", "move") => (
            Noun::Obstacle,
            Vec::from_iter(item["obstacle"].as_value_mut()),
        ),
        ("event", "start" | "stop") => (Noun::Emitter, Vec::from_iter(item.as_value_mut())),
        _ => return Vec::new(),
    };
    values.into_iter().map(|value| (noun, value)).collect()
}

fn look_up(directory: &Directory, noun: Noun, name: &str) -> Option<PartId> {
    let find = |noun: Noun, name: &str| directory.get(&(noun, name.into())).copied();
    let body = || {
        let one_of_its_balls = || find(Noun::Body, name.rsplit_once('.')?.0);
        one_of_its_balls().or_else(|| find(Noun::Body, name))
    };
    match noun {
        Noun::Ball | Noun::Whole => find(Noun::Ball, name).or_else(body),
        _ => find(noun, name),
    }
}

/// A key of one part's table that calls another part.
pub(super) struct Call {
    pub caller: PartId,
    pub key: String,
    pub called: PartId,
}

impl Stage {
    fn directory(&mut self) -> Result<Directory> {
        self.open()?;
        let mut directory = Directory::new();
        for (kind, noun) in CALLED {
            for (part, table) in self.parts.of_kind(kind).zip(self.plan.tables(kind)?.iter()) {
                if let Some(name) = table.get("name").and_then(Item::as_str) {
                    directory.entry((noun, name.into())).or_insert(part.id);
                }
            }
        }
        Ok(directory)
    }

    pub(super) fn all_calls(&mut self) -> Result<Vec<Call>> {
        let directory = self.directory()?;
        let mut found = Vec::new();
        for kind in CALLERS {
            let tables = self.plan.tables(kind)?.iter();
            for (part, table) in self.parts.of_kind(kind).zip(tables) {
                for (key, item) in table {
                    for (noun, value) in calls(kind, key, &mut item.clone()) {
                        let called = value
                            .as_str()
                            .and_then(|name| look_up(&directory, noun, name));
                        found.extend(called.map(|called| Call {
                            caller: part.id,
                            key: key.into(),
                            called,
                        }));
                    }
                }
            }
        }
        Ok(found)
    }

    /// A part, and all that is tied to it.
    pub(super) fn tied_to(&mut self, id: PartId) -> Result<BTreeSet<PartId>> {
        let mut calls = self.all_calls()?;
        calls.retain(|call| {
            self.parts
                .get(call.caller)
                .is_ok_and(|part| part.kind != "event")
        });
        let mut tied = BTreeSet::from([id]);
        loop {
            let count = tied.len();
            for call in &calls {
                if tied.contains(&call.caller) || tied.contains(&call.called) {
                    tied.extend([call.caller, call.called]);
                }
            }
            if tied.len() == count {
                return Ok(tied);
            }
        }
    }

    /// Returns the parts that go with this one: those that call it, and the holds that only it calls. An event only loses
    /// the action that calls it.
    pub(super) fn release_dependents(&mut self, id: PartId) -> Result<Vec<PartId>> {
        let mut dependents = Vec::new();
        let is_tie = ["rope", "link"].contains(&self.parts.get(id)?.kind);
        if !self.table(id)?.contains_key("name") && !is_tie {
            return Ok(dependents);
        }
        let calls = self.all_calls()?;
        for own in calls.iter().filter(|call| call.caller == id) {
            let is_shared = calls
                .iter()
                .any(|call| call.called == own.called && call.caller != id);
            if !is_shared && self.is_hold(own.called)? {
                dependents.push(own.called);
            }
        }
        for Call { caller, key, .. } in calls.into_iter().filter(|call| call.called == id) {
            let is_event = self.parts.get(caller)?.kind == "event";
            let table = self.table_mut(caller)?;
            table.remove(&key);
            if !is_event || table.iter().all(|(key, _)| ["time", "name"].contains(&key)) {
                dependents.push(caller);
            }
        }
        Ok(dependents)
    }

    /// Whether a part is a ball on a body that touches nothing.
    fn is_hold(&mut self, id: PartId) -> Result<bool> {
        let table = self.table(id)?;
        Ok(table.contains_key("fixed_to")
            && table.get("collides").and_then(Item::as_bool) == Some(false))
    }

    /// The name of a part. It gets one if it has none to itself.
    pub fn name_of(&mut self, id: PartId) -> Result<String> {
        let directory = self.directory()?;
        if let Some(((_, name), _)) = directory.iter().find(|&(_, &part)| part == id) {
            return Ok(name.clone());
        }
        let kind = self.parts.get(id)?.kind;
        let stem = match kind {
            "polygon" => "crate",
            _ if self.is_hold(id)? => HOLD,
            _ => kind,
        };
        let is_free = |name: &String| {
            let mut nouns = CALLED.iter().map(|&(_, noun)| noun);
            nouns.all(|noun| !directory.contains_key(&(noun, name.clone())))
        };
        let mut names = (1u64..).map(|number| format!("{stem}{number}"));
        let name = names.find(is_free).unwrap_or_default();
        let table = self.table_mut(id)?;
        table["name"] = toml_edit::value(&name);
        table.sort_values_by(|a, _, b, _| (a.get() != "name").cmp(&(b.get() != "name")));
        Ok(name)
    }

    /// What the plan calls a ball.
    pub fn name_of_ball(&mut self, ball: BallId) -> Result<String> {
        let nameless = || error(ErrorKind::Missing, "that ball is not part of the scene");
        let part = self.parts.with_ball(ball).ok_or_else(nameless)?;
        let number = part.balls.partition_point(|&other| other < ball);
        let is_whole = part.kind == "ball";
        let name = self.name_of(part.id)?;
        Ok(if is_whole {
            name
        } else {
            format!("{name}.{number}")
        })
    }

    /// The `[[pin]]` that calls a ball.
    pub fn pin_of(&mut self, ball: BallId) -> Result<Option<PartId>> {
        self.open()?;
        if self.parts.of_kind("pin").next().is_none() {
            return Ok(None);
        }
        let name = self.name_of_ball(ball)?;
        let mut pins = self
            .parts
            .of_kind("pin")
            .zip(self.plan.tables("pin")?.iter());
        let pin = pins.find(|(_, table)| table.get("ball").and_then(Item::as_str) == Some(&name));
        Ok(pin.map(|(part, _)| part.id))
    }

    fn name_for_id(&mut self, noun: Noun, id: u64) -> Result<String> {
        let part = match noun {
            Noun::Whole
                if let Some(part) = self
                    .parts
                    .with_ball(BallId::from_serial(id))
                    .filter(|part| part.kind == "polygon") =>
            {
                part.id
            }
            Noun::Ball | Noun::Whole | Noun::Body => {
                return self.name_of_ball(BallId::from_serial(id));
            }
            Noun::Emitter => self.parts.nth("emitter", id as usize)?,
            Noun::Obstacle => {
                let part = self.parts.with_obstacle(ObstacleId::from_serial(id));
                let refusal = "an event calls one copy of a repeated obstacle by its id, which building \
                    would change; make that copy an [[obstacle]] of its own";
                let single = part.filter(|part| part.obstacles.len() == 1);
                single.ok_or_else(|| error(ErrorKind::Invalid, refusal))?.id
            }
        };
        self.name_of(part)
    }

    /// Puts names in place of the ids in a table.
    pub(super) fn name_ids(&mut self, kind: &str, table: &mut Table) -> Result<()> {
        for (key, item) in table.iter_mut() {
            for (noun, value) in calls(kind, &key, item) {
                if let Some(id) = value.as_integer() {
                    let decor = value.decor().clone();
                    *value = self.name_for_id(noun, id as u64)?.into();
                    *value.decor_mut() = decor;
                }
            }
        }
        Ok(())
    }

    /// Has a table call the balls of some parts' copies, by id, in place of theirs.
    pub(super) fn redirect(
        &mut self,
        kind: &str,
        table: &mut Table,
        copies: &BTreeMap<PartId, Part>,
    ) -> Result<()> {
        let directory = self.directory()?;
        for (key, item) in table.iter_mut() {
            for (noun, value) in calls(kind, &key, item) {
                // The end of a rope may be a place.
                let Some(name) = value.as_str() else {
                    continue;
                };
                let copy = look_up(&directory, noun, name)
                    .and_then(|part| copies.get(&part))
                    .ok_or_else(gone)?;
                let number = name
                    .rsplit_once('.')
                    .and_then(|(_, number)| number.parse().ok());
                let number = number.filter(|_| copy.kind != "ball").unwrap_or(0_usize);
                *value = id_of(*copy.balls.get(number).ok_or_else(gone)?);
            }
        }
        Ok(())
    }

    pub(super) fn name_all_ids(&mut self) -> Result<()> {
        for kind in CALLERS {
            // It works on a copy, since the tables that it calls may have to be given names.
            for index in 0..self.plan.tables(kind)?.len() {
                let mut copy = self
                    .plan
                    .tables(kind)?
                    .get(index)
                    .cloned()
                    .unwrap_or_default();
                self.name_ids(kind, &mut copy)?;
                if let Some(table) = self.plan.tables_mut(kind)?.get_mut(index) {
                    *table = copy;
                }
            }
        }
        Ok(())
    }
}
