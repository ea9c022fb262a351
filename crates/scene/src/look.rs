//! How a scene asks to be shown.

use serde::Deserialize;

/// What decides the colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColorBy {
    /// Each ball's own colour.
    #[default]
    Own,
    /// How fast a ball moves.
    Speed,
    /// How hard a ball is squeezed.
    Pressure,
    /// How far a link is stretched.
    Strain,
    /// How fast a ball turns.
    Spin,
}

impl ColorBy {
    /// In the order that the viewer cycles through them.
    pub const ALL: [Self; 5] = [
        Self::Own,
        Self::Speed,
        Self::Pressure,
        Self::Strain,
        Self::Spin,
    ];
    /// The same, as scenes spell them.
    pub const NAMES: [&str; 5] = ["own", "speed", "pressure", "strain", "spin"];
}

/// A perceptually uniform colour scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "these are the scales' usual names")]
pub enum Palette {
    #[default]
    Viridis,
    Plasma,
    Inferno,
    Magma,
    Cividis,
}

impl Palette {
    /// As scenes spell them.
    pub const NAMES: [&str; 5] = ["viridis", "plasma", "inferno", "magma", "cividis"];
}

/// A scene's `[view]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// What decides the colours.
    pub color_by: ColorBy,
    /// The scale for all but [`ColorBy::Own`].
    pub palette: Palette,
    /// The value at the top of the scale. `None` follows the scene.
    pub color_max: Option<f32>,
    /// Red, green and blue.
    pub background: [u8; 3],
    /// The corners of the box to show. `None` shows everything.
    pub camera: Option<[[f32; 2]; 2]>,
}

impl Default for Look {
    fn default() -> Self {
        let (color_by, palette) = Default::default();
        Self {
            color_by,
            palette,
            color_max: None,
            background: [0x12, 0x15, 0x1c],
            camera: None,
        }
    }
}
