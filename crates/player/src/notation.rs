//! Numbers as a person would write them.

/// The nearest number with this many significant digits.
pub(crate) fn significant(value: f32, digits: usize) -> f32 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The shortest text that reads back as this number.
pub(crate) fn spelled(value: f32) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e-4..1e7 => value.to_string(),
        _ => format!("{value:e}"),
    }
}

/// With three significant digits.
pub(crate) fn brief(value: f32) -> String {
    spelled(significant(value, 3))
}

/// With commas between the thousands.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count with its noun.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

/// As `#rrggbb`.
pub(crate) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        assert_eq!(
            [
                brief(0.123_456),
                counted(1, "ball"),
                counted(1_020_003, "ball")
            ],
            ["0.123", "1 ball", "1,020,003 balls"]
        );
    }
}
