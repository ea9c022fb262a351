//! Input and time go in, and pixels come out.

use std::time::{Duration, Instant};

use glam::DVec2;
use jostle_core::{Broadphase, Result};
use jostle_render::{Camera, Canvas, Picture, Renderer, contrast, extent};
use jostle_scene::Simulation;
use jostle_scene::internal::{ColorBy, Look};
use jostle_scene::internal::{Loaded, drain_outlines, emitter_positions, look};

use crate::hand::{Hand, Touch};
use crate::hud::Hud;
use crate::input::{Command, Input};
use crate::pacing::Pacer;
use crate::stage::{Host, Watch, unused_path};

/// With more balls than this, a naive step would freeze the window.
pub const NAIVE_BALLS: usize = 10_000;
/// After this much stepping the picture and the input get their turn, however many frames are due.
const STEP_BUDGET: Duration = Duration::from_millis(14);
const SLOW_MOTION: f64 = 0.2;
/// Seconds between looks at the scene's files.
const WATCH_INTERVAL: f64 = 0.15;

/// A scene being played with.
pub struct Player<H> {
    host: H,
    scene: usize,
    simulation: Simulation,
    watch: (Watch, f64),
    look: Look,
    camera: Camera,
    renderer: Renderer,
    pixels: Vec<u32>,
    hand: Hand,
    /// In pixels.
    brush: f64,
    pointer: Option<DVec2>,
    pacer: Pacer,
    paused: bool,
    slow: bool,
    show_cells: bool,
    quit: bool,
    hud: Hud,
}

impl<H: Host> Player<H> {
    /// Plays `first`, which is the host's scene 0.
    pub fn new(host: H, first: Loaded, size: [usize; 2]) -> Self {
        let mut player = Self {
            host,
            scene: 0,
            simulation: Simulation::default(),
            watch: Default::default(),
            look: Look::default(),
            camera: Camera::fit([[0.0; 2], [1.0; 2]], size),
            renderer: Renderer::default(),
            pixels: Vec::new(),
            hand: Hand::default(),
            brush: 40.0,
            pointer: None,
            pacer: Pacer::default(),
            paused: false,
            slow: false,
            show_cells: false,
            quit: false,
            hud: Hud::default(),
        };
        player.show(first, true);
        player
    }

    /// What is being played.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Where it is seen from.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The error or notice on the screen.
    pub fn message(&self) -> Option<&str> {
        self.hud.message()
    }

    /// The window's title.
    pub fn title(&self) -> String {
        format!("jostle: {}", self.host.scene_name(self.scene))
    }

    /// The mean seconds between refreshes, for a step, and for drawing.
    pub fn mean_seconds(&self) -> [f64; 3] {
        [self.hud.refresh, self.hud.step, self.hud.draw].map(|gauge| gauge.mean())
    }

