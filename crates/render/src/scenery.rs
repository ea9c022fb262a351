//! What is drawn under and over the balls: bodies, the container, drains, grid cells, obstacles and joints.

use glam::DVec2;
use jostle_core::Container;
use jostle_core::internal::{body_views, outlines, ring_views, visit_cells};

use crate::camera::corners;
use crate::canvas::{Canvas, Color, contrast};
use crate::joints::Joints;
use crate::picture::Picture;

const DRAIN: Color = [0xe0, 0x50, 0x60];
const BATCH_COLORS: [Color; 4] = [
    [0xff, 0x9f, 0x1c],
    [0x2e, 0xc4, 0xb6],
    [0xe7, 0x4c, 0xc8],
    [0x8a, 0xe2, 0x34],
];
/// Half the width of a wall's line, in pixels.
const WALL: f64 = 1.0;
/// The same for a body's outline, but no more than this share of its thickness.
const EDGE: f64 = 0.6;
const EDGE_SHARE: f64 = 0.1;

/// In pixels.
const DASH_PERIOD: f64 = 14.0;
const MOST_DASHES: f64 = 512.0;

struct Wall {
    segments: Vec<[DVec2; 2]>,
    radius: f64,
    filled: bool,
    color: Color,
    /// Sensors are faint.
    opacity: f64,
    /// For a wall that is one-way or a belt: how far along its line the dashes have run, in pixels.
    dashes: Option<f64>,
}

/// A blob or a body.
struct Filled {
    sides: Vec<[DVec2; 2]>,
    color: Color,
    opacity: f64,
    /// Half the width of its outline. A blob's links are its own.
    edge: f64,
}

/// The obstacles and cells of one picture, in pixels.
pub(crate) struct Scenery {
    walls: Vec<Wall>,
    bodies: Vec<Filled>,
    joints: Joints,
    cells: Vec<([DVec2; 2], Color)>,
}

impl Scenery {
    pub fn new(
        picture @ &Picture {
            world,
            camera,
            show_cells,
            ..
        }: &Picture<'_>,
    ) -> Self {
        let walls = outlines(world).map(|outline| Wall {
            segments: outline
                .segments
                .iter()
                .map(|ends| ends.map(|end| camera.to_pixel(end)))
                .collect(),
            radius: f64::from(outline.radius) * camera.scale(),
            filled: outline.filled,
            color: outline.color,
            opacity: if outline.sensor { 0.35 } else { 1.0 },
            dashes: outline
                .belt
                .map(|run| run * camera.scale())
                .or(outline.is_one_way.then_some(0.0)),
        });
        let sides = |corners: &[[f32; 2]]| {
            let corners = corners.iter().map(|&corner| camera.to_pixel(corner));
            corners
                .clone()
                .zip(corners.cycle().skip(1))
                .map(Into::into)
                .collect()
        };
        let blobs = ring_views(world).map(|ring| Filled {
            sides: sides(&ring.corners),
            color: ring.color,
            opacity: if ring.is_solid { 1.0 } else { 0.5 },
            edge: 0.0,
        });
        let bodies = body_views(world).map(|body| Filled {
            sides: sides(&body.corners),
            color: body.color,
            opacity: 1.0,
            edge: (EDGE_SHARE * f64::from(body.thickness) * camera.scale()).min(EDGE),
        });
        let mut cells = Vec::new();
        if show_cells {
            visit_cells(world, |[x, y], size, batch_colour| {
                let corners = [[x, y + size], [x + size, y]].map(|corner| camera.to_pixel(corner));
                // A gap shows each cell, once there is room for one.
                let gap = if f64::from(size) * camera.scale() > 6.0 {
                    1.0
                } else {
                    0.0
                };
                cells.push((
                    [corners[0] + gap, corners[1]],
                    BATCH_COLORS[batch_colour % BATCH_COLORS.len()],
                ));
            });
        }
        Self {
            walls: walls.collect(),
            bodies: blobs.chain(bodies).collect(),
            joints: Joints::new(picture),
            cells,
        }
    }

