//! `jostle compare`.

use std::time::{Duration, Instant};

use jostle_core::internal::{contacts, error};
use jostle_core::{Ball, Broadphase, ErrorKind, Result, Substeps, World};
use jostle_render::{Canvas, draw_chart};
use jostle_scene::Simulation;
use serde::Serialize;

use crate::args::{CompareArgs, Setup};
use crate::{console, film, record, scenes};

const FEWEST_BALLS: usize = 25;
const MOST_BALLS: usize = 200_000;
const SUBSTEPS: u32 = 8;
/// The scene runs this long first, so that its balls touch and its emitters have poured.
const WARM_UP_FRAMES: usize = 180;
const WARM_UP_TIME: Duration = Duration::from_secs(10);
/// Each size is timed for this many frames, or as many as the naive solver does in this time.
const FRAMES: u32 = 30;
const TIME_FOR_EACH: Duration = Duration::from_millis(500);
const SLOWEST_NAIVE_MS: f64 = 2000.0;

#[derive(Serialize)]
struct Row {
    balls: usize,
    grid_ms: f64,
    /// Missing where the naive solver was skipped.
    naive_ms: Option<f64>,
    contacts: usize,
    same_contacts: Option<bool>,
}

#[derive(Serialize)]
struct Comparison {
    threads: usize,
    substeps: u32,
    sizes: Vec<Row>,
    grid_wins_from: Option<usize>,
}

pub fn compare(args: &CompareArgs) -> Result<()> {
    let loaded = scenes::open(
        &args.scene,
        &Setup {
            set: args.set.clone(),
            threads: args.threads,
            simd: args.simd,
            ..Setup::default()
        },
    )?;
    record::check_outputs(
        &Vec::from_iter(args.png.as_deref().map(|path| ("--png", path))),
        &loaded.files,
        false,
    )?;
    let mut world = warm_up(loaded.simulation)?;
    world.set_substeps(Substeps::Fixed(SUBSTEPS))?;
    let balls = nearest_to_the_lowest(&world);
    let most = balls.len().min(MOST_BALLS);
    let doubling = std::iter::successors(Some(FEWEST_BALLS), |count| Some(2 * count));
    let counts: Vec<usize> = doubling
        .take_while(|count| 3 * count < 2 * most)
        .chain([most])
        .collect();
    balls[most..]
        .iter()
        .try_for_each(|ball| world.remove_ball(ball.id))?;

    let mut sizes = Vec::<Row>::new();
    let bar = console::progress("comparing", counts.len() as u64);
    for count in counts {
        let mut part = world.clone();
        balls[count..most]
            .iter()
            .try_for_each(|ball| part.remove_ball(ball.id))?;
        let forecast =
            |last: &Row| Some(last.naive_ms? * (count as f64 / last.balls as f64).powi(2));
        sizes.push(measure(
            part,
            sizes
                .last()
                .is_none_or(|last| forecast(last).is_some_and(|ms| ms < SLOWEST_NAIVE_MS)),
        )?);
        bar.inc(1);
    }
    drop(bar);
    let winning = sizes
        .iter()
        .rev()
        .take_while(|row| row.naive_ms.is_none_or(|naive| naive > row.grid_ms));
    let grid_wins_from = winning.last().map(|row| row.balls);
    let comparison = Comparison {
        threads: world.threads(),
        substeps: SUBSTEPS,
        sizes,
        grid_wins_from,
    };
    console::print(if args.json {
        console::json(&comparison)
    } else {
        comparison.text()
    })?;
    if let Some(path) = &args.png {
        film::write_png(path, &comparison.chart(args.size), args.size)?;
    }
    match comparison
        .sizes
        .iter()
        .any(|row| row.same_contacts == Some(false))
    {
        true => Err(error(
            ErrorKind::System,
            "the two solvers found different contacts; that is a bug, so please report it",
        )),
        false => Ok(()),
    }
}

fn warm_up(mut simulation: Simulation) -> Result<World> {
    let start = Instant::now();
    (0..WARM_UP_FRAMES)
        .take_while(|_| start.elapsed() < WARM_UP_TIME)
        .try_for_each(|_| simulation.step())?;
    match simulation.world().ball_count() {
        0 => Err(error(
            ErrorKind::Invalid,
            "the scene has no balls to compare; choose another",
        )),
        _ => Ok(simulation.world().clone()),
    }
}

