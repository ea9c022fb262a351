//! Turns wall-clock time into whole frames, so that motion has one speed at any refresh rate.

/// The most time, in seconds, that is ever caught up on. The rest of a stall is let go.
const MOST_BEHIND: f64 = 0.1;

#[derive(Debug, Default)]
pub(crate) struct Pacer {
    /// Frames that are due.
    owed: f64,
    /// Frames asked for and frames let go, lately.
    asked: f64,
    dropped: f64,
}

impl Pacer {
    pub fn pass(&mut self, seconds: f64, frames_per_second: f64) {
        let fading = 1.0 / (1.0 + seconds);
        let due = self.owed + seconds * frames_per_second;
        self.owed = due.min(1.0 + MOST_BEHIND * frames_per_second);
        self.asked = self.asked * fading + seconds * frames_per_second;
        self.dropped = self.dropped * fading + due - self.owed;
    }

    /// Takes one frame, if one is due. Rounding keeps a refresh that is a little early from skipping it.
    pub fn take(&mut self) -> bool {
        let due = self.owed >= 0.5;
        self.owed -= f64::from(due);
        due
    }

    /// The share of its proper speed that the simulation has had lately.
    pub fn speed(&self) -> f64 {
        if self.asked > 0.0 {
            1.0 - self.dropped / self.asked
        } else {
            1.0
        }
    }
}

/// A measurement, smoothed enough to read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gauge {
    pub(crate) recent: f64,
    total: f64,
    count: f64,
}

impl Gauge {
    /// Adds a reading.
    pub fn note(&mut self, value: f64) {
        self.total += value;
        self.count += 1.0;
        self.recent += (value - self.recent) / self.count.min(12.0);
    }

    /// Of all the readings.
    pub fn mean(&self) -> f64 {
        self.total / self.count.max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(refresh_rate: u32, most_per_refresh: usize) -> (usize, f64) {
        let mut pacer = Pacer::default();
        let frames = (0..10 * refresh_rate).map(|_| {
            pacer.pass(1.0 / f64::from(refresh_rate), 60.0);
            (0..most_per_refresh).take_while(|_| pacer.take()).count()
        });
        (frames.sum(), pacer.speed())
    }

    #[test]
    fn motion_has_one_speed_at_any_refresh_rate() {
        for refresh_rate in [24, 30, 59, 60, 75, 144, 240] {
            assert_eq!(play(refresh_rate, 100), (600, 1.0), "at {refresh_rate} Hz");
        }
    }

    #[test]
    fn a_slow_machine_slows_down_and_knows_by_how_much() {
        let (frames, speed) = play(15, 1);
        assert_eq!(frames, 150);
        assert!((speed - 0.25).abs() < 0.01, "{speed}");
    }
}
