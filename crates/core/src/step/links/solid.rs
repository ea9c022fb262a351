//! The contacts of solid links. They are found once in a substep, and act in each of its passes.

use glam::{Vec2, Vec4};

use super::memory::{ContactKey, Memories};
use super::nodes::Nodes;
use super::probe::{Other, Touch};
use crate::base::ids::LinkId;
use crate::base::parallel::Workers;
use crate::base::transpose::Quad;
use crate::model::Model;
use crate::model::event::{Impact, Target};
use crate::model::groups::Material;
use crate::notes::Notes;
use crate::physics::link::{NodeMotion, add_velocity, travel_of, velocity_of};
use crate::physics::solid_link::{Approach, Memory};
use crate::physics::spin::Spin;
use crate::step::report::{Observations, wall_target};
use crate::step::substep::Substep;
use crate::step::supports::Support;

const CONTACTS_PER_TASK: usize = 1024;

#[derive(Clone, Copy, Debug)]
struct SolidContact {
    /// The link's two, and that of what it touches.
    nodes: [u32; 3],
    link: LinkId,
    /// `None` if it has nothing to remember.
    key: Option<ContactKey>,
    memory: Memory,
    /// The sliding that friction aims to undo.
    creeping: f32,
    approach: Approach,
    material: Material,
    obstacle: Option<u32>,
    /// The relative travel when the substep began.
    travel_before: Vec2,
    /// In this pass: what it asks of the relative velocity along its normal, and that velocity across it.
    push: f32,
    sliding: f32,
    /// In this substep so far.
    impulse: Vec2,
    pushed: f32,
}

impl SolidContact {
    /// Each node, with its signed share of the impulse.
    #[inline(always)]
    fn shares(&self) -> [(usize, f32); 3] {
        let [a, b, other] = self.nodes;
        [
            (a as usize, self.approach.along - 1.0),
            (b as usize, -self.approach.along),
            (other as usize, 1.0),
        ]
    }

    /// The motion of what it touches, relative to the link there.
    #[inline(always)]
    fn relative(&self, motion: &[NodeMotion]) -> NodeMotion {
        let [a, b, other] = self.shares();
        let part = |(node, share): (usize, f32)| Vec4::from(motion[node].0) * share;
        Quad((part(a) + part(b) + part(other)).into())
    }

