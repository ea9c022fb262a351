use crate::*;

#[test]
fn every_scene_file_is_built_in_and_runs_and_resumes() {
    let desk = Desk::new();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes");
    let list = desk.run("scenes");
    assert_eq!(list.lines().count(), fs::read_dir(folder).unwrap().count());
    for name in list
        .lines()
        .filter_map(|line| line.split(' ').next())
        .filter(|&name| name != "million")
    {
        desk.write("copy.toml", &desk.run(&format!("scenes {name}")));
        let [original, copy] =
            [name, "copy.toml"].map(|scene| desk.json(&format!("run {scene} --frames 5")));
        assert_eq!(original["state_hash"], copy["state_hash"]);
        desk.run(&format!("run {name} --frames 3 --save part.jostle"));
        assert_eq!(
            desk.json("run part.jostle --frames 2")["state_hash"],
            original["state_hash"],
            "{name}"
        );
        assert!(
            desk.run(&format!("check {name}")).contains(" 0 warnings"),
            "{name}"
        );
        assert_eq!(original["balls"] == 0, name == "empty", "{name}");
    }
}

#[test]
fn the_chains_snap_under_their_load() {
    let desk = Desk::new();
    let [before, after] =
        ["run chain --frames 60", "run chain"].map(|run| desk.json(run)["links"].as_u64().unwrap());
    assert!(after + 2 <= before, "{before}, {after}");
}

#[test]
fn bad_input_exits_with_2_and_a_remedy() {
    let desk = Desk::new();
    for (arguments, words) in [
        ("run pyle", "pile"),
        ("run missing.toml", "missing.toml"),
        ("run scene.toml --set world.fricton=1", "friction"),
        ("run scene.toml --set ball.1.radius=1", "number from 0"),
        ("run scene.toml --set fill.count=1e9", "limit"),
        ("run scene.toml --threads 0", "at least 1"),
        ("run scene.toml --png a.png --size 0x5", "at least 1"),
        ("run scene.toml --png a.png --size 99999x5", "limit"),
        ("run scene.toml --paint scene.toml", "PNG"),
    ] {
        desk.assert_says(arguments, 2, words);
    }
}

#[test]
fn set_reaches_tables_by_name_and_by_number() {
    let desk = Desk::new();
    desk.run("run scene.toml --frames 0 --set ball.big.position=[4,12] --set fill.0.count=2 --state end.csv");
    assert_eq!(desk.read("end.csv").lines().count(), 4);
    assert!(
        desk.read("end.csv")
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("0,4")
    );
}

#[test]
fn check_warns_of_what_will_not_go_as_written() {
    let desk = Desk::new();
    assert!(
        desk.run("check scene.toml")
            .contains("101 balls, 0 links, 0 warnings")
    );
    desk.assert_says(
        "check scene.toml --set ball.position=[30,15]",
        0,
        "outside the container",
    );
    desk.write(
        "scene.toml",
        &format!("{SCENE}[[ball]]\nposition = [11, 15]"),
    );
    desk.assert_says("check scene.toml", 0, "overlapping");
    desk.assert_says(
        "check heap --set emitter.width=1",
        0,
        "more than its mouth lets out",
    );
}

#[test]
fn until_rest_stops_once_the_pile_is_still() {
    let report = Desk::new().json("run scene.toml --until-rest --set world.friction=0.5");
    assert_eq!(report["at_rest"], true);
    assert!(
        (60..2000).contains(&report["frames"].as_u64().unwrap()),
        "{report}"
    );
}

#[test]
fn bench_and_compare_agree_with_run() {
    let desk = Desk::new();
    let timing = &desk.json("bench scene.toml --frames 20")["scenes"][0];
    assert_eq!(
        timing["state_hash"],
        desk.json("run scene.toml --frames 20")["state_hash"]
    );
    let comparison = desk.json("compare scene.toml --png chart.png");
    let sizes = comparison["sizes"].as_array().unwrap();
    assert!(sizes.len() > 1 && sizes.iter().all(|size| size["same_contacts"] == true));
    assert_eq!(
        image::image_dimensions(desk.path("chart.png")).unwrap(),
        (800, 500)
    );
}

#[test]
fn the_manual_has_every_key_and_every_flag() {
    let desk = Desk::new();
    let scenes = include_str!("../../docs/scenes.md");
    let schema: serde_json::Value = serde_json::from_str(&desk.run("schema")).unwrap();
    let tables = schema["definitions"]
        .as_object()
        .unwrap()
        .values()
        .chain([&schema]);
    let keys: Vec<&String> = tables
        .filter_map(|table| table["properties"].as_object())
        .flat_map(|keys| keys.keys())
        .collect();
    assert!(keys.len() > 100);
    for key in keys {
        assert!(
            [format!("`{key}`"), format!("{key} = "), format!("[{key}]")]
                .iter()
                .any(|form| scenes.contains(form)),
            "{key}"
        );
    }
    let script = desk.run("completions fish");
    let flags: Vec<&str> = script
        .lines()
        .filter_map(|line| {
            line.strip_prefix("complete")?
                .split_once(" -l ")?
                .1
                .split(' ')
                .next()
        })
        .collect();
    assert!(flags.contains(&"save-every"));
    flags.iter().for_each(|flag| {
        assert!(
            include_str!("../../docs/command-line.md").contains(&format!("--{flag}")),
            "{flag}"
        )
    });
}

#[test]
fn a_name_cannot_drive_the_terminal_or_a_spreadsheet() {
    let desk = Desk::new();
    desk.write(
        "scene.toml",
        &format!(
            "{SCENE}[[drain]]\nname = \"=1,\\u001b[2J\"\ncircle = {{ center = [5, 5], radius = 1 }}"
        ),
    );
    assert!(
        !desk
            .run("run scene.toml --frames 1 --metrics log.csv")
            .contains('\u{1b}')
    );
    assert!(
        desk.read("log.csv")
            .lines()
            .next()
            .unwrap()
            .contains(",\"drain_=1,")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_view_points_to_run() {
    Desk::new().assert_says("view scene.toml", 1, "jostle run scene.toml");
}

#[test]
fn check_refuses_taps_whose_drops_cannot_mix_but_the_scene_still_opens() {
    let desk = Desk::new();
    let taps = "version = 1
group = [{ name = 'water', liquid = {} }]
[[emitter]]
position = [0, 0]
rate = 1
group = 'water'
[[emitter]]
position = [9, 0]
rate = 1
group = 'water'
radius = 1.5
on = false";
    desk.write("scene.toml", taps);
    desk.assert_says("check scene.toml", 2, "scene.toml:11");
    desk.assert_says("run scene.toml --frames 1", 0, "emitter 1");
}
