//! The player, for the page's worker. Events come in as JSON, and pixels and JSON go out.

mod browser;
mod messages;

use jostle_core::internal::place_of;
use jostle_core::{Error, ErrorKind, Result};
use jostle_player::{Host, Player, WorkId};
use jostle_scene::internal::{decode, limit_balls_and_links, load_bytes, load_text, printable};
use wasm_bindgen::prelude::*;

use browser::Browser;
use messages::Input;

/// More than this would take a browser many seconds a frame.
const MOST_BALLS_AND_LINKS: usize = 300_000;
const FIRST_SCENE: &str = "playground";

fn thrown(error: impl ToString) -> JsError {
    JsError::new(&error.to_string())
}

/// A refusal as JSON: its message, its line if it has one, and whether it is for a limit.
fn fault_of(outcome: Result<()>) -> Option<String> {
    let described = |error: Error| {
        let message = printable(&error.to_string()).into_owned();
        serde_json::json!({ "message": message, "line": place_of(&error).line, "isLimit": error.kind() == ErrorKind::Limit }).to_string()
    };
    outcome.err().map(described)
}

#[wasm_bindgen]
pub struct Sandbox {
    player: Player<Browser>,
    pixels: Vec<u32>,
}

#[wasm_bindgen]
impl Sandbox {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        limit_balls_and_links(MOST_BALLS_AND_LINKS);
        let first = Browser.load(FIRST_SCENE).map_err(thrown)?;
        Ok(Self {
            player: Player::new(Browser, FIRST_SCENE, first, [1, 1]).map_err(thrown)?,
            pixels: Vec::new(),
        })
    }

    /// The buttons, sliders, keys and scenes, as JSON.
    pub fn catalogue() -> String {
        messages::catalogue(&Browser.scene_names()).to_string()
    }

    /// Opens a scene or a snapshot, or returns why not.
    pub fn open(&mut self, name: &str, bytes: &[u8]) -> Option<String> {
        let loaded = load_bytes(name.as_ref(), bytes, &[]);
        fault_of(loaded.and_then(|loaded| self.player.open(name, loaded)))
    }

    /// Plays the scene as it has been typed, or returns why not.
    pub fn retype(&mut self, text: &str) -> Option<String> {
        let loaded = load_text(self.player.name(), &decode(text.as_bytes()), &[]);
        fault_of(loaded.and_then(|loaded| self.player.retype(loaded)))
    }

    /// Makes what is open now the first thing that an undo could reach.
    pub fn forget_past(&mut self) {
        self.player.forget_past();
    }

    /// Has the next undo come to this text, and returns the piece of work that it belongs to.
    pub fn remember(
        &mut self,
        name: &str,
        text: &str,
        work: Option<WorkId>,
    ) -> Result<WorkId, JsError> {
        self.player.remember(name, text, work).map_err(thrown)
    }

    pub fn rename(&mut self, work: WorkId, name: &str) {
        self.player.rename(work, name);
    }

    /// The text of a file, as a scene is read.
    pub fn decode(bytes: &[u8]) -> String {
        decode(bytes)
    }

    pub fn resize(&mut self, width: usize, height: usize, ratio: f64) {
        self.player.resize([width, height], ratio);
        self.pixels.resize(width * height, 0);
    }

    pub fn handle(&mut self, input: &str) -> Result<(), JsError> {
        match serde_json::from_str(input).map_err(thrown)? {
            Input::Refusal(refusal) => self.player.refuse(refusal),
            Input::Notice(notice) => self.player.announce(notice),
            input => input
                .event()
                .into_iter()
                .for_each(|event| self.player.handle(event)),
        }
        Ok(())
    }

    pub fn advance(&mut self, seconds: f64) {
        self.player.advance(seconds);
    }

    /// Returns where in the module's memory the picture is, as red, green, blue and opacity.
    pub fn draw(&mut self) -> *const u32 {
        self.player.draw(&mut self.pixels);
        browser::to_rgba(&mut self.pixels);
        self.pixels.as_ptr()
    }

    /// What the widgets should show, as JSON.
    pub fn status(&self) -> String {
        messages::status(&self.player).to_string()
    }

    pub fn revision(&self) -> f64 {
        self.player.revision() as f64
    }

    pub fn work(&self) -> WorkId {
        self.player.work()
    }

    pub fn name(&self) -> String {
        self.player.name().into()
    }

    pub fn depth(&self) -> usize {
        self.player.depth()
    }

    pub fn is_unsaved(&self) -> bool {
        self.player.is_unsaved()
    }

    /// What was built, unless that was on a snapshot.
    pub fn text(&self) -> Option<String> {
        self.player.scene_text().map(String::from)
    }

    /// What was built on a snapshot.
    pub fn built(&self) -> Vec<u8> {
        self.player
            .built_snapshot()
            .map_or(Vec::new(), |built| built.to_snapshot())
    }
}
