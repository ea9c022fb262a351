//! The pressure in each ring, pass by pass.

use super::nodes::Nodes;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::physics::link::{add_velocity, velocity_of};
use crate::physics::recovery::RECOVERY_FRAMES;
use crate::physics::ring::{self, Corner};

/// Fewer rings than this are not worth other threads.
const PARALLEL_RINGS: usize = 64;

#[derive(Clone, Debug)]
struct RingNodes {
    nodes: Vec<usize>,
    corners: Vec<Corner>,
    pressure: f32,
}

/// In the order of the model's.
#[derive(Clone, Debug, Default)]
pub(super) struct Rings(Vec<RingNodes>);

impl Rings {
    pub fn list(&mut self, model: &Model, nodes: &mut Nodes) {
        self.0.clear();
        for ring in &model.links.rings {
            let members: Vec<usize> = ring
                .slots
                .iter()
                .map(|&slot| nodes.add_linked(slot))
                .collect();
            members
                .iter()
                .for_each(|&node| nodes.extras[node].is_in_ring = true);
            self.0.push(RingNodes {
                corners: vec![Corner::default(); members.len()],
                nodes: members,
                pressure: 0.0,
            });
        }
    }

    pub fn nodes(&self, ring: usize) -> &[usize] {
        &self.0[ring].nodes
    }

    pub fn inflate(&mut self, model: &Model, nodes: &mut Nodes, dt: f32, workers: Workers) {
        let most = f64::from(dt * model.settings.frame_rate / RECOVERY_FRAMES);
        workers
            .parallel_if(self.0.len() >= PARALLEL_RINGS)
            .each(&mut self.0[..], |index, ring| {
                if nodes.balls[ring.nodes[0]].is_asleep {
                    return ring.pressure = 0.0;
                }
                for (corner, &node) in ring.corners.iter_mut().zip(&ring.nodes) {
                    corner.position = nodes.position(node);
                    corner.velocity = velocity_of(&nodes.motion[node]);
                    corner.inverse_mass = nodes.columns.inverse_mass[node];
                }
                ring.pressure = ring::pressure(
                    &mut ring.corners,
                    model.links.rings[index].area.into(),
                    most,
                    dt,
                );
            });
        for ring in self.0.iter().filter(|ring| ring.pressure != 0.0) {
            for (corner, &node) in ring.corners.iter().zip(&ring.nodes) {
                add_velocity(
                    &mut nodes.motion[node],
                    corner.outward * (ring.pressure * corner.inverse_mass),
                );
            }
        }
    }
}
