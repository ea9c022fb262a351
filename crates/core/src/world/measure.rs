use super::World;
use crate::error::Result;
use crate::link::LinkKind;
use crate::parallel::Crew;
use crate::solver::Lists;
use crate::walls::widen;

/// How deep the balls are in each other. Depths are shares of the smaller ball's diameter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// Pairs of balls that overlap, leaving out those that are meant to.
    pub contacts: usize,
    /// Their mean depth.
    pub mean: f32,
    /// Their greatest depth.
    pub worst: f32,
}

/// The energy of the free balls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Energy {
    /// Half of mass × speed², summed.
    pub kinetic: f64,
    /// That of gravity, which is zero at the origin, and that stored in springs.
    pub potential: f64,
}

impl World {
    /// Measures the overlap now. It costs about as much as a step.
    ///
    /// # Errors
    /// As for [`step`](Self::step), if thousands of balls share one point.
    pub fn overlap(&self) -> Result<Overlap> {
        // Whole numbers add up alike in any order.
        const UNIT: f64 = (1u64 << 40) as f64;
        let mut overlap = Overlap::default();
        let mut total = 0;
        self.visit_contacts(|_, _, depth| {
            overlap.contacts += 1;
            overlap.worst = overlap.worst.max(depth);
            total += u128::from((f64::from(depth) * UNIT) as u64);
        })?;
        Ok(Overlap {
            mean: (total as f64 / UNIT / overlap.contacts.max(1) as f64) as f32,
            ..overlap
        })
    }

    /// Visits each overlapping pair that the broadphase finds, with the world that its rows belong to.
    pub(crate) fn visit_contacts(
        &self,
        mut visit: impl FnMut(&Self, [usize; 2], f32),
    ) -> Result<()> {
        // Listing the pairs here would move the anchors, and measuring must not change what happens next.
        let listed = (self.solver.lists != Lists::Fresh)
            .then(|| self.listed_copy())
            .transpose()?;
        let world = listed.as_ref().unwrap_or(self);
        let columns = &world.rows.columns;
        for [a, b] in world.solver.tasks.iter().flat_map(|task| task.pairs.iter()) {
            let first = f64::from(columns.radius[a]);
            let second = f64::from(columns.radius[b]);
            let depth = first + second
                - columns
                    .exact_position(a)
                    .distance(columns.exact_position(b));
            if depth > 0.0 {
                visit(world, [a, b], (0.5 * depth / first.min(second)) as f32);
            }
        }
        Ok(())
    }

    /// Only what a search needs, with fresh lists.
    fn listed_copy(&self) -> Result<Self> {
        let mut copy = Self {
            rows: self.rows.clone(),
            roster: self.roster.clone(),
            census: self.census.clone(),
            groups: self.groups.clone(),
            links: self.links.clone(),
            broadphase: self.broadphase,
            ..Self::default()
        };
        copy.solver.settled = copy.rows.len();
        copy.refresh_lists(
            Crew {
                parallel: false,
                instructions: self.instructions,
            },
            &mut |_| {},
        )?;
        Ok(copy)
    }

    /// Measures the energy now.
    pub fn energy(&self) -> Energy {
        let mut energy = Energy::default();
        let gravity = widen(self.settings.gravity);
        for ball in self.balls().filter(|ball| !ball.pinned) {
            energy.kinetic += 0.5 * f64::from(ball.mass) * widen(ball.velocity).length_squared();
            energy.potential -= f64::from(ball.mass) * gravity.dot(widen(ball.position));
        }
        for spring in self
            .links
            .iter()
            .filter(|link| link.spec.kind == LinkKind::Spring)
        {
            let [a, b] = self.places(spring.ends);
            let extension = a.distance(b) - f64::from(spring.length);
            energy.potential += 0.5 * f64::from(spring.spec.stiffness) * extension * extension;
        }
        energy
    }

    /// A fingerprint of every ball's id, position and velocity, and of which links are left.
    /// It is comparable within one release.
    pub fn state_hash(&self) -> u64 {
        let pair = |[x, y]: [f32; 2]| u64::from(x.to_bits()) << 32 | u64::from(y.to_bits());
        let balls = self
            .balls()
            .flat_map(|ball| [ball.id.0, pair(ball.position), pair(ball.velocity)]);
        let words = balls.chain(self.links.iter().map(|link| link.id.0));
        words.fold(0, |hash: u64, word| {
            (hash.rotate_left(23) ^ word)
                .wrapping_add(1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }
}
