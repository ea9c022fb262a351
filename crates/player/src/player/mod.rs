//! Input and time go in, and pixels and a status come out.

mod commands;
mod driving;
mod pointer;
mod scenes;
mod selecting;
mod showing;

use glam::DVec2;
use jostle_core::{Broadphase, Result};
use jostle_render::{Camera, Renderer};
use jostle_scene::Simulation;
use jostle_scene::internal::{ColorBy, Loaded};

use crate::hand::{Gesture, Material, Tool};
use crate::history::History;
use crate::host::Host;
use crate::input::{Button, Event};
use crate::inspect::Finding;
use crate::pacing::Pacer;
use crate::selection::Selection;
use crate::sliders::Sliders;
use crate::stage::{Stage, Steered, WorkId};
use crate::status::Readout;

/// With more balls than this, a naive step would freeze the picture.
pub const NAIVE_BALLS: usize = 10_000;
/// No frame is begun that would take the stepping past this many seconds, so that the picture and the input get their turn.
const STEP_BUDGET: f64 = 0.020;
const SLOW_MOTION: f64 = 0.2;
/// Seconds between looks at the scene's files, and at what is under the pointer.
const LOOK_INTERVAL: f64 = 0.125;

/// A scene being played with.
pub struct Player<H> {
    host: H,
    stage: Stage,
    history: History,
    /// Counts the changes to what was built.
    revision: u64,
    last_work: WorkId,

    tool: Tool,
    /// What was last chosen to be poured.
    material: Material,
    sliders: Sliders,
    gesture: Option<Gesture>,
    pointer: Option<DVec2>,
    is_panning: bool,
    /// Whether keys have moved the pointer, so that nothing else shows where it is.
    is_nudged: bool,
    finding: Finding,
    selection: Option<Selection>,
    steered: Vec<Steered>,
    /// 1 while the right arrow is held, and −1 for the left.
    steering: f32,

    pacer: Pacer,
    since_look: f64,
    is_paused: bool,
    is_slow: bool,

    camera: Camera,
    /// Pixels for each point of the screen.
    ratio: f64,
    renderer: Renderer,
    /// `None` is the scene's own choice.
    color_by: Option<ColorBy>,
    shows_cells: bool,
    shows_help: bool,
    readout: Readout,
    has_quit: bool,
}

impl<H: Host> Player<H> {
    /// Plays a scene that has this name, in a picture of this width and height.
    pub fn new(host: H, name: &str, first: Loaded, size: [usize; 2]) -> Result<Self> {
        let mut player = Self {
            host,
            stage: Stage::new(name.into(), 0, first)?,
            history: History::default(),
            revision: 0,
            last_work: 0,
            selection: None,
            steered: Vec::new(),
            steering: 0.0,
            tool: Tool::default(),
            material: Material::Water,
            sliders: Sliders::default(),
            gesture: None,
            pointer: None,
            is_panning: false,
            is_nudged: false,
            finding: Finding::default(),
            pacer: Pacer::default(),
            since_look: 0.0,
            is_paused: false,
            is_slow: false,
            camera: Camera::fit([[0.0; 2], [1.0; 2]], size),
            ratio: 1.0,
            renderer: Renderer::default(),
            color_by: None,
            shows_cells: false,
            shows_help: false,
            readout: Readout::default(),
            has_quit: false,
        };
        player.greet(None);
        Ok(player)
    }

    /// The program around it.
    pub fn host(&mut self) -> &mut H {
        &mut self.host
    }

    /// What is being played.
    pub fn simulation(&self) -> &Simulation {
        &self.stage.simulation
    }

    /// Whether the user has asked to leave.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Shows why something could not be done.
    pub fn refuse(&mut self, refusal: impl ToString) {
        self.readout.refuse(refusal);
    }

    /// Says something for a moment.
    pub fn announce(&mut self, notice: impl ToString) {
        self.readout.announce(notice);
    }

    fn announce_refusal(&mut self, outcome: Result<()>) {
        if let Err(refusal) = outcome {
            self.refuse(refusal);
        }
    }

    /// Takes one thing that the user did.
    pub fn handle(&mut self, event: Event) {
        let outcome = match event {
            Event::Move(pixel) => {
                self.is_nudged = false;
                self.move_to(pixel);
                Ok(())
            }
            Event::Leave => {
                self.leave();
                Ok(())
            }
            Event::Press(Button::Pan) | Event::Release(Button::Pan) => {
                self.is_panning = event == Event::Press(Button::Pan);
                Ok(())
            }
            Event::Press(Button::Tool) => self.press(),
            Event::Release(Button::Tool) => self.release(),
            Event::Interrupt if self.gesture.as_ref().is_some_and(Gesture::has_worked) => {
                self.release()
            }
            Event::Cancel | Event::Interrupt => self.cancel(),
            Event::ArrowUp(way) => {
                self.release_arrow(way);
                Ok(())
            }
            Event::Scroll(notches) => {
                self.zoom(1.2f64.powf(notches.clamp(-20.0, 20.0)));
                Ok(())
            }
            Event::Command(command) => self.obey(command),
        };
        self.announce_refusal(outcome);
    }

    /// Lets some seconds pass, and steps the frames that are due.
    pub fn advance(&mut self, seconds: f64) {
        self.readout.pass(seconds);
        self.follow();
        self.gesture
            .iter_mut()
            .for_each(|gesture| gesture.seconds += seconds);
        if !self.is_paused && !self.gesture.as_ref().is_some_and(Gesture::needs_stillness) {
            self.run(seconds);
        }
        self.since_look += seconds;
        if self.since_look >= LOOK_INTERVAL {
            self.since_look = 0.0;
            self.reload_if_changed();
            self.look_under_pointer();
        }
    }

    fn run(&mut self, seconds: f64) {
        let pace = if self.is_slow { SLOW_MOTION } else { 1.0 };
        self.pacer
            .pass(seconds, pace * f64::from(self.stage.world().frame_rate()));
        let start = self.host.now();
        while !self.is_paused && self.pacer.take() {
            self.step();
            if self.host.now() - start + self.readout.step.recent > STEP_BUDGET {
                break;
            }
        }
    }

    fn step(&mut self) {
        if let Some(gesture) = &mut self.gesture {
            let outcome = gesture.before_frame(&mut self.stage);
            self.announce_refusal(outcome);
        }
        self.drive();
        self.guard_against_naive();
        let start = self.host.now();
        if let Err(fault) = self.stage.play().step() {
            self.is_paused = true;
            self.readout
                .fail(format_args!("{fault}\nReset (R) starts again."));
        }
        self.readout.step.note(self.host.now() - start);
    }

    fn guard_against_naive(&mut self) {
        let world = self.stage.simulation.world_mut();
        let balls = world.ball_count();
        if world.broadphase() == Broadphase::Naive && balls > NAIVE_BALLS {
            world.set_broadphase(Broadphase::Grid);
            self.refuse(format_args!("Testing every pair of {balls} balls would freeze the picture: the limit for naive is {NAIVE_BALLS}. \
                Try `jostle compare`."
            ));
        }
    }
}
