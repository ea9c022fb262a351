//! What people do with any command: signals, pipes and redirects.
#![cfg(target_os = "linux")]

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::*;

const FOR_EVER: &str = "run scene.toml --frames 100000000 --save last.jostle --metrics log.csv";

fn signal(child: &Child, names: &str) {
    let script = format!(
        "for name in {names}; do kill -s $name {} || true; done",
        child.id()
    );
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &script])
            .status()
            .unwrap()
            .success()
    );
}

fn drafts(desk: &Desk) -> usize {
    let names = fs::read_dir(&desk.0)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    names
        .filter(|name| name.to_string_lossy().ends_with(".part"))
        .count()
}

/// Once the log's draft has grown, the run is under way.
fn start(desk: &Desk, mut process: std::process::Command) -> Child {
    let child = process
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_grown = |entry: std::io::Result<fs::DirEntry>| {
        entry
            .unwrap()
            .metadata()
            .is_ok_and(|found| found.len() > 10_000)
    };
    for _ in 0..3000 {
        if fs::read_dir(&desk.0).unwrap().any(has_grown) {
            break;
        }
        sleep(Duration::from_millis(10));
    }
    child
}

#[test]
fn a_signal_that_comes_twice_is_one_request() {
    let desk = Desk::new();
    let mut child = start(&desk, desk.process(FOR_EVER));
    signal(&child, "TERM INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    desk.run("run last.jostle --frames 1");
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let desk = Desk::new();
    let mut nohup = std::process::Command::new("nohup");
    nohup
        .arg(env!("CARGO_BIN_EXE_jostle"))
        .args(FOR_EVER.split(' '))
        .current_dir(&desk.0);
    let mut child = start(&desk, nohup);
    signal(&child, "HUP");
    sleep(Duration::from_millis(300));
    assert_eq!(child.try_wait().unwrap(), None);
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
#[cfg(target_os = "linux")]
fn otherwise_a_hang_up_writes_the_outputs() {
    let desk = Desk::new();
    let mut heeding = std::process::Command::new("env");
    heeding
        .args(["--default-signal=HUP", env!("CARGO_BIN_EXE_jostle")])
        .args(FOR_EVER.split(' '))
        .current_dir(&desk.0);
    let mut child = start(&desk, heeding);
    signal(&child, "HUP");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    desk.run("run last.jostle --frames 1");
}

#[test]
fn the_next_run_clears_a_killed_runs_drafts_but_not_a_living_ones() {
    let desk = Desk::new();
    let mut child = start(&desk, desk.process(FOR_EVER));
    desk.run("run scene.toml --frames 0 --state state.csv");
    assert_eq!(drafts(&desk), 1);
    child.kill().and(child.wait()).unwrap();
    desk.run("run scene.toml --frames 0 --state state.csv");
    assert_eq!(drafts(&desk), 0);
}

#[test]
fn standard_output_is_appended_to_and_holds_only_the_data() {
    let desk = Desk::new();
    desk.write("log.csv", "an earlier run\n");
    let log = fs::File::options()
        .append(true)
        .open(desk.path("log.csv"))
        .unwrap();
    assert!(
        desk.process("run scene.toml --frames 2 --metrics /dev/stdout")
            .stdout(log)
            .output()
            .unwrap()
            .status
            .success()
    );
    let log = desk.read("log.csv");
    assert!(
        log.starts_with("an earlier run\nframe,") && log.lines().count() == 5,
        "{log}"
    );
}

#[test]
fn one_failed_output_does_not_cost_the_others() {
    for flag in ["--metrics", "--trace", "--gif", "--state"] {
        let desk = Desk::new();
        desk.assert_says(
            &format!("run scene.toml --frames 40 --size 99x99 {flag} /dev/full --save last.jostle"),
            1,
            "/dev/full",
        );
        assert_eq!(desk.json("run last.jostle --frames 0")["last_frame"], 40);
    }
}

#[test]
fn every_drain_has_a_column_of_its_own() {
    let desk = Desk::new();
    let drain =
        |name: &str| format!("[[drain]]\ncircle = {{ center = [0, 0], radius = 1 }}\n{name}\n");
    desk.write(
        "scene.toml",
        &format!(
            "version = 1\n{}",
            ["", "name = '0'", "name = 'a;=1'"].map(drain).concat()
        ),
    );
    let report = desk.json("run scene.toml --frames 0 --metrics log.csv");
    assert_eq!(report["drained"].as_object().unwrap().len(), 3);
    assert!(
        desk.read("log.csv")
            .contains(",drain_0_,drain_0,\"drain_a;=1\"\n")
    );
}

#[test]
fn a_usage_error_cannot_drive_the_terminal() {
    let message = Desk::new()
        .output("run pile --frames \u{1b}]0;title\u{7}", 2)
        .stderr;
    assert!(
        !message.contains(&0x1b) && !message.contains(&7),
        "{}",
        message.escape_ascii()
    );
}

#[test]
fn a_jpeg_may_have_stray_bytes_but_not_be_cut_off() {
    let desk = Desk::new();
    let noise = image::RgbImage::from_fn(200, 200, |x, y| {
        image::Rgb([(x * y * 37) as u8, (x * 91) as u8, (y * 53) as u8])
    });
    noise.save(desk.path("photo.jpg")).unwrap();
    desk.run("run scene.toml --frames 1 --paint photo.jpg");
    let mut whole = fs::read(desk.path("photo.jpg")).unwrap();
    let second_header = 4 + usize::from(whole[5]);
    whole.splice(second_header..second_header, *b"stray bytes");
    fs::write(desk.path("photo.jpg"), &whole).unwrap();
    desk.run("run scene.toml --frames 1 --paint photo.jpg");
    fs::write(desk.path("photo.jpg"), &whole[..whole.len() / 2]).unwrap();
    desk.assert_says(
        "run scene.toml --frames 1 --paint photo.jpg",
        2,
        "photo.jpg",
    );
}

#[test]
fn a_run_that_fails_keeps_what_it_had() {
    let desk = Desk::new();
    let taps = "version = 1
group = [{ name = 'water', liquid = {} }]
emitter = [
    { position = [0, 0], rate = 60, group = 'water' },
    { position = [9, 0], rate = 60, group = 'water', radius = 1.5, on = false, name = 'late' },
]
event = [{ time = 0.5, start = 'late' }]";
    desk.write("scene.toml", taps);
    desk.assert_says(
        "run scene.toml --frames 99 --save last.jostle --metrics log.csv",
        2,
        "too unlike",
    );
    assert_eq!(desk.read("log.csv").lines().count(), 1 + 31);
    assert_eq!(desk.json("run last.jostle --frames 0")["last_frame"], 31);
}

#[test]
fn a_frame_that_overflows_does_not_replace_a_good_snapshot() {
    let desk = Desk::new();
    let mut simulation = jostle::Simulation::default();
    let world = simulation.world_mut();
    let speck = world
        .add_ball(jostle::BallDef::new([0.0, 0.0]).with_mass(1e-20))
        .unwrap();
    world.apply_force(speck, [1e38, 0.0]).unwrap();
    simulation.save(desk.path("last.jostle")).unwrap();
    let outputs =
        "--save last.jostle --metrics log.csv --state state.csv --png last.png --size 40x30";
    desk.assert_says(&format!("run last.jostle {outputs}"), 1, "left as it was");
    assert_eq!(desk.read("log.csv").lines().count(), 2);
    assert_eq!(
        fs::read(desk.path("last.jostle")).unwrap(),
        simulation.to_snapshot()
    );
}
