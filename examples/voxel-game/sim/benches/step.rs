//! The time of one step of the whole simulation, in a crowd and while chunks stream in.

use std::time::Instant;

use voxel_sim::{GROUND, Game, Input, Options, Result, Start};

const STEPS: usize = 1200;
const MOBS: usize = 500;

/// Every step is timed, the first ones too, while the player turns and swings the sword.
fn measure(name: &str, mut game: Game, keys: &Input) -> Result<()> {
    let (mut times, mut fewest) = (Vec::with_capacity(STEPS), usize::MAX);
    for step in 0..STEPS {
        let input = Input { primary: step % 20 == 0, ..keys.clone() };
        let start = Instant::now();
        game.step(&input)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        fewest = fewest.min(game.mobs().len());
    }
    times.sort_by(f64::total_cmp);
    let (mean, median, p99) = (times.iter().sum::<f64>() / STEPS as f64, times[STEPS / 2], times[STEPS * 99 / 100]);
    println!("{name:9} mean {mean:.3} ms, median {median:.3} ms, p99 {p99:.3} ms, with at least {fewest} mobs");
    Ok(())
}

fn flying(options: Options, height: f32) -> Result<Game> {
    let mut game = Game::new(options)?;
    for jump in [true, false, true, false] {
        game.step(&Input { jump, ..Input::default() })?;
    }
    game.teleport([0.5, GROUND as f32 + height, 0.5])?;
    Ok(game)
}

fn main() -> Result<()> {
    let crowd = Options { mobs: Some(MOBS), ..Options::default() };
    let turning = Input { look: [6.0, 0.0].into(), ..Input::default() };
    measure("cows", Game::new(crowd)?, &turning)?;

    // Circling out of the phantoms' reach: the horde never stops chasing, and never ends the night.
    let mut night = flying(Options { start: Start::Night, ..crowd }, 40.0)?;
    night.look_at([0.5, GROUND as f32, -20.0]);
    measure("monsters", night, &Input { movement: [0.0, 1.0].into(), ..turning })?;

    let ahead = Input { movement: [0.0, 1.0].into(), ..Input::default() };
    measure("streaming", flying(Options::default(), 30.0)?, &ahead)
}
