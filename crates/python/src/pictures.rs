//! Pictures and films for notebooks.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

fn encode(
    frames: &[PyBackedBytes],
    [width, height]: [u32; 2],
    milliseconds: u16,
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0)?;
        encoder.set_frame_delay(milliseconds, 1000)?;
    }
    let mut writer = encoder.write_header()?;
    frames
        .iter()
        .try_for_each(|frame| writer.write_image_data(frame))?;
    writer.finish().map(|()| bytes)
}

/// A PNG of frames of red, green and blue. With several it is animated, and each is shown for this long.
#[pyfunction]
pub fn encode_png(
    py: Python<'_>,
    frames: Vec<PyBackedBytes>,
    size: [u32; 2],
    milliseconds: u16,
) -> PyResult<Vec<u8>> {
    py.detach(|| encode(&frames, size, milliseconds))
        .map_err(|cause| PyValueError::new_err(cause.to_string()))
}
