use image::{Rgb, RgbImage};

use crate::*;

fn picture(desk: &Desk, name: &str) -> RgbImage {
    image::open(desk.path(name)).unwrap().into_rgb8()
}

#[test]
fn a_disc_covers_its_area_at_any_zoom() {
    let desk = Desk::new();
    let view = "view = { background = '#000', camera = { min = [-48, -48], max = [48, 48] } }";
    for radius in [0.4, 1.0, 3.3, 40.0] {
        desk.write(
            "one.toml",
            &format!("version = 1\n{view}\n[[ball]]\nposition = [0.3, 0.1]\nradius = {radius}\ncolor = '#fff'"),
        );
        desk.run("run one.toml --frames 0 --png one.png --size 100x100");
        let covered: f64 = picture(&desk, "one.png")
            .pixels()
            .map(|pixel| f64::from(pixel[0]) / 255.0)
            .sum();
        let error = covered / (std::f64::consts::PI * radius * radius) - 1.0;
        assert!(
            error.abs() < 0.02 + 0.03 / radius,
            "radius {radius}: {error}"
        );
    }
}

#[test]
fn all_exports_show_the_same_pixels_and_leave_the_physics_alone() {
    let desk = Desk::new();
    let run = "run scene.toml --frames 10 --size 64x48";
    fs::create_dir(desk.path("frames")).unwrap();
    let filmed = desk.json(&format!(
        "{run} --threads 1 --png last.png --gif film.gif --png-frames frames"
    ));
    assert_eq!(filmed["state_hash"], desk.json(run)["state_hash"]);

    let last = picture(&desk, "last.png");
    let raw = desk.output(&format!("{run} --threads 3 --raw"), 0).stdout;
    assert!(last.pixels().any(|pixel| pixel.0 == [255, 0, 0]));
    assert!(last == picture(&desk, "frames/000010.png") && raw[10 * 64 * 48 * 3..] == *last);
    let mut film = gif::Decoder::new(fs::File::open(desk.path("film.gif")).unwrap()).unwrap();
    let delays: Vec<u16> =
        std::iter::from_fn(|| film.read_next_frame().unwrap().map(|frame| frame.delay)).collect();
    assert_eq!((delays.len(), delays.iter().sum::<u16>()), (6, 20));
}

#[test]
fn painted_balls_fall_into_the_picture() {
    let desk = Desk::new();
    RgbImage::from_fn(40, 40, |x, _| {
        Rgb(if x < 20 { [0, 255, 0] } else { [0, 0, 255] })
    })
    .save(desk.path("flag.png"))
    .unwrap();
    desk.write(
        "scene.toml",
        &format!("{SCENE}[[emitter]]\nposition = [2, 18]\nrate = 10\nspeed = 15\ntotal = 20"),
    );
    desk.run("run scene.toml --frames 200 --paint flag.png --state end.csv");
    assert_eq!(desk.read("end.csv").lines().count(), 122);
    for line in desk.read("end.csv").lines().skip(1) {
        let x: f32 = line.split(',').nth(1).unwrap().parse().unwrap();
        assert!(
            (x - 10.0).abs() < 1.0 || line.ends_with(if x < 10.0 { "#00ff00" } else { "#0000ff" }),
            "{line}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_run_with_a_message() {
    let desk = Desk::new();
    let mut process = desk.process("run scene.toml --frames 1000000000 --raw");
    let mut child = process
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("stopped taking frames"));
}
