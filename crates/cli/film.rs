//! Pictures and films of a run.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use jostle_core::internal::{error, invalid};
use jostle_core::{Error, ErrorKind, Result};
use jostle_render::{Painter, reserve};
use jostle_scene::Simulation;
use jostle_scene::internal::Output;

use crate::args::RunArgs;

const GIF_RATE: f32 = 30.0;
/// Players show a GIF frame with a shorter delay, in hundredths of a second, for much longer.
const SHORTEST_DELAY: f64 = 2.0;

fn rgb(pixels: &[u32]) -> Vec<u8> {
    pixels
        .iter()
        .flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8))
        .collect()
}

pub fn write_png(path: &Path, pixels: &[u32], [width, height]: [usize; 2]) -> Result<()> {
    Output::write_all_with(path, |output| {
        let encoder = PngEncoder::new_with_quality(
            output,
            image::codecs::png::CompressionType::Level(3),
            Default::default(),
        );
        encoder
            .write_image(
                &rgb(pixels),
                width as u32,
                height as u32,
                image::ExtendedColorType::Rgb8,
            )
            .map_err(io::Error::other)
    })
}

struct Gif<'a> {
    path: &'a Path,
    encoder: gif::Encoder<Output>,
    size: [u16; 2],
    every: u64,
    /// In hundredths of a second: the time from one frame to the next, and what rounding has left over.
    delay: f64,
    remainder: f64,
    shown: Vec<u32>,
}

impl<'a> Gif<'a> {
    fn start(path: &'a Path, args: &RunArgs, frame_rate: f32) -> Result<Self> {
        let size = args.size.map(|side| side as u16);
        let failed = |cause| Output::failure(path, cause);
        let mut encoder =
            gif::Encoder::new(Output::create(path)?, size[0], size[1], &[]).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        let every = args
            .every
            .unwrap_or((frame_rate / GIF_RATE).round().max(1.0) as u64);
        let per_frame = 100.0 / f64::from(frame_rate);
        let every =
            every.saturating_mul((SHORTEST_DELAY / (per_frame * every as f64)).ceil() as u64);
        let delay = per_frame * every as f64;
        Ok(Self {
            path,
            encoder,
            size,
            every,
            delay,
            remainder: 0.0,
            shown: Vec::new(),
        })
    }

    /// Pixels that have not changed are left transparent, which keeps the file small and still parts steady.
    fn add(&mut self, pixels: &[u32]) -> Result<()> {
        let mut rgba = Vec::with_capacity(4 * pixels.len());
        for (index, pixel) in pixels.iter().enumerate() {
            let [_, red, green, blue] = pixel.to_be_bytes();
            rgba.extend(if self.shown.get(index) == Some(pixel) {
                [0; 4]
            } else {
                [red, green, blue, 255]
            });
        }
        pixels.clone_into(&mut self.shown);
        let delay = (self.delay + self.remainder).round();
        self.remainder += self.delay - delay;
        let frame = gif::Frame::from_rgba_speed(self.size[0], self.size[1], &mut rgba, 10);
        let frame = gif::Frame {
            delay: delay as u16,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        };
        self.encoder
            .write_frame(&frame)
            .map_err(|cause| Output::failure(self.path, cause))
    }

    fn finish(self) -> Result<()> {
        self.encoder
            .into_inner()
            .map_err(|cause| Output::failure(self.path, cause))?
            .finish()
    }
}

pub struct Film<'a> {
    args: &'a RunArgs,
    painter: Painter,
    gif: Option<Gif<'a>>,
    /// Each is `None` or `false` once it has failed.
    frames_folder: Option<&'a Path>,
    is_raw: bool,
    failures: Vec<Error>,
}

fn numbered(folder: &Path, frame: u64) -> PathBuf {
    folder.join(format!("{frame:06}.png"))
}

impl<'a> Film<'a> {
    pub fn new(args: &'a RunArgs, simulation: &Simulation, inputs: &[PathBuf]) -> Result<Self> {
        if args.raw && io::stdout().is_terminal() {
            return Err(invalid(
                "--raw",
                "would fill the terminal with pixels; pipe it to a program such as ffmpeg",
            ));
        }
        if let Some(folder) = &args.png_frames {
            Output::create(&numbered(folder, simulation.world().frame()))?;
            let is_in_the_way = |input: &&PathBuf| {
                let frame = input
                    .file_stem()
                    .and_then(|stem| stem.to_str()?.parse().ok());
                frame.is_some_and(|frame| {
                    Output::destination(&numbered(folder, frame)) == Output::destination(input)
                })
            };
            if let Some(input) = inputs.iter().find(is_in_the_way) {
                return Err(invalid(
                    "--png-frames",
                    format_args!("could overwrite {}; choose another folder", input.display()),
                ));
            }
        }
        let gif = args
            .gif
            .as_deref()
            .map(|path| Gif::start(path, args, simulation.world().frame_rate()))
            .transpose()?;
        let film = Self {
            args,
            painter: Painter::default(),
            gif,
            frames_folder: args.png_frames.as_deref(),
            is_raw: args.raw,
            failures: Vec::new(),
        };
        if film.is_wanted() {
            // The encoders need a few times the picture's memory, and abort without it.
            reserve(&mut Vec::<[u32; 4]>::new(), args.size[0] * args.size[1])?;
        }
        Ok(film)
    }

    /// Whether any of its outputs has yet to fail.
    pub fn is_wanted(&self) -> bool {
        self.gif.is_some() || self.frames_folder.is_some() || self.is_raw || self.args.png.is_some()
    }

    pub fn has_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn record(&mut self, simulation: &Simulation, first: bool) -> Result<()> {
        let frame = simulation.world().frame();
        let is_due = |every: u64| first || frame.is_multiple_of(every);
        let for_gif = self.gif.as_ref().is_some_and(|gif| is_due(gif.every));
        let for_others =
            (self.is_raw || self.frames_folder.is_some()) && is_due(self.args.every.unwrap_or(1));
        if for_gif || for_others {
            self.painter.draw(simulation, self.args.size)?;
        }
        if let Some(Err(failure)) = self
            .gif
            .as_mut()
            .filter(|_| for_gif)
            .map(|gif| gif.add(self.painter.pixels()))
        {
            self.failures.push(failure);
            self.gif = None;
        }
        if let Some(folder) = self.frames_folder.filter(|_| for_others)
            && let Err(failure) = write_png(
                &numbered(folder, frame),
                self.painter.pixels(),
                self.args.size,
            )
        {
            self.failures.push(failure);
            self.frames_folder = None;
        }
        if self.is_raw
            && for_others
            && let Err(cause) = io::stdout()
                .write_all(&rgb(self.painter.pixels()))
                .and_then(|()| io::stdout().flush())
        {
            let what = format!("standard output stopped taking frames at frame {frame}: {cause}");
            self.failures.push(error(
                ErrorKind::System,
                format!("{what}; check the program that reads them"),
            ));
            self.is_raw = false;
        }
        Ok(())
    }

    /// Returns what has failed.
    pub fn finish(mut self, simulation: &Simulation) -> Vec<Error> {
        let gif = self.gif.take().map(Gif::finish);
        let png = self.args.png.as_ref().map(|path| {
            // The last frame is framed and coloured for itself, whether or not there was a film.
            self.painter = Painter::default();
            self.painter.draw(simulation, self.args.size)?;
            write_png(path, self.painter.pixels(), self.args.size)
        });
        self.failures
            .extend([gif, png].into_iter().flatten().filter_map(Result::err));
        self.failures
    }
}
