//! Holds whole substeps to the plain rule, bit for bit, on every instruction set: the lists, the records and their gather,
//! the weights, each kernel and the order of the sums.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::reference::{self, PlainBall, Rule, Shear, Total};
use crate::base::instructions::InstructionSet;
use crate::base::parallel::Workers;
use crate::base::wide::BLOCK;
use crate::model::Model;
use crate::model::balls::BallDef;
use crate::neighbours::list::NeighbourList;
use crate::notes::Noted;
use crate::step::records::WEIGHT_SCALE;
use crate::step::{Frame, Solver};

/// Enough for two batches.
const COLUMNS: usize = 46;
const BALLS: usize = COLUMNS * 36;

#[derive(Clone, Copy, PartialEq)]
enum Sizes {
    Equal,
    /// One ball in a hundred is larger and heavier.
    FewOdd,
    Varied,
}

/// How a consecutive pair is solved, where the kernel has a choice.
#[derive(Clone, Copy, PartialEq)]
enum Pairs {
    Once,
    BothWays,
}

/// A crystal of balls that just touch, far from the origin. `noise` has numbers from −1 to 1 for each ball.
fn crystal(noise: &[[f32; 8]], rule: Rule, sizes: Sizes) -> (Model, Solver) {
    let mut solver = Solver::default();
    let mut model = Model::default();
    model.settings.gravity = [0.0; 2];
    model.settings.substeps = Some(3);
    model.groups.world.friction = rule.friction;
    model.groups.world.rolling_friction = rule.rolling_friction;
    model.groups.spins = rule.spins;
    let variety = f32::from(sizes == Sizes::Varied);
    for (index, &[x, y, vx, vy, spin, radius, mass, count]) in noise.iter().enumerate() {
        let (column, row) = ((index % COLUMNS) as f32, index / COLUMNS);
        let x = 1000.0 + column + 0.5 * (row % 2) as f32 + 0.01 * x;
        let y = 0.866 * row as f32 + 0.01 * y - 12.0;
        let odd = f32::from(sizes == Sizes::FewOdd && index % 100 == 7);
        let ball = BallDef::new([x, y])
            .with_radius(0.5 + 0.01 * (variety * radius + odd))
            .with_mass(3.0 + variety * mass + odd)
            .with_velocity([2.0 * vx, 2.0 * vy]);
        model.add_ball(&ball.with_spin(spin));
        let columns = &mut model.balls.columns;
        columns.set_flags(index, 0);
        let counts = &mut solver.notes.contact_count;
        counts.push(3.0 + 3.0 * count + 4.0 * variety * count.abs());
    }
    model.balls.any_newborn = false;
    (model, solver)
}

/// Equal balls are solved as if their mass were 1.
fn plain_ball(values: Noted<f32>, scale: f32, dt: f32, are_alike: bool) -> PlainBall {
    let [x, y] = [0, 1].map(|axis| {
        let anchor = (f64::from(values.anchor[axis]) * f64::from(scale) / 2.0) as i64 * 2;
        (anchor as i32).wrapping_add((values.offset[axis] * scale) as i32)
    });
    PlainBall {
        position: [x & !7, y],
        velocity: values.velocity.map(|speed| speed * (dt * scale)),
        spin: values.spin * dt,
        radius: values.radius * scale,
        contact_radius: values.contact_radius * scale,
        inverse_mass: if are_alike {
            1.0
        } else {
            values.inverse_mass * WEIGHT_SCALE
        },
        contact_count: values.notes.contact_count,
    }
}

struct PlainSolver {
    rule: Rule,
    shears: HashMap<[usize; 2], Shear>,
}

impl PlainSolver {
    /// A ball's velocity, spin and count of contacts after a substep.
    fn step(
        &mut self,
        columns: &Noted,
        row: usize,
        list: &NeighbourList,
        dt: f32,
        are_alike: bool,
    ) -> [f32; 4] {
        let scale = list.scale;
        let plain = |row: usize| plain_ball(columns.get(row), scale, dt, are_alike);
        let is_near = |&other: &usize| {
            other != row
                && columns.radius[other] > 0.0
                && columns.between(row, other).length() < 1.4
        };
        let mut total = Total::default();
        let mut others: Vec<usize> = (0..columns.len()).filter(is_near).collect();
        let comes_first = |other: usize| other.abs_diff(row) == 1 && list.rows.contains(&other);
        others.sort_by_key(|&other| !comes_first(other));
        for other in others {
            let shear = self.shears.entry([row, other]).or_default();
            reference::collide(&plain(row), &plain(other), self.rule, shear, &mut total);
        }
        let own = columns.get(row);
        let mass = if are_alike {
            1.0 / own.inverse_mass
        } else {
            WEIGHT_SCALE
        };
        let [x, y] = total.impulse.map(|impulse| impulse * mass / scale);
        [
            own.velocity[0] + x * own.inverse_mass * (1.0 / dt),
            own.velocity[1] + y * own.inverse_mass * (1.0 / dt),
            own.spin + total.turn * mass / scale * own.turn_weight / (own.radius * dt),
            total.contacts.max(
                Some(0.7 * own.notes.contact_count)
                    .filter(|&it| it >= 1.0)
                    .unwrap_or(0.0),
            ),
        ]
    }
}