    /// Whether the user has asked to leave.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    fn show(&mut self, loaded: Loaded, is_new: bool) {
        let frame =
            |simulation: &Simulation| (look(simulation).camera, simulation.world().container());
        let reframed = is_new || frame(&loaded.simulation) != frame(&self.simulation);
        if is_new || look(&loaded.simulation) != look(&self.simulation) {
            self.look = look(&loaded.simulation);
        }
        self.simulation = loaded.simulation;
        self.watch.0 = Watch::new(loaded.files);
        self.hand = Hand::with(self.hand.tool);
        self.pacer = Pacer::default();
        self.hud.fault = None;
        for warning in self.simulation.warnings() {
            self.hud.announce(warning.clone());
        }
        if reframed {
            self.fit();
        }
    }

    fn load(&mut self, scene: usize) -> Result<()> {
        let mut loaded = self.host.load(scene)?;
        let is_new = scene != self.scene;
        if !is_new {
            loaded
                .simulation
                .world_mut()
                .set_broadphase(self.simulation.world().broadphase());
        }
        self.scene = scene;
        self.show(loaded, is_new);
        Ok(())
    }

    fn fit(&mut self) {
        let drains = drain_outlines(&self.simulation);
        let emitters = emitter_positions(&self.simulation);
        self.camera = Camera::fit(
            extent(self.simulation.world(), &self.look, &drains, &emitters),
            self.camera.size(),
        );
    }

    /// Takes the input of the last `seconds`, and steps the frames that are due.
    pub fn update(&mut self, input: &Input, seconds: f64) {
        self.hud.pass(seconds);
        self.steer(input);
        let touch = self.pointer.filter(|_| input.using).map(|pointer| Touch {
            at: self.camera.to_world(pointer),
            brush: (self.brush / self.camera.scale()) as f32,
        });
        let mut outcomes: Vec<Result<()>> = input
            .commands
            .iter()
            .map(|&command| self.obey(command, touch))
            .collect();
        outcomes.push(self.hand.stroke(self.simulation.world_mut(), touch));
        outcomes
            .into_iter()
            .filter_map(Result::err)
            .for_each(|refusal| self.hud.announce(refusal.to_string()));

        self.watch.1 += seconds;
        if self.watch.1 >= WATCH_INTERVAL {
            self.watch.1 = 0.0;
            if self.watch.0.poll() {
                self.reload();
            }
        }
        if !self.paused {
            let rate = f64::from(self.simulation.world().frame_rate())
                * if self.slow { SLOW_MOTION } else { 1.0 };
            self.pacer.pass(seconds, rate);
        }
        let start = Instant::now();
        while !self.paused && start.elapsed() < STEP_BUDGET && self.pacer.take() {
            self.step(touch);
        }
    }

    fn reload(&mut self) {
        if let Err(fault) = self.load(self.scene) {
            self.hud.fault = Some(fault.to_string());
        }
    }

    fn steer(&mut self, input: &Input) {
        if let (true, Some(from), Some(to)) = (input.panning, self.pointer, input.pointer) {
            self.camera.pan(to - from);
        }
        self.pointer = input.pointer;
        if input.scroll != 0.0 {
            self.zoom(1.2f64.powf(input.scroll));
        }
    }

    fn zoom(&mut self, factor: f64) {
        let size = DVec2::from(self.camera.size().map(|side| side as f64));
        let inside = self
            .pointer
            .filter(|&pointer| pointer == pointer.clamp(DVec2::ZERO, size));
        self.camera.zoom_at(inside.unwrap_or(0.5 * size), factor);
    }

    fn step(&mut self, touch: Option<Touch>) {
        if let Some(Err(refusal)) =
            touch.map(|touch| self.hand.before_frame(self.simulation.world_mut(), touch))
        {
            self.hud.announce(refusal.to_string());
        }
        self.guard_against_naive();
        let start = Instant::now();
        if let Err(fault) = self.simulation.step() {
            self.paused = true;
            self.hud.fault = Some(format!("{fault}\nPress R to start again."));
        }
        self.hud.step.note(start.elapsed().as_secs_f64());
    }

    fn guard_against_naive(&mut self) {
        let world = self.simulation.world_mut();
        if world.broadphase() == Broadphase::Naive && world.ball_count() > NAIVE_BALLS {
            world.set_broadphase(Broadphase::Grid);
            let why = format!(
                "Testing every pair of {} balls would freeze the window",
                world.ball_count()
            );
            self.hud.announce(format!(
                "{why}: the limit for naive is {NAIVE_BALLS}. Try `jostle compare`."
            ));
        }
    }

    fn obey(&mut self, command: Command, touch: Option<Touch>) -> Result<()> {
        match command {
            Command::Pick(tool) => std::mem::replace(&mut self.hand, Hand::with(tool))
                .release(self.simulation.world_mut())?,
            Command::Brush(factor) => self.brush = (self.brush * factor).clamp(4.0, 400.0),
            Command::Zoom(factor) => self.zoom(factor),
            Command::Pan(pixels) => self.camera.pan(pixels),
            Command::Fit => self.fit(),
            Command::Pause => self.paused ^= true,
            Command::Step => {
                self.paused = true;
                self.step(touch);
            }
            Command::Slow => self.slow ^= true,
            Command::Reset => self.reload(),
            Command::NextScene => self.load(self.scene + 1).inspect_err(|_| self.scene += 1)?,
            Command::Broadphase => {
                let world = self.simulation.world_mut();
                world.set_broadphase(if world.broadphase() == Broadphase::Grid {
                    Broadphase::Naive
                } else {
                    Broadphase::Grid
                });
                self.guard_against_naive();
            }
            Command::Cells => self.show_cells ^= true,
            Command::Colors => {
                let color_by = ColorBy::ALL[(self.look.color_by as usize + 1) % ColorBy::ALL.len()];
                let own = look(&self.simulation);
                self.look = Look {
                    color_by,
                    color_max: own.color_max.filter(|_| color_by == own.color_by),
                    ..own
                };
            }
            Command::Screenshot | Command::Save => self.save(command)?,
            Command::Help => self.hud.help ^= true,
            Command::Quit => self.quit = true,
        }
        Ok(())
    }

    fn save(&mut self, command: Command) -> Result<()> {
        let extension = if command == Command::Save {
            "jostle"
        } else {
            "png"
        };
        let path = unused_path(
            &self.host.folder(),
            &self.host.scene_name(self.scene),
            extension,
        );
        if command == Command::Save {
            self.simulation.save(&path)?;
        } else {
            self.draw_world();
            self.host
                .save_png(&path, &self.pixels, self.camera.size())?;
        }
        self.hud.announce(format!("Saved {}", path.display()));
        Ok(())
    }

    fn draw_world(&mut self) {
        let world = self.simulation.world();
        let drains = &drain_outlines(&self.simulation);
        let [width, height] = self.camera.size();
        self.pixels.resize(width * height, 0);
        let picture = Picture {
            world,
            drains,
            look: &self.look,
            camera: &self.camera,
            show_cells: self.show_cells,
        };
        self.renderer.draw(&picture, &mut self.pixels);
    }

    /// Draws the scene and the text over it, at this width and height.
    pub fn draw(&mut self, size: [usize; 2]) -> &[u32] {
        let start = Instant::now();
        self.camera = self.camera.resized(size);
        self.draw_world();
        let pace = match self.pacer.speed() {
            _ if self.paused => Some("paused".into()),
            speed if speed < 0.9 => Some(format!("cannot keep up: {:.0}% speed", 100.0 * speed)),
            _ => self.slow.then(|| "slow motion".into()),
        };
        let mut canvas = Canvas::new(&mut self.pixels, size[0]);
        if let Some(pointer) = self.pointer.filter(|_| self.hand.tool.has_brush()) {
            canvas.ring(
                pointer,
                [self.brush - 1.0, self.brush],
                contrast(self.look.background),
                0.6,
            );
        }
        self.hud.draw(
            &mut canvas,
            &self.host.scene_name(self.scene),
            self.simulation.world(),
            self.hand.tool,
            pace,
        );
        self.hud.draw.note(start.elapsed().as_secs_f64());
        &self.pixels
    }
}