    #[inline(always)]
    fn find_change(&mut self, motion: &[NodeMotion], dt: f32, gravity: f32) {
        let relative = self.relative(motion);
        let velocity = velocity_of(&relative);
        self.push = self
            .approach
            .push(travel_of(&relative) - self.travel_before, velocity, dt);
        if self.push > 0.0 && self.material.restitution > 0.0 && self.impulse == Vec2::ZERO {
            let speed = -velocity.dot(self.approach.normal);
            let rebound = self
                .approach
                .rebound(speed, self.material.restitution, gravity);
            if rebound > 0.0 {
                self.push = self.push.max(speed + rebound);
            }
        }
        self.sliding = velocity.dot(self.approach.normal.perp()) + self.creeping;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct SolidLinks {
    contacts: Vec<SolidContact>,
    pub memories: Memories,
    /// Those that push in this pass.
    pushing: Vec<u32>,
    /// For each node, its shares of those. Zero between passes.
    shares: Vec<f32>,
    /// Of the last substep, as a share of the smaller diameter.
    pub worst_overlap: f32,
}

impl SolidLinks {
    /// Adds what the links that are awake may touch to the nodes, as guests.
    pub fn list_contacts(
        &mut self,
        model: &Model,
        notes: &Notes,
        touches: impl Iterator<Item = Touch>,
        nodes: &mut Nodes,
        dt: f32,
    ) {
        self.contacts.clear();

        for touch in touches {
            let Touch {
                link,
                ends,
                other,
                mut approach,
                material,
                order,
            } = touch;
            let [a, b] = ends.map(|slot| nodes.of_linked(slot));
            if nodes.balls[a].is_asleep {
                continue;
            }
            let key = match other {
                Other::Corner { .. } => Some([link.0, order[0] as u64, order[1] as u64]),
                Other::Ball(_) if material.friction == 0.0 => None,
                Other::Ball(row) => Some([link.0, 0, model.balls.details(row).id.0]),
            };
            let memory = key.and_then(|key| self.memories.find(key));
            let memory = memory.unwrap_or_else(|| match other {
                Other::Corner { .. } => Memory::of_new_corner(&approach),
                Other::Ball(_) => Memory::default(),
            });
            let memory = approach.recall(memory, dt, model.settings.frame_rate);
            let (other, obstacle) = match other {
                Other::Ball(row) => (nodes.add_guest(model, notes, row), None),
                Other::Corner { obstacle, velocity } => {
                    (nodes.add_corner(velocity), Some(obstacle))
                }
            };
            let mut contact = SolidContact {
                nodes: [a, b, other].map(|node| node as u32),
                link,
                key,
                memory,
                creeping: memory.creeping(dt),
                pushed: 0.0,
                approach,
                material,
                obstacle,
                travel_before: Vec2::ZERO,
                push: 0.0,
                sliding: 0.0,
                impulse: Vec2::ZERO,
            };
            contact.travel_before = travel_of(&contact.relative(&nodes.motion));
            self.contacts.push(contact);
        }
        self.shares.resize(nodes.balls.len(), 0.0);
    }

    /// One pass. All contacts act on the same state, so each gets only its share of a node's mass.
    pub fn push(&mut self, nodes: &mut Nodes, dt: f32, gravity: f32, workers: Workers) {
        let Nodes {
            motion,
            columns,
            extras,
            ..
        } = nodes;
        workers.each_run(
            self.contacts.len(),
            CONTACTS_PER_TASK,
            &mut self.contacts[..],
            |_, contacts| {
                contacts
                    .iter_mut()
                    .for_each(|contact| contact.find_change(motion, dt, gravity));
            },
        );
        self.pushing.clear();
        for (contact, index) in self
            .contacts
            .iter()
            .zip(0..)
            .filter(|(contact, _)| contact.push > 0.0)
        {
            self.pushing.push(index);
            for (node, share) in contact.shares() {
                self.shares[node] += share.abs();
            }
        }
        for &index in &self.pushing {
            let contact = &mut self.contacts[index as usize];
            let [a, b, other] = contact
                .shares()
                .map(|(node, share)| share.abs() * self.shares[node] * columns.inverse_mass[node]);
            let weight = a + b + other;
            if weight == 0.0 {
                continue;
            }
            let disc = contact.nodes[2] as usize;
            let sharers = self.shares[disc];
            let spin = Spin {
                surface_speed: extras[disc].surface_speed,
                ease: (extras[disc].turn_weight * sharers / weight).into(),
            };
            let [along, turned] = spin.rub(
                contact.sliding.into(),
                0.0,
                contact.push.into(),
                contact.material,
            );
            extras[disc].surface_speed += turned / f64::from(sharers);
            let normal = contact.approach.normal;
            let impulse = (normal * contact.push + normal.perp() * along as f32) / weight;
            contact.impulse += impulse;
            contact.pushed += contact.push;
            for (node, share) in contact.shares() {
                add_velocity(
                    &mut motion[node],
                    impulse * (share * columns.inverse_mass[node]),
                );
            }
        }
        for &index in &self.pushing {
            for node in self.contacts[index as usize].nodes {
                self.shares[node as usize] = 0.0;
            }
        }
    }

    fn remember(&mut self, nodes: &Nodes, dt: f32) {
        self.memories
            .refill(self.contacts.iter().filter_map(|contact| {
                let key = contact.key?;
                let travel = travel_of(&contact.relative(&nodes.motion)) - contact.travel_before;
                let turning = nodes.extras[contact.nodes[2] as usize].surface_speed as f32;
                let slip = travel.dot(contact.approach.normal.perp()) - turning * dt;
                let limit = contact.pushed * contact.material.friction;
                Some((key, contact.memory.slipped(slip, limit, dt)))
            }));
    }

    /// After the last pass.
    pub fn report(
        &mut self,
        model: &Model,
        nodes: &Nodes,
        substep: &Substep,
        observations: &mut Observations,
    ) {
        self.remember(nodes, substep.dt);
        let listening = substep.listening();
        self.worst_overlap = 0.0;
        for contact in self
            .contacts
            .iter()
            .filter(|contact| contact.impulse != Vec2::ZERO)
        {
            self.worst_overlap = self
                .worst_overlap
                .max(-0.5 * contact.approach.gap / contact.approach.size);
            let Approach {
                along,
                normal,
                closing,
                thickness,
                ..
            } = contact.approach;
            let [a, b, disc] = contact.nodes.map(|node| node as usize);
            let point = nodes.position(a).lerp(nodes.position(b), along.into())
                + (normal * thickness).as_dvec2();
            let id = |node: usize| model.balls.directory.details(nodes.balls[node].slot).id;
            if listening.keeps_supports {
                observations.supports.push(match contact.obstacle {
                    Some(_) => Support {
                        ball: id(a),
                        target: wall_target(&model.walls, contact.obstacle),
                        point,
                        normal: Vec2::ZERO,
                        force: -contact.impulse,
                    },
                    None => Support {
                        ball: id(disc),
                        target: Target::Link(contact.link),
                        point,
                        normal,
                        force: contact.impulse,
                    },
                });
            }
            if let Some(obstacle) = contact.obstacle {
                observations.push_obstacle(obstacle, contact.impulse.as_dvec2(), point);
            } else if listening
                .impact_threshold
                .is_some_and(|threshold| closing >= threshold && closing > 0.0)
            {
                observations.impacts.push(Impact {
                    ball: id(disc),
                    target: Target::Link(contact.link),
                    speed: closing,
                    point: point.as_vec2(),
                    normal,
                    impulse: contact.impulse.dot(normal),
                });
            }
        }
    }
}
