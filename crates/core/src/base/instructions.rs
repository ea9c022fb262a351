//! The choice of vector instructions.

use fearless_simd::Level;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(crate) Level);

impl Default for InstructionSet {
    fn default() -> Self {
        Self::available()[0]
    }
}

impl InstructionSet {
    /// All that can run here, the fastest first.
    pub fn available() -> Vec<Self> {
        let widest = Level::new();
        let mut levels = Vec::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(
            [
                Some(widest),
                widest.as_avx2().map(Level::Avx2),
                widest.as_sse4_2().map(Level::Sse4_2),
                widest.as_sse2().map(Level::Sse2),
            ]
            .into_iter()
            .flatten(),
        );
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        levels.push(widest);
        #[cfg(not(target_family = "wasm"))]
        levels.push(Level::fallback());
        let mut sets: Vec<Self> = levels.into_iter().map(Self).collect();
        sets.dedup_by_key(|set| set.name());
        sets
    }

    /// Its usual name, in lower case.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            _ => "scalar",
        }
    }
}
