//! Three results from the literature on grains: how densely discs pack, how fast they leave a hopper, and how steeply
//! they heap.

use std::f32::consts::PI;

use jostle::{BallDef, BallMix, Container, Fill, ObstacleDef, Region, Result, Simulation, World};

/// The share of the area that a settled mix of frictionless discs covers, away from the walls and the surface.
fn packing_fraction(seed: u64) -> Result<f32> {
    let mut world = World::new();
    world.set_container(Container::Box {
        min: [0.0, 0.0],
        max: [120.0, 160.0],
    })?;
    let mix = BallMix::new().with_radii([0.5, 0.7]).with_seed(seed);
    Fill::new(Region::rectangle([0.0, 0.0], [120.0, 160.0]))
        .with_mix(mix)
        .with_count(8000)
        .build(&mut world)?;
    (0..3600).try_for_each(|_| world.step())?;
    let inside = |&[x, y]: &[f32; 2]| (10.0..110.0).contains(&x) && (10.0..70.0).contains(&y);
    let covered: f32 = world
        .balls()
        .filter(|ball| inside(&ball.position))
        .map(|ball| PI * ball.radius.powi(2))
        .sum();
    Ok(covered / (100.0 * 60.0))
}

/// Without a rolling friction, they cannot turn at all.
fn grains(rolling_friction: Option<f32>) -> Result<World> {
    let mut world = World::new();
    world.set_friction(0.4)?;
    world.set_spins(rolling_friction.is_some());
    world
        .set_rolling_friction(rolling_friction.unwrap_or(0.0))
        .map(|()| world)
}

/// In degrees, of what stays on a rough ledge once the rest of a block has run off.
fn angle_of_repose(rolling_friction: Option<f32>) -> Result<f32> {
    let mut world = grains(rolling_friction)?;
    world.add_obstacle(ObstacleDef::polyline([
        [0.0, 90.0],
        [0.0, 0.0],
        [70.0, 0.0],
    ]))?;
    for step in 0..50 {
        world.add_ball(BallDef::new([0.7 + 1.4 * step as f32, 0.5]).with_pinned(true))?;
    }
    let mix = BallMix::new().with_radius_range(0.42, 0.58);
    Fill::new(Region::rectangle([0.0; 2], [70.0, 80.0]))
        .with_mix(mix)
        .build(&mut world)?;
    let mut simulation = Simulation::new(world);
    simulation.add_drain(Region::rectangle([-100.0, -30.0], [300.0, -5.0]))?;
    (0..4800).try_for_each(|_| simulation.step())?;
    let surface = |x: f32| {
        let above = simulation
            .world()
            .balls()
            .filter(|ball| (ball.position[0] - x).abs() < 1.0);
        [x, above.map(|ball| ball.position[1]).fold(0.0, f32::max)]
    };
    let [slope, _] = fit((5..30).map(|step| surface(2.0 * step as f32)));
    Ok(-slope.atan().to_degrees())
}

/// Balls a second through a gap in a flat floor, in steady flow. The mean diameter is 1.
fn discharge(gap: f32, rolling_friction: Option<f32>) -> Result<f32> {
    let mut world = grains(rolling_friction)?;
    for side in [-1.0, 1.0] {
        world.add_obstacle(ObstacleDef::polyline([
            [side * 40.0, 160.0],
            [side * 40.0, 0.0],
            [side * gap / 2.0, 0.0],
        ]))?;
    }
    let mix = BallMix::new().with_radius_range(0.42, 0.58);
    Fill::new(Region::rectangle([-40.0, 0.0], [40.0, 160.0]))
        .with_mix(mix)
        .build(&mut world)?;
    let mut simulation = Simulation::new(world);
    let drain = simulation.add_drain(Region::rectangle([-200.0, -60.0], [200.0, -5.0]))?;
    let mut time_at = |count: u64| -> Result<f32> {
        while simulation.drained(drain)? < count {
            assert!(
                simulation.world().time() < 300.0,
                "a gap of {gap} diameters has jammed"
            );
            simulation.step()?;
        }
        Ok(simulation.world().time() as f32)
    };
    let start = time_at(2000)?;
    let end = time_at(6000)?;
    Ok(4000.0 / (end - start))
}

/// The slope and the intercept of the line of least squares.
fn fit(points: impl Iterator<Item = [f32; 2]> + Clone) -> [f32; 2] {
    let count = points.clone().count() as f32;
    let [mean_x, mean_y] =
        [0, 1].map(|axis| points.clone().map(|point| point[axis]).sum::<f32>() / count);
    let moment = |axis: usize, mean: f32| {
        points
            .clone()
            .map(|point| (point[0] - mean_x) * (point[axis] - mean))
            .sum::<f32>()
    };
    let slope = moment(1, mean_y) / moment(0, mean_x);
    [slope, mean_y - slope * mean_x]
}

fn main() -> Result<()> {
    let fractions = (0..3).map(packing_fraction).collect::<Result<Vec<f32>>>()?;
    println!("packing of discs mixed 50:50 at radii 1:1.4, three seeds: {fractions:.3?}");

    println!(
        "| rolling friction | Beverloo's C | k | worst misfit | angle of repose |\n|---|--:|--:|--:|--:|"
    );
    for rolling_friction in [None, Some(0.0), Some(0.1)] {
        let flows = [12.0, 16.0, 20.0, 24.0, 28.0]
            .into_iter()
            .map(|gap| Ok([gap, discharge(gap, rolling_friction)?]));
        let flows = flows.collect::<Result<Vec<[f32; 2]>>>()?;
        // Beverloo's law makes Q^(2/3) a straight line in D, which meets zero at k.
        let [slope, intercept] = fit(flows.iter().map(|&[gap, flow]| [gap, flow.powf(2.0 / 3.0)]));
        let misfit =
            |&[gap, flow]: &[f32; 2]| (flow / (slope * gap + intercept).powf(1.5) - 1.0).abs();
        println!(
            "| {} | {:.2} | {:.1} | {:.0}% | {:.0}° |",
            rolling_friction.map_or("no spin".into(), |share| share.to_string()),
            slope.powf(1.5),
            -intercept / slope,
            100.0 * flows.iter().map(misfit).fold(0.0, f32::max),
            angle_of_repose(rolling_friction)?
        );
    }
    Ok(())
}
