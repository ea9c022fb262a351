//! A player's buttons and sliders, drawn with egui into the same pixels as its picture. It knows no window.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod bars;
mod buttons;
mod cards;
mod theme;

use std::ops::Range;
use std::time::Instant;

use egui::{Context, Order, Pos2, RawInput, Rect, pos2, vec2};
use egui_software_backend::{BufferMutRef, ColorFieldOrder, EguiSoftwareRender};
use glam::DVec2;
use jostle_player::{Button, Command, Event, Gauge, Host, Player, Status};

/// A smaller window shows only the picture.
const SMALLEST: [usize; 2] = [480, 360];
/// The widgets grow once the window is larger than this.
const ROOMY: [f32; 2] = [1500.0, 850.0];
/// The figures change all the time, and are redrawn after this many seconds.
const FIGURES_INTERVAL: f64 = 0.33;

/// The window's contents: the picture, with a bar above it and a bar below.
pub struct Panel {
    context: Context,
    backend: EguiSoftwareRender,
    pixels: Vec<u32>,
    size: [usize; 2],
    /// The picture's. The bars span the window, so the player can draw straight into it.
    rows: Range<usize>,
    pointer: Option<DVec2>,
    /// Each button that is down, and whether it went down on the picture.
    held: Vec<(Button, bool)>,
    is_on_widgets: bool,
    events: Vec<egui::Event>,
    /// What the widgets were last drawn with, and until when that will do.
    shown: Option<(Status, f64)>,
    seconds: Gauge,
}

impl Default for Panel {
    fn default() -> Self {
        let context = Context::default();
        theme::apply(&context);
        Self {
            context,
            backend: EguiSoftwareRender::new(ColorFieldOrder::Bgra),
            pixels: Vec::new(),
            size: [0; 2],
            rows: 0..0,
            pointer: None,
            held: Vec::new(),
            is_on_widgets: false,
            events: Vec::new(),
            shown: None,
            seconds: Gauge::default(),
        }
    }
}

impl Panel {
    /// The mean seconds that the widgets take in a refresh.
    pub fn mean_seconds(&self) -> f64 {
        self.seconds.mean()
    }

    fn has_widgets(&self) -> bool {
        self.size[0] >= SMALLEST[0] && self.size[1] >= SMALLEST[1]
    }

    /// Pixels for each point, in quarters.
    fn ratio(&self) -> f32 {
        let room = (self.size[0] as f32 / ROOMY[0]).min(self.size[1] as f32 / ROOMY[1]);
        ((4.0 * room).floor() / 4.0).max(1.0)
    }

    fn in_points(&self, pixel: DVec2) -> Pos2 {
        pos2(pixel.x as f32, pixel.y as f32) / self.ratio()
    }

    /// Whether the picture gets what happens at a pixel. A drag stays with whatever it began on.
    fn is_on_picture(&self, pixel: DVec2) -> bool {
        if let Some(&(_, is_on_picture)) = self.held.first() {
            return is_on_picture;
        }
        let layer = self.context.layer_id_at(self.in_points(pixel));
        let is_covered = layer.is_some_and(|layer| layer.order != Order::Background)
            || egui::Popup::is_any_open(&self.context);
        let is_level = (self.rows.start as f64..self.rows.end as f64).contains(&pixel.y);
        is_level && !(is_covered && self.has_widgets())
    }

