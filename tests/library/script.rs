use jostle::{Action, EmitterDef, ObstacleDef, Simulation};

use crate::*;

fn play(simulation: &mut Simulation, frames: usize) {
    (0..frames).for_each(|_| simulation.step().unwrap());
}

#[test]
fn an_emitter_keeps_its_rate_at_any_frame_rate_and_stops_at_its_total() {
    for frame_rate in [30, 60, 240] {
        let mut simulation = Simulation::new(weightless());
        simulation
            .world_mut()
            .set_frame_rate(frame_rate as f32)
            .unwrap();
        let tap = simulation
            .add_emitter(
                EmitterDef::new([0.0; 2], 50.0)
                    .with_speed(80.0)
                    .with_total(130),
            )
            .unwrap();
        play(&mut simulation, 2 * frame_rate);
        assert_eq!(simulation.emitted(tap).unwrap(), 100);
        play(&mut simulation, 2 * frame_rate);
        assert_eq!(
            (
                simulation.world().ball_count(),
                simulation.world().overlap().unwrap().contacts
            ),
            (130, 0)
        );
    }
}

#[test]
fn a_wide_emitter_keeps_a_rate_that_its_mouth_has_room_for() {
    // Ten lanes at this speed have room for 390 balls a second.
    let mut simulation = Simulation::new(weightless());
    let tap = simulation
        .add_emitter(
            EmitterDef::new([0.0; 2], 250.0)
                .with_speed(40.0)
                .with_width(10.3),
        )
        .unwrap();
    play(&mut simulation, 120);
    assert_near(simulation.emitted(tap).unwrap() as f32, 500.0, 10.0);
}

#[test]
fn an_emitter_waits_while_its_mouth_is_blocked() {
    let mut world = weightless();
    let plug = world.add_ball(ball_at(0.0, 0.0).with_pinned(true)).unwrap();
    let mut simulation = Simulation::new(world);
    let tap = simulation
        .add_emitter(EmitterDef::new([0.0; 2], 10.0).with_speed(20.0))
        .unwrap();
    play(&mut simulation, 120);
    assert_eq!(simulation.emitted(tap).unwrap(), 0);
    simulation.world_mut().remove_ball(plug).unwrap();
    play(&mut simulation, 60);
    assert_near(simulation.emitted(tap).unwrap() as f32, 10.0, 1.0);
}

#[test]
fn a_gate_opens_on_time_and_a_drain_counts_what_falls() {
    let mut world = World::new();
    let gate = world
        .add_obstacle(ObstacleDef::polyline([[-50.0, 0.0], [50.0, 0.0]]))
        .unwrap();
    let balls = sand(&mut world, [-5.0, 0.0], [5.0, 3.0]);
    let mut simulation = Simulation::new(world);
    let drain = simulation
        .add_drain(Region::rectangle([-90.0, -20.0], [90.0, -5.0]))
        .unwrap();
    simulation
        .schedule(0.5, Action::remove_obstacle(gate))
        .unwrap();
    play(&mut simulation, 30);
    assert!(simulation.world().obstacle(gate).is_ok());
    play(&mut simulation, 1);
    assert!(simulation.world().obstacle(gate).is_err());
    play(&mut simulation, 120);
    assert_eq!(
        (
            simulation.drained(drain).unwrap(),
            simulation.world().ball_count()
        ),
        (balls.len() as u64, 0)
    );
}
