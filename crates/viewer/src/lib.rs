//! The minifb window: its events go to a player, and the player's pixels go to the screen.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::DVec2;
use jostle_core::internal::{error, invalid};
use jostle_core::{ErrorKind, Result};
use jostle_player::{Command, Gauge, Host, Input, Player};
use jostle_scene::internal::printable;
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};

/// What minifb reports for one notch of the wheel.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };
const ARROW_PIXELS: f64 = 40.0;
/// The most pixels on a side of the window at the start.
const LARGEST: usize = 8192;

/// Collects key presses as they come. Polling would lose quick taps.
#[derive(Default)]
struct Keyboard {
    commands: Rc<RefCell<Vec<Command>>>,
    held: Option<Key>,
    repeating: bool,
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        // On a layout without Latin letters, a key means the letter that it also carries.
        let typed = char::from_u32(code).filter(char::is_ascii);
        let command = typed
            .or_else(|| self.held.and_then(latin_letter))
            .and_then(Command::typed);
        self.commands
            .borrow_mut()
            .extend(command.filter(|command| !self.repeating || command.repeats()));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.repeating = down && self.held == Some(key);
        self.held = down.then_some(key);
        let command = match key {
            Key::Escape => Command::Quit,
            Key::Left => Command::Pan(DVec2::X * ARROW_PIXELS),
            Key::Right => Command::Pan(DVec2::NEG_X * ARROW_PIXELS),
            Key::Up => Command::Pan(DVec2::Y * ARROW_PIXELS),
            Key::Down => Command::Pan(DVec2::NEG_Y * ARROW_PIXELS),
            _ => return,
        };
        self.commands.borrow_mut().extend(down.then_some(command));
    }
}

fn latin_letter(key: Key) -> Option<char> {
    let place = (key as usize).checked_sub(Key::A as usize)?;
    ('a'..='z').nth(place)
}

/// Mean seconds, over the whole time that the window was open.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Averages {
    pub refresh: f64,
    pub step: f64,
    pub draw: f64,
    pub blit: f64,
}

/// An open window.
pub struct Screen {
    window: Window,
    commands: Rc<RefCell<Vec<Command>>>,
}

impl Screen {
    /// The error is [`ErrorKind::System`] if there is no display.
    pub fn open([width, height]: [usize; 2]) -> Result<Self> {
        if width.max(height) > LARGEST {
            return Err(invalid(
                "--size",
                format_args!("is over a window's limit of {LARGEST} pixels a side"),
            ));
        }
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let mut window = Window::new("jostle", width, height, options).map_err(|cause| {
            let cause = if let minifb::Error::WindowCreate(cause) = cause {
                cause
            } else {
                cause.to_string()
            };
            error(
                ErrorKind::System,
                format!("there is no display to open a window on ({cause})"),
            )
        })?;
        let keyboard = Keyboard::default();
        let commands = keyboard.commands.clone();
        window.set_input_callback(Box::new(keyboard));
        window.set_target_fps(0);
        Ok(Self { window, commands })
    }

    fn input(&self) -> Input {
        let is_down = |button: MouseButton| self.window.get_mouse_down(button);
        Input {
            commands: self.commands.take(),
            pointer: self
                .window
                .get_mouse_pos(MouseMode::Pass)
                .map(|(x, y)| DVec2::new(x.into(), y.into())),
            using: is_down(MouseButton::Left),
            panning: is_down(MouseButton::Right) || is_down(MouseButton::Middle),
            scroll: self
                .window
                .get_scroll_wheel()
                .map_or(0.0, |(_, turn)| (turn / NOTCH).clamp(-4.0, 4.0).into()),
        }
    }

    /// Plays until the window is closed, refreshing at most this many times a second.
    pub fn play<H: Host>(mut self, player: &mut Player<H>, refresh_rate: u32) -> Result<Averages> {
        let interval = Duration::from_secs(1) / refresh_rate;
        let mut last = Instant::now();
        let mut next = Instant::now();
        let mut blit = Gauge::default();
        let mut title = String::new();
        while self.window.is_open() && !player.has_quit() {
            let now = Instant::now();
            player.update(
                &self.input(),
                (now - std::mem::replace(&mut last, now)).as_secs_f64(),
            );
            if std::mem::replace(&mut title, player.title()) != title {
                self.window.set_title(&printable(&title));
            }
            let (width, height) = self.window.get_size();
            let pixels = player.draw([width, height]);
            let drawn = Instant::now();
            if pixels.is_empty() {
                self.window.update();
            } else if let Err(cause) = self.window.update_with_buffer(pixels, width, height) {
                return Err(error(
                    ErrorKind::System,
                    format!("cannot draw in the window: {cause:?}"),
                ));
            }
            blit.note(drawn.elapsed().as_secs_f64());
            // Counting from the plan, not from now, keeps late wake-ups from lowering the rate.
            next = (next + interval).max(now);
            std::thread::sleep(next.saturating_duration_since(Instant::now()));
        }
        let [refresh, step, draw] = player.mean_seconds();
        Ok(Averages {
            refresh,
            step,
            draw,
            blit: blit.mean(),
        })
    }
}
