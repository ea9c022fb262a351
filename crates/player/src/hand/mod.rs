//! The tools: what a stroke with the left button does.

mod carry;
mod erase;
mod pick;
mod pour;
mod shapes;
mod stir;
mod stroke;
mod stuff;
mod ties;

use glam::Vec2;
use jostle_core::Result;

use crate::stage::Stage;
use carry::Carry;
use erase::Eraser;
pub(crate) use pick::body_at;
use pour::Pour;
pub(crate) use stroke::Stroke;
pub(crate) use stuff::{Material, Stuff};

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "`controls.rs` describes them")]
pub enum Tool {
    #[default]
    Grab,
    Push,
    Pull,
    Cut,
    Pin,
    Erase,
    Balls,
    Water,
    Sand,
    Wall,
    Rope,
    Rod,
    Spring,
    Crate,
    Blob,
    Wheel,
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

    pub(crate) fn has_brush(self) -> bool {
        self.material().is_some() || matches!(self, Self::Push | Self::Pull | Self::Erase)
    }
}

enum Work {
    /// Nothing is made until the button is let go.
    Draft,
    Carry(Carry),
    Stir,
    Cut,
    Erase(Eraser),
    Pour(Pour),
}

/// One use of a tool, from press to release.
pub(crate) struct Gesture {
    pub tool: Tool,
    pub stroke: Stroke,
    stuff: Stuff,
    work: Work,
    /// Where the pointer was at the last [`Gesture::follow`].
    followed: Option<Vec2>,
    /// The stage before its first change, to undo to.
    before: Option<Stage>,
}

impl Gesture {
    pub fn begin(
        stage: &mut Stage,
        tool: Tool,
        stroke: Stroke,
        stuff: Stuff,
        is_paused: bool,
    ) -> Result<Self> {
        let changes_as_it_goes = tool.material().is_some()
            || matches!(tool, Tool::Cut | Tool::Erase)
            || (tool == Tool::Grab && is_paused);
        let before = changes_as_it_goes.then(|| stage.clone());
        let work = match tool {
            Tool::Grab => Carry::begin(stage, &stroke, is_paused).map(Work::Carry),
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
            stuff,
            work: work?,
            followed: None,
            before,
        })
    }

    /// Whether it has to end before time goes on.
    pub fn needs_stillness(&self) -> bool {
        match &self.work {
            Work::Carry(carry) => carry.is_moving_for_good(),
            Work::Pour(pour) => pour.is_painting(),
            _ => false,
        }
    }

    /// Gives the brush this radius in points. A table has room for only one, so an eraser and a painter keep theirs.
    pub fn resize_brush(&mut self, points: f32) {
        if !self.needs_stillness() && self.tool != Tool::Erase {
            self.stroke.brush = points * self.stroke.point;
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
            Work::Carry(carry) => carry.follow(stage, to - from),
            Work::Cut => erase::cut(stage, [from, to]),
            Work::Erase(eraser) => eraser.sweep(stage, [from, to], &self.stroke),
            Work::Pour(pour) => pour.follow(stage, [from, to], &self.stroke),
            Work::Draft | Work::Stir => Ok(()),
        }
    }

    /// What acts once in every frame.
    pub fn before_frame(&mut self, stage: &mut Stage) -> Result<()> {
        let at = self.stroke.end();
        let brush = self.stroke.brush;
        match &mut self.work {
            Work::Carry(carry) => carry.before_frame(stage.play().world_mut(), at),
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
        let outcome = self.complete(stage).and_then(|()| {
            let is_changed = stage.is_touched;
            stage.commit().map(|()| is_changed)
        });
        match outcome {
            Ok(is_changed) => Ok(self.before.filter(|_| is_changed)),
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
            (Work::Carry(carry), _) => carry.finish(stage, stroke),
            (Work::Erase(eraser), _) => eraser.finish(stage, stroke),
            (_, Tool::Wall) => shapes::wall(stage, stroke),
            (_, Tool::Crate) => shapes::wooden_crate(stage, stroke),
            (_, Tool::Blob) => shapes::blob(stage, stroke),
            (_, Tool::Tap) => shapes::tap(stage, stroke, self.stuff),
            (_, Tool::Drain) => shapes::drain(stage, stroke),
            (_, Tool::Wheel) => shapes::wheel(stage, stroke),
            (_, Tool::Pin) => ties::pin(stage, stroke),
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
            (None, Work::Carry(mut carry)) => carry.finish(stage, &self.stroke)?,
            _ => {}
        }
        Ok(())
    }
}
