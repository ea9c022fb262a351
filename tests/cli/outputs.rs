use crate::*;

#[test]
fn a_state_file_imports_again_exactly() {
    let desk = Desk::new();
    desk.run("run scene.toml --frames 50 --state first.csv");
    desk.write("again.toml", "version = 1\n[[import]]\nfile = 'first.csv'");
    desk.run("run again.toml --frames 0 --state second.csv");
    assert_eq!(desk.read("first.csv"), desk.read("second.csv"));
}

#[test]
fn a_run_in_two_parts_ends_like_a_run_in_one() {
    let desk = Desk::new();
    desk.run("run scene.toml --frames 70 --save part.jostle --threads 1");
    let resumed = desk.json("run part.jostle --frames 30 --save part.jostle --threads 3");
    assert_eq!(resumed["last_frame"], 100);
    assert_eq!(
        resumed["state_hash"],
        desk.json("run scene.toml --frames 100")["state_hash"]
    );
}

#[test]
fn logs_have_frame_0_and_every_nth() {
    let desk = Desk::new();
    desk.run("run scene.toml --frames 25 --every 10 --trace trace.csv --metrics metrics.csv");
    let frames = |name| {
        desk.read(name)
            .lines()
            .map(|line| line.split(',').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(frames("metrics.csv"), ["frame", "0", "10", "20"]);
    assert_eq!(frames("trace.csv").len(), 1 + 3 * 101);
}

#[test]
fn an_output_that_would_be_lost_or_cost_an_input_is_refused_before_the_run() {
    let desk = Desk::new();
    for (flags, words) in [
        ("--state ./scene.toml", "overwrite"),
        ("--state same.csv --trace same.csv", "overwrite"),
        ("--save nowhere/end.jostle", "nowhere"),
    ] {
        desk.assert_says(
            &format!("run scene.toml --frames 1000000000 {flags}"),
            2,
            words,
        );
    }
    assert_eq!(
        (
            desk.read("scene.toml").as_str(),
            fs::read_dir(&desk.0).unwrap().count()
        ),
        (SCENE, 1)
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_writes_the_outputs_and_a_kill_leaves_the_old_ones() {
    for signal in ["INT", "KILL"] {
        let desk = Desk::new();
        desk.write("end.csv", "old");
        let mut process = desk.process(
            "run scene.toml --frames 1000000000 --state end.csv --save now.jostle --save-every 5",
        );
        let mut child = process
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while !desk.path("now.jostle").exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .assert()
            .success();
        let outcome = (
            child.wait().unwrap().code(),
            desk.read("end.csv").lines().count(),
        );
        assert_eq!(
            outcome,
            if signal == "INT" {
                (Some(130), 102)
            } else {
                (None, 1)
            }
        );
        assert_eq!(desk.json("run now.jostle --frames 1")["balls"], 101);
    }
}
