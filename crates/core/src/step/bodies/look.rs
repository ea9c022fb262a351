//! One look at a piece and something near it: whether they have a contact, and the constraint for that.

use glam::{DVec2, Vec2, Vec3};

use super::blocks::{Constraint, Point};
use super::movers::GROUND;
use super::opponents::{Opponent, Scene};
use super::pieces::MARGIN;
use super::touch::Party;
use crate::model::bodies::PlacedBody;
use crate::model::bodies::figure::Face;
use crate::model::groups::Material;
use crate::model::settings::Container;
use crate::model::walls::segment::Segment;
use crate::model::walls::surface::ONE_WAY_SLOP;
use crate::model::walls::{PlacedObstacle, widen};
use crate::physics::body::manifold::{self, Manifold, Prospect};
use crate::physics::body::soft::Speeds;

/// A manifold serves until its parties have moved by this share of the lesser thickness.
const LIFE: f32 = 0.25;
/// An overlap of this share is only that of resting. Without it, the seams of a floor stop a sliding crate.
const SLOP: f32 = 0.02;

/// A piece and its opponent, as they are now.
pub(super) struct Look<'a> {
    scene: Scene<'a>,
    piece: usize,
    opponent: Opponent,
    pub body: &'a PlacedBody,
    other: Option<&'a PlacedBody>,
    obstacle: Option<&'a PlacedObstacle>,
    pub movers: [u32; 2],
    position: DVec2,
    /// To the other's centre.
    apart: Vec2,
    /// The lesser of the two.
    pub thickness: f32,
}

impl<'a> Look<'a> {
    #[inline]
    pub fn new(scene: Scene<'a>, piece: usize, opponent: Opponent) -> Self {
        let owner = |piece: usize| scene.pieces.list[piece].body as usize;
        let body = &scene.model.bodies.list[owner(piece)];
        let mover = scene.movers.of_body[owner(piece)];
        let mut look = Self {
            scene,
            piece,
            opponent,
            body,
            other: None,
            obstacle: None,
            movers: [mover, GROUND],
            position: scene.movers.position(mover),
            apart: Vec2::ZERO,
            thickness: body.figure.thickness,
        };
        match opponent {
            Opponent::Piece(other) => {
                let index = owner(other as usize);
                let other = &scene.model.bodies.list[index];
                look.other = Some(other);
                look.movers[1] = scene.movers.of_body[index];
                look.apart = (scene.movers.position(look.movers[1]) - look.position).as_vec2();
                look.thickness = look.thickness.min(other.figure.thickness);
            }
            Opponent::Segment { obstacle, .. } => {
                look.obstacle = Some(&scene.model.walls.obstacles[obstacle as usize]);
            }
            Opponent::Side(_) | Opponent::Rim(_) => {}
        }
        look
    }

    pub fn party(&self) -> Party {
        self.opponent.party(self.scene.model, self.scene.pieces)
    }

    /// That of a wall, at an arm of the body.
    #[inline]
    pub fn wall_velocity(&self, arm: Vec2) -> Vec2 {
        let moving = self.obstacle.filter(|obstacle| obstacle.moves());
        moving.map_or(Vec2::ZERO, |obstacle| {
            obstacle
                .velocity_at(self.position + arm.as_dvec2())
                .as_vec2()
        })
    }

    /// No point of a wall near the body moves faster, apart from what it does at the centre.
    pub fn wall_swirl(&self) -> f32 {
        self.obstacle
            .map_or(0.0, |obstacle| obstacle.spin.abs() * self.body.figure.reach)
    }

    /// How far they may move before a manifold has to be found again.
    pub fn life(&self) -> f32 {
        LIFE * self.thickness
    }

    #[inline]
    fn prospect(&self) -> Prospect {
        let Scene { movers, moment, .. } = self.scene;
        let [own, other] = self.movers.map(|mover| movers.rim_velocity(mover));
        let velocity = (other - own).truncate() + self.wall_velocity(Vec2::ZERO);
        let swirl = own.z.abs() + other.z.abs();
        let speed = velocity.abs().element_sum() + swirl + self.wall_swirl();
        Prospect {
            margin: MARGIN * self.thickness + speed * moment.dt,
            travel: velocity * (self.life() / speed).min(moment.left).max(moment.dt),
            slop: SLOP * self.thickness,
        }
    }

