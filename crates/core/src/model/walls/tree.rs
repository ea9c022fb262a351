//! A tree of bounding boxes over the segments of obstacles.

use std::ops::Range;

use glam::DVec2;

use super::segment::Segment;

const LEAF_SEGMENTS: usize = 4;

#[derive(Clone, Debug)]
struct Node {
    low: DVec2,
    high: DVec2,
    segments: Range<usize>,
    /// The first node that is not below this one. The nodes below it follow it directly.
    skip: usize,
}

impl Node {
    fn distance_squared(&self, point: DVec2) -> f64 {
        (self.low - point)
            .max(point - self.high)
            .max(DVec2::ZERO)
            .length_squared()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub segments: Vec<Segment>,
    nodes: Vec<Node>,
}

impl Tree {
    pub fn new(segments: Vec<Segment>) -> Self {
        let mut tree = Self {
            segments,
            nodes: Vec::new(),
        };
        if !tree.segments.is_empty() {
            tree.grow(0..tree.segments.len());
            tree.refit();
        }
        tree
    }

    fn grow(&mut self, range: Range<usize>) {
        let index = self.nodes.len();
        self.nodes.push(Node {
            low: DVec2::ZERO,
            high: DVec2::ZERO,
            segments: range.clone(),
            skip: 0,
        });
        if range.len() > LEAF_SEGMENTS {
            let segments = &mut self.segments[range.clone()];
            let half = range.len() / 2;
            let [low, high] = bounds(segments);
            let axis = usize::from(high.y - low.y > high.x - low.x);
            let middle = |segment: &Segment| segment.ends[0][axis] + segment.ends[1][axis];
            segments.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
            self.grow(range.start..range.start + half);
            self.grow(range.start + half..range.end);
        }
        self.nodes[index].skip = self.nodes.len();
    }

    /// Updates the boxes after the segments have moved.
    pub fn refit(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let node = &self.nodes[index];
            let [low, high] = if node.skip == index + 1 {
                bounds(&self.segments[node.segments.clone()])
            } else {
                let left = &self.nodes[index + 1];
                let right = &self.nodes[self.nodes[index + 1].skip];
                [left.low.min(right.low), left.high.max(right.high)]
            };
            self.nodes[index].low = low;
            self.nodes[index].high = high;
        }
    }

    /// Visits at least every segment within `reach` of the point, in no promised order.
    pub fn visit<'a>(&'a self, point: DVec2, reach: f64, mut visit: impl FnMut(&'a Segment)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if node.distance_squared(point) > reach * reach {
                index = node.skip;
                continue;
            }
            index += 1;
            if node.skip == index {
                self.segments[node.segments.clone()]
                    .iter()
                    .for_each(&mut visit);
            }
        }
    }
}

fn bounds(segments: &[Segment]) -> [DVec2; 2] {
    segments.iter().fold(
        [DVec2::MAX, DVec2::MIN],
        |[low, high],
         Segment {
             ends: [a, b],
             radius,
             ..
         }| { [low.min(a.min(*b) - radius), high.max(a.max(*b) + radius)] },
    )
}
