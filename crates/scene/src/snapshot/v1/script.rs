//! The `SCPT` section.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::world::convert_all;
use crate::{action, emitter, look, mix, region, script};

#[derive(Serialize, Deserialize)]
pub(crate) struct Script {
    description: String,
    frames: Option<u64>,
    look: Look,
    emitters: Vec<Emitter>,
    drains: Vec<Drain>,
    events: Vec<(f64, Change)>,
    names: Names,
    dyes: BTreeMap<u64, [u8; 3]>,
}

impl From<script::Script> for Script {
    fn from(live: script::Script) -> Self {
        Self {
            description: live.description,
            frames: live.frames,
            look: live.look.into(),
            emitters: convert_all(live.emitters),
            drains: convert_all(live.drains),
            events: live
                .events
                .into_iter()
                .map(|(key, value)| (key, value.into()))
                .collect(),
            names: live.names.into(),
            dyes: live.dyes,
        }
    }
}

impl From<Script> for script::Script {
    fn from(stored: Script) -> Self {
        Self {
            description: stored.description,
            frames: stored.frames,
            look: stored.look.into(),
            emitters: convert_all(stored.emitters),
            drains: convert_all(stored.drains),
            events: stored
                .events
                .into_iter()
                .map(|(key, value)| (key, value.into()))
                .collect(),
            names: stored.names.into(),
            dyes: stored.dyes,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Look {
    color_by: ColorBy,
    palette: Palette,
    color_max: Option<f32>,
    background: [u8; 3],
    camera: Option<[[f32; 2]; 2]>,
}

impl From<look::Look> for Look {
    fn from(live: look::Look) -> Self {
        Self {
            color_by: live.color_by.into(),
            palette: live.palette.into(),
            color_max: live.color_max,
            background: live.background,
            camera: live.camera,
        }
    }
}

impl From<Look> for look::Look {
    fn from(stored: Look) -> Self {
        Self {
            color_by: stored.color_by.into(),
            palette: stored.palette.into(),
            color_max: stored.color_max,
            background: stored.background,
            camera: stored.camera,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ColorBy {
    Own,
    Speed,
    Pressure,
    Strain,
}

impl From<look::ColorBy> for ColorBy {
    fn from(live: look::ColorBy) -> Self {
        match live {
            look::ColorBy::Own | look::ColorBy::Spin => Self::Own,
            look::ColorBy::Speed => Self::Speed,
            look::ColorBy::Pressure => Self::Pressure,
            look::ColorBy::Strain => Self::Strain,
        }
    }
}

impl From<ColorBy> for look::ColorBy {
    fn from(stored: ColorBy) -> Self {
        match stored {
            ColorBy::Own => Self::Own,
            ColorBy::Speed => Self::Speed,
            ColorBy::Pressure => Self::Pressure,
            ColorBy::Strain => Self::Strain,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Palette {
    Viridis,
    Plasma,
    Inferno,
    Magma,
    Cividis,
}

impl From<look::Palette> for Palette {
    fn from(live: look::Palette) -> Self {
        match live {
            look::Palette::Viridis => Self::Viridis,
            look::Palette::Plasma => Self::Plasma,
            look::Palette::Inferno => Self::Inferno,
            look::Palette::Magma => Self::Magma,
            look::Palette::Cividis => Self::Cividis,
        }
    }
}

impl From<Palette> for look::Palette {
    fn from(stored: Palette) -> Self {
        match stored {
            Palette::Viridis => Self::Viridis,
            Palette::Plasma => Self::Plasma,
            Palette::Inferno => Self::Inferno,
            Palette::Magma => Self::Magma,
            Palette::Cividis => Self::Cividis,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Emitter {
    position: [f32; 2],
    direction: [f32; 2],
    speed: f32,
    spread: f32,
    width: f32,
    rate: f32,
    total: Option<u64>,
    mix: Mix,
    on: bool,
    emitted: u64,
    due: f64,
    draws: u64,
}

impl From<emitter::Emitter> for Emitter {
    fn from(live: emitter::Emitter) -> Self {
        Self {
            position: live.position,
            direction: live.direction,
            speed: live.speed,
            spread: live.spread,
            width: live.width,
            rate: live.rate,
            total: live.total,
            mix: live.mix.into(),
            on: live.on,
            emitted: live.emitted,
            due: live.due,
            draws: live.draws,
        }
    }
}

impl From<Emitter> for emitter::Emitter {
    fn from(stored: Emitter) -> Self {
        Self {
            position: stored.position,
            direction: stored.direction,
            speed: stored.speed,
            spread: stored.spread,
            width: stored.width,
            rate: stored.rate,
            total: stored.total,
            mix: stored.mix.into(),
            on: stored.on,
            emitted: stored.emitted,
            due: stored.due,
            draws: stored.draws,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Mix {
    radius: Radius,
    density: f32,
    colors: Vec<[u8; 3]>,
    gradient: bool,
    group: u64,
    seed: u64,
}

impl From<mix::Mix> for Mix {
    fn from(live: mix::Mix) -> Self {
        Self {
            radius: live.radius.into(),
            density: live.density,
            colors: live.colors,
            gradient: live.gradient,
            group: live.group,
            seed: live.seed,
        }
    }
}

impl From<Mix> for mix::Mix {
    fn from(stored: Mix) -> Self {
        Self {
            radius: stored.radius.into(),
            density: stored.density,
            colors: stored.colors,
            gradient: stored.gradient,
            group: stored.group,
            seed: stored.seed,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Radius {
    List(Vec<f32>),
    Range { min: f32, max: f32 },
}

impl From<mix::Radius> for Radius {
    fn from(live: mix::Radius) -> Self {
        match live {
            mix::Radius::List(value) => Self::List(value),
            mix::Radius::Range { min, max } => Self::Range { min, max },
        }
    }
}

impl From<Radius> for mix::Radius {
    fn from(stored: Radius) -> Self {
        match stored {
            Radius::List(value) => Self::List(value),
            Radius::Range { min, max } => Self::Range { min, max },
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Drain {
    region: Area,
    count: u64,
}

impl From<script::Drain> for Drain {
    fn from(live: script::Drain) -> Self {
        Self {
            region: live.region.into(),
            count: live.count,
        }
    }
}

impl From<Drain> for script::Drain {
    fn from(stored: Drain) -> Self {
        Self {
            region: stored.region.into(),
            count: stored.count,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Area {
    Box { min: [f32; 2], max: [f32; 2] },
    Circle { center: [f32; 2], radius: f32 },
}

impl From<region::Area> for Area {
    fn from(live: region::Area) -> Self {
        match live {
            region::Area::Box { min, max } => Self::Box { min, max },
            region::Area::Circle { center, radius } => Self::Circle { center, radius },
        }
    }
}

impl From<Area> for region::Area {
    fn from(stored: Area) -> Self {
        match stored {
            Area::Box { min, max } => Self::Box { min, max },
            Area::Circle { center, radius } => Self::Circle { center, radius },
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    Gravity([f32; 2]),
    Remove(u64),
    Move {
        obstacle: u64,
        velocity: [f32; 2],
        spin: f32,
    },
    Switch {
        emitter: usize,
        on: bool,
    },
    Unpin(u64),
}

impl From<action::Change> for Change {
    fn from(live: action::Change) -> Self {
        match live {
            action::Change::Gravity(value) => Self::Gravity(value),
            action::Change::Remove(value) => Self::Remove(value),
            action::Change::Move {
                obstacle,
                velocity,
                spin,
            } => Self::Move {
                obstacle,
                velocity,
                spin,
            },
            action::Change::Switch { emitter, on } => Self::Switch { emitter, on },
            action::Change::Unpin(value) => Self::Unpin(value),
        }
    }
}

impl From<Change> for action::Change {
    fn from(stored: Change) -> Self {
        match stored {
            Change::Gravity(value) => Self::Gravity(value),
            Change::Remove(value) => Self::Remove(value),
            Change::Move {
                obstacle,
                velocity,
                spin,
            } => Self::Move {
                obstacle,
                velocity,
                spin,
            },
            Change::Switch { emitter, on } => Self::Switch { emitter, on },
            Change::Unpin(value) => Self::Unpin(value),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Names {
    balls: BTreeMap<String, u64>,
    obstacles: BTreeMap<String, u64>,
    groups: BTreeMap<String, u64>,
    emitters: BTreeMap<String, u64>,
    drains: BTreeMap<String, u64>,
}

impl From<script::Names> for Names {
    fn from(live: script::Names) -> Self {
        Self {
            balls: live.balls,
            obstacles: live.obstacles,
            groups: live.groups,
            emitters: live.emitters,
            drains: live.drains,
        }
    }
}

impl From<Names> for script::Names {
    fn from(stored: Names) -> Self {
        Self {
            balls: stored.balls,
            joints: BTreeMap::new(),
            obstacles: stored.obstacles,
            groups: stored.groups,
            emitters: stored.emitters,
            drains: stored.drains,
        }
    }
}
