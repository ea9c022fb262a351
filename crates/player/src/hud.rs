//! The text on the screen.

use glam::DVec2;
use jostle_core::{Broadphase, World};
use jostle_render::{Canvas, Color};

use crate::hand::Tool;
use crate::input::HELP;
use crate::pacing::Gauge;

const PLAIN: Color = [0xe4, 0xe8, 0xf0];
const NOTICE: Color = [0xff, 0xd8, 0x70];
const FAULT: Color = [0xff, 0x8a, 0x8a];
/// Seconds that a notice stays.
const NOTICE_TIME: f64 = 5.0;

#[derive(Default)]
pub(crate) struct Hud {
    pub help: bool,
    /// An error, which stays until the scene loads again.
    pub fault: Option<String>,
    notice: Option<(String, f64)>,
    /// Seconds.
    pub refresh: Gauge,
    pub step: Gauge,
    pub draw: Gauge,
}

impl Hud {
    pub fn announce(&mut self, notice: String) {
        self.notice = Some((notice, NOTICE_TIME));
    }

    pub fn pass(&mut self, seconds: f64) {
        self.refresh.note(seconds);
        self.notice = self
            .notice
            .take()
            .map(|(notice, left)| (notice, left - seconds))
            .filter(|(_, left)| *left > 0.0);
    }

    pub fn message(&self) -> Option<&str> {
        self.fault
            .as_deref()
            .or(self.notice.as_ref().map(|(notice, _)| notice.as_str()))
    }

    /// `pace` says why time is not running normally, if it is not.
    pub fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        scene: &str,
        world: &World,
        tool: Tool,
        pace: Option<String>,
    ) {
        let broadphase = if world.broadphase() == Broadphase::Naive {
            "naive"
        } else {
            "grid"
        };
        let capped = if world.substeps_capped() {
            " (at the cap)"
        } else {
            ""
        };
        let step = 1e3 * self.step.recent;
        let draw = 1e3 * self.draw.recent;
        let figures = [
            format!(
                "{scene}: {} balls, {} links",
                world.ball_count(),
                world.link_count()
            ),
            format!(
                "{:.0} fps, step {step:.1} ms, draw {draw:.1} ms",
                1.0 / self.refresh.recent.max(1e-3)
            ),
            format!("{broadphase}, {} substeps{capped}", world.substeps_used()),
            format!(
                "tool: {} (1-9), ? for help",
                format!("{tool:?}").to_lowercase()
            ),
        ];
        canvas.panel(DVec2::ZERO, &figures, PLAIN);
        pace.into_iter()
            .for_each(|pace| canvas.panel(DVec2::new(0.5, 0.0), &[pace], NOTICE));
        if let Some(message) = self.message() {
            let color = if self.fault.is_some() { FAULT } else { NOTICE };
            canvas.panel(
                DVec2::Y,
                &message.lines().take(12).collect::<Vec<_>>(),
                color,
            );
        }
        if self.help {
            canvas.panel(DVec2::splat(0.5), HELP, PLAIN);
        }
    }
}
