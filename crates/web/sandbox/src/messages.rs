//! The JSON between the page and the player. `page/messages.ts` has the same shapes.

use jostle::built_in;
use jostle_player::{
    ACTIONS, Button, Command, Control, Event, Host, Key, MORE_KEYS, Mark, Player, SELECTION,
    Setting, TOOLS, VIEWS,
};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Input {
    /// In the picture's pixels.
    Move([f64; 2]),
    Leave,
    /// Whether the button is down.
    Tool(bool),
    Pan(bool),
    Interrupt,
    LetGo,
    /// The button with this label.
    Press(String),
    KeyUp(String),
    Scroll(f64),
    /// By the names that a browser has for keys.
    Key {
        key: String,
        #[serde(default)]
        shift: bool,
        #[serde(default)]
        control: bool,
        #[serde(default)]
        repeat: bool,
    },
    /// Two fingers have moved by these points, and parted by this factor.
    Shift([f64; 2]),
    Zoom(f64),
    Slide(usize, f64),
    Scene(usize),
    Notice(String),
    Refusal(String),
}

fn key_named(name: &str) -> Option<Key> {
    let arrow = |way: [f64; 2]| Some(Key::Arrow(way.into()));
    match name {
        "ArrowLeft" => arrow([-1.0, 0.0]),
        "ArrowRight" => arrow([1.0, 0.0]),
        "ArrowUp" => arrow([0.0, -1.0]),
        "ArrowDown" => arrow([0.0, 1.0]),
        "Enter" => Some(Key::Enter),
        "Escape" => Some(Key::Escape),
        "Delete" | "Backspace" => Some(Key::Delete),
        _ => name.parse().ok().map(Key::Typed),
    }
}

impl Input {
    pub fn event(self) -> Option<Event> {
        let change = |is_down: bool| {
            if is_down {
                Event::Press
            } else {
                Event::Release
            }
        };
        Some(match self {
            Self::Move(pixel) => Event::Move(pixel.into()),
            Self::Leave => Event::Leave,
            Self::Tool(is_down) => change(is_down)(Button::Tool),
            Self::Pan(is_down) => change(is_down)(Button::Pan),
            Self::Interrupt => Event::Interrupt,
            Self::LetGo => Event::Command(Command::LetGo),
            Self::Press(label) => Event::Command(
                Control::all()
                    .find(|control| control.label == label)?
                    .command,
            ),
            Self::KeyUp(key) => match key_named(&key)? {
                Key::Arrow(way) => Event::ArrowUp(way),
                _ => return None,
            },
            Self::Scroll(notches) => Event::Scroll(notches),
            Self::Key {
                key,
                shift,
                control,
                repeat,
            } => {
                let command = Command::of_key(key_named(&key)?, shift, control)?;
                Event::Command(Some(command).filter(|command| !repeat || command.repeats())?)
            }
            Self::Shift(points) => Event::Command(Command::Pan(points.into())),
            Self::Zoom(factor) => Event::Command(Command::Zoom(factor)),
            Self::Slide(index, position) => {
                Event::Command(Command::Slide(*Setting::ALL.get(index)?, position))
            }
            Self::Scene(place) => Event::Command(Command::Scene(place)),
            Self::Notice(_) | Self::Refusal(_) => return None,
        })
    }
}

/// An icon as the path of an SVG picture. A dot is a small circle, which its line fills.
fn path_of(icon: &[Mark]) -> String {
    let part = |&mark: &Mark| {
        let outline = match mark {
            Mark::Dot([x, y, 1]) => return format!("M{x} {y}h0"),
            Mark::Dot([x, y, radius]) => Mark::Arc([x, y, radius - 1], [0, 360]),
            line => line,
        };
        let points: Vec<String> = outline
            .points()
            .iter()
            .map(|[x, y]| format!("{x:.2} {y:.2}"))
            .collect();
        format!("M{}", points.join(" "))
    };
    icon.iter().map(part).collect()
}

pub(crate) fn catalogue(scenes: &[String]) -> Value {
    let control = |control: &Control| {
        let (label, icon) = control.face(false);
        let (label_on, icon_on) = control.face(true);
        json!({
            "keyName": control.key_name(),
            "hint": control.hint,
            "isSwitch": control.is_switch(),
            "faces": [{ "label": label, "icon": path_of(icon) }, { "label": label_on, "icon": path_of(icon_on) }],
        })
    };
    let all = |controls: &[Control]| controls.iter().map(control).collect::<Value>();
    let families = TOOLS.iter().copied().filter(|family| family.len() > 1);
    let options = families.flatten().chain(SELECTION);
    let slider = |[label, hint]: [&str; 2]| json!({ "label": label, "hint": hint });
    let scene = |name: &String| json!({ "name": name, "hint": built_in::text_of(name).map(built_in::description_in) });
    json!({
        "tools": TOOLS.iter().map(|family| control(&family[0])).collect::<Value>(),
        "options": options.map(control).collect::<Value>(),
        "actions": all(ACTIONS),
        "views": all(VIEWS),
        "moreKeys": MORE_KEYS,
        "sliders": Setting::ALL.map(|setting| slider(setting.label_and_hint())),
        "scenes": scenes.iter().map(scene).collect::<Value>(),
    })
}

pub(crate) fn status<H: Host>(player: &Player<H>) -> Value {
    let status = player.status();
    let labels_of = |commands: &[Command]| {
        let controls = Control::all().filter(|control| commands.contains(&control.command));
        controls.map(|control| control.label).collect::<Value>()
    };
    let options = status
        .options
        .iter()
        .map(|(control, is_on)| (control.label, *is_on));
    let sliders = status
        .sliders
        .iter()
        .map(|slider| json!({ "index": slider.setting as usize, "position": slider.position, "text": slider.text }));
    json!({
        "scene": status.scene,
        "frame": player.simulation().world().frame(),
        "options": options.collect::<Value>(),
        "canDrive": status.can_drive,
        "on": labels_of(&status.on),
        "idle": labels_of(&status.idle),
        "sliders": sliders.collect::<Value>(),
        "figures": status.figures,
        "pace": status.pace,
        "fault": status.fault,
        "notice": status.notice,
        "finding": status.finding,
    })
}
