//! Where a ball goes that is put where it cannot be.

use glam::DVec2;

use super::Walls;
use super::obstacle::PlacedObstacle;
use super::segment::Segment;

/// A ball that finds no free place in this many tries takes the nearest exit, wherever that leads.
const MOST_TRIES: usize = 256;

impl Walls {
    /// The nearest place for a ball that is inside the container, and outside every obstacle that `stops` holds for.
    pub fn free_place(
        &self,
        point: DVec2,
        radius: f64,
        stops: impl Fn(&PlacedObstacle) -> bool,
    ) -> DVec2 {
        let start = self.contained(point, radius);
        let mut met: Vec<usize> = Vec::new();
        let mut exits: Vec<DVec2> = Vec::new();
        let mut nearest = None;
        let mut place = start;
        for _ in 0..MOST_TRIES {
            let Some(number) = self.enclosing(place, &stops) else {
                return place;
            };
            // An exit can lead into another obstacle, whose own exits then count too.
            if !met.contains(&number) {
                met.push(number);
                add_exits(&self.obstacles[number], start, radius, &mut exits);
            }
            let distance = |&index: &usize| exits[index].distance_squared(start);
            let Some(next) = (0..exits.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
            else {
                break;
            };
            place = self.contained(exits.swap_remove(next), radius);
            nearest.get_or_insert(place);
        }
        nearest.unwrap_or(start)
    }
}

/// The places just outside an obstacle that are nearest to a point: one for each side, or a few around a circle.
fn add_exits(obstacle: &PlacedObstacle, point: DVec2, radius: f64, exits: &mut Vec<DVec2>) {
    let twice_area = |side: Segment| (side.ends[0] - point).perp_dot(side.ends[1] - point);
    let turn = obstacle.segments(0).map(twice_area).sum::<f64>().signum();
    for segment in obstacle.segments(0) {
        let [start, end] = segment.ends;
        let nearest = segment.nearest(point);
        let inward = (end - start).perp().normalize_or_zero() * turn;
        if segment.radius > 0.0 {
            let way = segment.normal_at(point) * (segment.radius + radius);
            exits.extend([way, way.perp(), -way.perp(), -way].map(|way| start + way));
        } else if inward.dot(point - nearest) > 0.0 {
            exits.push(nearest - segment.normal_at(point) * radius);
        } else {
            exits.push(nearest - inward * radius);
        }
    }
}
