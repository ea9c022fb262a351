//! The minifb window: its events go to a player, and the player's pixels go to the screen.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod keyboard;
mod polled;
mod typist;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use std::time::{Duration, Instant};

use jostle_core::internal::{error, invalid};
use jostle_core::{ErrorKind, Result};
use jostle_panel::Panel;
use jostle_player::{Event, Gauge, Host, Player};
use jostle_scene::internal::printable;
use minifb::{ScaleMode, Window, WindowOptions};

/// The most pixels on a side of the window at the start.
const LARGEST: usize = 8192;

/// Says what has happened since it was last asked.
type Input = Box<dyn FnMut(&mut Window) -> Vec<Event>>;

fn input_of(window: &mut Window) -> Input {
    #[cfg(all(unix, not(target_os = "macos")))]
    if let Some(mut listener) = x11::Listener::new(window) {
        return Box::new(move |_| listener.events());
    }
    let mut polled = polled::Polled::new(window);
    Box::new(move |window| polled.events(window))
}

/// Mean seconds, over the whole time that the window was open.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Averages {
    pub refresh: f64,
    pub step: f64,
    pub draw: f64,
    pub widgets: f64,
    pub blit: f64,
}

/// An open window.
pub struct Screen {
    window: Window,
    input: Input,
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
        window.set_target_fps(0);
        let input = input_of(&mut window);
        Ok(Self { window, input })
    }

    /// Returns the seconds that it took.
    fn blit(&mut self, pixels: &[u32], [width, height]: [usize; 2]) -> Result<f64> {
        let start = Instant::now();
        if pixels.is_empty() {
            self.window.update();
        } else if let Err(cause) = self.window.update_with_buffer(pixels, width, height) {
            let message = format!("cannot draw in the window: {cause:?}");
            return Err(error(ErrorKind::System, message));
        }
        Ok(start.elapsed().as_secs_f64())
    }

    /// Plays until the window is closed, refreshing at most this many times a second.
    pub fn play<H: Host + Send>(
        mut self,
        player: &mut Player<H>,
        refresh_rate: u32,
    ) -> Result<Averages> {
        let interval = Duration::from_secs(1) / refresh_rate;
        let mut last = Instant::now();
        let mut next = Instant::now();
        let mut panel = Panel::default();
        let mut blit = Gauge::default();
        let mut title = String::new();
        while self.window.is_open() && !player.has_quit() {
            let now = Instant::now();
            for event in (self.input)(&mut self.window) {
                panel.handle(player, event);
            }
            if title != player.name() {
                title = player.name().into();
                self.window
                    .set_title(&format!("jostle: {}", printable(&title)));
            }
            let size = self.window.get_size().into();
            let pixels = panel.draw(player, size);
            let seconds = (now - std::mem::replace(&mut last, now)).as_secs_f64();
            // A blit is mostly waiting for the display, so the next frame is stepped meanwhile.
            let blitted = if player.simulation().world().threads() > 1 {
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| player.advance(seconds));
                    self.blit(pixels, size)
                })
            } else {
                self.blit(pixels, size).inspect(|_| player.advance(seconds))
            };
            blit.note(blitted?);
            // Counting from the plan, not from now, keeps late wake-ups from lowering the rate.
            next = (next + interval).max(now);
            std::thread::sleep(next.saturating_duration_since(Instant::now()));
        }
        let [refresh, step, draw] = player.mean_seconds();
        Ok(Averages {
            refresh,
            step,
            draw,
            widgets: panel.mean_seconds(),
            blit: blit.mean(),
        })
    }
}
