use super::World;
use crate::base::error::Result;
use crate::notes::Notes;

use crate::model::Model;
use crate::model::balls::Ball;
use crate::model::event::Target;
use crate::model::joints::JointKind;
use crate::model::links::LinkKind;
use crate::model::walls::widen;
use crate::neighbours::Neighbours;

/// How deep the balls are in each other. Depths are shares of the smaller ball's diameter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// Pairs of balls that overlap, leaving out those that are meant to.
    pub contacts: usize,
    /// Their mean depth.
    pub mean: f32,
    /// Their greatest depth.
    pub worst: f32,
}

/// The energy of the free balls and the bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Energy {
    /// That of their motion and their spin.
    pub kinetic: f64,
    /// That of gravity, which is zero at the origin, and that stored in springs.
    pub potential: f64,
}

impl World {
    /// Measures the overlap now. It costs about as much as a step.
    ///
    /// # Errors
    /// As for [`step`](Self::step), if thousands of balls share one point.
    pub fn overlap(&self) -> Result<Overlap> {
        // Whole numbers add up alike in any order.
        const UNIT: f64 = (1u64 << 40) as f64;
        let mut overlap = Overlap::default();
        let mut total = 0;
        self.visit_contacts(|_, _, depth| {
            overlap.contacts += 1;
            overlap.worst = overlap.worst.max(depth);
            total += u128::from((f64::from(depth) * UNIT) as u64);
        })?;
        Ok(Overlap {
            mean: (total as f64 / UNIT / overlap.contacts.max(1) as f64) as f32,
            ..overlap
        })
    }

    /// Visits each overlapping pair that the broadphase finds, with the model that its rows belong to.
    pub(super) fn visit_contacts(
        &self,
        mut visit: impl FnMut(&Model, [usize; 2], f32),
    ) -> Result<()> {
        self.with_lists(|model, neighbours| {
            let columns = &model.balls.columns;
            let is_solid = |&rows: &[usize; 2]| {
                rows.iter().all(|&row| columns.collides(row)) && !model.are_drops(rows)
            };
            for [a, b] in neighbours.pairs(model, self.one_thread()).filter(is_solid) {
                let first = f64::from(columns.radius[a] * columns.core(a));
                let second = f64::from(columns.radius[b] * columns.core(b));
                let distance = columns
                    .exact_position(a)
                    .distance(columns.exact_position(b));
                let depth = first + second - distance;
                if depth > 0.0 {
                    visit(model, [a, b], (0.5 * depth / first.min(second)) as f32);
                }
            }
        })
    }

    /// Lends neighbour lists that are current, with the model that their rows belong to.
    pub(super) fn with_lists(&self, read: impl FnOnce(&Model, &Neighbours)) -> Result<()> {
        let edits = &self.model.edits;
        let neighbours = &self.solver.neighbours;
        if neighbours.is_current(edits) && !edits.has_balls() && !neighbours.is_crowded(&self.model)
        {
            read(&self.model, neighbours);
        } else {
            // Listing the pairs in place would move the anchors, and measuring must not change what happens next.
            let (model, neighbours) = self.listed_copy()?;
            read(&model, &neighbours);
        }
        Ok(())
    }

    /// Only what a search needs, with its lists.
    fn listed_copy(&self) -> Result<(Model, Neighbours)> {
        let Model {
            settings,
            balls,
            links,
            bodies,
            joints,
            groups,
            ..
        } = &self.model;
        let mut model = Model {
            settings: *settings,
            balls: balls.clone(),
            links: links.clone(),
            bodies: bodies.clone(),
            joints: joints.clone(),
            groups: groups.clone(),
            ..Model::default()
        };
        let mut neighbours = Neighbours::default();
        neighbours.rebuild(
            &mut model,
            &mut Notes::default(),
            self.one_thread(),
            &mut |_| {},
        )?;
        Ok((model, neighbours))
    }

    /// Measures the energy now.
    pub fn energy(&self) -> Energy {
        let mut energy = Energy::default();
        let gravity = widen(self.model.settings.gravity);
        let gravity_of = |group: u8| gravity * f64::from(self.model.groups.gravity_scale(group));
        for body in self.model.bodies.iter() {
            let speeds = body.velocity.extend(body.spin * body.gyration).as_dvec3();
            energy.kinetic += 0.5 * f64::from(body.mass) * speeds.length_squared();
            energy.potential -= f64::from(body.mass) * gravity_of(body.group).dot(body.position);
        }
        let is_loose =
            |ball: &Ball| !ball.pinned && self.model.body_of(Target::Ball(ball.id)).is_none();
        for ball in self.balls().filter(is_loose) {
            energy.kinetic += 0.5 * f64::from(ball.mass) * widen(ball.velocity).length_squared();
            energy.potential -=
                f64::from(ball.mass) * gravity_of(ball.group.0 as u8).dot(widen(ball.position));
        }
        for ball in self
            .balls()
            .filter(|ball| ball.spin != 0.0 && self.model.body_of(Target::Ball(ball.id)).is_none())
        {
            let surface_speed = f64::from(ball.spin) * f64::from(ball.radius);
            energy.kinetic += 0.25 * f64::from(ball.mass) * surface_speed * surface_speed;
        }
        for spring in self
            .model
            .links
            .iter()
            .filter(|link| link.spec.kind == LinkKind::Spring)
        {
            let [a, b] = self.end_positions(spring.ends);
            let extension = a.distance(b) - f64::from(spring.length);
            energy.potential += 0.5 * f64::from(spring.spec.stiffness) * extension * extension;
        }
        for (joint, placed) in self.joints().zip(self.model.joints.all.values()) {
            let extension = f64::from(if joint.kind == JointKind::Hinge {
                joint.angle
            } else {
                joint.travel
            });
            let [stiffness, _] = placed.spec.spring.unwrap_or_default();
            energy.potential += 0.5 * f64::from(stiffness) * extension * extension;
        }
        energy
    }

    /// A fingerprint of every ball's id, position, velocity, angle and spin, and of which links are left.
    /// It is comparable within one release.
    pub fn state_hash(&self) -> u64 {
        let pair = |[x, y]: [f32; 2]| u64::from(x.to_bits()) << 32 | u64::from(y.to_bits());
        let balls = self
            .balls()
            .flat_map(|ball| [ball.id.0, pair(ball.position), pair(ball.velocity)]);
        let any_turns = !self.model.balls.columns.spin.is_empty();
        let turning = self
            .balls()
            .take_while(|_| any_turns)
            .map(|ball| pair([ball.angle, ball.spin]))
            .filter(|&bits| bits != 0);
        let words = balls
            .chain(turning)
            .chain(self.model.links.with_sides().map(|link| link.id.0));
        words.fold(0, |hash: u64, word| {
            (hash.rotate_left(23) ^ word)
                .wrapping_add(1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }
}
