//! The renderer: 100,000 balls at 1280 × 720.

use criterion::Criterion;
use jostle::{Container, Fill, Region, World};
use jostle_render::{Camera, Picture, Renderer};
use jostle_scene::internal::{ColorBy, Look};

const SIZE: [usize; 2] = [1280, 720];

fn main() -> jostle::Result<()> {
    let mut world = World::new();
    let min = [0.0; 2];
    let max = [480.0, 270.0];
    world.set_container(Container::Box { min, max })?;
    Fill::new(Region::rectangle(min, max))
        .with_count(100_000)
        .build(&mut world)?;
    (0..60).try_for_each(|_| world.step())?;

    let mut criterion = Criterion::default().configure_from_args();
    let camera = &Camera::fit([min, max], SIZE);
    let mut renderer = Renderer::default();
    let mut pixels = vec![0; SIZE[0] * SIZE[1]];
    for (name, color_by) in [
        ("draw/own colours", ColorBy::Own),
        ("draw/speed", ColorBy::Speed),
    ] {
        let look = Look {
            color_by,
            ..Look::default()
        };
        let picture = Picture {
            world: &world,
            drains: Vec::new(),
            look,
            camera,
            show_cells: false,
        };
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| renderer.draw(&picture, &mut pixels))
        });
    }
    criterion.final_summary();
    Ok(())
}
