//! The scenes that every build carries. They are in this package because only it can hold the folder `scenes`.

/// The one that a newcomer sees first.
pub const DEFAULT: &str = "splash";

macro_rules! embed {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../scenes/", $name, ".toml")))),*]
    };
}

/// Names and texts, in the order that the viewer goes through them.
pub const ALL: &[(&str, &str)] = embed!(
    "splash" "playground" "empty" "water" "bowl" "rain" "pile" "dam-break" "hourglass" "galton" "drum" "hopper" "heap"
    "fountain" "harbour" "oil" "chain" "cloth" "web" "bridge" "blobs" "crates" "towers" "cart" "car" "digger" "ragdolls"
    "pinball" "pendulum" "cradle" "pool" "sheet" "million"
);

/// The TOML of the scene with this name.
pub fn text_of(name: &str) -> Option<&'static str> {
    ALL.iter()
        .find(|(known, _)| *known == name)
        .map(|&(_, text)| text)
}

/// The line on what a built-in scene shows.
pub fn description_in(text: &str) -> &str {
    let mut values = text
        .lines()
        .filter_map(|line| line.strip_prefix("description = "));
    values.next().unwrap_or("").trim_matches('"')
}
