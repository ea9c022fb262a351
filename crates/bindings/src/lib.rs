//! What the Python and JavaScript packages share. It has no physics of its own.
//!
//! Each call is declared once, in `calls/`, with its types and its description. The example `faces` writes its method in
//! each language from that. Things are added with the keys of a scene file, so they have one set of names, defaults and
//! messages everywhere. What concerns all balls at once crosses as arrays.
//!
//! This crate is internal and may change in any release.

mod arguments;
mod arrays;
mod calls;
mod events;
mod given;
mod rays;
mod records;
mod reply;

pub use arrays::{NewBalls, add_balls, length_of, read, write};
pub use calls::{Call, Parameter, SIGNATURES, Signature};
pub use events::EVENT_KINDS;
pub use given::{Given, Layer, copy};
pub use jostle_core::{Error, ErrorKind, Result};
pub use jostle_render::Painter;
pub use jostle_scene::Simulation;
pub use jostle_scene::internal::check_room;
pub use reply::{Fields, Numbers, Reply};

use jostle::built_in;
use jostle_core::internal::error;
use jostle_scene::internal::{load_text, suggestion};

/// The names of the built-in scenes.
pub fn scene_names() -> Vec<String> {
    built_in::ALL
        .iter()
        .map(|(name, _)| name.to_string())
        .collect()
}

/// The TOML of a built-in scene.
pub fn scene_text(name: &str) -> Result<&'static str> {
    built_in::text_of(name).ok_or_else(|| {
        let names = scene_names();
        let remedy = suggestion(name, &names)
            .unwrap_or_else(|| format!("choose one of {}", names.join(", ")));
        error(
            ErrorKind::Missing,
            format!("there is no built-in scene named {name:?}; {remedy}"),
        )
    })
}

/// Loads a built-in scene.
pub fn load_built_in(name: &str) -> Result<Simulation> {
    load_text(name, scene_text(name)?, &[]).map(|loaded| loaded.simulation)
}

/// An error's text, made safe to print.
pub fn message_of(error: &Error) -> String {
    jostle_scene::internal::printable(&error.to_string()).into_owned()
}
