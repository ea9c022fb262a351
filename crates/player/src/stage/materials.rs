//! What a thing is made of: its density, colour, friction and bounce.

use std::f32::consts::PI;

use jostle_core::internal::{
    OwnMaterial, group_material, groups_touch, is_liquid, obstacle_material, set_group_material,
    set_obstacle_color, set_obstacle_material,
};
use jostle_core::{Ball, GroupId, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::group_name;
use toml_edit::Item;

use super::parts::gone;
use super::{Part, PartId, Stage};
use crate::keys::{Keys, exact, key, list, number_at, rounded};
use crate::notation::hex;
use crate::things::survivors;

/// The kinds of table that have a `density`. The others give the `mass` of a ball.
const DENSE: [&str; 2] = ["polygon", "fill"];
/// The kinds that may name a group.
const MEMBERS: [&str; 10] = [
    "ball", "polygon", "rope", "cloth", "web", "blob", "fill", "import", "emitter", "obstacle",
];
/// How the name starts of a group that was made for one thing.
const OWN_GROUP: &str = "material";
const MATERIAL_KEYS: [&str; 2] = ["friction", "restitution"];

impl Stage {
    fn first_ball(&self, part: &Part) -> Option<Ball> {
        part.balls.iter().find_map(|&id| self.world().ball(id).ok())
    }

    /// The name of a ball's group, unless that is the default one.
    pub fn group_of(&self, ball: &Ball) -> Option<&str> {
        group_name(&self.simulation, ball.group).filter(|&name| name != "default")
    }

    /// The name of a group that is `stem`, or `stem` and a number, and that `is_right`. It is made if there is none.
    pub fn group_for(
        &mut self,
        stem: &str,
        keys: &Keys,
        is_right: impl Fn(&Simulation, GroupId) -> bool,
    ) -> Result<String> {
        let mut name = stem.to_string();
        for number in 2.. {
            match self.simulation.group_named(&name) {
                Ok(group) if is_right(&self.simulation, group) => return Ok(name),
                Ok(_) => name = format!("{stem}{number}"),
                Err(_) => break,
            }
        }
        self.add("group", key("name", &name).and(keys))?;
        Ok(name)
    }

    pub fn density(&mut self, part: &Part) -> Result<Option<f32>> {
        if DENSE.contains(&part.kind) {
            return Ok(Some(
                number_at(self.get(part.id, "density")?).unwrap_or(1.0),
            ));
        }
        let ball = self.first_ball(part).filter(|_| part.kind != "import");
        Ok(ball.map(|ball| ball.mass / (PI * ball.radius * ball.radius)))
    }

    pub fn set_density(&mut self, part: &Part, density: f32) -> Result<()> {
        let factor = density / self.density(part)?.ok_or_else(gone)?;
        let balls = survivors(self.world(), &part.balls);
        for ball in &balls {
            self.simulation
                .world_mut()
                .set_mass(ball.id, factor * ball.mass)?;
        }
        match balls.first().filter(|_| !DENSE.contains(&part.kind)) {
            Some(ball) => self.set(part.id, "mass", rounded(factor * ball.mass)),
            None => self.set(part.id, "density", exact(density)),
        }
    }

    pub fn color(&self, part: &Part) -> Option<[u8; 3]> {
        let of_wall = || Some(self.world().obstacle(*part.obstacles.first()?).ok()?.color);
        self.first_ball(part)
            .map(|ball| ball.color)
            .or_else(of_wall)
    }

    pub fn set_color(&mut self, part: &Part, color: [u8; 3]) -> Result<()> {
        let world = self.simulation.world_mut();
        // Some of these may have been drained or removed.
        part.balls
            .iter()
            .for_each(|&ball| drop(world.set_color(ball, color)));
        part.obstacles
            .iter()
            .for_each(|&wall| drop(set_obstacle_color(world, wall, color)));
        self.unset(part.id, "gradient")?;
        self.set(part.id, "color", hex(color))
    }

    /// `None` for what can have no friction and no bounce.
    pub fn material(&self, part: &Part) -> Option<OwnMaterial> {
        match self.first_ball(part) {
            Some(ball) if is_liquid(self.world(), ball.group) => None,
            Some(ball) => group_material(self.world(), ball.group).ok(),
            None => obstacle_material(self.world(), *part.obstacles.first()?).ok(),
        }
    }

    pub fn set_material(&mut self, part: &Part, material: OwnMaterial) -> Result<()> {
        let table = if let Some(ball) = self.first_ball(part) {
            let (group, table) = self.own_group(part, ball.group)?;
            set_group_material(self.simulation.world_mut(), group, material)?;
            table
        } else {
            let world = self.simulation.world_mut();
            part.obstacles
                .iter()
                .for_each(|&wall| drop(set_obstacle_material(world, wall, material)));
            part.id
        };
        for (key, value) in MATERIAL_KEYS.into_iter().zip(material) {
            value.map_or(Ok(()), |value| self.set(table, key, exact(value)))?;
        }
        Ok(())
    }

    fn group_table(&mut self, name: &str) -> Result<Option<PartId>> {
        self.open()?;
        let mut tables = self
            .parts
            .of_kind("group")
            .zip(self.plan.tables("group")?.iter());
        let found =
            tables.find(|(_, table)| table.get("name").and_then(Item::as_str) == Some(name));
        Ok(found.map(|(part, _)| part.id))
    }

    /// Balls have their materials from groups. This gives a part one to itself, like the one that it is in.
    fn own_group(&mut self, part: &Part, group: GroupId) -> Result<(GroupId, PartId)> {
        let name = group_name(&self.simulation, group)
            .unwrap_or_default()
            .to_string();
        let table = self.group_table(&name)?;
        let mut members = 0;
        for kind in MEMBERS {
            let groups = self
                .plan
                .tables(kind)?
                .iter()
                .filter_map(|table| table.get("group")?.as_str());
            members += groups.filter(|&other| other == name).count();
        }
        if let Some(table) = table.filter(|_| members == 1 && name.starts_with(OWN_GROUP)) {
            return Ok((group, table));
        }

        let mut keys = match table {
            Some(table) => Keys(self.table(table)?.clone()),
            None => Keys::default(),
        };
        keys.0.remove("name");
        let names = self
            .plan
            .tables("group")?
            .iter()
            .filter_map(|table| table.get("name")?.as_str());
        let is_ignored = |other: &&str| {
            self.simulation
                .group_named(other)
                .is_ok_and(|other| !groups_touch(self.simulation.world(), group, other))
        };
        let ignored: Vec<&str> = names.chain(["default"]).filter(is_ignored).collect();
        let keys = keys.maybe("ignores", (!ignored.is_empty()).then(|| list(ignored)));
        let own_name = self.group_for(OWN_GROUP, &keys, |_, _| false)?;
        let own = self.simulation.group_named(&own_name)?;
        let own_table = self.group_table(&own_name)?.ok_or_else(gone)?;
        if !groups_touch(self.world(), group, group) {
            self.simulation
                .world_mut()
                .set_groups_collide(own, own, false)?;
            self.append(own_table, &["ignores"], own_name.as_str().into())?;
        }
        for ball in survivors(self.world(), &part.balls) {
            self.simulation.world_mut().set_group(ball.id, own)?;
        }
        self.set(part.id, "group", own_name)?;
        Ok((own, own_table))
    }
}
