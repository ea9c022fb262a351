//! Writes each call's method in Python and in TypeScript: `cargo run -p jostle-bindings --example faces`.

mod python;
mod typescript;

use std::fs;
use std::path::{Path, PathBuf};

use jostle_bindings::{SIGNATURES, Signature};

const NOTICE: &str = "Written by `cargo run -p jostle-bindings --example faces`. Edit crates/bindings/src/calls instead.";

fn signatures() -> impl Iterator<Item = &'static Signature> {
    SIGNATURES.iter().copied().flatten()
}

fn has_setter(getter: &Signature) -> bool {
    signatures()
        .any(|call| call.role == "set" && call.name.strip_prefix("set_") == Some(getter.name))
}

/// The `T` of `Outer<T>`.
fn inside<'a>(outer: &str, kind: &'a str) -> Option<&'a str> {
    kind.strip_prefix(outer)?
        .strip_prefix('<')?
        .strip_suffix('>')
}

fn is_whole(kind: &str) -> bool {
    kind.ends_with("Id") || ["Whole", "usize", "u32"].contains(&kind)
}

/// As string literals.
fn event_kinds(separator: &str) -> String {
    jostle_bindings::EVENT_KINDS
        .map(|kind| format!("{kind:?}"))
        .join(separator)
}

fn faces() -> [(PathBuf, String); 2] {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    [
        (crates.join("python/jostle/_calls.py"), python::face()),
        (crates.join("web/js/calls.ts"), typescript::face()),
    ]
}

fn main() -> std::io::Result<()> {
    faces()
        .into_iter()
        .try_for_each(|(path, text)| fs::write(path, text))
}

#[test]
fn the_written_faces_are_current() {
    for (path, text) in faces() {
        let written = fs::read_to_string(&path).unwrap();
        assert!(
            written.lines().eq(text.lines()),
            "{path:?} is stale. {NOTICE}"
        );
    }
}
