mod others;
mod rows;

use glam::{DVec2, Vec2};
use jostle_core::internal::{between, fits, fraction, index_obstacles, invalid, is_liquid, point};
use jostle_core::{Result, World, limits};

use super::assembly::{Assembly, check_room};
use crate::mix::{BallMix, Mix};
use crate::random::Random;
use crate::region::{Area, Region};
use crate::stroke::Stroke;
use others::Others;
use rows::{ROUNDING, Rows};

/// A fill with a count gives up after this many blocked places, and a hundred more for each ball.
const PATIENCE: usize = 20_000_000;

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

/// Where a fill puts its balls.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ground {
    Region(Area),
    Stroke(Stroke),
    /// One at each, even where there are balls already.
    Points(Vec<Vec2>),
}

/// Builds a block of balls, in rows from the bottom, leaving out places that walls or other balls take.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Fill {
    ground: Ground,
    holes: Vec<Stroke>,
    mix: Mix,
    lattice: Lattice,
    count: Option<usize>,
    gives_way: bool,
    gap: f32,
    jitter: f32,
    velocity: [f32; 2],
    scatter: f32,
}

impl Fill {
    /// As many default balls as fit in the region, at rest.
    pub fn new(region: Region) -> Self {
        Self::on(Ground::Region(region.0), Vec::new())
    }

