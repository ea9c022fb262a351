//! The `WRLD` section.

use std::collections::BTreeMap;

use jostle_core::internal as live;
use serde::{Deserialize, Serialize};

pub(super) fn convert_all<A: Into<B>, B>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(Into::into).collect()
}

#[derive(Serialize, Deserialize)]
pub(crate) struct World {
    settings: Settings,
    clock: Clock,
    friction: f32,
    restitution: f32,
    container: Option<Container>,
    groups: Vec<Group>,
    obstacles: Vec<Obstacle>,
    forces: BTreeMap<u64, Force>,
    rings: Vec<(f32, Vec<u64>)>,
    pushes: BTreeMap<u64, [f32; 2]>,
    pin_targets: BTreeMap<u64, [f32; 2]>,
    next_ids: NextIds,
}

impl From<live::Setup> for World {
    fn from(live: live::Setup) -> Self {
        Self {
            settings: live.settings.into(),
            clock: live.clock.into(),
            friction: live.friction,
            restitution: live.restitution,
            container: live.container.map(Into::into),
            groups: convert_all(live.groups),
            obstacles: convert_all(live.obstacles),
            forces: live
                .forces
                .into_iter()
                .map(|(key, value)| (key, value.into()))
                .collect(),
            rings: live.rings,
            pushes: live.pushes,
            pin_targets: live.pin_targets,
            next_ids: live.next_ids.into(),
        }
    }
}

