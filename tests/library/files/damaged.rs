//! A damaged file runs, or names its fault.

use std::fs;
use std::sync::LazyLock;

use jostle::Simulation;
use proptest::prelude::*;
use proptest::sample::Index;

use super::{fixture, import, sections};
use crate::*;

#[test]
fn a_snapshot_that_is_newer_or_cut_short_is_refused_by_name() {
    let mut bytes = fs::read(fixture("v1.jostle")).unwrap();
    assert!(
        Simulation::from_snapshot(&bytes[..bytes.len() - 16])
            .unwrap_err()
            .to_string()
            .contains("cut short")
    );
    bytes[8] = 200;
    assert!(
        Simulation::from_snapshot(&bytes)
            .unwrap_err()
            .to_string()
            .contains("newer Jostle")
    );
}

/// Written by this solver, so that its own sections are read too.
static FRESH_SNAPSHOTS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    ["v1.toml", "v2.toml"].map(|name| {
        let mut simulation = Simulation::load(fixture(name)).unwrap();
        (0..90).for_each(|_| simulation.step().unwrap());
        simulation.to_snapshot()
    })
});

/// Replaces a few short runs of bytes with others that parsers care about.
fn mutated(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "", "0", "-", "1e30", "1e-30", "nan", "\n", "\"", "[", "]", "=", ",", ";", "#", "é", "\0",
    ];
    prop::collection::vec(
        (
            any::<Index>(),
            0usize..4,
            prop::sample::select(pieces.to_vec()),
        ),
        1..3,
    )
    .prop_map(move |edits| {
        let mut bytes = original.clone();
        for (place, length, piece) in edits {
            let start = place.index(bytes.len() - length);
            bytes.splice(start..start + length, piece.bytes());
        }
        bytes
    })
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn a_mutated_scene_runs_or_names_its_fault(
        text in mutated(fs::read(fixture("v1.toml")).unwrap()),
    ) {
        let text = String::from_utf8_lossy(&text)
            .replace("\"v1.csv\"", &format!("{:?}", fixture("v1.csv")));
        match Simulation::from_toml(&text) {
            Ok(mut simulation) => {
                assert!(simulation.step().is_err() || top_speed(simulation.world()).is_finite())
            }
            Err(error) => assert!(error.to_string().contains("scene"), "{error}"),
        }
    }

    #[test]
    fn a_mutated_machine_runs_or_names_its_fault(text in mutated(fs::read(fixture("v3.toml")).unwrap())) {
        match Simulation::from_toml(&String::from_utf8_lossy(&text)) {
            Ok(mut simulation) => {
                assert!(simulation.step().is_err() || top_speed(simulation.world()).is_finite())
            }
            Err(error) => assert!(error.to_string().contains("scene"), "{error}"),
        }
    }

    #[test]
    fn a_mutated_csv_loads_or_names_its_file(csv in mutated(fs::read(fixture("v1.csv")).unwrap())) {
        match import(&csv) {
            Ok(balls) => assert!(
                balls
                    .iter()
                    .all(|ball| distance(ball.position, ball.velocity).is_finite())
            ),
            Err(error) => assert!(error.to_string().contains("balls.csv"), "{error}"),
        }
    }

    #[test]
    fn no_damage_to_a_snapshot_goes_unnoticed(
        bytes in mutated(fs::read(fixture("v1.jostle")).unwrap()),
    ) {
        assert_eq!(
            Simulation::from_snapshot(&bytes).is_ok(),
            bytes == fs::read(fixture("v1.jostle")).unwrap()
        );
    }

    #[test]
    fn a_snapshot_with_wrong_values_and_right_checksums_runs_or_is_refused(
        newer: bool,
        which: Index,
        place: Index,
        byte: u8,
    ) {
        let whole = &FRESH_SNAPSHOTS[usize::from(newer)];
        let mut sections: Vec<Vec<u8>> = sections(whole).into_iter().map(Vec::from).collect();
        let mut filled: Vec<&mut Vec<u8>> = sections
            .iter_mut()
            .filter(|section| section.len() > 16)
            .collect();
        let section = which.get_mut(&mut filled);
        let end = section.len() - 4;
        let target = place.get_mut(&mut section[12..end]);
        *target = if target.is_ascii_digit() {
            b'0' + byte % 10
        } else {
            byte
        };
        let checksum = crc32fast::hash(&section[..end]);
        section[end..].copy_from_slice(&checksum.to_le_bytes());
        match Simulation::from_snapshot(&[&whole[..12], &sections.concat()].concat()) {
            Ok(mut simulation) => {
                assert!(simulation.step().is_err() || top_speed(simulation.world()).is_finite())
            }
            Err(error) => assert!(error.to_string().contains("the snapshot"), "{error}"),
        }
    }
}
