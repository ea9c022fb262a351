use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A seeded stream that a snapshot can resume from the number of draws alone.
pub(crate) struct Random {
    generator: Pcg32,
    pub draws: u64,
}

impl Random {
    pub fn new(seed: u64, draws: u64) -> Self {
        let mut generator = Pcg32::seed_from_u64(seed);
        generator.advance(draws);
        Self { generator, draws }
    }

    /// A stream that belongs to one place.
    pub fn at(seed: u64, place: Vec2) -> Self {
        let bits = u64::from(place.x.to_bits()) << 32 | u64::from(place.y.to_bits());
        Self::new(seed ^ bits, 0)
    }

    fn draw(&mut self) -> u32 {
        self.draws = self.draws.wrapping_add(1);
        self.generator.next_u32()
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f32 {
        (self.draw() >> 8) as f32 / (1 << 24) as f32
    }

    /// From −1 up to 1.
    pub fn signed(&mut self) -> f32 {
        2.0 * self.fraction() - 1.0
    }

    pub fn below(&mut self, end: usize) -> usize {
        ((u64::from(self.draw()) * end as u64) >> 32) as usize
    }
}
