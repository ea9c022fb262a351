//! Input straight from the X server.
//!
//! minifb keeps only the latest state of the buttons, and drops the keys of a layout without Latin letters. A second
//! connection hears every event, in order.

use glam::DVec2;
use jostle_player::{Button, Event, Key};
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{
    ButtonPressEvent, ChangeWindowAttributesAux, ConnectionExt, CreateWindowAux, EventMask,
    KeyButMask, KeyPressEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

use crate::keyboard::Keyboard;

/// The main rows of a US keyboard: the code of the first key, and what the keys type without Shift and with it.
const ROWS: [(u8, [&str; 2]); 4] = [
    (10, ["1234567890-=", "!@#$%^&*()_+"]),
    (24, ["qwertyuiop[]", "QWERTYUIOP{}"]),
    (38, ["asdfghjkl;'", "ASDFGHJKL:\""]),
    (52, ["zxcvbnm,./", "ZXCVBNM<>?"]),
];

pub(crate) struct Listener {
    connection: RustConnection,
    keyboard: Keyboard,
    /// The last key to go up, and when. A held key goes up and down again at one instant.
    released: Option<(u8, u32)>,
}

fn place(x: i16, y: i16) -> Event {
    Event::Move(DVec2::new(x.into(), y.into()))
}

fn button(event: &ButtonPressEvent, is_down: bool) -> Option<Event> {
    let change = if is_down {
        Event::Press
    } else {
        Event::Release
    };
    match event.detail {
        1 => Some(change(Button::Tool)),
        2 | 3 => Some(change(Button::Pan)),
        4 if is_down => Some(Event::Scroll(1.0)),
        5 if is_down => Some(Event::Scroll(-1.0)),
        _ => None,
    }
}

fn latin_at(code: u8, shift: bool) -> Option<char> {
    let (start, rows) = ROWS.iter().rfind(|(start, _)| *start <= code)?;
    rows[usize::from(shift)].chars().nth((code - start).into())
}

impl Listener {
    /// `None` if the server will not have it.
    pub fn new(window: &minifb::Window) -> Option<Self> {
        let window = window.get_window_handle() as usize as u32;
        let (connection, _) = x11rb::connect(None).ok()?;
        let keys = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::FOCUS_CHANGE;
        let keys = ChangeWindowAttributesAux::new().event_mask(keys);
        connection
            .change_window_attributes(window, &keys)
            .ok()?
            .check()
            .ok()?;

        // Only one connection may hear a window's buttons, so an invisible child covers it.
        let cover = connection.generate_id().ok()?;
        let pointer = EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION
            | EventMask::LEAVE_WINDOW;
        let pointer = CreateWindowAux::new().event_mask(pointer);
        let side = i16::MAX as u16;
        let class = WindowClass::INPUT_ONLY;
        connection
            .create_window(0, cover, window, 0, 0, side, side, 0, class, 0, &pointer)
            .ok()?;
        connection.map_window(cover).ok()?.check().ok()?;
        Some(Self {
            connection,
            keyboard: Keyboard::default(),
            released: None,
        })
    }

    pub fn events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            match event {
                XEvent::MotionNotify(event) => events.push(place(event.event_x, event.event_y)),
                XEvent::LeaveNotify(_) => events.push(Event::Leave),
                XEvent::ButtonPress(press) | XEvent::ButtonRelease(press) => {
                    events.push(place(press.event_x, press.event_y));
                    events.extend(button(&press, matches!(event, XEvent::ButtonPress(_))));
                }
                XEvent::KeyPress(event) => events.extend(self.press(&event)),
                XEvent::KeyRelease(event) => {
                    self.let_go();
                    events.extend(self.keyboard.rise(event.detail.into()));
                    self.released = Some((event.detail, event.time));
                }
                XEvent::FocusOut(_) => events.extend(self.keyboard.release_all()),
                _ => {}
            }
        }
        events
    }

    fn let_go(&mut self) {
        if let Some((code, _)) = self.released.take() {
            self.keyboard.release(code.into());
        }
    }

    fn press(&mut self, event: &KeyPressEvent) -> Option<Event> {
        self.released
            .take_if(|released| *released == (event.detail, event.time));
        self.let_go();
        self.keyboard.shift = event.state.contains(KeyButMask::SHIFT);
        self.keyboard.control = event.state.contains(KeyButMask::CONTROL);
        self.keyboard.press(event.detail.into(), self.key_of(event))
    }

    /// What a key means in the first layout.
    fn key_of(&self, event: &KeyPressEvent) -> Option<Key> {
        let mapping = self.connection.get_keyboard_mapping(event.detail, 1).ok()?;
        let symbols = mapping.reply().ok()?.keysyms;
        let symbol_in = |column: usize| {
            symbols
                .get(column)
                .filter(|&&raw| raw != 0)
                .map(|&raw| Keysym::new(raw))
        };
        // The columns are plain and Shift, the same for the second layout, and then the same with AltGr.
        let is_number_locked =
            event.state.contains(KeyButMask::MOD2) && symbol_in(0)?.is_keypad_key();
        let shifted = usize::from(self.keyboard.shift != is_number_locked);
        let plain = if event.state.contains(KeyButMask::MOD5) {
            4
        } else {
            0
        };
        match symbol_in(plain + shifted).or(symbol_in(0))? {
            Keysym::Escape => Some(Key::Escape),
            Keysym::Return | Keysym::KP_Enter => Some(Key::Enter),
            Keysym::Delete | Keysym::BackSpace => Some(Key::Delete),
            Keysym::Left => Some(Key::Arrow(DVec2::NEG_X)),
            Keysym::Right => Some(Key::Arrow(DVec2::X)),
            Keysym::Up => Some(Key::Arrow(DVec2::NEG_Y)),
            Keysym::Down => Some(Key::Arrow(DVec2::Y)),
            symbol => match symbol.key_char()? {
                letter if letter.is_ascii() => Some(Key::Typed(letter)),
                _ => latin_at(event.detail, self.keyboard.shift).map(Key::Typed),
            },
        }
    }
}
