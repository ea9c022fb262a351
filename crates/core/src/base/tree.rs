//! A tree of bounding boxes.

use std::ops::Range;

use glam::DVec2;

const LEAF_ITEMS: usize = 4;

/// The lowest and highest corners of a box.
pub(crate) type Bounds = [DVec2; 2];
pub(crate) const NO_BOUNDS: Bounds = [DVec2::MAX, DVec2::MIN];

pub(crate) fn union(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].max(b[1])]
}

#[inline]
pub(crate) fn meet(a: Bounds, b: Bounds) -> bool {
    (a[0].cmple(b[1]) & b[0].cmple(a[1])).all()
}

/// No point of one box is nearer to the other. It is negative if they overlap.
#[inline]
pub(crate) fn gap_between(a: Bounds, b: Bounds) -> f64 {
    (a[0] - b[1]).max(b[0] - a[1]).max_element()
}

/// The box around two points, and this much more on every side.
#[inline]
pub(crate) fn around([a, b]: [DVec2; 2], margin: f64) -> Bounds {
    [a.min(b) - margin, a.max(b) + margin]
}

pub(crate) trait Bounded {
    fn bounds(&self) -> Bounds;
}

/// A box, and the number of what is in it.
impl Bounded for (Bounds, usize) {
    fn bounds(&self) -> Bounds {
        self.0
    }
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    items: Range<usize>,
    /// The first node that is not below this one. The nodes below it follow it directly.
    skip: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Tree<T = (Bounds, usize)> {
    pub items: Vec<T>,
    nodes: Vec<Node>,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            nodes: Vec::new(),
        }
    }
}

impl<T: Bounded> Tree<T> {
    pub fn new(items: impl Iterator<Item = T>) -> Self {
        let mut tree = Self::default();
        tree.refill(items);
        tree
    }

    pub fn refill(&mut self, items: impl Iterator<Item = T>) {
        self.items.clear();
        self.items.extend(items);
        self.nodes.clear();
        if !self.items.is_empty() {
            self.grow(0..self.items.len());
        }
    }

    fn grow(&mut self, range: Range<usize>) {
        let index = self.nodes.len();
        let items = &mut self.items[range.clone()];
        let bounds = bounds_of(items);
        self.nodes.push(Node {
            bounds,
            items: range.clone(),
            skip: 0,
        });
        if range.len() > LEAF_ITEMS {
            let half = range.len() / 2;
            let axis = (bounds[1] - bounds[0]).max_position();
            let middle = |item: &T| item.bounds()[0][axis] + item.bounds()[1][axis];
            items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
            self.grow(range.start..range.start + half);
            self.grow(range.start + half..range.end);
        }
        self.nodes[index].skip = self.nodes.len();
    }

    /// Updates the boxes after the items have moved.
    pub fn refit(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let node = &self.nodes[index];
            self.nodes[index].bounds = if node.skip == index + 1 {
                bounds_of(&self.items[node.items.clone()])
            } else {
                let left = &self.nodes[index + 1];
                union(left.bounds, self.nodes[left.skip].bounds)
            };
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(NO_BOUNDS, |root| root.bounds)
    }

    /// Visits every item whose box meets this one, with its index, in no promised order.
    #[inline]
    pub fn visit<'a>(&'a self, bounds: Bounds, mut visit: impl FnMut(usize, &'a T)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !meet(node.bounds, bounds) {
                index = node.skip;
                continue;
            }
            index += 1;
            if node.skip == index {
                for (at, item) in node.items.clone().zip(&self.items[node.items.clone()]) {
                    if meet(item.bounds(), bounds) {
                        visit(at, item);
                    }
                }
            }
        }
    }
}

fn bounds_of(items: &[impl Bounded]) -> Bounds {
    items.iter().map(Bounded::bounds).fold(NO_BOUNDS, union)
}
