//! The shape of a scene file. The comments here become the descriptions in its JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::shared_keys::table;
use super::values::{Color, Colors, Count, End, Point, Radii, Reference, SubstepCount};
use crate::look::{ColorBy, Palette};

table! {
    /// A Jostle scene. Any consistent units will do; y points up.
    Scene {
        /// The version of the format.
        #[schemars(extend("const" = 1))]
        #[expect(dead_code, reason = "it is checked before the rest is read")]
        pub version: Option<Count>,
        /// One line on what the scene shows.
        pub description: Option<String>,
        /// How many frames `jostle run` steps by default.
        pub frames: Option<Count>,
        pub world: Option<World>,
        pub container: Option<Container>,
        pub view: Option<View>,
        pub group: Option<Vec<Group>>,
        pub obstacle: Option<Vec<Obstacle>>,
        pub force: Option<Vec<Force>>,
        pub ball: Option<Vec<Ball>>,
        pub import: Option<Vec<Import>>,
        pub polygon: Option<Vec<Polygon>>,
        pub rope: Option<Vec<Rope>>,
        pub cloth: Option<Vec<Cloth>>,
        pub web: Option<Vec<Web>>,
        pub blob: Option<Vec<Blob>>,
        pub fill: Option<Vec<Fill>>,
        pub link: Option<Vec<Link>>,
        pub joint: Option<Vec<Joint>>,
        pub pin: Option<Vec<Pin>>,
        pub emitter: Option<Vec<Emitter>>,
        pub drain: Option<Vec<Drain>>,
        pub event: Option<Vec<Event>>,
    }
}

table! {
    /// An upright rectangle, by its lower left and upper right corners.
    Rectangle { pub min: Point, pub max: Point, }
}

table! {
    /// A disc.
    Circle { pub center: Point, pub radius: f32, }
}

table! {
    /// All that is within a radius of a path.
    Stroke { pub path: Vec<Point>, pub radius: f32, }
}

table! {
    /// What applies everywhere.
    World + material + turning {
        /// The acceleration of every free ball.
        pub gravity: Option<Point>,
        /// Frames per simulated second.
        pub frame_rate: Option<f32>,
        pub substeps: Option<SubstepCount>,
        /// Speed decays as exp(−drag × time).
        pub drag: Option<f32>,
        /// Whether what has come to rest may sleep, and stop costing time.
        pub sleep: Option<bool>,
        /// The seconds in which a ball that has no room grows by its radius.
        pub growth_time: Option<f32>,
    }
}

table! {
    /// The wall around the world: a box or a circle.
    Container + region {}
}

table! {
    /// How the scene is drawn.
    View {
        /// What decides the colours.
        #[schemars(with = "Option<String>", extend("enum" = ColorBy::NAMES))]
        pub color_by: Option<ColorBy>,
        /// The colour scale for speed, pressure and strain.
        #[schemars(with = "Option<String>", extend("enum" = Palette::NAMES))]
        pub palette: Option<Palette>,
        /// The value at the top of the colour scale. By default it follows the scene.
        pub color_max: Option<f32>,
        pub background: Option<Color>,
        /// The box to show.
        pub camera: Option<Rectangle>,
    }
}

table! {
    /// A material, and a filter for contacts.
    Group + material + turning {
        /// What balls and obstacles call it.
        pub name: String,
        /// The groups that it passes through. The rest of the world is "default".
        pub ignores: Option<Vec<String>>,
        pub liquid: Option<Liquid>,
        /// Its members feel this many times the world's gravity.
        pub gravity_scale: Option<f32>,
        /// In place of the world's.
        pub drag: Option<f32>,
        /// The groups whose touches with it are events for a program.
        pub touch_events: Option<Vec<String>>,
    }
}

table! {
    /// Makes a group's balls the drops of a liquid.
    Liquid {
        /// Kinematic, in area per second.
        pub viscosity: Option<f32>,
        /// The force with which its surface pulls itself together.
        pub surface_tension: Option<f32>,
    }
}

table! {
    /// A wall that moves as it is told: a polyline, a polygon or a circle.
    Obstacle + named + material {
        /// A wall of no thickness, solid from both sides.
        pub polyline: Option<Vec<Point>>,
        /// A solid shape, in either winding.
        pub polygon: Option<Vec<Point>>,
        pub circle: Option<Circle>,
        /// The point it turns about. The default is the middle of its bounding box.
        pub pivot: Option<Point>,
        pub velocity: Option<Point>,
        /// Radians per second, anticlockwise.
        pub spin: Option<f32>,
        pub color: Option<Color>,
        /// The name of a group.
        pub group: Option<String>,
        pub repeat: Option<Repeat>,
        /// With true it stops nothing, and reports the balls that enter and leave it.
        pub sensor: Option<bool>,
        /// Whatever touches it leaves at this speed, or faster.
        pub kick: Option<f32>,
        /// It stops only what is wholly on this side.
        pub one_way: Option<Point>,
        /// Its surface runs as a belt does, in the order of its points.
        pub surface_speed: Option<f32>,
        /// These are dug out of a polygon.
        pub holes: Option<Vec<Stroke>>,
    }
}

