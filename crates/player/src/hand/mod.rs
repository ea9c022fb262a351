//! The tools: what a stroke with the left button does.

mod erase;
mod grab;
mod joints;
mod pick;
mod pour;
mod shapes;
mod shift;
mod stir;
mod stroke;
mod stuff;
mod ties;
mod wheels;

use glam::Vec2;
use jostle_core::Result;

use crate::keys::Keys;
use crate::stage::Stage;
use erase::Eraser;
use grab::Grab;
pub(crate) use joints::motor_force;
pub(crate) use pick::{
    REACH_POINTS, body_at, drain_at, joint_at, link_at, part_at, tap_at, wall_at,
};
use pour::Pour;
pub(crate) use shapes::BELT_SPEED;
pub(crate) use shift::Shift;
pub(crate) use stroke::Stroke;
pub(crate) use stuff::{Material, Stuff};

/// A second finger that lands within this many seconds of the first was meant to land with it.
const PINCH_TIME: f64 = 0.25;

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "`controls.rs` describes them")]
pub enum Tool {
    #[default]
    Grab,
    Select,
    Push,
    Pull,
    Cut,
    Pin,
    Erase,
    Balls,
    Water,
    Sand,
    Wall,
    Ledge,
    Belt,
    Ground,
    Rope,
    Rod,
    Spring,
    Crate,
    Blob,
    Hinge,
    Motor,
    Slider,
    Weld,
    Wheel,
    Drive,
    Tap,
    Drain,
}

impl Tool {
    pub(crate) fn material(self) -> Option<Material> {
        match self {
            Self::Balls => Some(Material::Balls),
            Self::Water => Some(Material::Water),
            Self::Sand => Some(Material::Sand),
            _ => None,
        }
    }

    /// Whether its brush is measured by the scene, so that an amount does not depend on the zoom or the screen.
    pub(crate) fn pours(self) -> bool {
        self.material().is_some() || self == Self::Tap
    }

    pub(crate) fn has_brush(self) -> bool {
        self.material().is_some() || matches!(self, Self::Push | Self::Pull | Self::Erase)
    }
}

enum Work {
    /// Nothing is made until the button is let go.
    Draft,
    Nothing,
    Grab(Grab),
    Shift(Shift),
    Stir,
    Cut,
    Erase(Eraser),
    Pour(Pour),
}

/// One use of a tool, from press to release.
pub(crate) struct Gesture {
    pub tool: Tool,
    pub stroke: Stroke,
    pub seconds: f64,
    stuff: Stuff,
    work: Work,
    /// Where the pointer was at the last [`Gesture::follow`].
    followed: Option<Vec2>,
    /// The stage before its first change, to undo to.
    before: Option<Stage>,
}

impl Gesture {
    /// With a `shift`, it moves that whatever the tool.
    pub fn begin(
        stage: &mut Stage,
        tool: Tool,
        stroke: Stroke,
        stuff: Stuff,
        shift: Option<Shift>,
        is_paused: bool,
    ) -> Result<Self> {
        let changes_as_it_goes =
            tool.material().is_some() || matches!(tool, Tool::Cut | Tool::Erase) || shift.is_some();
        let before = changes_as_it_goes.then(|| stage.clone());
        let work = match tool {
            _ if let Some(shift) = shift => Ok(Work::Shift(shift)),
            Tool::Grab => {
                Grab::begin(stage, &stroke).map(|grab| grab.map_or(Work::Nothing, Work::Grab))
            }
            Tool::Select => Ok(Work::Nothing),
            Tool::Push | Tool::Pull => Ok(Work::Stir),
            Tool::Cut => Ok(Work::Cut),
            Tool::Erase => Ok(Work::Erase(Eraser::default())),
            Tool::Balls | Tool::Water | Tool::Sand => {
                Pour::begin(stage, &stroke, stuff, is_paused).map(Work::Pour)
            }
            _ => Ok(Work::Draft),
        };
        if let (Err(_), Some(before)) = (&work, &before) {
            stage.clone_from(before);
        }
        Ok(Self {
            tool,
            stroke,
            seconds: 0.0,
            stuff,
            work: work?,
            followed: None,
            before,
        })
    }

    /// Whether time has to wait for it.
    pub fn needs_stillness(&self) -> bool {
        match &self.work {
            Work::Shift(_) => true,
            Work::Pour(pour) => pour.is_painting(),
            _ => false,
        }
    }

    /// Whether a second finger leaves what it has done.
    pub fn has_worked(&self) -> bool {
        self.seconds > PINCH_TIME && !matches!(self.work, Work::Draft)
    }

