//! What a player needs from the program around it.

use jostle_core::Result;
use jostle_scene::Simulation;
use jostle_scene::internal::Loaded;

use crate::stage::WorkId;

/// Something that the user has asked to keep.
#[derive(Clone, Copy)]
pub enum Saved<'a> {
    /// What was built, as TOML.
    Scene(&'a str),
    /// This moment.
    Snapshot(&'a Simulation),
    /// Pixels, with their width and height.
    Picture(&'a [u32], [usize; 2]),
}

impl Saved<'_> {
    /// How the name of its file ends.
    pub fn extension(&self) -> &'static str {
        match self {
            Self::Scene(_) => "toml",
            Self::Snapshot(_) => "jostle",
            Self::Picture(..) => "png",
        }
    }
}

/// The clock, the menu of scenes, and a place to keep things.
pub trait Host {
    /// Seconds since some fixed moment.
    fn now(&self) -> f64;
    /// The scenes on the menu.
    fn scene_names(&self) -> Vec<String>;
    /// Loads one of them afresh.
    fn load(&mut self, name: &str) -> Result<Loaded>;
    /// Whether the files of this scene have been saved since it was loaded.
    fn has_changed(&mut self, name: &str) -> bool;
    /// Keeps something that belongs to this scene, and says under which name.
    fn save(&mut self, name: &str, saved: Saved<'_>) -> Result<String>;
    /// Is told of each change to a piece of work, to keep it from harm. With `None`, nothing of it is unsaved any more.
    fn rescue(&mut self, _work: WorkId, _name: &str, _unsaved: Option<Saved<'_>>) -> Result<()> {
        Ok(())
    }
}
