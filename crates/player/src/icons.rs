//! The buttons' pictures, as plain marks that any front can draw.

use Mark::{Arc, Dot, Line};

/// The width and height of an icon. y points down.
pub const ICON_SIDE: f32 = 24.0;

/// A part of an icon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// A line through these x and y.
    Line(&'static [u8]),
    /// A part of a circle: x, y and radius, and from which angle to which, in degrees anticlockwise.
    Arc([u8; 3], [i16; 2]),
    /// A disc: x, y and radius.
    Dot([u8; 3]),
}

impl Mark {
    /// The points of its line. A dot has none.
    pub fn points(self) -> Vec<[f32; 2]> {
        match self {
            Line(numbers) => {
                let points = numbers.as_chunks::<2>().0.iter();
                points.map(|point| point.map(f32::from)).collect()
            }
            Arc(circle, [from, to]) => {
                let [x, y, radius] = circle.map(f32::from);
                let point = |degrees: i16| {
                    let (sine, cosine) = f32::from(degrees).to_radians().sin_cos();
                    [x + radius * cosine, y - radius * sine]
                };
                (from..=to).step_by(15).map(point).collect()
            }
            Dot(_) => Vec::new(),
        }
    }
}

const fn ring(circle: [u8; 3]) -> Mark {
    Arc(circle, [0, 360])
}

type Icon = &'static [Mark];

pub const GRAB: Icon = &[Line(&[6, 3, 19, 13, 12, 14, 8, 20, 6, 3])];
pub const SELECT: Icon = &[
    Line(&[4, 8, 4, 4, 8, 4]),
    Line(&[12, 4, 16, 4, 16, 7]),
    Line(&[4, 12, 4, 16, 7, 16]),
    Line(&[10, 10, 22, 15, 17, 17, 15, 22, 10, 10]),
];
pub const PUSH: Icon = &[
    Dot([12, 12, 2]),
    Line(&[9, 6, 12, 3, 15, 6]),
    Line(&[9, 18, 12, 21, 15, 18]),
    Line(&[6, 9, 3, 12, 6, 15]),
    Line(&[18, 9, 21, 12, 18, 15]),
];
pub const PULL: Icon = &[
    Dot([12, 12, 2]),
    Line(&[9, 3, 12, 6, 15, 3]),
    Line(&[9, 21, 12, 18, 15, 21]),
    Line(&[3, 9, 6, 12, 3, 15]),
    Line(&[21, 9, 18, 12, 21, 15]),
];
pub const CUT: Icon = &[
    ring([6, 18, 3]),
    ring([18, 18, 3]),
    Line(&[8, 15, 17, 3]),
    Line(&[16, 15, 7, 3]),
];
pub const PIN: Icon = &[ring([12, 8, 5]), Dot([12, 8, 2]), Line(&[12, 13, 12, 22])];
pub const ERASE: Icon = &[
    Line(&[8, 20, 3, 15, 14, 4, 21, 11, 12, 20, 8, 20, 21, 20]),
    Line(&[8, 10, 15, 17]),
];
pub const BALLS: Icon = &[ring([12, 7, 4]), ring([7, 16, 4]), ring([17, 16, 4])];
pub const WATER: Icon = &[Arc([12, 15, 7], [150, 390]), Line(&[6, 11, 12, 2, 18, 11])];
pub const SAND: Icon = &[
    Line(&[2, 21, 12, 12, 22, 21, 2, 21]),
    Dot([12, 8, 1]),
    Dot([10, 5, 1]),
    Dot([14, 3, 1]),
];
pub const WALL: Icon = &[Line(&[3, 5, 6, 15, 11, 19, 21, 17])];
pub const LEDGE: Icon = &[
    Line(&[2, 12, 8, 12]),
    Line(&[16, 12, 22, 12]),
    Line(&[12, 20, 12, 4]),
    Line(&[8, 8, 12, 4, 16, 8]),
];
pub const BELT: Icon = &[
    ring([6, 16, 4]),
    ring([18, 16, 4]),
    Line(&[6, 12, 18, 12]),
    Line(&[6, 20, 18, 20]),
    Line(&[7, 6, 17, 6]),
    Line(&[14, 3, 17, 6, 14, 9]),
];
pub const GROUND: Icon = &[
    Arc([12, 8, 4], [180, 360]),
    Line(&[8, 8, 3, 8, 3, 20, 21, 20, 21, 8, 16, 8]),
];
pub const HINGE: Icon = &[
    ring([7, 17, 4]),
    Dot([7, 17, 1]),
    Line(&[11, 17, 22, 17]),
    Line(&[9, 13, 15, 3]),
];
pub const MOTOR: Icon = &[
    ring([12, 12, 3]),
    Arc([12, 12, 8], [30, 345]),
    Line(&[20, 3, 20, 9, 14, 9]),
];
pub const SLIDER: Icon = &[
    Line(&[2, 12, 8, 12]),
    Line(&[16, 12, 22, 12]),
    Line(&[8, 8, 16, 8, 16, 16, 8, 16, 8, 8]),
    Line(&[2, 9, 2, 15]),
    Line(&[22, 9, 22, 15]),
];
pub const WELD: Icon = &[
    Line(&[3, 3, 15, 3, 15, 15, 3, 15, 3, 3]),
    Line(&[9, 9, 21, 9, 21, 21, 9, 21, 9, 9]),
    Dot([12, 12, 2]),
];
pub const ARROWS: Icon = &[
    Line(&[9, 7, 3, 12, 9, 17, 9, 7]),
    Line(&[15, 7, 21, 12, 15, 17, 15, 7]),
];
pub const COPY: Icon = &[
    Line(&[9, 9, 21, 9, 21, 21, 9, 21, 9, 9]),
    Line(&[5, 15, 3, 15, 3, 3, 15, 3, 15, 5]),
];
pub const DELETE: Icon = &[
    Line(&[4, 7, 20, 7]),
    Line(&[9, 7, 9, 3, 15, 3, 15, 7]),
    Line(&[6, 7, 7, 21, 17, 21, 18, 7]),
];
pub const ROPE: Icon = &[Arc([12, 8, 9], [180, 360]), Dot([3, 7, 2]), Dot([21, 7, 2])];
pub const ROD: Icon = &[Line(&[7, 17, 17, 7]), ring([5, 19, 3]), ring([19, 5, 3])];
pub const SPRING: Icon = &[Line(&[
    2, 12, 4, 12, 6, 6, 10, 18, 14, 6, 18, 18, 20, 12, 22, 12,
])];
pub const CRATE: Icon = &[
    Line(&[4, 4, 20, 4, 20, 20, 4, 20, 4, 4]),
    Line(&[4, 20, 20, 4]),
];
pub const BLOB: Icon = &[
    Arc([12, 14, 9], [0, 180]),
    Arc([8, 14, 5], [180, 270]),
    Arc([16, 14, 5], [270, 360]),
    Line(&[8, 19, 16, 19]),
    Arc([12, 14, 5], [90, 150]),
];
pub const WHEEL: Icon = &[
    ring([12, 12, 9]),
    Dot([12, 12, 2]),
    Line(&[12, 3, 12, 12, 20, 16]),
    Line(&[12, 12, 4, 16]),
];
pub const TAP: Icon = &[
    Line(&[3, 8, 16, 8, 19, 11, 19, 15, 14, 15, 14, 13, 3, 13]),
    Line(&[10, 8, 10, 3]),
    Line(&[7, 3, 13, 3]),
    Dot([17, 20, 2]),
];
pub const DRAIN: Icon = &[
    Line(&[12, 3, 12, 13]),
    Line(&[8, 9, 12, 13, 16, 9]),
    Line(&[2, 15, 6, 15, 9, 21, 15, 21, 18, 15, 22, 15]),
];