    /// Gives the brush this radius. A table has room for only one, so an eraser and a painter keep theirs.
    pub fn resize_brush(&mut self, radius: f32) {
        if !self.needs_stillness() && self.tool != Tool::Erase {
            self.stroke.brush = radius;
        }
    }

    /// Catches up with the pointer. This also works while time stands still.
    pub fn follow(&mut self, stage: &mut Stage) -> Result<()> {
        let to = self.stroke.end();
        if self.followed == Some(to) {
            return Ok(());
        }
        let from = self.followed.replace(to).unwrap_or(self.stroke.start());
        match &mut self.work {
            Work::Shift(shift) => shift.follow(stage, &self.stroke),
            Work::Cut => erase::cut(stage, [from, to]),
            Work::Erase(eraser) => eraser.sweep(stage, [from, to], &self.stroke),
            Work::Pour(pour) => pour.follow(stage, [from, to], &self.stroke),
            _ => Ok(()),
        }
    }

    /// What acts once in every frame.
    pub fn before_frame(&mut self, stage: &mut Stage) -> Result<()> {
        let at = self.stroke.end();
        let brush = self.stroke.brush;
        match &mut self.work {
            Work::Grab(grab) => grab.before_frame(stage.play().world_mut(), at),
            Work::Stir if self.tool == Tool::Push => {
                stir::push(stage.play().world_mut(), at, brush)
            }
            Work::Stir => stir::pull(stage.play().world_mut(), at, brush),
            Work::Pour(pour) => pour.stream(stage, [at, at], &self.stroke),
            _ => Ok(()),
        }
    }

    /// Ends it. If it has changed anything, this returns the stage as it was. An error leaves the stage as it was.
    pub fn finish(mut self, stage: &mut Stage) -> Result<Option<Stage>> {
        if let Work::Draft = self.work {
            self.before = Some(stage.clone());
        }
        let changes = self.before.as_ref().unwrap_or(stage).changes();
        match self.complete(stage).and_then(|()| stage.commit(changes)) {
            Ok(()) => Ok(self.before.filter(|_| stage.changes() > changes)),
            Err(fault) => self.cancel(stage).and(Err(fault)),
        }
    }

    fn complete(&mut self, stage: &mut Stage) -> Result<()> {
        let followed = self.follow(stage);
        let stroke = &self.stroke;
        match (&mut self.work, self.tool) {
            // What stops a pour must not cost what it has poured.
            (Work::Pour(pour), _) => pour.finish(stage, stroke),
            _ if followed.is_err() => followed,
            (Work::Grab(grab), _) => grab.let_go(stage.simulation.world_mut()),
            (Work::Shift(shift), _) => shift.finish(stage, stroke),
            (Work::Erase(eraser), _) => eraser.finish(stage, stroke),
            (_, Tool::Wall) => shapes::wall(stage, stroke, &Keys::default()),
            (_, Tool::Ledge) => shapes::ledge(stage, stroke),
            (_, Tool::Belt) => shapes::belt(stage, stroke),
            (_, Tool::Ground) => shapes::ground(stage, stroke),
            (_, Tool::Crate) => shapes::wooden_crate(stage, stroke),
            (_, Tool::Blob) => shapes::blob(stage, stroke),
            (_, Tool::Tap) => shapes::tap(stage, stroke, self.stuff),
            (_, Tool::Drain) => shapes::drain(stage, stroke),
            (_, Tool::Wheel | Tool::Drive) => {
                wheels::wheel(stage, stroke, self.tool == Tool::Drive)
            }
            (_, Tool::Hinge | Tool::Motor) => {
                joints::hinge(stage, stroke, self.tool == Tool::Motor)
            }
            (_, Tool::Slider) => joints::slider(stage, stroke),
            (_, Tool::Weld) => joints::weld(stage, stroke),
            (_, Tool::Pin) => joints::pin(stage, stroke),
            (_, Tool::Rope) => ties::rope(stage, stroke),
            (_, Tool::Rod) => ties::rod(stage, stroke),
            (_, Tool::Spring) => ties::spring(stage, stroke),
            _ => Ok(()),
        }
    }

    /// Takes it back.
    pub fn cancel(self, stage: &mut Stage) -> Result<()> {
        match (self.before, self.work) {
            (Some(before), _) => *stage = before,
            (None, Work::Grab(grab)) => grab.let_go(stage.simulation.world_mut())?,
            _ => {}
        }
        Ok(())
    }
}
