//! The tools: what the left button does to the world.

use glam::Vec2;
use jostle_core::internal::{
    ball_views, clears_walls, first_liquid, fits, index_obstacles, outlines, row_count,
};
use jostle_core::{BallDef, BallId, GroupDef, GroupId, Liquid, ObstacleDef, Result, Target, World};

/// Poured balls run through these.
const POURED: [[u8; 3]; 5] = [
    [0xff, 0x59, 0x5e],
    [0xff, 0xca, 0x3a],
    [0x8a, 0xc9, 0x26],
    [0x19, 0x82, 0xc4],
    [0xb0, 0x7c, 0xe8],
];
const WATER: [u8; 3] = [0x2f, 0x8f, 0xe0];
const MOST_POURED: usize = 24;
/// The share of the way to the pointer that a held ball goes in a frame.
const GRIP: f32 = 0.4;

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the help text describes them")]
pub enum Tool {
    #[default]
    Grab,
    Pour,
    Push,
    Pull,
    Cut,
    Pin,
    Erase,
    Wall,
    Water,
}

impl Tool {
    /// In the order of their keys.
    pub const ALL: [Self; 9] = [
        Self::Grab,
        Self::Pour,
        Self::Push,
        Self::Pull,
        Self::Cut,
        Self::Pin,
        Self::Erase,
        Self::Wall,
        Self::Water,
    ];

    pub(crate) fn has_brush(self) -> bool {
        matches!(
            self,
            Self::Pour | Self::Water | Self::Push | Self::Pull | Self::Erase
        )
    }
}

/// The pointer and the brush's radius, in the world's units.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub at: Vec2,
    pub brush: f32,
}

#[derive(Clone, Copy)]
enum Held {
    /// Steered by its velocity, so walls still stop it.
    Loose(BallId),
    /// Pinned while it is held, or it could not lift what hangs from it.
    Linked { ball: BallId, was_pinned: bool },
}

#[derive(Default)]
pub(crate) struct Hand {
    pub tool: Tool,
    /// Where the stroke has got to, while the button is down.
    last: Option<Vec2>,
    held: Option<Held>,
    poured: u32,
}

impl Hand {
    pub fn with(tool: Tool) -> Self {
        Self {
            tool,
            ..Self::default()
        }
    }

    /// The edits, which also work while time stands still. `None` means that the button is up.
    pub fn stroke(&mut self, world: &mut World, touch: Option<Touch>) -> Result<()> {
        let Some(touch @ Touch { at, brush }) = touch else {
            return self.release(world);
        };
        let from = self.last.unwrap_or(at);
        let pressed = self.last.is_none();
        self.last = Some(at);
        match self.tool {
            Tool::Grab if pressed => {
                self.held = within_reach(world, touch)?
                    .map(|ball| take(world, ball))
                    .transpose()?
            }
            Tool::Pin if pressed => match within_reach(world, touch)? {
                Some(ball) if world.ball(ball)?.pinned => world.unpin(ball)?,
                ball => ball.map_or(Ok(()), |ball| world.pin(ball))?,
            },
            Tool::Cut if from != at => drop(world.cut_links(from, at)?),
            Tool::Erase => erase(world, from, touch)?,
            Tool::Wall if from.distance(at) < 0.2 * brush => self.last = Some(from),
            Tool::Wall => drop(world.add_obstacle(ObstacleDef::polyline([from, at]))?),
            _ => {}
        }
        Ok(())
    }

    pub fn release(&mut self, world: &mut World) -> Result<()> {
        self.last = None;
        match self.held.take() {
            Some(Held::Linked {
                ball,
                was_pinned: false,
            }) if world.ball(ball).is_ok() => world.throw_pin(ball),
            _ => Ok(()),
        }
    }

    /// What acts once in every frame while the button is down.
    pub fn before_frame(&mut self, world: &mut World, touch: Touch) -> Result<()> {
        match self.tool {
            Tool::Grab => self.carry(world, touch.at),
            Tool::Pour | Tool::Water => self.pour(world, touch),
            Tool::Push => stir(world, touch, 1.0),
            Tool::Pull => stir(
                world,
                Touch {
                    brush: 2.0 * touch.brush,
                    ..touch
                },
                -1.0,
            ),
            _ => Ok(()),
        }
    }

