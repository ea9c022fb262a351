//! The `jostle` command, run in a folder of its own.

mod commands;
mod habits;
mod outputs;
mod pictures;

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;

const SCENE: &str = "version = 1
container = { box = { min = [0, 0], max = [20, 20] } }

[[ball]]
name = 'big'
position = [10, 15]
radius = 3
color = '#ff0000'

[[fill]]
box = { min = [0, 0], max = [20, 8] }
count = 100
";

/// A folder with `scene.toml` in it.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("scene.toml", SCENE);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn process(&self, arguments: &str) -> std::process::Command {
        let mut process = std::process::Command::new(env!("CARGO_BIN_EXE_jostle"));
        process
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .env_remove("DISPLAY");
        process
    }

    #[track_caller]
    fn output(&self, arguments: &str, status: i32) -> std::process::Output {
        Command::from_std(self.process(arguments))
            .assert()
            .code(status)
            .get_output()
            .clone()
    }

    /// Its standard output, if it succeeds.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.output(arguments, 0).stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn assert_says(&self, arguments: &str, status: i32, words: &str) {
        let message = String::from_utf8(self.output(arguments, status).stderr).unwrap();
        assert!(message.contains(words), "`{arguments}` said: {message}");
    }
}
