//! Tells `built_in.rs` where the scenes are.

use std::path::Path;

fn main() {
    // A package has its own copy, made through the `scenes` link. A checkout without links has only the workspace's.
    let folder = if Path::new("scenes").is_dir() {
        "scenes"
    } else {
        "../../scenes"
    };
    println!("cargo::rustc-env=SCENES={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
