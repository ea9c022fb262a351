//! The browser as the player's host.

use std::path::Path;

use jostle::built_in;
use jostle_core::Result;
use jostle_player::{Host, Saved};
use jostle_scene::internal::{Loaded, load_text};
use wasm_bindgen::prelude::*;

/// It is past the page's limit.
const TOO_LARGE: &str = "million";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;

    /// The worker defines it. With a width, the bytes are a picture's pixels.
    #[wasm_bindgen(js_name = offerDownload)]
    fn offer_download(name: &str, bytes: &[u8], width: usize);
}

/// From `0x00RRGGBB` to the bytes that a canvas takes.
pub(crate) fn to_rgba(pixels: &mut [u32]) {
    for pixel in pixels {
        *pixel = (*pixel << 8 | 0xff).swap_bytes();
    }
}

pub(crate) struct Browser;

impl Host for Browser {
    fn now(&self) -> f64 {
        now() / 1e3
    }

    fn scene_names(&self) -> Vec<String> {
        let names = built_in::ALL.iter().map(|(name, _)| name.to_string());
        names.filter(|name| name != TOO_LARGE).collect()
    }

    fn load(&mut self, name: &str) -> Result<Loaded> {
        load_text(name, built_in::text_of(name).unwrap_or_default(), &[])
    }

    fn has_changed(&mut self, _: &str) -> bool {
        false
    }

    fn save(&mut self, name: &str, saved: Saved<'_>) -> Result<String> {
        let stem = Path::new(name).file_stem().unwrap_or("scene".as_ref());
        let file = format!("{}.{}", stem.display(), saved.extension());
        match saved {
            Saved::Scene(text) => offer_download(&file, text.as_bytes(), 0),
            Saved::Snapshot(simulation) => offer_download(&file, &simulation.to_snapshot(), 0),
            Saved::Picture(pixels, [width, _]) => {
                let mut pixels = pixels.to_vec();
                to_rgba(&mut pixels);
                offer_download(&file, bytemuck::cast_slice(&pixels), width);
            }
        }
        Ok(file)
    }
}
