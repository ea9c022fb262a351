//! The command line. The comments here are its help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use jostle_core::internal::InstructionSet;

use jostle_render::LARGEST_SIDE;

/// Very many 2D balls, ropes, cloth and liquids. With no command, shows the default scene.
#[derive(Parser)]
#[command(
    name = "jostle",
    version,
    after_help = "SCENE is a built-in name, a .toml scene or a .jostle snapshot."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Plays a scene in a window
    View(ViewArgs),
    /// Runs a scene without a window, and prints a report
    Run(Box<RunArgs>),
    /// Times scenes
    Bench(BenchArgs),
    /// Times the naive solver against the grid over a range of ball counts
    Compare(CompareArgs),
    /// Lists the built-in scenes, or prints one to start from
    Scenes {
        /// The scene to print
        name: Option<String>,
    },
    /// Checks a scene without running it
    Check {
        /// A built-in name, a .toml scene or a .jostle snapshot
        scene: PathBuf,
        #[command(flatten)]
        set: Overrides,
    },
    /// Prints a JSON Schema of scene files, for editors
    Schema,
    /// Prints a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Default)]
pub struct Overrides {
    /// Overrides a scene value, as in world.friction=0.3, fill.0.radius=1 or emitter.tap.rate=50
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub overrides: Vec<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum BroadphaseArg {
    #[default]
    Grid,
    Naive,
}

/// How to load a scene.
#[derive(Args, Clone, Default)]
pub struct Setup {
    #[command(flatten)]
    pub set: Overrides,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Vector instructions: avx512, avx2, sse4.2, sse2, neon or scalar [default: the fastest here]
    #[arg(long, value_name = "NAME", value_parser = instruction_set)]
    pub simd: Option<InstructionSet>,
    /// How contacts are found
    #[arg(long, value_enum, default_value_t)]
    pub broadphase: BroadphaseArg,
}

#[derive(Args, Clone)]
pub struct ViewArgs {
    /// A built-in name, a .toml scene or a .jostle snapshot
    #[arg(default_value = jostle::built_in::DEFAULT)]
    pub scene: PathBuf,
    #[command(flatten)]
    pub setup: Setup,
    /// The window's size at the start
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [usize; 2],
    /// The most refreshes a second
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=1000))]
    pub fps: u32,
    /// Colours the balls so that they fall into this PNG or JPEG
    #[arg(long, value_name = "IMAGE")]
    pub paint: Option<PathBuf>,
}

#[derive(Args)]
pub struct RunArgs {
    /// A built-in name, a .toml scene or a .jostle snapshot
    pub scene: PathBuf,
    /// Frames to step [default: the scene's own length, else 600]
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Stops once everything is at rest, after --frames at the latest [default then: 36000]
    #[arg(long)]
    pub until_rest: bool,
    #[command(flatten)]
    pub setup: Setup,
    /// Prints the report as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Writes the balls of the last frame
    #[arg(long, value_name = "FILE.csv", help_heading = "Data")]
    pub state: Option<PathBuf>,
    /// Writes the balls of every frame
    #[arg(long, value_name = "FILE.csv", help_heading = "Data")]
    pub trace: Option<PathBuf>,
    /// Writes energy, overlap and counts for every frame
    #[arg(long, value_name = "FILE.csv", help_heading = "Data")]
    pub metrics: Option<PathBuf>,
    /// Records only every Nth frame, in data and in films [default: 1, and for a GIF about 30 a second]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Data")]
    pub every: Option<u64>,
    /// Writes a snapshot after the last frame
    #[arg(long, value_name = "FILE.jostle", help_heading = "Data")]
    pub save: Option<PathBuf>,
    /// Also writes that snapshot every N frames
    #[arg(long, value_name = "N", requires = "save", value_parser = value_parser!(u64).range(1..), help_heading = "Data")]
    pub save_every: Option<u64>,
    /// Draws the last frame
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    pub png: Option<PathBuf>,
    /// Films the whole run
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    pub gif: Option<PathBuf>,
    /// Draws every frame into this folder, as 000000.png and so on
    #[arg(long, value_name = "FOLDER", help_heading = "Pictures")]
    pub png_frames: Option<PathBuf>,
    /// Writes every frame to standard output as rgb24, and the report to standard error
    #[arg(long, help_heading = "Pictures")]
    pub raw: bool,
    /// The size of the pictures
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size, help_heading = "Pictures")]
    pub size: [usize; 2],
    /// Colours the balls so that they fall into this PNG or JPEG
    #[arg(long, value_name = "IMAGE", help_heading = "Pictures")]
    pub paint: Option<PathBuf>,
}

#[derive(Args)]
pub struct BenchArgs {
    /// Scenes to time [default: a standard set]
    pub scenes: Vec<PathBuf>,
    /// Frames to time [default: each scene's own length, else 600]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000_000))]
    pub frames: Option<u64>,
    #[command(flatten)]
    pub setup: Setup,
    /// Prints the results as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct CompareArgs {
    /// The scene whose balls are used
    #[arg(default_value = "pile")]
    pub scene: PathBuf,
    #[command(flatten)]
    pub set: Overrides,
    /// Threads for both solvers [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Vector instructions: avx512, avx2, sse4.2, sse2, neon or scalar [default: the fastest here]
    #[arg(long, value_name = "NAME", value_parser = instruction_set)]
    pub simd: Option<InstructionSet>,
    /// Draws the timings as a chart
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// The size of the chart
    #[arg(long, value_name = "WxH", default_value = "800x500", value_parser = size)]
    pub size: [usize; 2],
    /// Prints the results as JSON
    #[arg(long)]
    pub json: bool,
}

fn size(text: &str) -> Result<[usize; 2], String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .map(|(width, height)| [width, height].map(|side| side.trim().parse::<f64>()));
    match sides {
        Some([Ok(width), Ok(height)]) if width.max(height) > LARGEST_SIDE as f64 => {
            Err(format!("the limit is {LARGEST_SIDE} pixels a side"))
        }
        Some([Ok(width), Ok(height)]) if width.fract() == 0.0 && height.fract() == 0.0 => {
            match width.min(height) >= 1.0 {
                true => Ok([width as usize, height as usize]),
                false => Err("each side needs at least 1 pixel".into()),
            }
        }
        _ => Err("write the width and the height in pixels, like 1280x720".into()),
    }
}

fn instruction_set(name: &str) -> Result<InstructionSet, String> {
    let available = InstructionSet::available();
    let found = available
        .iter()
        .find(|set| set.name().eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| {
        let names: Vec<&str> = available.iter().map(|set| set.name()).collect();
        format!(
            "this processor cannot run it; choose one of {}",
            names.join(", ")
        )
    })
}
