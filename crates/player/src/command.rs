//! What a user can ask for.

use glam::DVec2;

use crate::hand::Tool;
use crate::sliders::Setting;

/// Something that a key, a button or a slider asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "`controls.rs` describes them")]
pub enum Command {
    Pick(Tool),
    /// Puts a slider at a position from 0 to 1.
    Slide(Setting, f64),
    /// Moves a slider by a share of its length.
    SlideBy(Setting, f64),
    /// A slider has been let go, so its next move is another change.
    LetGo,
    /// The next tool of the family, or else [`Command::Steer`].
    Another,
    Duplicate,
    Delete,
    Steer,
    /// An arrow has gone down, with this direction on the screen.
    Arrow(DVec2),
    Zoom(f64),
    /// Moves the world by this many points.
    Pan(DVec2),
    /// Moves the pointer by this many points.
    Nudge(DVec2),
    /// Presses the left button, or lets it go.
    Click,
    Fit,
    Pause,
    Step,
    Slow,
    Reset,
    Undo,
    Redo,
    NextScene,
    /// Opens the scene at this place on the menu.
    Scene(usize),
    Broadphase,
    Cells,
    Colors,
    Screenshot,
    Snapshot,
    Save,
    Help,
    /// Closes the help, ends a stroke or a selection, or else quits.
    Dismiss,
    Quit,
}