    fn carry(&mut self, world: &mut World, target: Vec2) -> Result<()> {
        let Some(held @ (Held::Loose(id) | Held::Linked { ball: id, .. })) = self.held else {
            return Ok(());
        };
        // A drain may have taken it.
        let Ok(ball) = world.ball(id) else {
            return Ok(());
        };
        let from = Vec2::from(ball.position);
        let mut to = from.lerp(target, GRIP);
        if let Held::Loose(_) = held {
            return world.set_velocity(id, (to - from) * world.frame_rate());
        }
        // Nothing stops a pin, so it must not be sent through a wall.
        let is_wall = |target: Target| !matches!(target, Target::Ball(_));
        let is_free =
            |place: Vec2| clears_walls(world, place.into(), 0.5 * ball.radius, ball.group);
        if is_free(from)
            && (!is_free(to)
                || world
                    .cast_ray(from, to)?
                    .is_some_and(|hit| is_wall(hit.target)))
        {
            to = from;
        }

        world.move_pin(id, to)
    }

    fn pour(&mut self, world: &mut World, Touch { at, brush }: Touch) -> Result<()> {
        // Steps of these sizes scatter points evenly, with no need for random numbers.
        const STEPS: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da5];
        let mut radii: Vec<f32> = ball_views(world, 0..row_count(world))
            .take(99)
            .map(|disc| disc.radius)
            .collect();
        radii.sort_by(f32::total_cmp);
        let radius = radii
            .get(radii.len() / 2)
            .map_or(0.1 * brush, |&typical| typical.clamp(0.02 * brush, brush));
        let (group, radius, color) = match (self.tool, first_liquid(world)) {
            (Tool::Water, Some((group, smallest))) => (group, smallest.unwrap_or(radius), WATER),
            (Tool::Water, None) => (
                world.add_group(GroupDef::new().with_liquid(Liquid::new()))?,
                radius,
                WATER,
            ),
            _ => (
                GroupId::DEFAULT,
                radius,
                POURED[world.frame() as usize / 40 % POURED.len()],
            ),
        };
        index_obstacles(world);
        for _ in 0..((0.25 * brush / radius) as usize).clamp(1, MOST_POURED) {
            self.poured = self.poured.wrapping_add(1);
            let place = at
                + Vec2::from(
                    STEPS
                        .map(|step| step.wrapping_mul(self.poured) as i32 as f32 / i32::MAX as f32),
                ) * 0.7
                    * brush;
            if world.balls_in_circle(place, radius)?.is_empty()
                && fits(world, place.into(), radius, group)
            {
                world.add_ball(
                    BallDef::new(place)
                        .with_radius(radius)
                        .with_color(color)
                        .with_group(group),
                )?;
            }
        }
        Ok(())
    }
}

fn within_reach(world: &World, Touch { at, brush }: Touch) -> Result<Option<BallId>> {
    let nearest = world
        .nearest_ball(at)?
        .map(|id| world.ball(id))
        .transpose()?;
    Ok(nearest
        .filter(|ball| at.distance(ball.position.into()) < ball.radius + brush)
        .map(|ball| ball.id))
}

fn take(world: &mut World, ball: BallId) -> Result<Held> {
    let was_pinned = world.ball(ball)?.pinned;
    if !was_pinned && !world.links().any(|link| link.ends.contains(&ball)) {
        return Ok(Held::Loose(ball));
    }
    world.pin(ball).map(|()| Held::Linked { ball, was_pinned })
}

/// Drives the balls under the brush outward, or inward if `sign` is negative.
fn stir(world: &mut World, Touch { at, brush }: Touch, sign: f32) -> Result<()> {
    /// In brush radii per frame, and the share of the way to that speed that a frame gives.
    const SPEED: f32 = 0.06;
    const HASTE: f32 = 0.15;
    for id in world.balls_in_circle(at, brush)? {
        let ball = world.ball(id)?;
        let outward = (Vec2::from(ball.position) - at) / brush;
        let heading = if sign > 0.0 {
            2.0 * outward.normalize_or_zero()
        } else {
            -outward
        };
        world.set_velocity(
            id,
            Vec2::from(ball.velocity).lerp(heading * SPEED * brush * world.frame_rate(), HASTE),
        )?;
    }
    Ok(())
}

fn erase(world: &mut World, from: Vec2, Touch { at, brush }: Touch) -> Result<()> {
    let steps = ((from.distance(at) / brush) as usize + 1).min(100);
    for place in (1..=steps).map(|step| from.lerp(at, step as f32 / steps as f32)) {
        world
            .balls_in_circle(place, brush)?
            .into_iter()
            .try_for_each(|ball| world.remove_ball(ball))?;
        let distance = |&[a, b]: &[[f32; 2]; 2]| {
            let offset = place - Vec2::from(a);
            let along = Vec2::from(b) - Vec2::from(a);
            let heading = along.normalize_or_zero();
            offset.distance(heading * offset.dot(heading).clamp(0.0, along.length()))
        };
        let touched = outlines(world).filter(|wall| {
            wall.segments
                .iter()
                .any(|side| distance(side) < brush + wall.radius)
        });
        touched
            .map(|wall| wall.id)
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|wall| world.remove_obstacle(wall))?;
    }
    Ok(())
}
