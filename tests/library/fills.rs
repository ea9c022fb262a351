//! Fills along strokes and at points, and the other keys that the sandbox writes.

use std::f32::consts::PI;

use jostle::{Ball, ErrorKind, Simulation};
use proptest::prelude::*;

use crate::files::fixture;
use crate::*;

fn balls_of(fill: &str) -> jostle::Result<Vec<Ball>> {
    let simulation = Simulation::from_toml(&format!("version = 1\n[[fill]]\n{fill}"))?;
    Ok(simulation.world().balls().collect())
}

#[test]
fn the_sandboxs_keys_open_whole() {
    let simulation = Simulation::load(fixture("sandbox.toml")).unwrap();
    let world = simulation.world();
    let pegs: Vec<[f32; 2]> = world.obstacles().map(|peg| peg.position).collect();
    assert_eq!(pegs, [[100.0, 0.0], [110.0, 10.0]]);

    // The cloth, the blob, the rope that waited for it, and the two fills.
    let balls: Vec<Ball> = world.balls().collect();
    let pinned: Vec<u64> = balls
        .iter()
        .filter(|ball| ball.pinned)
        .map(|ball| ball.id.serial())
        .collect();
    assert_eq!(pinned, [1, 9]);
    let poured: Vec<f32> = balls[10..].iter().map(|ball| ball.position[0]).collect();
    assert_eq!(poured, [40.0, 48.0, 60.0, 60.5]);
    let ends: Vec<[u64; 2]> = world
        .links()
        .map(|link| link.ends.map(|end| end.serial()))
        .collect();
    assert_eq!(ends[8..], [[5, 8], [8, 9], [3, 4]]);
}

#[test]
fn a_bad_stroke_is_refused_by_name() {
    let long = format!(
        "stroke = {{ radius = 1, path = [{}] }}",
        "[0, 0], ".repeat(1001)
    );
    for (fill, kind, words) in [
        (
            "stroke = { radius = 1, path = [] }",
            ErrorKind::Invalid,
            "`path` is empty",
        ),
        (
            "stroke = { radius = 0, path = [[0, 0]] }",
            ErrorKind::Invalid,
            "`radius`",
        ),
        ("points = [[0, nan]]", ErrorKind::Invalid, "`points`"),
        (
            "points = []\nbox = { min = [0, 0], max = [9, 9] }",
            ErrorKind::Invalid,
            "only one of",
        ),
        (
            "stroke = { radius = 1e-6, path = [[0, 0], [1e11, 1e11]] }",
            ErrorKind::Limit,
            "limit",
        ),
        (&long, ErrorKind::Limit, "limit of 1000"),
    ] {
        let refusal = balls_of(fill).unwrap_err();
        assert!(
            refusal.kind() == kind && refusal.to_string().contains(words),
            "{refusal}"
        );
    }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn a_stroke_holds_its_area_of_balls_and_keeps_them_as_it_grows(
        end in prop::array::uniform2(-60f32..60.0),
        radius in 8f32..15.0,
    ) {
        let along = |path: &str| {
            let keys = "radius = { min = 0.3, max = 0.5 }\ngap = 0\njitter = 0";
            balls_of(&format!("{keys}\nstroke = {{ radius = {radius:?}, path = [[0, 0]{path}] }}")).unwrap()
        };
        let balls = along(&format!(", {end:?}"));
        let area = PI * radius * radius + 2.0 * radius * distance([0.0; 2], end);
        assert_near(balls.len() as f32 * 0.75f32.sqrt() / area, 1.0, 0.06);
        for dab in along("") {
            prop_assert!(balls.iter().any(|ball| (ball.position, ball.radius) == (dab.position, dab.radius)));
        }
    }

    #[test]
    fn a_hole_takes_the_balls_that_reach_into_it_and_leaves_the_rest_alone(
        center in prop::array::uniform2(0f32..20.0),
        radius in 1f32..8.0,
    ) {
        let fill = "box = { min = [0, 0], max = [20, 20] }\ncount = 300\njitter = 0\nscatter = 1";
        let motion = |ball: Ball| (ball.position, ball.velocity);
        let is_clear = |ball: &Ball| distance(ball.position, center) > radius + 0.5;
        let expected: Vec<_> = balls_of(fill).unwrap().into_iter().filter(is_clear).map(motion).collect();
        let holed = balls_of(&format!("{fill}\nholes = [{{ radius = {radius:?}, path = [{center:?}] }}]"));
        prop_assert_eq!(holed.unwrap().into_iter().map(motion).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_fill_that_gives_way_makes_as_many_balls_as_fit() {
    let fill = "box = { min = [0, 0], max = [5, 5] }";
    let fit = balls_of(fill).unwrap().len();
    assert!(balls_of(&format!("{fill}\ncount = 100")).is_err());
    let made = balls_of(&format!("{fill}\ncount = 100\ngives_way = true"));
    assert_eq!(made.unwrap().len(), fit);
    let none = balls_of(&format!("{fill}\nradius = 3\ngives_way = true"));
    assert_eq!(none.unwrap(), []);
}
