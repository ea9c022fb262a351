//! Random sequences of calls, held against a model of which ids are alive.

use std::collections::BTreeMap;

use jostle::{
    Broadphase, Event, Force, GroupDef, GroupId, LinkDef, LinkId, Liquid, ObstacleDef, Simulation,
    Substeps,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::*;

#[derive(Default)]
struct Model {
    /// Removed ones too, so that stale ids get used.
    ever: Vec<BallId>,
    radii: BTreeMap<BallId, f32>,
    links: BTreeMap<LinkId, [BallId; 2]>,
}

fn call(
    world: &mut World,
    model: &mut Model,
    (choice, picks, [x, y, z]): (u8, [Index; 2], [f32; 3]),
) -> jostle::Result<()> {
    if model.ever.is_empty() || choice < 6 {
        let id = world.add_ball(
            ball_at(x, y)
                .with_radius(0.2 * z.abs())
                .with_collides(choice != 5),
        )?;
        assert!(model.ever.iter().all(|&old| old < id));
        model.ever.push(id);
        model.radii.insert(id, 0.2 * z.abs());
        return Ok(());
    }
    let ends @ [ball, _] = picks.map(|pick| *pick.get(&model.ever));
    let obstacle = world.obstacles().last().map(|obstacle| obstacle.id);
    let link = model.links.keys().next().copied();
    match choice {
        6 | 7 => {
            assert_eq!(
                world.remove_ball(ball).is_ok(),
                model.radii.remove(&ball).is_some()
            );
            model.links.retain(|_, ends| !ends.contains(&ball));
        }
        8 => drop(
            model
                .links
                .insert(world.add_link(ends, LinkDef::rod().with_solid(true))?, ends),
        ),
        9 => drop(model.links.insert(
            world.add_link(ends, LinkDef::spring(z).with_tear_strain(0.01))?,
            ends,
        )),
        10 => {
            _ = model.links.insert(
                world.add_link(ends, LinkDef::string().with_length(z).with_tear_force(y))?,
                ends,
            )
        }
        11 => world
            .cut_links([x, y], [z, x])?
            .iter()
            .for_each(|link| assert!(model.links.remove(link).is_some())),
        12 => link.map_or(Ok(()), |link| world.set_link_length(link, z))?,
        13 => world.set_position(ball, [x, y])?,
        14 => world.set_velocity(ball, [x, y])?,
        15 => world.apply_force(ball, [x, y])?,
        16 => world
            .pin(ball)
            .and_then(|()| world.move_pin(ball, [x, y]))?,
        17 => world.unpin(ball)?,
        18 => drop(
            world
                .add_obstacle(ObstacleDef::polygon([[x, y], [y, z], [z, x]]).with_spin(0.1 * z))?,
        ),
        19 => obstacle.map_or(Ok(()), |obstacle| {
            world.set_obstacle_pose(obstacle, [x, y], z)
        })?,
        20 => obstacle.map_or(Ok(()), |obstacle| world.remove_obstacle(obstacle))?,
        21 => world.set_container((x > 0.0).then_some(Container::Circle {
            center: [x, y],
            radius: z,
        }))?,
        22 => world
            .set_friction(x)
            .and(world.set_restitution(0.1 * y))
            .and(world.set_impact_threshold(z))?,
        23 => world.set_broadphase(if x > 0.0 {
            Broadphase::Naive
        } else {
            Broadphase::Grid
        }),
        24 => world.set_substeps(if x > 0.0 {
            Substeps::Auto
        } else {
            Substeps::Fixed(2)
        })?,
        25 => drop(world.add_force(Force::vortex([x, y], z, x))?),
        26 => world
            .add_group(GroupDef::new())
            .and(world.set_groups_collide(GroupId::DEFAULT, GroupId::DEFAULT, x > 0.0))?,
        27 => world.keep_area(&[ends[0], ends[1], model.ever[0]])?,
        28 => {
            _ = (
                world.cast_ray([x, y], [y, z])?,
                world.nearest_ball([x, y])?,
                world.overlap()?,
            )
        }
        29 => {
            *world = Simulation::from_snapshot(&Simulation::new(world.clone()).to_snapshot())
                .expect("whatever saves, opens")
                .world()
                .clone()
        }
        30 => world.set_spins(x > 0.0),
        31 => world.set_motor(ball, x, y)?,
        32 => {
            world.set_radius(ball, 0.2 * z)?;
            model.radii.insert(ball, 0.2 * z);
        }
        33 => world.set_mass(ball, x)?,
        34 => world.set_collides(ball, x > 0.0)?,
        35 => {
            let liquid = world.add_group(
                GroupDef::new()
                    .with_liquid(Liquid::new().with_viscosity(x).with_surface_tension(y)),
            )?;
            ends.into_iter()
                .try_for_each(|end| world.set_group(end, liquid))?
        }
        36 => drop(
            world.add_obstacle(
                ObstacleDef::circle([x, y], z)
                    .with_sensor(x > 0.0)
                    .with_kick(y),
            )?,
        ),
        37 => world.apply_forces(|ball| [x * ball.mass, y])?,
        38 => world
            .throw_pin(ball)
            .and(world.contacts_of(ball).map(drop))?,
        39 => world.set_rolling_friction(x)?,
        _ => {
            let outcome = world.step();
            for event in world.events() {
                if let Event::Tear { link, ends, .. } = event {
                    assert_eq!(model.links.remove(link), Some(*ends));
                }
            }
            outcome?;
        }
    }
    Ok(())
}

/// The other choices make several calls, or step.
fn is_one_edit(choice: u8) -> bool {
    !matches!(choice, 16 | 22 | 26 | 35 | 40..)
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn no_sequence_of_calls_panics_or_confuses_ids(
        calls in prop::collection::vec((0u8..50, any::<[Index; 2]>(), prop::array::uniform3(prop_oneof![
            40 => -10f32..10.0,
            3 => prop::sample::select(vec![0.0, 1.0, 1e-8, 1e9, -1e12, 1e30, f32::NAN]),
        ])), 1..120),
    ) {
        let mut world = World::new();
        let mut model = Model::default();
        for arguments in calls {
            let before = Simulation::new(world.clone()).to_snapshot();
            if call(&mut world, &mut model, arguments).is_err() && is_one_edit(arguments.0) {
                assert!(Simulation::new(world.clone()).to_snapshot() == before, "a refusal changed the world");
            }
            assert!(world.balls().map(|ball| (ball.id, ball.radius)).eq(model.radii.clone()));
            assert!(world.links().map(|link| (link.id, link.ends)).eq(model.links.clone()));
        }
    }
}
