//! The units that particle trackers write beside the names of columns, or under them. Any length will do, if they
//! agree. Angles are turned into radians.

use std::f64::consts::TAU;

/// A first row with one of these under both `x` and `y` is a row of units.
const LENGTHS: [&str; 19] = [
    "nm", "um", "µm", "μm", "micron", "microns", "mm", "cm", "m", "km", "in", "inch", "ft", "px",
    "pix", "pixel", "pixels", "meter", "metre",
];

/// A unit without its brackets, in lower case.
pub(super) fn bare(unit: &str) -> String {
    unit.trim_matches(['(', ')', '[', ']', ' ']).to_lowercase()
}

/// Parts `x (mm)` or `x [m]` into its name and its unit, which may be empty.
pub(super) fn split(heading: &str) -> (String, String) {
    let start = heading
        .find(['(', '['])
        .filter(|_| heading.ends_with([')', ']']));
    let (name, unit) = heading.split_at(start.unwrap_or(heading.len()));
    (name.trim().to_lowercase(), bare(unit))
}

pub(super) fn is_length(cell: &str) -> bool {
    LENGTHS.contains(&bare(cell).as_str())
}

/// Says which two columns disagree, if any do. Each comes as its name and its unit.
pub(super) fn disagreement<'a>(
    columns: impl Iterator<Item = (&'a str, &'a str)>,
) -> Option<String> {
    let stated: Vec<(&str, &str)> = columns
        .filter(|(name, unit)| ["x", "y", "radius", "vx", "vy"].contains(name) && !unit.is_empty())
        .collect();
    let length = |unit: &'a str| unit.split(['/', ' ']).next();
    let clash = |&(name, unit): &(&str, &'a str)| {
        let are_speeds = |other: &str| name.starts_with('v') && other.starts_with('v');
        let (other, other_unit) = stated.iter().find(|&&(other, other_unit)| {
            length(unit) != length(other_unit) || (are_speeds(other) && unit != other_unit)
        })?;
        Some(format!(
            "the column `{name}` is in {unit:?} and `{other}` is in {other_unit:?}; save them in one unit"
        ))
    };
    stated.iter().find_map(clash)
}

/// What turns an angle or a spin in this unit into radians, or into radians a second. `None` if it is unknown.
pub(super) fn in_radians(unit: &str) -> Option<f64> {
    let (angle, time) = unit.split_once(['/', ' ']).unwrap_or((unit, ""));
    let radians = match angle.trim_end_matches(['s', '.']) {
        _ if angle == "rps" => TAU,
        "" | "1" | "-" | "rad" | "radian" | "s^-1" | "s-1" | "s⁻¹" => 1.0,
        "°" | "º" | "deg" | "degree" => TAU / 360.0,
        "rev" | "revolution" | "turn" | "hz" => TAU,
        "rpm" => TAU / 60.0,
        _ => return None,
    };
    let is_per_minute = time.trim_start_matches(['/', ' ']).starts_with("min");
    Some(if is_per_minute {
        radians / 60.0
    } else {
        radians
    })
}
