//! Input as minifb reports it. The buttons are only looked at now and then, so a very quick click can be missed.

use std::sync::mpsc::{Receiver, Sender, channel};

use glam::DVec2;
use jostle_player::{Button, Event, Key};
use minifb::{InputCallback, Key as Code, MouseButton, MouseMode, Window};

use crate::keyboard::Keyboard;

/// What minifb reports for one notch of the wheel.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

/// Collects keys as they come. minifb names a key first, and then gives the character that it types.
struct Typist {
    events: Sender<Event>,
    keyboard: Keyboard,
    last: Option<Code>,
}

fn latin_letter(code: Code) -> Option<char> {
    let place = (code as usize).checked_sub(Code::A as usize)?;
    ('a'..='z').nth(place)
}

impl Typist {
    fn press(&mut self, code: Code, key: Option<Key>) {
        if let Some(event) = self.keyboard.press(code as u32, key) {
            // It only fails once the window has gone.
            let _ = self.events.send(event);
        }
    }
}

impl InputCallback for Typist {
    fn add_char(&mut self, character: u32) {
        let typed =
            char::from_u32(character).filter(|letter| letter.is_ascii() && !letter.is_control());
        if let Some(code) = self.last.take() {
            self.press(code, typed.or(latin_letter(code)).map(Key::Typed));
        }
    }

    fn set_key_state(&mut self, code: Code, is_down: bool) {
        self.last = None;
        let key = match code {
            Code::LeftShift | Code::RightShift => return self.keyboard.shift = is_down,
            Code::LeftCtrl | Code::RightCtrl | Code::LeftSuper => {
                return self.keyboard.control = is_down;
            }
            _ if !is_down => return self.keyboard.release(code as u32),
            Code::Escape => Some(Key::Escape),
            Code::Enter => Some(Key::Enter),
            Code::Left => Some(Key::Arrow(DVec2::NEG_X)),
            Code::Right => Some(Key::Arrow(DVec2::X)),
            Code::Up => Some(Key::Arrow(DVec2::NEG_Y)),
            Code::Down => Some(Key::Arrow(DVec2::Y)),
            _ if self.keyboard.control => latin_letter(code).map(Key::Typed),
            _ => return self.last = Some(code),
        };
        self.press(code, key);
    }
}

pub(crate) struct Polled {
    typed: Receiver<Event>,
    pointer: Option<(f32, f32)>,
    down: [bool; 2],
}

impl Polled {
    pub fn new(window: &mut Window) -> Self {
        let (events, typed) = channel();
        window.set_input_callback(Box::new(Typist {
            events,
            keyboard: Keyboard::default(),
            last: None,
        }));
        Self {
            typed,
            pointer: None,
            down: [false; 2],
        }
    }

    pub fn events(&mut self, window: &Window) -> Vec<Event> {
        let mut events: Vec<Event> = self.typed.try_iter().collect();
        let pointer = window.get_mouse_pos(MouseMode::Pass);
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            events.push(pointer.map_or(Event::Leave, |(x, y)| {
                Event::Move(DVec2::new(x.into(), y.into()))
            }));
        }
        let is_down = |button| window.get_mouse_down(button);
        let down = [
            is_down(MouseButton::Left),
            is_down(MouseButton::Right) || is_down(MouseButton::Middle),
        ];
        for (index, button) in [Button::Tool, Button::Pan].into_iter().enumerate() {
            match (self.down[index], down[index]) {
                (false, true) => events.push(Event::Press(button)),
                (true, false) => events.push(Event::Release(button)),
                _ => {}
            }
        }
        self.down = down;
        let turn = window
            .get_scroll_wheel()
            .map(|(_, turn)| (turn / NOTCH).clamp(-4.0, 4.0));
        events.extend(turn.map(|notches| Event::Scroll(notches.into())));
        events
    }
}
