//! A world into borrowed pixels, for the window and for export alike. A pixel is `0x00RRGGBB`.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod camera;
mod canvas;
mod chart;
mod discs;
mod joints;
mod painter;
mod picture;
mod renderer;
mod scale;
mod scenery;
mod text;
mod water;

pub use camera::{Camera, corners, extent};
pub use canvas::{Canvas, Color, contrast};
pub use chart::{Series, draw_chart};
pub use painter::{LARGEST_SIDE, Painter, reserve};
pub use picture::Picture;
pub use renderer::Renderer;
