//! What scenes mean, and how their mistakes are told.

use jostle::Simulation;

use crate::*;

#[test]
fn a_program_can_read_a_scenes_warnings() {
    let text = "version = 1\ncontainer.circle = { center = [0, 0], radius = 5 }\nemitter = [{ position = [9, 9], rate = 1 }]";
    assert!(Simulation::from_toml(text).unwrap().warnings()[0].contains("outside the container"));
}

#[test]
fn a_mistake_in_a_scene_shows_its_line_and_the_nearest_name() {
    for (text, hint) in [
        ("[world]\ngravty = [0, 1]", "gravity"),
        ("[world]\nairfield = 1", "`airfield`"),
        ("[[ball]]\nposition = [1, 2, 3]", "two numbers"),
        ("[world]\nfriction = nan", "finite"),
        (
            "[[event]]\nremove = 'gat'\ntime = 1\n[[obstacle]]\nname = 'gate'\npolyline = [[0, 0], [1, 0]]",
            "gate",
        ),
    ] {
        let message = Simulation::from_toml(&format!("version = 1\n{text}"))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("scene:3") && message.contains(hint) && message.contains('^'),
            "{message}"
        );
    }
}

#[test]
fn a_hinge_with_an_offset_reads_it_and_stops_at_its_limits_from_there() {
    let mut simulation = Simulation::from_toml(
        "version = 1
        polygon = [{ name = 'arm', corners = [[0, -0.5], [6, -0.5], [6, 0.5], [0, 0.5]] }]
        joint = [{ kind = 'hinge', ends = ['arm'], at = [0, 0], offset = 0.3, limits = [-0.1, 1] }]",
    )
    .unwrap();
    let hinge = |simulation: &Simulation| simulation.world().joints().next().unwrap().angle;
    assert_near(hinge(&simulation), 0.3, 1e-6);
    run(simulation.world_mut(), 120);
    assert_near(hinge(&simulation), -0.1, 0.01);
    assert_near(
        simulation.world().bodies().next().unwrap().angle,
        -0.4,
        0.01,
    );
}

#[test]
fn a_ball_falls_to_the_bottom_of_a_hole_in_the_ground() {
    let scene = |shape: &str| {
        Simulation::from_toml(&format!(
            "version = 1
            world = {{ drag = 2 }}
            ball = [{{ position = [10, 12] }}]
            [[obstacle]]
            {shape} = [[0, 0], [20, 0], [20, 10], [0, 10]]
            holes = [{{ path = [[10, 10], [10, 5]], radius = 2 }}]"
        ))
    };
    let mut simulation = scene("polygon").unwrap();
    run(simulation.world_mut(), 400);
    let ball = simulation.world().balls().next().unwrap();
    assert_near(ball.position[1], 3.5, 0.1);
    let refusal = scene("polyline").unwrap_err().to_string();
    assert!(refusal.contains("`holes`"), "{refusal}");
}

#[test]
fn a_picture_is_refused_without_its_bytes_being_printed() {
    let picture = [env!("CARGO_MANIFEST_DIR"), "docs/pictures/bowl.png"].join("/");
    let refusal = Simulation::load(picture).unwrap_err().to_string();
    assert!(
        refusal.contains("neither a scene nor a snapshot"),
        "{refusal}"
    );
    assert!(!refusal.contains("PNG"), "{refusal}");
}
