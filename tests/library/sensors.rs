//! Sensors, against looking at every ball in every frame.

use std::collections::BTreeSet;

use jostle::{Event, ObstacleDef, ObstacleId, Shape};
use proptest::prelude::*;

use crate::*;

/// How far a ball is outside a round or square sensor that has not turned.
fn gap(shape: &Shape, [x, y]: [f32; 2], radius: f32) -> f32 {
    match shape {
        Shape::Circle {
            center,
            radius: rim,
        } => distance(*center, [x, y]) - rim - radius,
        Shape::Polygon(corners) => {
            let [low, high] = [corners[0], corners[2]];
            let nearest = [x.clamp(low[0], high[0]), y.clamp(low[1], high[1])];
            distance(nearest, [x, y]) - radius
        }
        _ => unreachable!(),
    }
}

fn add_sensor(world: &mut World, [x, y, size]: [f32; 3]) -> ObstacleId {
    let half = 0.3 * size;
    let shape = if x < y {
        ObstacleDef::circle([x, y], half)
    } else {
        ObstacleDef::polygon([
            [x - half, y - half],
            [x + half, y - half],
            [x + half, y + half],
            [x - half, y + half],
        ])
    };
    world.add_obstacle(shape.with_sensor(true)).unwrap()
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn the_events_always_add_up_to_who_is_inside_and_change_no_motion(
        edits in prop::collection::vec((0u8..6, prop::array::uniform3(1f32..29.0)), 24),
    ) {
        let mut world = boxed(30.0, 30.0);
        world.set_friction(0.5).and(world.set_drag(1.0)).unwrap();
        let balls = sand(&mut world, [0.0, 2.0], [30.0, 12.0]);
        let mut unwatched = world.clone();
        let mut sensors = vec![add_sensor(&mut world, [15.0, 5.0, 20.0])];
        let mut inside = BTreeSet::new();
        for (index, (choice, numbers @ [x, y, z])) in edits.into_iter().enumerate() {
            let sensor = sensors[z as usize % sensors.len()];
            match choice {
                0 => sensors.push(add_sensor(&mut world, numbers)),
                1 => world.set_obstacle_motion(sensor, [x - 15.0, y - 15.0], 0.0).unwrap(),
                2 => world.set_obstacle_pose(sensor, [x, 0.3 * y], 0.0).unwrap(),
                // The pile then has time to fall asleep.
                3 if index < 6 => for world in [&mut world, &mut unwatched] {
                    world.set_position(balls[z as usize], [x, y]).unwrap();
                },
                _ => world.set_obstacle_motion(sensor, [0.0; 2], 0.0).unwrap(),
            }
            for _ in 0..30 {
                run(&mut world, 1);
                run(&mut unwatched, 1);
                for event in world.events() {
                    match *event {
                        Event::Enter { ball, sensor, .. } => prop_assert!(inside.insert((ball, sensor))),
                        Event::Leave { ball, sensor, .. } => prop_assert!(inside.remove(&(ball, sensor))),
                        _ => {}
                    }
                }
                for &sensor in &sensors {
                    let shape = world.obstacle_shape(sensor).unwrap();
                    for ball in world.balls() {
                        let gap = gap(&shape, ball.position, ball.radius);
                        prop_assert!(gap.abs() < 1e-3 || inside.contains(&(ball.id, sensor)) == (gap < 0.0));
                    }
                }
            }
        }
        prop_assert!(world.balls().map(|ball| ball.position).eq(unwatched.balls().map(|ball| ball.position)));
    }
}
