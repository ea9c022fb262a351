use glam::{DVec2, Vec2};
use jostle_core::internal::{
    between, fits, fraction, groups_touch, index_obstacles, invalid, is_liquid, point,
};
use jostle_core::{Ball, Result, World, limits};

use super::assembly::{Assembly, check_room};
use crate::mix::{BallMix, Mix};
use crate::random::Random;
use crate::region::{Area, Region};

/// A fill with a count gives up after this many blocked places, and a hundred more for each ball.
const PATIENCE: usize = 20_000_000;
/// The share of a radius by which rounding may put a ball over the region's edge.
const ROUNDING: f32 = 1e-3;

/// How a [`Fill`] lays out its balls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lattice {
    /// Each row sits in the hollows of the one below.
    #[default]
    Hexagonal,
    /// Rows and columns.
    Square,
}

/// Builds a block of balls, in rows from the bottom, leaving out places that walls or other balls take.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Fill {
    region: Area,
    mix: Mix,
    lattice: Lattice,
    count: Option<usize>,
    gap: f32,
    jitter: f32,
    velocity: [f32; 2],
    scatter: f32,
}

impl Fill {
    /// As many default balls as fit in the region, at rest.
    pub fn new(region: Region) -> Self {
        let (mix, lattice) = Default::default();
        Self {
            region: region.0,
            mix,
            lattice,
            count: None,
            gap: 0.02,
            jitter: 1.0,
            velocity: [0.0; 2],
            scatter: 0.0,
        }
    }

    /// The balls that it makes. The largest radius sets the spacing.
    pub fn with_mix(self, mix: BallMix) -> Self {
        Self { mix: mix.0, ..self }
    }

    /// The layout.
    pub fn with_lattice(self, lattice: Lattice) -> Self {
        Self { lattice, ..self }
    }

    /// Exactly this many balls. It is an error if they do not fit.
    pub fn with_count(self, count: usize) -> Self {
        Self {
            count: Some(count),
            ..self
        }
    }

    /// The space between neighbours, in diameters. The default is 0.02.
    pub fn with_gap(self, gap: f32) -> Self {
        Self { gap, ..self }
    }

    /// How much of its spare room a ball may be shifted by at random, from 0 to 1. The default is 1.
    pub fn with_jitter(self, jitter: f32) -> Self {
        Self { jitter, ..self }
    }

