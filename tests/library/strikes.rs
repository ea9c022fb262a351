use crate::*;

#[test]
fn pairs_bounce_by_their_restitution_in_every_batch() {
    let mut world = weightless();
    world.set_restitution(0.7).unwrap();
    // Each pair meets at its own angle, so that some lie across every border.
    let pair = |index: usize| {
        let middle = [index % 100, index / 100].map(|step| 4.1 * step as f32);
        let (sin, cos) = (index as f32).sin_cos();
        [-1.0, 1.0].map(|side| {
            let ball = ball_at(middle[0] + 0.6 * side * cos, middle[1] + 0.6 * side * sin);
            let before = [-2.0 * side * cos, -2.0 * side * sin];
            (world.add_ball(ball.with_velocity(before)).unwrap(), before)
        })
    };
    let balls: Vec<_> = (0..3000).flat_map(pair).collect();
    run(&mut world, 10);
    for (ball, before) in balls {
        let expected = before.map(|speed| -0.7 * speed);
        assert_near(distance(velocity(&world, ball), expected), 0.0, 0.002);
    }
}

#[test]
fn a_crowded_elastic_gas_keeps_its_energy_on_any_threads() {
    let after = |threads| {
        let mut world = boxed(200.0, 60.0);
        world.set_gravity([0.0; 2]).unwrap();
        world.set_restitution(1.0).unwrap();
        world.set_threads(threads).unwrap();
        for index in 0..5000 {
            let [x, y] = [index % 130, index / 130].map(|step| 1.0 + 1.5 * step as f32);
            let (sin, cos) = ((index * index) as f32).sin_cos();
            let ball = ball_at(x, y).with_velocity([15.0 * cos, 15.0 * sin]);
            world.add_ball(ball).unwrap();
        }
        let before = world.energy().kinetic;
        run(&mut world, 60);
        assert_near((world.energy().kinetic / before) as f32, 1.0, 0.01);
        world.state_hash()
    };
    assert_eq!(after(1), after(3));
}

#[test]
fn a_packed_block_that_hits_a_wall_comes_back_firm_and_gains_nothing() {
    let mut world = boxed(30.0, 30.0);
    world.set_gravity([0.0; 2]).unwrap();
    world.set_restitution(0.3).unwrap();
    for index in 0..168 {
        let (column, row) = ((index % 12) as f32, (index / 12) as f32);
        let x = 9.0 + column + 0.5 * (row % 2.0);
        let ball = ball_at(x, 1.0 + row * 0.75f32.sqrt()).with_velocity([0.0, -5.0]);
        world.add_ball(ball).unwrap();
    }
    let start = world.energy().kinetic;
    for _ in 0..30 {
        world.step().unwrap();
        assert!(world.energy().kinetic <= 1.0001 * start);
        assert!(world.overlap().unwrap().worst < 0.03);
    }
    assert!(world.balls().map(|ball| ball.velocity[1]).sum::<f32>() > 0.0);
}
