//! A body of rods bounces off a wall as a whole. Left to itself, only the ball that hit would, and the rods would stop it.
//!
//! The change of velocities that stops the body dead against the wall is found by relaxation, then applied 1 + e times.

use glam::DVec2;

use super::mover::WallMeetings;
use super::nodes::Nodes;
use crate::base::order::Order;
use crate::model::Model;
use crate::model::links::LinkKind;
use crate::physics::link::{add_velocity, velocity_of};
use crate::physics::wall::WallContact;
use crate::step::report::Observations;

/// A body of more balls than this is not rigid over the time of a bounce.
const MOST_BALLS: usize = 256;
const MOST_SWEEPS: usize = 64;
/// Relaxation stops once no speed is wrong by this share of the blow's.
const CLOSE_ENOUGH: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
struct Member {
    node: usize,
    inverse_mass: f64,
    /// Before the wall acted, and once the body has been stopped.
    arriving: DVec2,
    stopped: DVec2,
}

#[derive(Clone, Copy, Debug)]
struct Hit {
    member: usize,
    contact: WallContact,
    impulse: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bouncer {
    /// By slot.
    waiting: Vec<(u32, WallContact)>,
    members: Vec<Member>,
    /// Two members, and the direction from the first to the second.
    rods: Vec<([usize; 2], DVec2)>,
    hits: Vec<Hit>,
}

impl Bouncer {
    /// Spreads the bounces of this pass over their bodies.
    pub fn spread(
        &mut self,
        meetings: &mut [WallMeetings],
        model: &Model,
        nodes: &mut Nodes,
        observations: &mut Observations,
    ) {
        for meetings in meetings.iter_mut().filter(|it| !it.bounces.is_empty()) {
            self.waiting.append(&mut meetings.bounces);
        }
        self.waiting.order_stably_by_key(|&(slot, _)| slot);
        while let Some(&(slot, _)) = self.waiting.last() {
            let is_small = self.find_body(model, nodes, slot);
            self.take_hits(nodes);
            if is_small && !self.rods.is_empty() {
                self.stop_dead();
                self.rebound(nodes, observations);
            }
        }
    }

    /// Returns whether it found all of it.
    fn find_body(&mut self, model: &Model, nodes: &Nodes, slot: u32) -> bool {
        self.members.clear();
        self.rods.clear();
        self.member(nodes, slot);
        let mut next = 0;
        while let Some(&Member {
            node, inverse_mass, ..
        }) = self.members.get(next)
        {
            let rods = model
                .links
                .of(nodes.balls[node].slot)
                .filter(|&(link, _)| model.links.records[link].spec.kind == LinkKind::Rod);
            // A pin passes nothing on.
            for (_, other_slot) in rods.take_while(|_| inverse_mass > 0.0) {
                let other = self.member(nodes, other_slot);
                if self.members.len() > MOST_BALLS {
                    return false;
                }
                if other > next || self.members[other].inverse_mass == 0.0 {
                    let direction = (nodes.position(self.members[other].node)
                        - nodes.position(node))
                    .normalize_or_zero();
                    self.rods.push(([next, other], direction));
                }
            }
            next += 1;
        }
        true
    }

    fn member(&mut self, nodes: &Nodes, slot: u32) -> usize {
        let node = nodes.of_linked(slot);
        self.members
            .iter()
            .position(|member| member.node == node)
            .unwrap_or_else(|| {
                let velocity = velocity_of(&nodes.motion[node]).as_dvec2();
                self.members.push(Member {
                    node,
                    inverse_mass: nodes.columns.inverse_mass[node].into(),
                    arriving: velocity,
                    stopped: velocity,
                });
                self.members.len() - 1
            })
    }

    /// Takes the body's bounces from those that wait, and undoes them.
    fn take_hits(&mut self, nodes: &Nodes) {
        self.hits.clear();
        self.waiting.retain(|&(slot, contact)| {
            let Some(index) = self
                .members
                .iter()
                .position(|member| nodes.balls[member.node].slot == slot)
            else {
                return true;
            };
            let member = &mut self.members[index];
            member.arriving -= contact
                .velocity_change
                .project_onto_normalized(contact.normal);
            member.stopped = member.arriving;
            self.hits.push(Hit {
                member: index,
                contact,
                impulse: 0.0,
            });
            false
        });
    }

    fn stop_dead(&mut self) {
        let members = &mut self.members;
        let blow = self
            .hits
            .iter()
            .map(|hit| hit.contact.closing_speed)
            .fold(0.0, f64::max);
        for _ in 0..MOST_SWEEPS {
            let mut worst: f64 = 0.0;
            for &([a, b], direction) in &self.rods {
                let parting = (members[b].stopped - members[a].stopped).dot(direction);
                let [first, second] = [a, b].map(|end| members[end].inverse_mass);
                let impulse = direction * (parting / (first + second));
                members[a].stopped += impulse * first;
                members[b].stopped -= impulse * second;
                worst = worst.max(parting.abs());
            }
            for hit in &mut self.hits {
                let member = &mut members[hit.member];
                let closing = (hit.contact.wall_velocity - member.stopped).dot(hit.contact.normal);
                let more = (closing / member.inverse_mass).max(-hit.impulse);
                hit.impulse += more;
                member.stopped += hit.contact.normal * (more * member.inverse_mass);
                worst = worst.max(more.abs() * member.inverse_mass);
            }
            if worst < CLOSE_ENOUGH * blow {
                break;
            }
        }
    }

    fn rebound(&self, nodes: &mut Nodes, observations: &mut Observations) {
        let wall = self.hits[0].contact;
        let free = self
            .members
            .iter()
            .filter(|member| member.inverse_mass > 0.0);
        let mut work = 0.0;
        let mut size = 0.0;
        for member in free.clone() {
            let change = member.stopped - member.arriving;
            work += (wall.wall_velocity - member.arriving).dot(change) / member.inverse_mass;
            size += change.length_squared() / member.inverse_mass;
        }
        // Any more would gain energy, in the wall's frame.
        let times = (1.0 + f64::from(wall.restitution))
            .min(2.0 * work / size)
            .max(1.0);
        for member in free {
            let motion = &mut nodes.motion[member.node];
            let change = (member.arriving + (member.stopped - member.arriving) * times).as_vec2()
                - velocity_of(motion);
            add_velocity(motion, change);
            let velocity = nodes.columns.velocity(member.node) + change;
            nodes.columns.view_mut().set_velocity(member.node, velocity);
        }
        for hit in &self.hits {
            let reported = hit.contact.velocity_change.dot(hit.contact.normal)
                / self.members[hit.member].inverse_mass;
            if let Some(obstacle) = hit.contact.obstacle {
                observations.push_obstacle(
                    obstacle,
                    hit.contact.normal * (reported - hit.impulse * times),
                    hit.contact.point,
                );
            }
        }
    }
}
