//! What `run` and `bench` say about the world at the end.

use std::fmt;

use jostle_core::internal::instruction_set;
use jostle_core::{Result, World};
use serde::Serialize;

/// Totals over the frames of one run.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub frames: u64,
    pub seconds: f64,
    substeps: u64,
    ball_substeps: f64,
    pub link_substeps: f64,
    capped_frames: u64,
}

impl Tally {
    pub fn note(&mut self, world: &World, seconds: f64) {
        let substeps = world.substeps_used();
        self.frames += 1;
        self.seconds += seconds;
        self.substeps += u64::from(substeps);
        self.ball_substeps += world.ball_count() as f64 * f64::from(substeps);
        self.link_substeps += world.link_count() as f64 * f64::from(substeps);
        self.capped_frames += u64::from(world.substeps_capped());
    }
}

/// Its field names are the keys of the JSON, and so are promised.
#[derive(Serialize)]
pub struct Summary {
    pub scene: String,
    pub balls: usize,
    pub links: usize,
    pub frames: u64,
    pub time: f64,
    pub step_seconds: f64,
    pub mean_substeps: f64,
    pub capped_frames: u64,
    pub ball_substeps_per_second: f64,
    pub mean_overlap: f32,
    pub worst_overlap: f32,
    pub state_hash: String,
    pub threads: usize,
    pub simd: &'static str,
}

impl Summary {
    pub fn new(scene: String, world: &World, tally: Tally) -> Result<Self> {
        let overlap = world.overlap()?;
        Ok(Self {
            scene,
            balls: world.ball_count(),
            links: world.link_count(),
            frames: tally.frames,
            time: world.time(),
            step_seconds: tally.seconds,
            mean_substeps: tally.substeps as f64 / tally.frames.max(1) as f64,
            capped_frames: tally.capped_frames,
            ball_substeps_per_second: if tally.seconds > 0.0 {
                tally.ball_substeps / tally.seconds
            } else {
                0.0
            },
            mean_overlap: overlap.mean,
            worst_overlap: overlap.worst,
            state_hash: format!("{:016x}", world.state_hash()),
            threads: world.threads(),
            simd: instruction_set(world).name(),
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            scene,
            balls,
            links,
            frames,
            time,
            step_seconds,
            threads,
            simd,
            ..
        } = self;
        let per_frame = 1e3 * step_seconds / (*frames).max(1) as f64;
        writeln!(
            out,
            "{scene}: {balls} balls and {links} links after {time:.2} simulated seconds"
        )?;
        writeln!(
            out,
            "  stepping  {frames} frames in {step_seconds:.3} s, {per_frame:.2} ms a frame ({threads} threads, {simd})"
        )?;
        write!(out, "  substeps  {:.1} a frame", self.mean_substeps)?;
        if self.capped_frames > 0 {
            let capped = self.capped_frames;
            let cap = jostle_core::limits::AUTO_SUBSTEPS;
            write!(
                out,
                "; {capped} frames hit the cap of {cap} and were too soft, so raise `frame_rate`"
            )?;
        }
        writeln!(
            out,
            "\n  overlap   mean {:.2}%, worst {:.2}%",
            100.0 * self.mean_overlap,
            100.0 * self.worst_overlap
        )?;
        write!(out, "  hash      {}", self.state_hash)
    }
}