pub const PAUSE: Icon = &[Line(&[8, 5, 8, 19]), Line(&[16, 5, 16, 19])];
pub const PLAY: Icon = &[Line(&[7, 4, 19, 12, 7, 20, 7, 4])];
pub const STEP: Icon = &[Line(&[5, 5, 15, 12, 5, 19, 5, 5]), Line(&[19, 5, 19, 19])];
pub const SLOW: Icon = &[ring([12, 12, 9]), Line(&[12, 6, 12, 12, 16, 14])];
pub const RESET: Icon = &[Arc([12, 12, 8], [-165, 150]), Line(&[4, 3, 4, 9, 10, 9])];
pub const UNDO: Icon = &[
    Arc([15, 14, 5], [-90, 90]),
    Line(&[15, 9, 4, 9]),
    Line(&[8, 5, 4, 9, 8, 13]),
    Line(&[15, 19, 10, 19]),
];
pub const REDO: Icon = &[
    Arc([9, 14, 5], [90, 270]),
    Line(&[9, 9, 20, 9]),
    Line(&[16, 5, 20, 9, 16, 13]),
    Line(&[9, 19, 14, 19]),
];
pub const SAVE: Icon = &[
    Line(&[12, 3, 12, 15]),
    Line(&[7, 10, 12, 15, 17, 10]),
    Line(&[4, 16, 4, 20, 20, 20, 20, 16]),
];

pub const FIT: Icon = &[
    Line(&[4, 9, 4, 4, 9, 4]),
    Line(&[15, 4, 20, 4, 20, 9]),
    Line(&[20, 15, 20, 20, 15, 20]),
    Line(&[9, 20, 4, 20, 4, 15]),
];
pub const COLORS: Icon = &[
    ring([12, 12, 9]),
    Dot([12, 8, 2]),
    Dot([8, 14, 2]),
    Dot([16, 14, 2]),
];
pub const CELLS: Icon = &[
    Line(&[9, 3, 9, 21]),
    Line(&[15, 3, 15, 21]),
    Line(&[3, 9, 21, 9]),
    Line(&[3, 15, 21, 15]),
];
pub const NAIVE: Icon = &[Line(&[12, 3, 18, 20, 3, 9, 21, 9, 6, 20, 12, 3])];
pub const SNAPSHOT: Icon = &[Line(&[6, 3, 18, 3, 18, 21, 12, 16, 6, 21, 6, 3])];
pub const PICTURE: Icon = &[
    Line(&[3, 8, 7, 8, 9, 5, 15, 5, 17, 8, 21, 8, 21, 20, 3, 20, 3, 8]),
    ring([12, 13, 3]),
];
pub const HELP: Icon = &[
    Arc([12, 8, 4], [-90, 180]),
    Line(&[12, 12, 12, 15]),
    Dot([12, 20, 1]),
];
