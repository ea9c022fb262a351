//! Tables and the things that they have made, added and removed together.

use jostle_core::{BallId, Result};
use jostle_scene::internal::{self as scene, extend, remove_drain, remove_emitter};
use toml_edit::{Item, Table};

use super::parts::{Part, PartId, gone};
use super::{Stage, plan};

impl Stage {
    /// Readies the plan for a change.
    pub(super) fn open(&mut self) -> Result<()> {
        self.is_touched = true;
        if !self.plan.is_open() {
            self.plan.open()?;
            if !self.is_edited {
                self.name_all_ids()?;
            }
        }
        Ok(())
    }

    /// A part's table, to read or to change.
    pub(super) fn table(&mut self, id: PartId) -> Result<&mut Table> {
        self.open()?;
        let part = self.parts.get(id)?;
        let tables = self.plan.tables(part.kind)?;
        tables.get_mut(self.parts.index(part)).ok_or_else(gone)
    }

    /// Adds a table with these keys. They call balls by the ids that they have now.
    pub fn add(&mut self, kind: &'static str, keys: &str) -> Result<Part> {
        let made = extend(&mut self.simulation, &format!("[[{kind}]]\n{keys}"))?;
        self.write(kind, keys)?;
        let made = made.into_iter().next().ok_or_else(gone)?;
        Ok(self.parts.push_made(made, self.simulation.world()).clone())
    }

    /// Adds a table for balls that exist already.
    pub fn record(&mut self, kind: &'static str, keys: &str, balls: Vec<BallId>) -> Result<()> {
        self.write(kind, keys)?;
        self.parts.push(kind, balls, self.simulation.world());
        Ok(())
    }

    fn write(&mut self, kind: &'static str, keys: &str) -> Result<()> {
        self.open()?;
        let mut table = plan::table(keys)?;
        self.name_ids(kind, &mut table)?;
        self.plan.tables(kind)?.push(table);
        Ok(())
    }

    /// The value of a key of a part's table.
    pub fn get(&mut self, id: PartId, key: &str) -> Result<Option<&Item>> {
        Ok(self.table(id)?.get(key))
    }

    /// Sets a key of a part's table, in the plan only.
    pub fn set(&mut self, id: PartId, key: &str, value: &str) -> Result<()> {
        plan::replace(&mut self.table(id)?[key], plan::value(value)?);
        Ok(())
    }

    /// Takes a key out of a part's table, in the plan only.
    pub fn unset(&mut self, id: PartId, key: &str) -> Result<()> {
        self.table(id)?.remove(key);
        Ok(())
    }

    /// Adds to a list in a part's table, in the plan only. The keys lead to it through the tables within.
    pub fn append(&mut self, id: PartId, keys: &[&str], value: &str) -> Result<()> {
        let mut item = &mut self.table(id)?[keys[0]];
        for &key in &keys[1..] {
            item = &mut item[key];
        }
        let list = std::mem::take(item).into_value().ok();
        let mut list = list
            .and_then(|list| list.as_array().cloned())
            .unwrap_or_default();
        list.push(plan::value(value)?);
        *item = toml_edit::value(list);
        Ok(())
    }

    /// The keys of a part's table as TOML, apart from one.
    pub fn keys_but(&mut self, id: PartId, key: &str) -> Result<String> {
        let mut table = self.table(id)?.clone();
        table.remove(key);
        Ok(table.to_string())
    }

    /// Removes a part with its things, and all that depends on it. One that has gone already is left so.
    pub fn remove(&mut self, id: PartId) -> Result<()> {
        let Ok(part) = self.parts.get(id).cloned() else {
            return Ok(());
        };
        let world = self.simulation.world_mut();
        // Some of these may have been cut, drained or erased.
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
        self.plan.tables(part.kind)?.remove(self.parts.index(part));
        self.parts.remove(id)?;
        dependents
            .into_iter()
            .try_for_each(|other| self.remove(other))
    }

    /// Removes the nth emitter or drain. Those of a snapshot come first, and have no tables.
    pub fn remove_fitting(&mut self, kind: &str, number: usize) -> Result<()> {
        self.open()?;
        let [emitters, drains] = scene::script_counts(&self.simulation);
        let count = if kind == "emitter" { emitters } else { drains };
        if let Some(index) = number.checked_sub(count - self.parts.of_kind(kind).count()) {
            self.strike_out(self.parts.nth(kind, index)?)?;
        }
        if kind == "emitter" {
            remove_emitter(&mut self.simulation, number);
        } else {
            remove_drain(&mut self.simulation, number);
        }
        Ok(())
    }
}
