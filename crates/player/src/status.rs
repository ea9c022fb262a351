//! What a front shows around the picture.

use jostle_core::World;
use jostle_scene::internal::printable;

use crate::command::Command;
use crate::controls::Control;
use crate::notation::counted;
use crate::pacing::Gauge;
use crate::sliders::Slider;

/// Seconds that a notice stays, and a refusal.
const NOTICE_TIME: f64 = 4.0;
const REFUSAL_TIME: f64 = 12.0;
/// A message is cut off after this many lines, and a line after this many letters.
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 400;

/// All that the widgets show. Its text may have come from a scene, so it is only ever shown as text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// The name of the scene.
    pub scene: String,

    /// The buttons that are switched on.
    pub on: Vec<Command>,
    /// The buttons that have nothing to do.
    pub idle: Vec<Command>,
    /// The buttons that go with the tool in hand or with the selection, and whether each is on.
    pub options: Vec<(Control, bool)>,
    /// Whether the left and right arrows drive something.
    pub can_drive: bool,
    /// Those that are shown, in the order of [`Setting::ALL`](crate::Setting::ALL).
    pub sliders: Vec<Slider>,
    /// Counts and times.
    pub figures: String,
    /// Why time is not running normally, if it is not.
    pub pace: Option<String>,
    /// What has gone wrong, or been refused.
    pub fault: Option<String>,
    /// Something that has just happened.
    pub notice: Option<String>,
    /// What the pointer is on, and then its figures.
    pub finding: Vec<String>,
}

fn shortened(message: &str) -> String {
    let lines = message.lines().take(MOST_LINES);
    let lines: Vec<String> = lines
        .map(|line| line.chars().take(LONGEST_LINE).collect())
        .collect();
    printable(&lines.join("\n")).into_owned()
}

/// A message, and the seconds that it has left.
type Timed = Option<(String, f64)>;

/// Messages and timings.
#[derive(Default)]
pub(crate) struct Readout {
    pub fault: Timed,
    pub notice: Timed,
    /// Seconds.
    pub refresh: Gauge,
    pub step: Gauge,
    pub draw: Gauge,
}

impl Readout {
    pub fn announce(&mut self, notice: impl ToString) {
        self.notice = Some((shortened(&notice.to_string()), NOTICE_TIME));
    }

    pub fn refuse(&mut self, refusal: impl ToString) {
        self.fault = Some((shortened(&refusal.to_string()), REFUSAL_TIME));
    }

    /// This one stays until the scene starts again.
    pub fn fail(&mut self, fault: impl ToString) {
        self.fault = Some((shortened(&fault.to_string()), f64::INFINITY));
    }

    pub fn pass(&mut self, seconds: f64) {
        self.refresh.note(seconds);
        for message in [&mut self.fault, &mut self.notice] {
            message.take_if(|(_, left)| {
                *left -= seconds;
                *left <= 0.0
            });
        }
    }

    pub fn figures(&self, world: &World) -> String {
        let balls = counted(world.ball_count() as u64, "ball");
        let links = counted(world.link_count() as u64, "link");
        let substeps = counted(world.substeps_used().into(), "substep");
        let capped = if world.substeps_capped() {
            " (capped)"
        } else {
            ""
        };
        let rate = 1.0 / self.refresh.recent.max(1e-3);
        let step = 1e3 * self.step.recent;
        let draw = 1e3 * self.draw.recent;
        format!(
            "{balls} · {rate:.0} fps · {links} · {substeps}{capped} · step {step:.1} ms · draw {draw:.1} ms"
        )
    }
}
