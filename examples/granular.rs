//! Two results from the literature on grains: how densely discs pack, and how fast they leave a hopper.

use std::f32::consts::PI;

use jostle::{BallMix, Container, Fill, ObstacleDef, Region, Result, Simulation, World};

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

/// Balls a second through a gap in a flat floor, in steady flow. The mean diameter is 1.
fn discharge(gap: f32) -> Result<f32> {
    let mut world = World::new();
    world.set_friction(0.4)?;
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

    let flows = [12.0, 15.0, 18.0, 21.0, 24.0, 28.0]
        .into_iter()
        .map(|gap| Ok([gap, discharge(gap)?]));
    let flows = flows.collect::<Result<Vec<[f32; 2]>>>()?;
    // Beverloo's law makes Q^(2/3) a straight line in D, which meets zero at k.
    let [slope, intercept] = fit(flows.iter().map(|&[gap, flow]| [gap, flow.powf(2.0 / 3.0)]));
    println!(
        "Beverloo: Q = {:.2} (D - {:.2} d)^1.5",
        slope.powf(1.5),
        -intercept / slope
    );
    for [gap, flow] in flows {
        let law = (slope * gap + intercept).powf(1.5);
        println!(
            "  D = {gap:2} d: {flow:5.1} balls a second, {:+.1}% from the law",
            100.0 * (flow / law - 1.0)
        );
    }
    Ok(())
}