fn copy_of(frame: &Frame<'_>) -> Noted {
    Noted {
        balls: frame.model.balls.columns.clone(),
        notes: frame.solver.notes.clone(),
    }
}

fn compare(
    noise: &[[f32; 8]],
    rule: Rule,
    sizes: Sizes,
    pairs: Pairs,
    instructions: InstructionSet,
) {
    let (model, solver) = &mut crystal(noise, rule, sizes);
    let mut frame = Frame {
        model,
        solver,
        workers: Workers {
            parallel: false,
            instructions,
        },
        observe: &mut |_| {},
    };
    let mut plain = PlainSolver {
        rule,
        shears: HashMap::new(),
    };
    frame.follow_edits();
    let mut substep = frame.choose_substeps();
    substep.contacts.stiffness = rule.stiffness;
    frame.refresh_neighbours(substep.dt).unwrap();
    assert_eq!(frame.solver.neighbours.grid.batches.len(), 2);
    for list in &mut frame.solver.neighbours.lists[..2] {
        assert!(list.contacts.has_consecutive);
        list.contacts.has_consecutive = pairs == Pairs::Once;
    }
    for index in 0..3 {
        let before = copy_of(&frame);
        substep.start(frame.model, index, 3);
        frame.substep(&substep).unwrap();
        assert_eq!(frame.solver.neighbours.sorts, 1);
        let is_usual = |row: usize| before.radius[row] == 0.5;
        let is_near_odd = |row: usize| {
            let mut odd = (0..before.len()).filter(|&it| before.radius[it] > 0.0 && !is_usual(it));
            odd.any(|other| before.between(row, other).length() < 1.4)
        };
        let blocks_are_alike: Vec<bool> = (0..before.len())
            .step_by(BLOCK)
            .map(|first| {
                !(first..first + BLOCK).any(|row| before.radius[row] > 0.0 && is_near_odd(row))
            })
            .collect();
        assert_eq!(blocks_are_alike.contains(&true), sizes != Sizes::Varied);
        assert_eq!(blocks_are_alike.contains(&false), sizes != Sizes::Equal);
        let mut pushed = 0;
        let all_after = copy_of(&frame);
        for row in (0..before.len()).filter(|&row| before.radius[row] > 0.0) {
            let after = all_after.get(row);
            let [vx, vy] = after.velocity;
            let mut lists = frame.solver.neighbours.lists.iter();
            let list = lists.find(|list| list.rows.contains(&row)).unwrap();
            assert_eq!(
                [vx, vy, after.spin, after.notes.contact_count],
                plain.step(
                    &before,
                    row,
                    list,
                    substep.dt,
                    blocks_are_alike[row / BLOCK]
                ),
                "row {row} in substep {index}, with {}",
                instructions.name()
            );
            for entry in list.contacts.neighbours_of(row) {
                let slide = list.shears.slide.get(entry.place).copied();
                let shear = plain.shears.get(&[row, entry.other]);
                assert_eq!(slide.unwrap_or(0.0), shear.map_or(0.0, |it| it.slide));
            }
            pushed += usize::from(vx != before.velocity[0][row]);
        }
        assert!(pushed > BALLS / 2);
    }
}

proptest! {
    #![proptest_config(Config { cases: 3, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_kernel_has_the_bits_of_the_plain_rule(
        noise in prop::collection::vec(prop::array::uniform8(-1f32..1.0), BALLS),
        stiffness in 0.1f32..1.0,
        friction in 0.1f32..2.0,
    ) {
        let smooth = Rule { stiffness, friction: 0.0, rolling_friction: 0.0, spins: false };
        let rough = Rule { friction, ..smooth };
        let turning = Rule { rolling_friction: 0.1 * friction, spins: true, ..rough };
        for instructions in InstructionSet::available() {
            for pairs in [Pairs::Once, Pairs::BothWays] {
                for sizes in [Sizes::Equal, Sizes::FewOdd] {
                    compare(&noise, smooth, sizes, pairs, instructions);
                }
                compare(&noise, Rule { stiffness: 1.0, ..smooth }, Sizes::Equal, pairs, instructions);
                for rule in [smooth, rough, turning] {
                    compare(&noise, rule, Sizes::Varied, pairs, instructions);
                }
            }
        }
    }
}
