use glam::{DVec2, Vec2};
use jostle_core::Container;
use jostle_core::internal::{ball_views, outlines, row_count};
use jostle_scene::Simulation;
use jostle_scene::internal::{drain_outlines, emitter_views, look};

/// The share of the picture that a fitted box takes.
const FILL: f64 = 0.96;
/// How far the zoom may go from the fit, either way.
const MOST_ZOOM: f64 = 1e5;

/// Maps the world, where y points up, to pixels, where it points down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    center: DVec2,
    /// The size of the box that is shown whole at a zoom of 1.
    span: DVec2,
    zoom: f64,
    size: [usize; 2],
    scale: f64,
}

impl Camera {
    /// Shows all of a box in a picture of this width and height.
    pub fn fit([min, max]: [[f32; 2]; 2], size: [usize; 2]) -> Self {
        let min = Vec2::from(min).as_dvec2();
        let max = Vec2::from(max).as_dvec2();
        let span = (max - min).max(DVec2::splat(f64::from(f32::MIN_POSITIVE)));
        Self {
            center: min.midpoint(max),
            span,
            zoom: 1.0,
            size,
            scale: 1.0,
        }
        .resized(size)
    }

    /// The same view in a picture of another size.
    #[must_use]
    pub fn resized(self, size: [usize; 2]) -> Self {
        let room = DVec2::from(size.map(|side| side.max(1) as f64));
        Self {
            size,
            scale: FILL * self.zoom * (room / self.span).min_element(),
            ..self
        }
    }

    /// The picture's width and height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Pixels per unit.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    fn middle(&self) -> DVec2 {
        0.5 * DVec2::from(self.size.map(|side| side as f64))
    }

    /// Where a point is in the picture.
    #[inline]
    pub fn to_pixel(&self, point: [f32; 2]) -> DVec2 {
        (Vec2::from(point).as_dvec2() - self.center) * DVec2::new(self.scale, -self.scale)
            + self.middle()
    }

    /// What a pixel shows.
    pub fn to_world(&self, pixel: DVec2) -> Vec2 {
        (self.center + (pixel - self.middle()) / DVec2::new(self.scale, -self.scale)).as_vec2()
    }

    /// Moves the world by this many pixels.
    pub fn pan(&mut self, pixels: DVec2) {
        self.center -= pixels / DVec2::new(self.scale, -self.scale);
    }

    /// Magnifies, and keeps what is at this pixel in its place.
    pub fn zoom_at(&mut self, pixel: DVec2, factor: f64) {
        self.pan(self.middle() - pixel);
        self.zoom = (self.zoom * factor).clamp(1.0 / MOST_ZOOM, MOST_ZOOM);
        *self = self.resized(self.size);
        self.pan(pixel - self.middle());
    }
}

/// Those of the box around a container or a drain.
pub fn corners(wall: Container) -> [[f32; 2]; 2] {
    match wall {
        Container::Box { min, max } => [min, max],
        Container::Circle { center, radius } => {
            [center.map(|at| at - radius), center.map(|at| at + radius)]
        }
        _ => [[0.0; 2]; 2],
    }
}

/// The box to show: the scene's own choice, else the container, else everything.
pub fn extent(simulation: &Simulation) -> [[f32; 2]; 2] {
    let world = simulation.world();
    if let Some(chosen) = look(simulation).camera.or(world.container().map(corners)) {
        return chosen;
    }
    let balls = ball_views(world, 0..row_count(world)).map(|disc| (disc.position, disc.radius));
    let walls = outlines(world).flat_map(|wall| {
        wall.segments
            .into_iter()
            .flatten()
            .map(move |end| (end, wall.radius))
    });
    let marks = drain_outlines(simulation)
        .into_iter()
        .flat_map(corners)
        .chain(emitter_views(simulation).map(|emitter| emitter.position))
        .map(|point| (point, 0.0));
    let widen = |[low, high]: [Vec2; 2], (point, radius): ([f32; 2], f32)| {
        [
            low.min(Vec2::from(point) - radius),
            high.max(Vec2::from(point) + radius),
        ]
    };
    let [low, high] = balls
        .chain(walls)
        .chain(marks)
        .fold([Vec2::MAX, Vec2::MIN], widen);
    let middle = if low.x <= high.x {
        low.midpoint(high)
    } else {
        Vec2::ZERO
    };
    let longest = (high - low).max_element();
    // An open world gets room to move in, and one with nothing in it room for a hundred default balls.
    let half = if longest > 0.0 {
        0.5 * (high - low) + 0.1 * longest
    } else {
        Vec2::splat(50.0)
    };
    [(middle - half).into(), (middle + half).into()]
}
