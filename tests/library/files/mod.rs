//! What opens, and what is refused.

mod csv;
mod damaged;
mod released;
mod scenes;

use std::fs;
use std::path::PathBuf;

use jostle::{Ball, Simulation};

pub fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", name]
        .iter()
        .collect()
}

fn import(csv: &[u8]) -> jostle::Result<Vec<Ball>> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("balls.csv"), csv).unwrap();
    fs::write(
        folder.path().join("scene.toml"),
        "version = 1\nworld.spins = true\n[[import]]\nfile = 'balls.csv'",
    )
    .unwrap();
    Simulation::load(folder.path().join("scene.toml"))
        .map(|simulation| simulation.world().balls().collect())
}

/// The sections of a snapshot, each with its length and checksum.
fn sections(snapshot: &[u8]) -> Vec<&[u8]> {
    let mut rest = &snapshot[12..];
    let mut sections = Vec::new();
    while !rest.is_empty() {
        let length = u64::from_le_bytes(rest[4..12].try_into().unwrap());
        sections.push(rest.split_off(..16 + length as usize).unwrap());
    }
    sections
}