    pub(crate) fn on(ground: Ground, holes: Vec<Stroke>) -> Self {
        let (mix, lattice) = Default::default();
        Self {
            ground,
            holes,
            mix,
            lattice,
            count: None,
            gives_way: false,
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

    /// Whether it may make fewer balls than its count, or none.
    pub(crate) fn giving_way(self, gives_way: bool) -> Self {
        Self { gives_way, ..self }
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
        self.check(world)?;
        index_obstacles(world);
        let places = self.places(world)?;
        let mut random = Random::new(self.mix.seed, 0);
        let largest = self.mix.largest_radius();
        let mut assembly = Assembly::default();
        for (index, &place) in places.iter().enumerate() {
            // Strokes and points are edited, and a ball must not change with the others.
            if !matches!(self.ground, Ground::Region(_)) {
                random = Random::at(self.mix.seed, place);
            }
            let progress = index as f32 / places.len() as f32;
            let (ball, radius) = self.mix.pick(&mut random, progress);
            let spare = largest * (1.0 + self.gap) - radius;
            let position = self.jittered(world, place, [radius, spare], &mut random);
            let scatter = Vec2::new(random.signed(), random.signed()) * self.scatter;
            let ball = ball
                .with_position(position)
                .with_velocity(Vec2::from(self.velocity) + scatter);
            if !self.holes.iter().any(|hole| hole.holds(place, -largest)) {
                assembly.balls.push(world.add_ball(ball)?);
            }
        }
        Ok(assembly)
    }

    fn check(&self, world: &World) -> Result<()> {
        if let Ground::Region(region) = self.ground {
            for corner in region.check()?.bounds() {
                point("radius", corner)?;
            }
        }
        self.mix.check(world)?;
        between("gap", self.gap, [0.0, limits::MAGNITUDE])?;
        fraction("jitter", self.jitter)?;
        let scatter = between("scatter", self.scatter, [0.0, limits::MAGNITUDE])?;
        point("velocity", Vec2::from(self.velocity).abs() + scatter).map(drop)
    }

    /// Shifts a ball of some radius within its spare room, unless that would put it in a wall.
    fn jittered(
        &self,
        world: &World,
        place: Vec2,
        [radius, spare]: [f32; 2],
        random: &mut Random,
    ) -> Vec2 {
        let room = self.jitter * spare * std::f32::consts::FRAC_1_SQRT_2;
        let shifted = place + Vec2::new(random.signed(), random.signed()) * room;
        if self.has_room(world, shifted, radius) {
            shifted
        } else {
            place
        }
    }

    fn has_room(&self, world: &World, position: Vec2, radius: f32) -> bool {
        let is_inside = match &self.ground {
            Ground::Region(region) => region.holds(position, radius * (1.0 - ROUNDING)),
            Ground::Stroke(stroke) => stroke.holds(position, 0.0),
            Ground::Points(_) => false,
        };
        is_inside && fits(world, position.into(), radius, self.mix.group())
    }

    fn places(&self, world: &World) -> Result<Vec<Vec2>> {
        let places = match &self.ground {
            Ground::Region(region) => self.free_places(world, region.bounds(), None)?,
            Ground::Stroke(stroke) => {
                let [low, high] = stroke.bounds();
                let radius = self.mix.largest_radius();
                self.free_places(world, [low - radius, high + radius], Some(stroke))?
            }
            Ground::Points(points) => self.open_points(world, points)?,
        };
        match (self.count, places.len(), &self.ground) {
            (Some(count), found, _) if found < count && !self.gives_way => Err(invalid(
                "count",
                format_args!(
                    "is {count}, but only {found} fit; enlarge the region or shrink the balls"
                ),
            )),
            (None, 0, Ground::Region(_)) if !self.gives_way => Err(invalid(
                "radius",
                "leaves room for no ball; move or enlarge the region, or shrink the balls",
            )),
            _ => check_room(world, places.len() as f64, 0.0).map(|()| places),
        }
    }

    /// Those that are not inside something solid. A ball at rest dents its walls, so only its middle has to be clear.
    fn open_points(&self, world: &World, points: &[Vec2]) -> Result<Vec<Vec2>> {
        for &place in points {
            point("points", place)?;
        }
        let middle = 0.1 * self.mix.largest_radius();
        let is_open = |place: &Vec2| fits(world, place.to_array(), middle, self.mix.group());
        let open = points.iter().copied().filter(is_open);
        Ok(open.take(self.count.unwrap_or(usize::MAX)).collect())
    }

    fn rows(&self, world: &World, bounds: [Vec2; 2]) -> Rows {
        let radius = self.mix.largest_radius();
        let (rise, indent) = match self.lattice {
            Lattice::Hexagonal => (0.75f64.sqrt(), 0.5),
            Lattice::Square => (1.0, 0.0),
        };
        let pitch = if is_liquid(world, self.mix.group()) {
            // Each drop gets its own area.
            f64::from(self.mix.typical_radius()) * (std::f64::consts::PI / rise).sqrt()
        } else {
            2.0 * f64::from(radius) * (1.0 + f64::from(self.gap))
        };
        let rows = Rows::new(bounds, radius, DVec2::new(pitch, pitch * rise), indent);
        match self.ground {
            Ground::Stroke(_) => rows.aligned(),
            _ => rows,
        }
    }

    /// About how many balls there will be, without looking at each place.
    fn estimate(&self, rows: &Rows) -> f64 {
        let all = rows.size.element_product();
        match (self.count, &self.ground) {
            (_, Ground::Stroke(stroke)) => {
                all.min(stroke.area(rows.step.x) / rows.step.element_product())
            }
            (Some(count), _) => count as f64,
            (None, Ground::Region(Area::Circle { .. })) => all * std::f64::consts::FRAC_PI_4,
            (None, _) => all,
        }
    }

    fn free_places(
        &self,
        world: &World,
        [mut low, mut high]: [Vec2; 2],
        stroke: Option<&Stroke>,
    ) -> Result<Vec<Vec2>> {
        if let Some([min, max]) = world.container().and_then(Area::inside).map(Area::bounds) {
            low = low.max(min);
            high = high.min(max);
        }
        let rows = self.rows(world, [low, high]);
        check_room(world, self.estimate(&rows), 0.0)?;

        let radius = self.mix.largest_radius();
        let wanted = self.count.unwrap_or(usize::MAX);
        let mut places = Vec::new();
        let mut patience = wanted.saturating_mul(100).saturating_add(PATIENCE);
        let margin = 0.5 * rows.step.x as f32;
        let mut others = Others::new(world, self.mix.group(), [low, high], margin);
        'rows: for row in (0..rows.size.y as u64).take_while(|_| rows.size.x > 0.0) {
            let mut taken = others.spans_at(rows.place(0, row).y).into_iter().peekable();
            for column in rows.columns(row, stroke).into_iter().flatten() {
                if places.len() == wanted || patience == 0 {
                    break 'rows;
                }
                let place = rows.place(column, row);
                while taken.next_if(|span| span[1] < place.x).is_some() {}
                let is_free = taken.peek().is_none_or(|span| place.x < span[0]);
                if is_free && self.has_room(world, place, radius) {
                    places.push(place);
                } else {
                    patience -= 1;
                }
            }
        }
        Ok(places)
    }
}
