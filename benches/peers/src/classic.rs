//! The baseline: the classic multithreaded Verlet solver, as popular demos have it.
//!
//! Balls are an array of structs in a dense grid of cells one diameter wide, with four places each. In each of eight
//! substeps one thread fills the grid; all threads then part the overlapping balls in place, first in the even stripes
//! of columns and then in the odd; and all integrate.
//!
//! It uses `unsafe` because a baseline with bounds checks or atomics would flatter Jostle. The argument:
//! - A barrier ends every phase. Filling writes only cells, on one thread. Integrating writes each ball from one thread.
//! - Parting reads cells and writes the balls in a stripe and one column to each side. The stripes of one phase are at
//!   least two columns apart, and a ball is in one cell, so no two threads reach the same ball.
//! - Positions are clamped to the box, and the grid has a spare cell on each side, so every index is in range.

use std::ops::Range;
use std::sync::Barrier;

use crate::Race;

const SUBSTEPS: usize = 8;
const DT: f32 = 1.0 / 60.0 / SUBSTEPS as f32;

#[derive(Clone, Copy)]
struct Ball {
    position: [f32; 2],
    previous: [f32; 2],
}

#[derive(Clone, Copy, Default)]
struct Cell {
    count: u32,
    balls: [u32; 4],
}

struct Shared<'a> {
    race: &'a Race,
    balls: *mut Ball,
    cells: *mut Cell,
    columns: usize,
    rows: usize,
    threads: usize,
    barrier: Barrier,
}

unsafe impl Sync for Shared<'_> {}

impl Shared<'_> {
    unsafe fn work(&self, thread: usize) {
        let stripe_start = |stripe: usize| 1 + (self.columns - 2) * stripe / (2 * self.threads);
        let share_start = |thread: usize| self.race.balls.len() * thread / self.threads;
        let wait = || self.threads > 1 && self.barrier.wait().is_leader();
        for _ in 0..self.race.frames * SUBSTEPS {
            if thread == 0 {
                unsafe { self.fill_grid() };
            }
            wait();
            for stripe in [2 * thread, 2 * thread + 1] {
                unsafe { self.part_balls(stripe_start(stripe)..stripe_start(stripe + 1)) };
                wait();
            }
            unsafe { self.integrate(share_start(thread)..share_start(thread + 1)) };
            wait();
        }
    }

    unsafe fn fill_grid(&self) {
        let cells = unsafe { std::slice::from_raw_parts_mut(self.cells, self.columns * self.rows) };
        cells.iter_mut().for_each(|cell| cell.count = 0);
        for ball in 0..self.race.balls.len() {
            let [column, row] = unsafe { (*self.balls.add(ball)).position }
                .map(|value| (value as u32 + 1) as usize);
            let cell = unsafe { cells.get_unchecked_mut(column * self.rows + row) };
            if let Some(place) = cell.balls.get_mut(cell.count as usize) {
                *place = ball as u32;
                cell.count += 1;
            }
        }
    }

    unsafe fn balls_in(&self, cell: usize) -> &[u32] {
        let cell = unsafe { &*self.cells.add(cell) };
        unsafe { cell.balls.get_unchecked(..cell.count as usize) }
    }

    unsafe fn part_balls(&self, columns: Range<usize>) {
        for cell in columns.flat_map(|column| column * self.rows + 1..(column + 1) * self.rows - 1)
        {
            let right = cell + self.rows;
            let left = cell - self.rows;
            for &ball in unsafe { self.balls_in(cell) } {
                for near in [
                    cell - 1,
                    cell,
                    cell + 1,
                    right - 1,
                    right,
                    right + 1,
                    left - 1,
                    left,
                    left + 1,
                ] {
                    for &other in unsafe { self.balls_in(near) } {
                        unsafe {
                            part(
                                self.balls.add(ball as usize),
                                self.balls.add(other as usize),
                            )
                        };
                    }
                }
            }
        }
    }

    unsafe fn integrate(&self, share: Range<usize>) {
        let size = self.race.size;
        let fall = [0.0, self.race.gravity * DT * DT];
        for ball in
            unsafe { std::slice::from_raw_parts_mut(self.balls.add(share.start), share.len()) }
        {
            let Ball { position, previous } = *ball;
            let next =
                |axis: usize| position[axis] + (position[axis] - previous[axis]) + fall[axis];
            *ball = Ball {
                position: [0, 1].map(|axis| next(axis).clamp(0.5, size[axis] - 0.5)),
                previous: position,
            };
        }
    }
}

/// The two may be the same ball.
unsafe fn part(first: *mut Ball, second: *mut Ball) {
    let (a, b) = unsafe { ((*first).position, (*second).position) };
    let [x, y] = [a[0] - b[0], a[1] - b[1]];
    let squared = x * x + y * y;
    if squared < 1.0 && squared > 1e-4 {
        let push = 0.5 * (1.0 - squared.sqrt()) / squared.sqrt();
        unsafe { (*first).position = [a[0] + x * push, a[1] + y * push] };
        unsafe { (*second).position = [b[0] - x * push, b[1] - y * push] };
    }
}

pub fn run(race: &Race) -> Vec<[f32; 2]> {
    assert!(
        race.balls
            .iter()
            .all(|ball| (0..2).all(|axis| (0.0..race.size[axis]).contains(&ball[axis])))
    );
    let mut balls: Vec<Ball> = race
        .balls
        .iter()
        .map(|&position| Ball {
            position,
            previous: position,
        })
        .collect();
    let [columns, rows] = race.size.map(|side| side as usize + 3);
    let mut cells = vec![Cell::default(); columns * rows];
    let threads = rayon::current_num_threads().min((columns - 2) / 4).max(1);
    let barrier = Barrier::new(threads);
    let shared = &Shared {
        race,
        balls: balls.as_mut_ptr(),
        cells: cells.as_mut_ptr(),
        columns,
        rows,
        threads,
        barrier,
    };
    std::thread::scope(|scope| {
        for thread in 0..threads {
            scope.spawn(move || unsafe { shared.work(thread) });
        }
    });
    balls.iter().map(|ball| ball.position).collect()
}