/// In this order, the first few of any number are a compact heap.
fn nearest_to_the_lowest(world: &World) -> Vec<Ball> {
    let mut balls: Vec<Ball> = world.balls().collect();
    let [x, y] = balls
        .iter()
        .map(|ball| ball.position)
        .min_by(|a, b| a[1].total_cmp(&b[1]))
        .unwrap_or_default();
    let distance = |ball: &Ball| {
        (ball.position[0] - x)
            .abs()
            .max((ball.position[1] - y).abs())
    };
    balls.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    balls
}

fn measure(mut grid: World, with_naive: bool) -> Result<Row> {
    // A change of broadphase calls for a sort. So this frame, which is not timed, clears away the removed balls' rows.
    grid.set_broadphase(Broadphase::Naive);
    grid.set_broadphase(Broadphase::Grid);
    grid.step()?;
    let mut naive = grid.clone();
    naive.set_broadphase(Broadphase::Naive);
    let found = contacts(&grid)?;
    let same_contacts = with_naive
        .then(|| contacts(&naive))
        .transpose()?
        .map(|by_naive| by_naive == found);
    let mut frames = 0;
    let mut spent = [Duration::ZERO; 2];
    while frames < FRAMES && spent[0] + spent[1] < TIME_FOR_EACH {
        for (world, spent) in [&mut grid, &mut naive]
            .into_iter()
            .zip(&mut spent)
            .take(1 + usize::from(with_naive))
        {
            let start = Instant::now();
            world.step()?;
            *spent += start.elapsed();
        }
        frames += 1;
    }
    let [grid_ms, naive_ms] = spent.map(|spent| 1e3 * spent.as_secs_f64() / f64::from(frames));
    Ok(Row {
        balls: grid.ball_count(),
        grid_ms,
        naive_ms: with_naive.then_some(naive_ms),
        contacts: found.len(),
        same_contacts,
    })
}

impl Comparison {
    fn text(&self) -> String {
        let mut rows = vec![
            [
                "balls",
                "naive ms",
                "grid ms",
                "speed-up",
                "contacts",
                "same in both",
            ]
            .map(String::from)
            .to_vec(),
        ];
        rows.extend(self.sizes.iter().map(|row| {
            vec![
                row.balls.to_string(),
                row.naive_ms
                    .map_or("skipped".into(), |ms| format!("{ms:.3}")),
                format!("{:.3}", row.grid_ms),
                row.naive_ms
                    .map_or("-".into(), |ms| format!("{:.1}x", ms / row.grid_ms)),
                row.contacts.to_string(),
                row.same_contacts
                    .map_or("-", |same| if same { "yes" } else { "NO" })
                    .into(),
            ]
        }));
        let verdict = match self.grid_wins_from {
            Some(balls) if balls == self.sizes[0].balls => {
                format!("The grid wins at every size, from {balls} balls.")
            }
            Some(balls) => format!("The grid wins from {balls} balls."),
            None => "The grid does not win at these sizes.".into(),
        };
        let mut text = format!(
            "A frame of {SUBSTEPS} substeps, on {} threads\n\n{}\n\n{verdict}",
            self.threads,
            console::table(&rows)
        );
        if self.sizes.iter().any(|row| row.naive_ms.is_none()) {
            text += &format!(
                "\nThe naive solver is skipped where a frame would take over {SLOWEST_NAIVE_MS} ms."
            );
        }
        text
    }

    fn chart(&self, [width, height]: [usize; 2]) -> Vec<u32> {
        let points = |time: fn(&Row) -> Option<f64>| {
            self.sizes
                .iter()
                .filter_map(|row| Some([row.balls as f64, time(row)?]))
                .collect()
        };
        let series = [
            ("naive", points(|row| row.naive_ms)),
            ("grid", points(|row| Some(row.grid_ms))),
        ];
        let mut pixels = vec![0; width * height];
        draw_chart(
            &mut Canvas::new(&mut pixels, width),
            ["balls", &format!("ms a frame, on {} threads", self.threads)],
            &series,
        );
        pixels
    }
}
