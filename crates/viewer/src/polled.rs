//! Input as minifb reports it. The buttons are only looked at now and then, so a very quick click can be missed.

use std::cell::RefCell;
use std::rc::Rc;

use glam::DVec2;
use jostle_player::{Button, Event};
use minifb::{InputCallback, Key as Code, MouseButton, MouseMode, Window};

use crate::typist::Typist;

/// What minifb reports for one notch of the wheel.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

struct Callback(Rc<RefCell<Typist>>);

impl InputCallback for Callback {
    fn add_char(&mut self, character: u32) {
        self.0.borrow_mut().report_character(character);
    }

    fn set_key_state(&mut self, code: Code, is_down: bool) {
        self.0.borrow_mut().report_key(code, is_down);
    }
}

/// Whether the tool is in use and whether it pans, from the buttons and from what was so before. macOS reports no middle
/// button, so a drag that begins with Alt pans too.
fn jobs_of(
    [left, right, middle]: [bool; 3],
    alt: bool,
    [was_using, was_panning]: [bool; 2],
) -> [bool; 2] {
    let is_using = left && (was_using || !(alt || was_panning));
    [is_using, right || middle || (left && !is_using)]
}

pub(crate) struct Polled {
    typist: Rc<RefCell<Typist>>,
    pointer: Option<(f32, f32)>,
    /// Whether the tool is in use, and whether it pans.
    down: [bool; 2],
}

impl Polled {
    pub fn new(window: &mut Window) -> Self {
        let typist = Rc::new(RefCell::default());
        window.set_input_callback(Box::new(Callback(Rc::clone(&typist))));
        Self {
            typist,
            pointer: None,
            down: [false; 2],
        }
    }

    pub fn events(&mut self, window: &mut Window) -> Vec<Event> {
        let mut typist = self.typist.borrow_mut();
        if !window.is_active() {
            typist.lose_focus();
        }
        let mut events = std::mem::take(&mut typist.events);
        let pointer = window.get_mouse_pos(MouseMode::Pass);
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            events.push(pointer.map_or(Event::Leave, |(x, y)| {
                Event::Move(DVec2::new(x.into(), y.into()))
            }));
        }
        let buttons = [MouseButton::Left, MouseButton::Right, MouseButton::Middle];
        let down = jobs_of(
            buttons.map(|button| window.get_mouse_down(button)),
            typist.holds_alt(),
            self.down,
        );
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_keeps_the_job_that_it_began_with() {
        let left = [true, false, false];
        for alt in [false, true] {
            let begun = jobs_of(left, alt, [false; 2]);
            assert_eq!([begun, jobs_of(left, !alt, begun)], [[!alt, alt]; 2]);
        }
    }
}