impl From<World> for live::Setup {
    fn from(stored: World) -> Self {
        Self {
            settings: stored.settings.into(),
            clock: stored.clock.into(),
            friction: stored.friction,
            restitution: stored.restitution,
            container: stored.container.map(Into::into),
            groups: convert_all(stored.groups),
            obstacles: convert_all(stored.obstacles),
            forces: stored
                .forces
                .into_iter()
                .map(|(key, value)| (key, value.into()))
                .collect(),
            rings: stored.rings,
            pushes: stored.pushes,
            pin_targets: stored.pin_targets,
            next_ids: stored.next_ids.into(),
            ..Self::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Settings {
    gravity: [f32; 2],
    drag: f32,
    frame_rate: f32,
    substeps: Option<u32>,
    impact_threshold: Option<f32>,
}

impl From<live::Settings> for Settings {
    fn from(live: live::Settings) -> Self {
        Self {
            gravity: live.gravity,
            drag: live.drag,
            frame_rate: live.frame_rate,
            substeps: live.substeps,
            impact_threshold: live.impact_threshold,
        }
    }
}

impl From<Settings> for live::Settings {
    fn from(stored: Settings) -> Self {
        Self {
            gravity: stored.gravity,
            drag: stored.drag,
            frame_rate: stored.frame_rate,
            substeps: stored.substeps,
            impact_threshold: stored.impact_threshold,
            ..Self::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Clock {
    frame: u64,
    rate_frame: u64,
    rate_time: f64,
}

impl From<live::Clock> for Clock {
    fn from(live: live::Clock) -> Self {
        Self {
            frame: live.frame,
            rate_frame: live.rate_frame,
            rate_time: live.rate_time,
        }
    }
}

impl From<Clock> for live::Clock {
    fn from(stored: Clock) -> Self {
        Self {
            frame: stored.frame,
            rate_frame: stored.rate_frame,
            rate_time: stored.rate_time,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Container {
    Box { min: [f32; 2], max: [f32; 2] },
    Circle { center: [f32; 2], radius: f32 },
}

impl From<jostle_core::Container> for Container {
    fn from(live: jostle_core::Container) -> Self {
        match live {
            jostle_core::Container::Box { min, max } => Self::Box { min, max },
            jostle_core::Container::Circle { center, radius } => Self::Circle { center, radius },
            _ => unreachable!("a new kind of container needs a new version of the format"),
        }
    }
}

impl From<Container> for jostle_core::Container {
    fn from(stored: Container) -> Self {
        match stored {
            Container::Box { min, max } => Self::Box { min, max },
            Container::Circle { center, radius } => Self::Circle { center, radius },
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Group {
    friction: Option<f32>,
    restitution: Option<f32>,
    ignores: u64,
}

impl From<live::Group> for Group {
    fn from(live: live::Group) -> Self {
        Self {
            friction: live.friction,
            restitution: live.restitution,
            ignores: live.ignores,
        }
    }
}

impl From<Group> for live::Group {
    fn from(stored: Group) -> Self {
        Self {
            friction: stored.friction,
            restitution: stored.restitution,
            ignores: stored.ignores,
            ..Self::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Obstacle {
    id: u64,
    shape: Shape,
    pivot: [f32; 2],
    position: [f64; 2],
    angle: f64,
    velocity: [f32; 2],
    spin: f32,
    friction: Option<f32>,
    restitution: Option<f32>,
    group: u8,
    color: [u8; 3],
    force: [f32; 2],
}

impl From<live::PlacedObstacle> for Obstacle {
    fn from(live: live::PlacedObstacle) -> Self {
        Self {
            id: live.id,
            shape: live.shape.into(),
            pivot: live.pivot,
            position: live.position,
            angle: live.angle,
            velocity: live.velocity,
            spin: live.spin,
            friction: live.friction,
            restitution: live.restitution,
            group: live.group,
            color: live.color,
            force: live.force,
        }
    }
}

impl From<Obstacle> for live::PlacedObstacle {
    fn from(stored: Obstacle) -> Self {
        Self {
            id: stored.id,
            shape: stored.shape.into(),
            pivot: stored.pivot,
            position: stored.position,
            angle: stored.angle,
            velocity: stored.velocity,
            spin: stored.spin,
            friction: stored.friction,
            restitution: stored.restitution,
            group: stored.group,
            color: stored.color,
            force: stored.force,
            torque: 0.0,
            sensor: false,
            kick: 0.0,
            surface: live::Surface::default(),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Polyline(Vec<[f32; 2]>),
    Polygon(Vec<[f32; 2]>),
    Circle { center: [f32; 2], radius: f32 },
}

impl From<jostle_core::Shape> for Shape {
    fn from(live: jostle_core::Shape) -> Self {
        match live {
            jostle_core::Shape::Polyline(value) => Self::Polyline(value),
            jostle_core::Shape::Polygon(value) => Self::Polygon(value),
            jostle_core::Shape::Circle { center, radius } => Self::Circle { center, radius },
            _ => unreachable!("a new kind of shape needs a new version of the format"),
        }
    }
}

impl From<Shape> for jostle_core::Shape {
    fn from(stored: Shape) -> Self {
        match stored {
            Shape::Polyline(value) => Self::Polyline(value),
            Shape::Polygon(value) => Self::Polygon(value),
            Shape::Circle { center, radius } => Self::Circle { center, radius },
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Force {
    Shake {
        acceleration: [f32; 2],
        frequency: f32,
    },
    Attract {
        center: [f32; 2],
        radius: f32,
        strength: f32,
    },
    Vortex {
        center: [f32; 2],
        radius: f32,
        strength: f32,
    },
    Wind {
        velocity: [f32; 2],
        drag: f32,
    },
}

impl From<live::Field> for Force {
    fn from(live: live::Field) -> Self {
        match live {
            live::Field::Shake {
                acceleration,
                frequency,
            } => Self::Shake {
                acceleration,
                frequency,
            },
            live::Field::Attract {
                center,
                radius,
                strength,
            } => Self::Attract {
                center,
                radius,
                strength,
            },
            live::Field::Vortex {
                center,
                radius,
                strength,
            } => Self::Vortex {
                center,
                radius,
                strength,
            },
            live::Field::Wind { velocity, drag } => Self::Wind { velocity, drag },
        }
    }
}

impl From<Force> for live::Field {
    fn from(stored: Force) -> Self {
        match stored {
            Force::Shake {
                acceleration,
                frequency,
            } => Self::Shake {
                acceleration,
                frequency,
            },
            Force::Attract {
                center,
                radius,
                strength,
            } => Self::Attract {
                center,
                radius,
                strength,
            },
            Force::Vortex {
                center,
                radius,
                strength,
            } => Self::Vortex {
                center,
                radius,
                strength,
            },
            Force::Wind { velocity, drag } => Self::Wind { velocity, drag },
        }
    }
}

#[derive(Serialize, Deserialize)]
struct NextIds {
    ball: u64,
    link: u64,
    obstacle: u64,
    force: u64,
}

impl From<live::NextIds> for NextIds {
    fn from(live: live::NextIds) -> Self {
        Self {
            ball: live.ball,
            link: live.link,
            obstacle: live.obstacle,
            force: live.force,
        }
    }
}

impl From<NextIds> for live::NextIds {
    fn from(stored: NextIds) -> Self {
        Self {
            body: 0,
            joint: 0,
            ball: stored.ball,
            link: stored.link,
            obstacle: stored.obstacle,
            force: stored.force,
        }
    }
}
