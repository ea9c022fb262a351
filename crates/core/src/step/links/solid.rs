//! The contacts of solid links. They are found once in a substep, and act in each of its passes.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use glam::{Vec2, Vec4};

use super::candidates::Candidates;
use super::nodes::Nodes;
use super::probe::{Other, Probe, Touch};
use crate::base::ids::LinkId;
use crate::base::parallel::Workers;
use crate::base::transpose::Quad;
use crate::model::Model;
use crate::model::event::{Impact, Target};
use crate::model::groups::Material;
use crate::model::links::Links;
use crate::neighbours::Neighbours;
use crate::physics::link::{NodeMotion, add_velocity, travel_of, velocity_of};
use crate::physics::solid_link::Approach;
use crate::physics::spin::Spin;
use crate::physics::strike;
use crate::step::report::{Observations, wall_target};
use crate::step::substep::Listening;
use crate::step::supports::Support;

const LINKS_PER_TASK: usize = 64;
const CONTACTS_PER_TASK: usize = 1024;

#[derive(Clone, Copy, Debug)]
struct SolidContact {
    /// The link's two, and that of what it touches.
    nodes: [u32; 3],
    link: LinkId,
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
            let slowest = strike::slowest(gravity, self.approach.size);
            let rebound = self
                .approach
                .rebound(speed, self.material.restitution, slowest);
            if rebound > 0.0 {
                self.push = self.push.max(speed + rebound);
            }
        }
        self.sliding = velocity.dot(self.approach.normal.perp());
    }
}

/// One thread's share of the looking around.
#[derive(Clone, Debug, Default)]
struct ProbeTask {
    candidates: Candidates,
    runs: Vec<Range<usize>>,
    found: Vec<Touch>,
}

impl ProbeTask {
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        neighbours: &Neighbours,
        links: &[usize],
        dt: f32,
    ) {
        self.found.clear();
        self.candidates.check(model, neighbours, dt);
        for (index, &link) in links.iter().enumerate() {
            let candidates = self.candidates.of(index);
            if candidates.is_some_and(<[_]>::is_empty) && model.walls.obstacles.is_empty() {
                continue;
            }
            let probe = Probe::new(model, link, dt);
            probe.find(
                simd,
                neighbours,
                candidates,
                &mut self.runs,
                &mut self.found,
            );
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct SolidLinks {
    /// Their indices among all links.
    links: Vec<usize>,
    searches: Vec<ProbeTask>,
    /// The counts of sorts and of vacated rows for which their candidates hold.
    listed_for: Option<(u64, usize)>,
    contacts: Vec<SolidContact>,
    /// Those that push in this pass.
    pushing: Vec<u32>,
    /// For each node, its shares of those. Zero between passes.
    shares: Vec<f32>,
    /// Of the last substep, as a share of the smaller diameter.
    pub worst_overlap: f32,
}

impl SolidLinks {
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn list(&mut self, links: &Links) {
        self.links.clear();
        self.links.extend(
            links
                .enumerate()
                .filter(|(_, link)| link.spec.solid)
                .map(|(index, _)| index),
        );
        self.worst_overlap = 0.0;
    }

    /// Call it when any link has changed, since that can decide what passes through these.
    pub fn forget_candidates(&mut self) {
        self.listed_for = None;
    }

    /// Finds what they may touch within `dt`.
    pub fn probe(&mut self, model: &Model, neighbours: &Neighbours, dt: f32, workers: Workers) {
        self.searches.resize_with(
            self.links.len().div_ceil(LINKS_PER_TASK),
            ProbeTask::default,
        );
        let layout = Some((neighbours.sorts, model.balls.vacated));
        let is_stale = std::mem::replace(&mut self.listed_for, layout) != layout;
        workers.each(&mut self.searches[..], |task, search| {
            let links = &self.links[task * LINKS_PER_TASK..];
            let links = &links[..links.len().min(LINKS_PER_TASK)];
            if is_stale {
                search.candidates.refill(model, neighbours, links);
            }
            dispatch!(workers.instructions.0, simd => {
                search.run(simd, model, neighbours, links, dt)
            });
        });
    }

    /// In place of that, in a world where nothing moves.
    pub fn forget_touches(&mut self) {
        self.searches
            .iter_mut()
            .for_each(|search| search.found.clear());
    }

    fn touches(&self) -> impl Iterator<Item = &Touch> {
        self.searches.iter().flat_map(|search| &search.found)
    }

    /// The row of each ball that was found, with that of its link's first end.
    pub fn touching_rows(&self, model: &Model) -> impl Iterator<Item = [usize; 2]> {
        self.touches().filter_map(|touch| match touch.other {
            Other::Ball(row) => Some([row, model.balls.directory.row(touch.ends[0])]),
            Other::Corner { .. } => None,
        })
    }

    /// Where only one side of a touch sleeps, wakes it. Returns whether it woke any.
    pub fn wake_touched(&self, model: &mut Model) -> bool {
        let mut any = false;
        for touch in self.touches() {
            let end = model.balls.directory.row(touch.ends[0]);
            let is_asleep = |row: usize| model.balls.columns.is_asleep(row);
            let sleeper = match touch.other {
                Other::Ball(row) if is_asleep(row) && !is_asleep(end) => row,
                Other::Ball(row) if is_asleep(end) && !is_asleep(row) => end,
                Other::Corner { velocity, .. } if is_asleep(end) && velocity != Vec2::ZERO => end,
                _ => continue,
            };
            model.wake(sleeper);
            any = true;
        }
        any
    }

    /// Adds what the links that are awake may touch to the nodes, as guests.
    pub fn list_contacts(&mut self, model: &Model, nodes: &mut Nodes) {
        self.contacts.clear();
        for &Touch {
            link,
            ends,
            other,
            approach,
            material,
            ..
        } in self.searches.iter().flat_map(|search| &search.found)
        {
            let [a, b] = ends.map(|slot| nodes.of_linked(slot));
            if nodes.balls[a].is_asleep {
                continue;
            }
            let (other, obstacle) = match other {
                Other::Ball(row) => (nodes.add_guest(model, row), None),
                Other::Corner { obstacle, velocity } => {
                    (nodes.add_corner(velocity), Some(obstacle))
                }
            };
            let mut contact = SolidContact {
                nodes: [a, b, other].map(|node| node as u32),
                link,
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

    /// After the last pass.
    pub fn report(
        &mut self,
        model: &Model,
        nodes: &Nodes,
        listening: Listening,
        observations: &mut Observations,
    ) {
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

    pub fn cramped_at_birth(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        workers: Workers,
    ) -> Vec<(usize, f32)> {
        let columns = &model.balls.columns;
        let is_newborn = |slot: u32| columns.is_newborn(model.balls.directory.row(slot));
        self.probe(model, neighbours, 0.0, workers);
        let cramped = |touch: &Touch| match touch.other {
            Other::Ball(row)
                if columns.is_newborn(row) || touch.ends.into_iter().any(is_newborn) =>
            {
                Some((row, columns.contact_radius[row] + touch.approach.gap))
            }
            _ => None,
        };
        self.touches().filter_map(cramped).collect()
    }
}
