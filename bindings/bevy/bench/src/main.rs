//! Times a whole `App::update` with Jostle and with Avian, and the same frame in Jostle with no Bevy.
//!
//! `bevy_jostle_bench [--frames N] [ROW...]` runs the rows that are named, or all. Each frame takes one step, on one
//! thread. Beside its time, a row gives how far the circles went and how deep they overlap, to show that it did the job.

mod avian;
mod bare;
mod plugin;
mod scene;

use std::time::Instant;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

const IDLE: usize = 100_000;
/// Long enough for either engine to put idle bodies aside.
const WARM_UP: usize = 70;

trait Engine {
    fn frame(&mut self);
    /// In the order of `scene::circles`.
    fn positions(&mut self) -> Vec<Vec2>;
}

type Build = fn() -> Box<dyn Engine>;

const ROWS: [(&str, Build); 7] = [
    ("bare", || Box::new(bare::Bare::new())),
    ("plugin", || Box::new(plugin::app(0))),
    ("plugin+idle", || Box::new(plugin::app(IDLE))),
    // The idle entities with no collider, for what Bevy itself spends on them.
    ("plugin+scenery", || Box::new(with_scenery(plugin::app(0)))),
    ("avian", || Box::new(avian::app(0, 6))),
    ("avian-1-substep", || Box::new(avian::app(0, 1))),
    ("avian+idle", || Box::new(avian::app(IDLE, 6))),
];

/// A circle's number.
#[derive(Component)]
struct Nth(usize);

impl Engine for App {
    fn frame(&mut self) {
        self.update();
    }

    fn positions(&mut self) -> Vec<Vec2> {
        let mut circles = self.world_mut().query::<(&Nth, &Transform)>();
        let circles = circles.iter(self.world()).sort_by_key::<&Nth, _>(|nth| nth.0);
        circles.map(|(_, transform)| transform.translation.truncate()).collect()
    }
}

fn headless<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin)).add_plugins(plugins);
    // A little over a step, so that there is something to interpolate.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(scene::STEP.mul_f32(1.0001)));
    app.finish();
    app.cleanup();
    app.update();
    app
}

fn at(position: Vec2) -> Transform {
    Transform::from_translation(position.extend(0.0))
}

fn with_scenery(mut app: App) -> App {
    app.world_mut().spawn_batch(scene::idle(IDLE).map(at));
    app
}

/// A function of its own, for `valgrind --tool=callgrind --toggle-collect='*timed*'`.
#[inline(never)]
fn timed(engine: &mut dyn Engine) -> f64 {
    let start = Instant::now();
    engine.frame();
    start.elapsed().as_secs_f64() * 1e3
}

fn main() -> Result<(), String> {
    let (mut names, mut frames): (Vec<String>, usize) = (std::env::args().skip(1).collect(), 300);
    if let Some(flag) = names.iter().position(|name| name == "--frames") {
        let count = names.get(flag + 1).and_then(|count| count.parse().ok());
        frames = count.filter(|&count| count > 0).ok_or("--frames needs a count above 0")?;
        names.drain(flag..flag + 2);
    }
    if let Some(unknown) = names.iter().find(|name| ROWS.iter().all(|row| row.0 != *name)) {
        return Err(format!("there is no row {unknown}; the rows are {}", ROWS.map(|row| row.0).join(", ")));
    }
    println!("| Row | Median frame, ms | Mean travel | Mean overlap |\n|---|--:|--:|--:|");
    for (name, build) in ROWS.into_iter().filter(|row| names.is_empty() || names.iter().any(|name| name == row.0)) {
        let mut engine = build();
        (0..WARM_UP).for_each(|_| engine.frame());
        let mut times: Vec<_> = (0..frames).map(|_| timed(&mut *engine)).collect();
        times.sort_by(f64::total_cmp);
        let (travel, overlap) = scene::judge(&engine.positions()).map_err(|fault| format!("{name}: {fault}"))?;
        println!("| {name} | {:.3} | {travel:.2} | {overlap:.4} |", times[frames / 2]);
    }
    Ok(())
}