table! {
    /// Copies in rows and columns.
    Repeat {
        pub columns: Option<Count>,
        pub rows: Option<Count>,
        /// From one column to the next, and from one row to the next.
        pub step: Point,
        /// Shifts every second row by half a column.
        pub stagger: Option<bool>,
        /// The copies to leave out, numbered from 0 along each row in turn.
        pub skip: Option<Vec<Count>>,
    }
}

table! {
    /// A field that accelerates every free ball: shake, attract, vortex or wind.
    Force + named {
        pub shake: Option<Shake>,
        /// Toward the centre, or away from it if the strength is negative.
        pub attract: Option<Well>,
        /// Anticlockwise, or clockwise if the strength is negative.
        pub vortex: Option<Well>,
        pub wind: Option<Wind>,
    }
}

table! {
    /// acceleration × cos(2π × frequency × time).
    Shake { pub acceleration: Point, pub frequency: f32, }
}

table! {
    /// An acceleration of `strength` at the centre, fading evenly to nothing at `radius`.
    Well { pub center: Point, pub radius: f32, pub strength: f32, }
}

table! {
    /// Moving air. A ball's velocity relative to it decays as exp(−drag × time).
    Wind { pub velocity: Point, pub drag: f32, }
}

table! {
    /// One ball.
    Ball + named + ball {
        pub position: Point,
        pub velocity: Option<Point>,
        /// Whether a pin holds it in place.
        pub pinned: Option<bool>,
        /// Radians, anticlockwise.
        pub angle: Option<f32>,
        /// Radians per second, anticlockwise.
        pub spin: Option<f32>,
        pub motor: Option<Motor>,
        /// A number of your own, for a program to read.
        pub tag: Option<Count>,
        /// A polygon or a ball, with which it moves as one rigid body.
        pub fixed_to: Option<Reference>,
    }
}

table! {
    /// Drives a ball towards a spin, with at most a torque.
    Motor {
        pub spin: f32,
        pub torque: f32,
        /// In the sandbox, its spin while the right arrow is held. The left gives the opposite.
        pub arrows: Option<f32>,
    }
}

table! {
    /// Balls from a CSV file. The other keys stand in for columns that it lacks.
    Import + named + ball {
        /// Its path, from the scene's folder.
        pub file: String,
    }
}

/// How a link resists: a string only pulls, a rod pulls and pushes, and a spring follows Hooke's law.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    String,
    Rod,
    Spring,
}

table! {
    /// One link.
    Link + named + link {
        /// The names or ids of two balls.
        #[schemars(length(equal = 2))]
        pub ends: Vec<Reference>,
        pub kind: Kind,
        /// Its length at rest. The default is the distance between its ends.
        pub length: Option<f32>,
    }
}

table! {
    /// Holds two polygons or balls together, or one to the world. The two do not collide.
    Joint + named {
        pub kind: JointKind,
        /// Their names, or the ids of balls. One alone is joined to the world.
        #[schemars(length(min = 1, max = 2))]
        pub ends: Vec<Reference>,
        /// Where it is, as its ends are placed.
        pub at: Point,
        /// That of a slider or a wheel. It turns with the second end. The default is up.
        pub axis: Option<Point>,
        /// Its angle as placed if it is a hinge, and otherwise its travel. The default is 0.
        pub offset: Option<f32>,
        /// Of the first end against the second: radians for a hinge, and otherwise lengths.
        pub limits: Option<Point>,
        pub motor: Option<JointMotor>,
        pub spring: Option<JointSpring>,
        /// It tears under a greater force.
        pub tear_force: Option<f32>,
    }
}

/// A hinge turns, a slider slides, a wheel does both, and a weld neither.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum JointKind {
    Hinge,
    Slider,
    Wheel,
    Weld,
}

table! {
    /// Turns a hinge or a wheel with at most a torque, or pushes a slider with at most a force.
    JointMotor {
        pub speed: f32,
        pub force: f32,
        /// In the sandbox, its speed while the right arrow is held. The left gives the opposite.
        pub arrows: Option<f32>,
    }
}

