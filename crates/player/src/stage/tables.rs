//! Tables and the things that they have made, added and removed together.

use jostle_core::internal::over_limit;
use jostle_core::{BallId, Result, limits};
use jostle_scene::internal::{self as scene, extend, remove_drain, remove_emitter};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use super::Stage;
use super::parts::{Part, PartId, gone};
use crate::keys::{Keys, replace};

impl Stage {
    /// Readies the plan. From then on it calls everything by name, since ids shift as tables come and go.
    pub(super) fn open(&mut self) -> Result<()> {
        if self.plan.is_open() {
            return Ok(());
        }
        self.plan.open()?;
        // The names are no change in themselves, and are kept only with one.
        let edits = self.plan.edits;
        let named = self.name_all_ids();
        self.plan.edits = edits;
        named.inspect_err(|_| self.plan.close())
    }

    pub fn table(&mut self, id: PartId) -> Result<&Table> {
        self.open()?;
        let part = self.parts.get(id)?;
        self.plan
            .tables(part.kind)?
            .get(self.parts.index(part))
            .ok_or_else(gone)
    }

    pub(super) fn table_mut(&mut self, id: PartId) -> Result<&mut Table> {
        self.open()?;
        let part = self.parts.get(id)?;
        self.plan
            .tables_mut(part.kind)?
            .get_mut(self.parts.index(part))
            .ok_or_else(gone)
    }

    /// Adds a table with these keys. They call balls by the ids that they have now.
    pub fn add(&mut self, kind: &'static str, keys: Keys) -> Result<Part> {
        let made = self.make(kind, &keys)?;
        self.write(kind, keys)?;
        Ok(self.parts.push_made(made, self.simulation.world()).clone())
    }

    /// Adds what such a table makes to the simulation only.
    pub fn make(&mut self, kind: &str, keys: &Keys) -> Result<scene::Part> {
        let mut piece = DocumentMut::new();
        piece[kind] = ArrayOfTables::from_iter([keys.0.clone()]).into();
        extend(&mut self.simulation, &piece.to_string())?
            .pop()
            .ok_or_else(gone)
    }

    /// Adds a table for balls that exist already.
    pub fn record(&mut self, kind: &'static str, keys: Keys, balls: Vec<BallId>) -> Result<()> {
        self.write(kind, keys)?;
        self.parts.push(kind, balls, self.simulation.world());
        Ok(())
    }

    fn write(&mut self, kind: &'static str, keys: Keys) -> Result<()> {
        if kind == "fill" && self.parts.of_kind(kind).count() >= limits::FILLS {
            return Err(over_limit(
                "pours",
                limits::FILLS + 1,
                limits::FILLS,
                "erase some",
            ));
        }
        self.open()?;
        // A table that has been copied would keep its place in the text, and its comments.
        let mut table: Table = keys
            .0
            .into_iter()
            .map(|(key, item)| (key, item.into_value().map_or_else(|item| item, Item::from)))
            .collect();
        self.name_ids(kind, &mut table)?;
        table.fmt();
        self.plan.tables_mut(kind)?.push(table);
        Ok(())
    }

    /// The value of a key of a part's table.
    pub fn get(&mut self, id: PartId, key: &str) -> Result<Option<&Item>> {
        Ok(self.table(id)?.get(key))
    }

    /// Sets a key of a part's table, in the plan only.
    pub fn set(&mut self, id: PartId, key: &str, value: impl Into<Value>) -> Result<()> {
        replace(&mut self.table_mut(id)?[key], value.into());
        Ok(())
    }

    /// Takes a key out of a part's table, in the plan only.
    pub fn unset(&mut self, id: PartId, key: &str) -> Result<()> {
        self.table_mut(id)?.remove(key);
        Ok(())
    }

    /// Adds to a list in a part's table, in the plan only. The keys lead to it through the tables within.
    pub fn append(&mut self, id: PartId, keys: &[&str], value: Value) -> Result<()> {
        let mut item = &mut self.table_mut(id)?[keys[0]];
        for &key in &keys[1..] {
            item = &mut item[key];
        }
        let list = std::mem::take(item).into_value().ok();
        let mut list = list
            .and_then(|list| list.as_array().cloned())
            .unwrap_or_default();
        list.push(value);
        *item = toml_edit::value(list);
        Ok(())
    }

    /// Removes a part with its things, and all that depends on it. One that has gone already is left so.
    pub fn remove(&mut self, id: PartId) -> Result<()> {
        let Ok(part) = self.parts.get(id).cloned() else {
            return Ok(());
        };
        if ["emitter", "drain"].contains(&part.kind) {
            return self.remove_fitting(part.kind, self.number_of(&part));
        }
        let world = self.simulation.world_mut();
        // Some of these may have been cut, torn, drained or erased.
        part.joints
            .iter()
            .for_each(|&joint| drop(world.remove_joint(joint)));
        part.links
            .iter()
            .for_each(|&link| drop(world.remove_link(link)));
        part.balls
            .iter()
            .for_each(|&ball| drop(world.remove_ball(ball)));
        part.obstacles
            .iter()
            .for_each(|&wall| drop(world.remove_obstacle(wall)));
        self.strike_out(id)
    }

    /// Takes a part out of the plan, and leaves its things.
    pub fn strike_out(&mut self, id: PartId) -> Result<()> {
        let dependents = self.release_dependents(id)?;
        let part = self.parts.get(id)?;
        self.plan
            .tables_mut(part.kind)?
            .remove(self.parts.index(part));
        self.parts.remove(id)?;
        dependents
            .into_iter()
            .try_for_each(|other| self.remove(other))
    }

    /// How many emitters or drains have no tables. They are a snapshot's, and come first.
    fn unplanned(&self, kind: &str) -> usize {
        let [emitters, drains] = scene::script_counts(&self.simulation);
        let count = if kind == "emitter" { emitters } else { drains };
        count - self.parts.of_kind(kind).count()
    }

    /// That of an emitter or a drain in the simulation.
    pub fn number_of(&self, part: &Part) -> usize {
        self.unplanned(part.kind) + self.parts.index(part)
    }

    /// The part of the nth emitter or drain.
    pub fn fitting(&self, kind: &str, number: usize) -> Option<&Part> {
        self.parts
            .of_kind(kind)
            .nth(number.checked_sub(self.unplanned(kind))?)
    }

    /// Removes the nth emitter or drain.
    pub fn remove_fitting(&mut self, kind: &str, number: usize) -> Result<()> {
        match self.fitting(kind, number) {
            Some(part) => self.strike_out(part.id)?,
            None => self.note_play(),
        }
        if kind == "emitter" {
            remove_emitter(&mut self.simulation, number);
        } else {
            remove_drain(&mut self.simulation, number);
        }
        Ok(())
    }
}
