//! Numbers as a person would write them in a scene.

use glam::Vec2;

/// The nearest number with this many significant digits.
pub(crate) fn significant(value: f32, digits: usize) -> f32 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The shortest TOML that reads back as this number.
pub(crate) fn exact(value: f32) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e-4..1e7 => value.to_string(),
        _ => format!("{value:e}"),
    }
}

/// With three significant digits.
pub(crate) fn brief(value: f32) -> String {
    exact(significant(value, 3))
}

/// With commas between the thousands.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Writes places no more finely than they matter.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    /// A power of ten.
    step: f64,
}

impl Ruler {
    /// One whose marks are at most this far apart.
    pub fn finer_than(length: f32) -> Self {
        let power = f64::from(length.max(f32::MIN_POSITIVE)).log10().floor();
        Self {
            step: 10f64.powf(power),
        }
    }

    /// The nearest place on its marks.
    pub fn snap(self, point: Vec2) -> Vec2 {
        ((point.as_dvec2() / self.step).round() * self.step).as_vec2()
    }

    pub fn point(self, point: Vec2) -> String {
        let [x, y] = self.snap(point).to_array().map(exact);
        format!("[{x}, {y}]")
    }

    /// A list, on one line if it is short.
    pub fn points(self, points: &[Vec2]) -> String {
        const ON_A_LINE: usize = 4;
        let line = |points: &[Vec2]| {
            let written: Vec<String> = points.iter().map(|&point| self.point(point)).collect();
            written.join(", ")
        };
        if points.len() <= ON_A_LINE {
            return format!("[{}]", line(points));
        }
        let lines: Vec<String> = points.chunks(ON_A_LINE).map(line).collect();
        format!("[\n    {},\n]", lines.join(",\n    "))
    }

    pub fn stroke(self, path: &[Vec2], radius: f32) -> String {
        format!(
            "{{ radius = {}, path = {} }}",
            brief(radius),
            self.points(path)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_in_any_units() {
        let point = Vec2::new(12.3456, -0.001);
        assert_eq!(Ruler::finer_than(0.3).point(point), "[12.3, 0]");
        assert_eq!(Ruler::finer_than(3e-8).point(point * 1e-7), "[1.23e-6, 0]");
        assert_eq!(Ruler::finer_than(3e8).point(point * 1e9), "[1.23e10, 0]");
        assert_eq!(
            [brief(0.123_456), grouped(1_020_003)],
            ["0.123", "1,020,003"]
        );
    }
}