    pub fn draw_under(&self, picture: &Picture<'_>, canvas: &mut Canvas<'_>) {
        let is_above = |[corner, _]: &[DVec2; 2]| corner.y < canvas.rows.start as f64 - 2.0 * WALL;
        let is_below = |[corner, _]: &[DVec2; 2]| corner.y > canvas.rows.end as f64 + 2.0 * WALL;
        let in_band: Vec<&Filled> = self
            .bodies
            .iter()
            .filter(|body| !body.sides.iter().all(is_above) && !body.sides.iter().all(is_below))
            .collect();
        for body in in_band {
            canvas.polygon(&body.sides, body.color, body.opacity);
            let shade = body.color.map(|part| part / 2);
            for &side in body.sides.iter().take_while(|_| body.edge > 0.0) {
                canvas.line(side, body.edge, shade, 1.0);
            }
        }
        for &drain in &picture.drains {
            let [a, b] = corners(drain).map(|corner| picture.camera.to_pixel(corner));
            match drain {
                Container::Circle { .. } => {
                    canvas.ring(a.midpoint(b), [-1.0, 0.5 * (b.x - a.x)], DRAIN, 0.25)
                }
                _ => canvas.rectangle(a, b, DRAIN, 0.25),
            }
        }
        let Some(container) = picture.world.container() else {
            return;
        };
        let [a, b] = corners(container).map(|corner| picture.camera.to_pixel(corner));
        let ink = contrast(picture.look.background);
        if let Container::Circle { .. } = container {
            canvas.ring(
                a.midpoint(b),
                [0.5 * (b.x - a.x), 0.5 * (b.x - a.x) + 2.0 * WALL],
                ink,
                0.5,
            );
        } else {
            let a = a + DVec2::new(-WALL, WALL);
            let b = b + DVec2::new(WALL, -WALL);
            for corner in [DVec2::new(a.x, b.y), DVec2::new(b.x, a.y)] {
                canvas.line([a, corner], WALL, ink, 0.5);
                canvas.line([corner, b], WALL, ink, 0.5);
            }
        }
    }

    pub fn draw_over(&self, canvas: &mut Canvas<'_>) {
        let top = canvas.rows.start as f64 - 2.0 * WALL;
        let bottom = canvas.rows.end as f64 + 2.0 * WALL;
        for &([a, b], color) in self
            .cells
            .iter()
            .filter(|([a, b], _)| b.y > top && a.y < bottom)
        {
            canvas.rectangle(a, b, color, 0.55);
        }
        let mut near = Vec::new();
        for wall in &self.walls {
            let crosses_band = |[a, b]: &&[DVec2; 2]| {
                a.y.max(b.y) + wall.radius > top && a.y.min(b.y) - wall.radius < bottom
            };
            near.clear();
            near.extend(wall.segments.iter().filter(crosses_band));
            if wall.filled && !near.is_empty() {
                canvas.polygon(&near, wall.color, 0.45 * wall.opacity);
            }
            for &segment in &near {
                if wall.radius > 0.0 {
                    canvas.ring(
                        segment[0],
                        [-1.0, wall.radius],
                        wall.color,
                        0.45 * wall.opacity,
                    );
                    canvas.ring(
                        segment[0],
                        [wall.radius - 2.0 * WALL, wall.radius],
                        wall.color,
                        wall.opacity,
                    );
                } else if let Some(run) = wall.dashes {
                    draw_dashed(canvas, segment, run, wall.color);
                } else {
                    canvas.line(segment, WALL, wall.color, wall.opacity);
                }
            }
        }
        self.joints.draw(canvas);
    }
}

/// The dashes start `run` along it.
fn draw_dashed(canvas: &mut Canvas<'_>, [start, end]: [DVec2; 2], run: f64, color: Color) {
    canvas.line([start, end], WALL, color, 0.3);
    let length = start.distance(end);
    // Zoomed far in, most of it is out of sight.
    let period = DASH_PERIOD.max(length / MOST_DASHES);
    let first = run.rem_euclid(period) - period;
    for from in (0..)
        .map(|dash| first + f64::from(dash) * period)
        .take_while(|&from| from < length)
    {
        let dash = [from, from + 0.5 * period]
            .map(|along| start.lerp(end, (along / length).clamp(0.0, 1.0)));
        canvas.line(dash, WALL, color, 1.0);
    }
}