    /// The velocity that all the balls share.
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self {
            velocity: velocity.into(),
            ..self
        }
    }

    /// Adds a random velocity of up to this much on each axis.
    pub fn with_scatter(self, scatter: f32) -> Self {
        Self { scatter, ..self }
    }

    /// Adds the balls.
    pub fn build(&self, world: &mut World) -> Result<Assembly> {
        self.region.check()?;
        self.mix.check(world)?;
        between("gap", self.gap, [0.0, limits::MAGNITUDE])?;
        fraction("jitter", self.jitter)?;
        let scatter = between("scatter", self.scatter, [0.0, limits::MAGNITUDE])?;
        point("velocity", Vec2::from(self.velocity).abs() + scatter)?;
        self.region
            .bounds()
            .into_iter()
            .try_for_each(|corner| point("radius", corner).map(drop))?;
        index_obstacles(world);

        let places = self.places(world)?;
        let largest = self.mix.largest_radius();
        let mut random = Random::new(self.mix.seed, 0);
        let mut assembly = Assembly::default();
        for (index, &place) in places.iter().enumerate() {
            let (ball, radius) = self
                .mix
                .pick(&mut random, index as f32 / places.len() as f32);
            let room = self.jitter
                * (largest * (1.0 + self.gap) - radius)
                * std::f32::consts::FRAC_1_SQRT_2;
            let shifted = place + Vec2::new(random.signed(), random.signed()) * room;
            let position = if self.has_room(world, shifted, radius) {
                shifted
            } else {
                place
            };
            let velocity =
                Vec2::from(self.velocity) + Vec2::new(random.signed(), random.signed()) * scatter;
            assembly
                .balls
                .push(world.add_ball(ball.with_position(position).with_velocity(velocity))?);
        }
        Ok(assembly)
    }

    fn has_room(&self, world: &World, position: Vec2, radius: f32) -> bool {
        self.region.holds(position, radius * (1.0 - ROUNDING))
            && fits(world, position.into(), radius, self.mix.group())
    }

    fn places(&self, world: &World) -> Result<Vec<Vec2>> {
        let radius = self.mix.largest_radius();
        let hexagonal = self.lattice == Lattice::Hexagonal;
        let [mut low, mut high] = self.region.bounds();
        if let Some([min, max]) = world.container().and_then(Area::inside).map(Area::bounds) {
            low = low.max(min);
            high = high.min(max);
        }
        let rise = if hexagonal { 0.75f64.sqrt() } else { 1.0 };
        let pitch = if is_liquid(world, self.mix.group()) {
            // Each drop gets its own area.
            f64::from(self.mix.typical_radius()) * (std::f64::consts::PI / rise).sqrt()
        } else {
            2.0 * f64::from(radius) * (1.0 + f64::from(self.gap))
        };
        let step = DVec2::new(pitch, pitch * rise);
        let span = high.as_dvec2() - low.as_dvec2() - f64::from(radius * (2.0 - ROUNDING));
        let size = ((span / step).floor() + 1.0).max(DVec2::ZERO);
        let covered = if let Area::Circle { .. } = self.region {
            std::f64::consts::FRAC_PI_4
        } else {
            1.0
        };
        check_room(
            world,
            self.count
                .map_or(size.x * size.y * covered, |count| count as f64),
            0.0,
        )?;

        let wanted = self.count.unwrap_or(usize::MAX);
        let mut places = Vec::new();
        let mut patience = wanted.saturating_mul(100).saturating_add(PATIENCE);
        let mut others = Others::new(world, self.mix.group(), [low, high], 0.5 * pitch as f32);
        'rows: for row in (0..size.y as u64).take_while(|_| size.x > 0.0) {
            let indent = if hexagonal && row % 2 == 1 { 0.5 } else { 0.0 };
            let place = |column: u64| {
                low.as_dvec2()
                    + f64::from(radius)
                    + step * DVec2::new(column as f64 + indent, row as f64)
            };
            let mut taken = others.spans_at(place(0).y as f32).into_iter().peekable();
            for place in (0..size.x as u64).map(|column| place(column).as_vec2()) {
                if places.len() == wanted || patience == 0 {
                    break 'rows;
                }
                while taken.next_if(|span| span[1] < place.x).is_some() {}
                if taken.peek().is_none_or(|span| place.x < span[0])
                    && self.has_room(world, place, radius)
                {
                    places.push(place);
                } else {
                    patience -= 1;
                }
            }
        }
        match (self.count, places.len()) {
            (Some(count), found) if found < count => Err(invalid(
                "count",
                format_args!(
                    "is {count}, but only {found} fit; enlarge the region or shrink the balls"
                ),
            )),
            (None, 0) => Err(invalid(
                "radius",
                "leaves room for no ball; move or enlarge the region, or shrink the balls",
            )),
            _ => check_room(world, places.len() as f64, 0.0).map(|()| places),
        }
    }
}

/// The balls already in a region, swept from the bottom up.
struct Others {
    /// The lowest last.
    above: Vec<Ball>,
    level: Vec<Ball>,
    margin: f32,
}

impl Others {
    fn new(
        world: &World,
        group: jostle_core::GroupId,
        [low, high]: [Vec2; 2],
        margin: f32,
    ) -> Self {
        let near = |ball: &Ball| {
            let position = Vec2::from(ball.position);
            (low - position).max(position - high).max_element() < ball.radius
        };
        let mut above: Vec<Ball> = world
            .balls()
            .filter(|ball| near(ball) && ball.collides && groups_touch(world, group, ball.group))
            .collect();
        above.sort_by(|a, b| (b.position[1] - b.radius).total_cmp(&(a.position[1] - a.radius)));
        Self {
            above,
            level: Vec::new(),
            margin,
        }
    }

    /// The stretches of x, in order of their starts, where a new ball at this height would overlap one of them.
    fn spans_at(&mut self, y: f32) -> Vec<[f32; 2]> {
        while let Some(ball) = self
            .above
            .pop_if(|ball| ball.position[1] - ball.radius - self.margin < y)
        {
            self.level.push(ball);
        }
        self.level
            .retain(|ball| ball.position[1] + ball.radius + self.margin > y);
        let span = |ball: &Ball| {
            let reach = ball.radius + self.margin;
            let rise = ball.position[1] - y;
            let half = (reach * reach - rise * rise).max(0.0).sqrt();
            [ball.position[0] - half, ball.position[0] + half]
        };
        let mut spans: Vec<[f32; 2]> = self.level.iter().map(span).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans
    }
}