    /// The faces of a piece as its body is turned now.
    #[inline]
    fn turned<'b>(&self, piece: usize, mover: u32, buffer: &'b mut Vec<Face>) -> &'b [Face] {
        let turn = self.scene.movers.turn(mover);
        let faces = self.scene.pieces.faces(&self.scene.model.bodies, piece);
        buffer.clear();
        buffer.extend(faces.iter().map(|face| face.turned(turn)));
        buffer
    }

    /// The error is a gap that they have at least.
    #[inline]
    pub fn manifold(&self, [own, others]: &mut [Vec<Face>; 2]) -> Result<Manifold, f32> {
        let faces = self.turned(self.piece, self.movers[0], own);
        let prospect = self.prospect();
        let found = match self.opponent {
            Opponent::Piece(other) => {
                let others = self.turned(other as usize, self.movers[1], others);
                manifold::with_piece(faces, others, self.apart, prospect)
            }
            Opponent::Segment { obstacle, index } => {
                self.with_segment(faces, obstacle, index, prospect)
            }
            Opponent::Side(part) | Opponent::Rim(part) => {
                self.with_container(faces, part as usize, prospect.margin)
            }
        }?;
        if !self.may_touch(&found) {
            return Err(SLOP * self.thickness);
        }
        match self.way_out() {
            None => Ok(found),
            Some(_) if found.gap() > 0.0 => Err(0.0),
            // A push through the middle of the two turns neither much.
            Some(way) => Ok(Manifold::at_point(
                -way,
                0.5 * self.apart,
                -self.body.figure.size,
            )),
        }
    }

    /// The obstacle and the segment that it is up against, unless they are plain.
    #[inline]
    fn special_wall(&self) -> Option<(&PlacedObstacle, Segment)> {
        match (
            self.obstacle.filter(|it| !it.surface.is_plain())?,
            self.opponent,
        ) {
            (wall, Opponent::Segment { obstacle, index }) => {
                Some((wall, self.scene.model.walls.segment(obstacle, index)))
            }
            _ => None,
        }
    }

    /// False if the body is on its way through a one-way wall.
    #[inline]
    fn may_touch(&self, manifold: &Manifold) -> bool {
        self.special_wall()
            .filter(|(wall, _)| wall.surface.one_way.is_some())
            .is_none_or(|(wall, segment)| {
                let is_clear = f64::from(manifold.gap() / self.thickness) > -ONE_WAY_SLOP;
                is_clear && wall.may_push(&segment, -manifold.normal.as_dvec2())
            })
    }

    /// The way that the body goes, if it is passing out of the other.
    #[inline]
    fn way_out(&self) -> Option<Vec2> {
        let crossings = &self.scene.memory.crossings;
        if crossings.is_empty() {
            return None;
        }
        let key = (self.body.id, self.party().whole());
        crossings
            .binary_search_by_key(&key, |&(key, _)| key)
            .ok()
            .map(|at| crossings[at].1)
            .filter(|&way| way != Vec2::ZERO)
    }

    fn with_segment(
        &self,
        faces: &[Face],
        obstacle: u32,
        index: u32,
        prospect: Prospect,
    ) -> Result<Manifold, f32> {
        let walls = &self.scene.model.walls;
        let segment = walls.segment(obstacle, index);
        let since = f64::from(self.scene.moment.in_substep);
        let now = |end: DVec2| {
            end + walls.obstacles[obstacle as usize].velocity_at(end) * since - self.position
        };
        let [start, end] = segment.ends.map(now);
        let Some(along) = (end - start).try_normalize() else {
            return manifold::with_circle(
                faces,
                start.as_vec2(),
                segment.radius as f32,
                prospect.margin,
            );
        };
        // Only the part near the body matters, and it keeps its precision.
        let reach = f64::from(2.0 * (self.body.figure.reach + prospect.margin));
        let [first, last] = [start.dot(along), end.dot(along)];
        let beyond = first.max(-last);
        if beyond >= reach {
            return Err(beyond as f32 - self.body.figure.reach);
        }
        let foot = start - along * first;
        let [first, last] = [first.max(-reach), last.min(reach)];
        let (normal, length) = (-along.perp().as_vec2(), (last - first) as f32);
        let sides = [(first, normal), (last, -normal)].map(|(at, normal)| Face {
            start: (foot + along * at).as_vec2(),
            normal,
            length,
        });
        // What was cut off may be nearer, after enough travel.
        manifold::with_piece(faces, &sides, Vec2::ZERO, prospect)
            .map_err(|gap| gap.min(0.5 * reach as f32))
    }

    fn with_container(&self, faces: &[Face], part: usize, margin: f32) -> Result<Manifold, f32> {
        match self.scene.model.walls.container {
            None => Err(f32::MAX),
            Some(Container::Box { min, max }) => {
                let axis = Vec2::AXES[part % 2];
                let (normal, corner) = if part < 2 { (-axis, min) } else { (axis, max) };
                let distance = (widen(corner) - self.position).dot(normal.as_dvec2());
                manifold::with_plane(faces, normal, distance as f32, margin)
            }
            Some(Container::Circle { center, radius }) => {
                let corner = faces[part].start;
                let outward = self.position + corner.as_dvec2() - widen(center);
                let gap = (f64::from(radius) - outward.length()) as f32;
                let normal = outward.normalize_or(DVec2::NEG_Y).as_vec2();
                if gap > margin {
                    Err(gap)
                } else {
                    Ok(Manifold::at_point(normal, corner, gap))
                }
            }
        }
    }

    fn material(&self) -> Material {
        let groups = &self.scene.model.groups;
        let own = groups.material(self.body.group);
        match (self.other, self.obstacle) {
            _ if self.way_out().is_some() => Material::default(),
            (Some(other), _) if other.group != self.body.group => {
                own.mixed(groups.material(other.group))
            }
            (_, Some(obstacle)) => own.overridden(obstacle.friction, obstacle.restitution),
            _ => own,
        }
    }

    /// With no load yet.
    #[inline]
    pub fn constraint(&self, manifold: &Manifold) -> Constraint<f32> {
        let Scene {
            model,
            movers,
            moment,
            ..
        } = self.scene;
        let Manifold {
            normal,
            points,
            gaps,
        } = *manifold;
        let weights = self.movers.map(|mover| movers.weights[mover as usize]);
        let levers = |point: Vec2, way: Vec2| {
            [
                point.perp_dot(way) * weights[0].per_gyration,
                (point - self.apart).perp_dot(way) * weights[1].per_gyration,
            ]
        };
        // What a push with one pair of levers does to the speed with another.
        let response = |a: [f32; 2], b: [f32; 2]| {
            weights[0].linear * (1.0 + a[0] * b[0]) + weights[1].linear * (1.0 + a[1] * b[1])
        };
        let relative = |[own, other]: [Vec3; 2], lever: [f32; 2]| {
            (other - own).truncate().dot(normal) + (other.z * lever[1] - own.z * lever[0])
        };
        let velocities = self.movers.map(|mover| movers.velocity(mover));
        let travels = self.movers.map(|mover| movers.travel(mover));
        let both = points.map(|point| levers(point, normal));
        let point = |index: usize| {
            let lever = both[index];
            let mass = 1.0 / response(lever, lever);
            let wall_speed = self.wall_velocity(points[index]).dot(normal);
            Point {
                lever,
                mass,
                coupling: response(both[0], both[1]) * mass,
                gap: gaps[index],
                first_gap: gaps[index] - relative(travels, lever) - wall_speed * moment.elapsed,
                wall_speed,
                closing: -(relative(velocities, lever) + wall_speed),
                ..Point::default()
            }
        };
        let deeper = points[usize::from(gaps[1] < gaps[0])];
        let slide_lever = levers(deeper, normal.perp());
        let material = self.material();
        let belt = self
            .special_wall()
            .map(|(wall, segment)| wall.belt_velocity(&segment, -normal.as_dvec2()));
        let belt = belt.unwrap_or_default().as_vec2();
        let size = self
            .other
            .map_or(f32::MAX, |other| other.figure.size)
            .min(self.body.figure.size);
        let speeds = Speeds::new(size, moment.gravity, model.settings.frame_rate);
        Constraint {
            normal: normal.into(),
            weight: weights.map(|weights| weights.linear),
            points: [point(0), point(1)],
            slide_lever,
            slide_mass: 1.0 / response(slide_lever, slide_lever),
            wall_sliding: (self.wall_velocity(deeper) + belt).dot(normal.perp()),
            friction: material.friction,
            restitution: material.restitution,
            kick: self.obstacle.map_or(0.0, |obstacle| obstacle.kick),
            recovery: speeds.recovery,
            slowest: speeds.slowest,
            ..Constraint::default()
        }
    }
}