table! {
    /// Pulls back to 0: about a hinge, or along the axis.
    JointSpring { pub stiffness: f32, pub damping: Option<f32>, }
}

table! {
    /// A rigid body.
    Polygon + named {
        /// In either winding.
        pub corners: Vec<Point>,
        /// Mass per unit of area.
        pub density: Option<f32>,
        pub velocity: Option<Point>,
        /// Radians per second, anticlockwise.
        pub spin: Option<f32>,
        /// With false its angle never changes.
        pub turns: Option<bool>,
        pub color: Option<Color>,
        /// The name of a group.
        pub group: Option<String>,
    }
}

table! {
    /// A chain of balls and links.
    Rope + named + ball + link {
        pub from: End,
        pub to: End,
        /// Pins the `from` end.
        pub pin_from: Option<bool>,
        /// Pins the `to` end.
        pub pin_to: Option<bool>,
        /// The number of links. By default the balls just touch.
        pub links: Option<Count>,
        /// Its whole length. The default is the distance between its ends.
        pub length: Option<f32>,
        pub kind: Option<Kind>,
    }
}

table! {
    /// A square mesh of balls and links.
    Cloth + named + ball + link {
        pub r#box: Rectangle,
        pub columns: Count,
        pub rows: Count,
        /// Pins every nth ball of the top row, and the last. Zero pins none.
        pub pin_every: Option<Count>,
        pub kind: Option<Kind>,
    }
}

table! {
    /// Spokes pinned at the rim, joined by a spiral.
    Web + named + ball + link {
        pub circle: Circle,
        pub spokes: Option<Count>,
        /// How many times the spiral goes round.
        pub turns: Option<Count>,
        pub kind: Option<Kind>,
    }
}

table! {
    /// A ring of balls that keeps its area.
    Blob + named + ball + link {
        pub circle: Circle,
        /// The number of balls in the ring.
        pub count: Option<Count>,
        pub velocity: Option<Point>,
    }
}

/// How a fill lays out its balls.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Lattice {
    Hexagonal,
    Square,
}

table! {
    /// A box, a circle or a stroke full of balls.
    Fill + named + region + mix {
        pub stroke: Option<Stroke>,
        /// Instead, one ball at each of these, even where there are balls already.
        pub points: Option<Vec<Point>>,
        /// The balls that reach into these are left out.
        pub holes: Option<Vec<Stroke>>,
        pub lattice: Option<Lattice>,
        /// Exactly this many balls, from the bottom up. By default, as many as fit.
        pub count: Option<Count>,
        /// With true, too little room is no error: it makes fewer balls, or none.
        pub gives_way: Option<bool>,
        /// The space between neighbours, in diameters.
        pub gap: Option<f32>,
        /// How much of its spare room a ball may be shifted by at random, from 0 to 1.
        pub jitter: Option<f32>,
        pub velocity: Option<Point>,
        /// Adds a random velocity of up to this much on each axis.
        pub scatter: Option<f32>,
    }
}

table! {
    /// Pins a ball that another table has made.
    Pin {
        /// Its name or id.
        pub ball: Reference,
        /// With false, it takes a pin out.
        pub on: Option<bool>,
    }
}

table! {
    /// A source of balls.
    Emitter + named + mix {
        pub position: Point,
        /// Balls per simulated second.
        pub rate: f32,
        /// The way it points, as a vector of any length.
        pub direction: Option<Point>,
        /// The speed at which balls leave.
        pub speed: Option<f32>,
        /// The whole angle of the fan that they leave in, in radians.
        pub spread: Option<f32>,
        /// The width of its mouth.
        pub width: Option<f32>,
        /// It stops after this many balls.
        pub total: Option<Count>,
        /// With false, it waits for an event to start it.
        pub on: Option<bool>,
    }
}

table! {
    /// A box or a circle that removes and counts the balls that enter it.
    Drain + named + region {}
}

table! {
    /// Changes to make at a set time.
    Event + named {
        /// Simulated seconds from the start.
        pub time: f64,
        /// The new gravity.
        pub gravity: Option<Point>,
        /// The name of an obstacle to remove.
        pub remove: Option<Reference>,
        pub r#move: Option<Move>,
        /// The name of an emitter to start.
        pub start: Option<Reference>,
        /// The name of an emitter to stop.
        pub stop: Option<Reference>,
        /// The name of a ball to release.
        pub unpin: Option<Reference>,
    }
}

table! {
    /// An obstacle's new motion. What is left out is zero.
    Move {
        /// Its name.
        pub obstacle: Reference,
        pub velocity: Option<Point>,
        /// Radians per second, anticlockwise.
        pub spin: Option<f32>,
    }
}