    /// Passes an event to the widgets or to the player. Places are in the window's pixels.
    pub fn handle<H: Host>(&mut self, player: &mut Player<H>, event: Event) {
        let is_on_picture = self.pointer.is_none_or(|pixel| self.is_on_picture(pixel));
        match event {
            Event::Press(Button::Tool) if player.status().on.contains(&Command::Help) => {
                player.handle(Event::Command(Command::Help))
            }
            Event::Command(Command::Dismiss) if egui::Popup::is_any_open(&self.context) => {
                egui::Popup::close_all(&self.context);
                self.shown = None;
            }
            Event::Move(pixel) => self.move_to(player, Some(pixel)),
            Event::Leave if self.held.is_empty() => self.move_to(player, None),
            Event::Press(button) | Event::Release(button) => {
                let pressed = event == Event::Press(button);
                self.held.retain(|&(other, _)| other != button);
                self.held.extend(pressed.then_some((button, is_on_picture)));
                if is_on_picture {
                    player.handle(event);
                } else if button == Button::Tool {
                    self.events.push(egui::Event::PointerButton {
                        pos: self.in_points(self.pointer.unwrap_or_default()),
                        button: egui::PointerButton::Primary,
                        pressed,
                        modifiers: Default::default(),
                    });
                }
            }
            Event::Scroll(notches) if !is_on_picture => self.events.push(egui::Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                delta: vec2(0.0, notches as f32),
                phase: egui::TouchPhase::Move,
                modifiers: Default::default(),
            }),
            _ => player.handle(event),
        }
    }

    fn move_to<H: Host>(&mut self, player: &mut Player<H>, pointer: Option<DVec2>) {
        self.pointer = pointer;
        let on_picture = pointer.filter(|&pixel| self.is_on_picture(pixel));
        let on_widgets = pointer.filter(|_| on_picture.is_none());
        let top = DVec2::Y * self.rows.start as f64;
        player.handle(on_picture.map_or(Event::Leave, |pixel| Event::Move(pixel - top)));
        match on_widgets {
            Some(pixel) => self
                .events
                .push(egui::Event::PointerMoved(self.in_points(pixel))),
            None if self.is_on_widgets => self.events.push(egui::Event::PointerGone),
            None => {}
        }
        self.is_on_widgets = on_widgets.is_some();
    }

    /// Laying the widgets out and rasterising them is skipped while they would look the same.
    fn is_stale(&self, status: &Status, now: f64) -> bool {
        let Some((shown, until)) = &self.shown else {
            return true;
        };
        let apart_from_figures = Status {
            figures: shown.figures.clone(),
            pace: shown.pace.clone(),
            ..status.clone()
        };
        !self.events.is_empty() || apart_from_figures != *shown || now >= *until
    }

    fn lay_out<H: Host>(&mut self, player: &mut Player<H>, status: Status, now: f64) {
        let [width, height] = self.size;
        let ratio = self.ratio();
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(
                Pos2::ZERO,
                vec2(width as f32, height as f32) / ratio,
            )),
            time: Some(now),
            events: self.take_events(),
            ..RawInput::default()
        };
        input
            .viewports
            .entry(input.viewport_id)
            .or_default()
            .native_pixels_per_point = Some(ratio);
        let scenes = player.host().scene_names();
        let mut commands = Vec::new();
        let mut picture = Rect::NOTHING;
        let output = self.context.run_ui(input, |ui| {
            picture = bars::show(ui, &status, &scenes, &mut commands);
            cards::show(ui.ctx(), picture, &status, &mut commands);
        });
        let shapes = self.context.tessellate(output.shapes, ratio);
        self.backend
            .render_to_canvas(width, height, &shapes, &output.textures_delta, ratio);
        let row_at = |y: f32| ((y * ratio).round() as usize).min(height);
        self.rows = row_at(picture.top())..row_at(picture.bottom().max(picture.top()));
        let delays = output
            .viewport_output
            .values()
            .map(|viewport| viewport.repaint_delay.as_secs_f64());
        self.shown = Some((status, now + delays.fold(FIGURES_INTERVAL, f64::min)));
        commands
            .into_iter()
            .for_each(|command| player.handle(Event::Command(command)));
    }

    /// Up to the next press or release: egui looks for one widget under the pointer in each pass.
    fn take_events(&mut self) -> Vec<egui::Event> {
        let is_button = |event: &egui::Event| matches!(event, egui::Event::PointerButton { .. });
        let count = self
            .events
            .iter()
            .position(is_button)
            .map_or(self.events.len(), |place| place + 1);
        self.events.drain(..count).collect()
    }

    /// Draws a window of this width and height.
    pub fn draw<H: Host>(
        &mut self,
        player: &mut Player<H>,
        size @ [width, height]: [usize; 2],
    ) -> &[u32] {
        let start = Instant::now();
        if std::mem::replace(&mut self.size, size) != size {
            self.shown = None;
            self.pixels.resize(width * height, 0);
            self.rows = 0..height;
        }
        let status = player.status();
        let now = player.host().now();
        if self.has_widgets() && self.is_stale(&status, now) {
            self.lay_out(player, status, now);
        }
        let laying_out = start.elapsed();

        player.resize([width, self.rows.len()], self.ratio().into());
        player.draw(&mut self.pixels[self.rows.start * width..self.rows.end * width]);

        let start = Instant::now();
        if self.has_widgets() {
            let bytes = bytemuck::cast_slice_mut(&mut self.pixels);
            self.backend
                .blit_canvas_to_buffer(&mut BufferMutRef::new(bytes, width, height));
        }
        self.seconds
            .note((laying_out + start.elapsed()).as_secs_f64());
        &self.pixels
    }
}
