//! The CPU time of a host's step, and what it sends to each guest, with 16 bots among 500 mobs.

use cpu_time::ThreadTime;
use voxel_sim::{Bot, Client, Command, DT, Game, Input, Options, Outgoing, Result, Server, Start};

const STEPS: usize = 1800;
const GUESTS: usize = 16;
const MOBS: usize = 500;
/// What WebSocket puts before a message of this size.
const FRAMING: usize = 4;

/// The host's time includes reading its guests' messages and writing theirs, but not the sockets.
fn measure(name: &str, start: Start, mut input: impl FnMut(usize, &Game) -> Input) -> Result<()> {
    let options = Options { start, mobs: Some(MOBS), view_radius: 2, ..Options::default() };
    let mut game = Game::new(options)?;
    let mut server = Server::new(&mut game)?;
    game.withdraw_player()?;
    let mut guests = Vec::new();
    for _ in 0..GUESTS {
        let (_, welcome) = server.admit(&mut game, &Client::hello())?.expect("there is room");
        guests.push(Client::join(&welcome, options)?);
    }

    let (mut times, mut sent, mut mobs) = (Vec::new(), [0; GUESTS], 0);
    for _ in 0..STEPS {
        let mut moves = Vec::new();
        for (index, (client, game)) in guests.iter_mut().enumerate() {
            moves.extend(client.step(game, &input(index, game))?.map(|text| (game.player().id(), text)));
        }
        let began = ThreadTime::now();
        moves.iter().for_each(|(id, text)| server.receive(*id, text));
        let outgoing = server.step(&mut game, &Input::default())?;
        times.push(began.elapsed().as_secs_f64() * 1e3);
        for outgoing in outgoing {
            let Outgoing::Update(id, bytes) = outgoing else { panic!("{outgoing:?}") };
            sent[id as usize - 1] += bytes.len() + FRAMING;
            guests[id as usize - 1].0.receive(&bytes)?;
        }
        mobs += game.mobs().len();
    }
    times.sort_by(f64::total_cmp);
    let (mean, median, p99) = (times.iter().sum::<f64>() / STEPS as f64, times[STEPS / 2], times[STEPS * 99 / 100]);
    let rate = sent.into_iter().max().unwrap_or(0) as f32 / (STEPS as f32 * DT) / 1e3;
    print!("{name:9} mean {mean:.3} ms, median {median:.3} ms, p99 {p99:.3} ms, ");
    println!("at most {rate:.1} kB/s to a guest, with {} mobs on average", mobs / STEPS);
    Ok(())
}

fn main() -> Result<()> {
    // The demo's bots, which would end the herd by calling the night.
    let mut bots = vec![Bot::default(); GUESTS];
    measure("cows", Start::Casual, |index, game| {
        let mut input = bots[index].input(game);
        input.commands.retain(|&command| command != Command::BeginNight);
        input
    })?;

    // They fly up out of reach and circle, swinging: the horde never stops chasing, and never ends the night.
    measure("monsters", Start::Night, |index, game| {
        let step = game.tally().steps;
        let (movement, look) = ([0.0, 1.0].into(), [6.0 + index as f32, 0.0].into());
        Input { movement, look, jump: step != 1 && step < 500, primary: step % 20 == 0, ..Input::default() }
    })
}
