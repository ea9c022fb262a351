//! What is drawn over the world: taps, the brush, what is being drawn, and what is pointed at.

use glam::{DVec2, Vec2};
use jostle_core::{BallId, World};
use jostle_render::{Camera, Canvas, Color};
use jostle_scene::Simulation;
use jostle_scene::internal::emitter_views;

use crate::hand::{Gesture, Tool};
use crate::inspect::center_of;
use crate::selection::Frame;
use crate::things::survivors;

const SELECTED: Color = [0xff, 0xca, 0x3a];
/// An arrow shows where its ball would be after this many seconds.
const ARROW_SECONDS: f32 = 0.25;

/// Lengths are in points unless they say otherwise.
pub(crate) struct Overlay<'a> {
    pub canvas: Canvas<'a>,
    pub camera: &'a Camera,
    pub ink: Color,
    /// Pixels for each point.
    pub ratio: f64,
}

impl Overlay<'_> {
    fn pixel(&self, place: Vec2) -> DVec2 {
        self.camera.to_pixel(place.into())
    }

    fn path(&mut self, pixels: &[DVec2]) {
        for &ends in pixels.array_windows() {
            self.canvas.line(ends, 0.8 * self.ratio, self.ink, 0.9);
        }
    }

    /// `radius` is in pixels.
    fn circle(&mut self, center: DVec2, radius: f64, opacity: f64) {
        self.canvas.ring(
            center,
            [radius, radius + 1.2 * self.ratio],
            self.ink,
            opacity,
        );
    }

    fn arrow(&mut self, [from, to]: [DVec2; 2]) {
        let back = (from - to).clamp_length_max(7.0 * self.ratio);
        self.path(&[from, to]);
        self.path(&[
            to + back + 0.6 * back.perp(),
            to,
            to + back - 0.6 * back.perp(),
        ]);
    }

    pub fn taps(&mut self, simulation: &Simulation) {
        for tap in emitter_views(simulation).filter(|tap| tap.is_pouring) {
            let mouth = self.pixel(tap.position.into());
            let heading =
                (Vec2::from(tap.direction).as_dvec2() * DVec2::new(1.0, -1.0)).normalize_or_zero();
            let half_width = f64::from((0.5 * tap.width).max(tap.radius)) * self.camera.scale();
            let side = heading.perp() * (half_width + 2.0 * self.ratio);
            let [front, back] = [6.0, -8.0].map(|along| mouth + heading * along * self.ratio);
            self.path(&[front + side, back + side, back - side, front - side]);
        }
    }

    /// `radius` is in the world's units.
    pub fn brush(&mut self, pointer: DVec2, radius: f32) {
        self.circle(pointer, f64::from(radius) * self.camera.scale(), 0.6);
    }

    pub fn selection(&mut self, Frame { corners, knob }: Frame) {
        let [a, b] = corners.map(|corner| self.pixel(corner));
        let mut lines: Vec<[DVec2; 2]> = [a, a.with_x(b.x), b, b.with_x(a.x), a]
            .array_windows()
            .copied()
            .collect();
        if let Some(knob) = knob.map(|knob| self.pixel(knob)) {
            lines.push([knob, knob.with_y(b.y)]);
            self.canvas
                .ring(knob, [-1.0, 5.5 * self.ratio], SELECTED, 1.0);
        }
        lines
            .into_iter()
            .for_each(|line| self.canvas.line(line, 0.6 * self.ratio, SELECTED, 0.9));
    }

    /// Where the pointer is, when keys have moved it.
    pub fn cross(&mut self, pointer: DVec2) {
        for arm in [DVec2::X, DVec2::Y].map(|axis| axis * 8.0 * self.ratio) {
            self.path(&[pointer - arm, pointer + arm]);
        }
    }

    pub fn draft(&mut self, Gesture { tool, stroke, .. }: &Gesture) {
        let ends @ [start, end] = [stroke.start(), stroke.end()].map(|place| self.pixel(place));
        let radius = f64::from(stroke.radius()) * self.camera.scale();
        match tool {
            Tool::Wall | Tool::Ledge | Tool::Belt => {
                let pixels: Vec<DVec2> = stroke
                    .wall()
                    .into_iter()
                    .map(|place| self.pixel(place))
                    .collect();
                self.path(&pixels);
            }
            Tool::Rope | Tool::Rod | Tool::Spring | Tool::Weld => {
                self.path(&ends);
                ends.into_iter()
                    .for_each(|end| self.circle(end, 4.0 * self.ratio, 0.9));
            }
            Tool::Crate | Tool::Drain | Tool::Ground => {
                let [a, b] = stroke.corners().map(|corner| self.pixel(corner));
                self.path(&[a, a.with_x(b.x), b, b.with_x(a.x), a]);
            }
            Tool::Blob | Tool::Drive => self.circle(start, radius, 0.9),
            Tool::Wheel => {
                self.circle(start, radius, 0.9);
                let way = if end.x < start.x { -0.6 } else { 0.6 };
                self.arrow([-way, way].map(|share| start + DVec2::X * share * radius));
            }
            Tool::Tap | Tool::Slider | Tool::Motor => self.arrow(ends),
            _ => {}
        }
    }

    /// Marks some balls, and shows their velocity.
    pub fn finding(&mut self, world: &World, ids: &[BallId]) {
        let balls = survivors(world, ids);
        if balls.is_empty() {
            return;
        }
        let [place, velocity] = center_of(&balls);
        if let [ball] = balls[..] {
            let radius = f64::from(ball.radius) * self.camera.scale();
            self.circle(self.pixel(place), radius + self.ratio, 0.9);
        }
        let ends = [place, place + velocity * ARROW_SECONDS].map(|place| self.pixel(place));
        if ends[0].distance(ends[1]) > 4.0 * self.ratio {
            self.arrow(ends);
        }
    }
}
