//! Adding things by the keys of a scene's tables.

use jostle_core::internal::next_ids;
use jostle_core::{BallId, BodyId, ForceId, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{Keys, add_table, fix_ball, force_from_keys, script_counts};
use serde_json::Value;

calls! { simulation;
    // Returns the id of what it has added.
    inner add(kind: &str, keys: &Keys) -> Option<u64> = {
        let id = next_id(simulation, kind);
        add_table(simulation, kind, keys).map(|()| id)
    };
    inner build(kind: &str, keys: &Keys) -> [[u64; 2]; 2] = build(simulation, kind, keys);
    inner fix_ball(ball: BallId, to: &Value) -> BodyId = fix_ball(simulation, ball, to);
    inner set_force(force: ForceId, keys: &Keys) = simulation.world_mut().set_force(force, force_from_keys(keys)?);
}

fn next_id(simulation: &Simulation, kind: &str) -> Option<u64> {
    let next = next_ids(simulation.world());
    let [emitter, drain] = script_counts(simulation);
    match kind {
        "ball" => Some(next.ball),
        "link" => Some(next.link),
        "joint" => Some(next.joint),
        "obstacle" => Some(next.obstacle),
        "force" => Some(next.force),
        "emitter" => Some(emitter as u64),
        "drain" => Some(drain as u64),
        _ => None,
    }
}

/// Returns the ranges of the ids of the new balls and links.
fn build(simulation: &mut Simulation, kind: &str, keys: &Keys) -> Result<[[u64; 2]; 2]> {
    let before = next_ids(simulation.world());
    add_table(simulation, kind, keys)?;
    let after = next_ids(simulation.world());
    Ok([[before.ball, after.ball], [before.link, after.link]])
}
