//! Rollback netcode: guess the other player's input, and when the real one arrives, go back and play it again.

use jostle::glam::Vec2;
use jostle::{Body, BodyId, Collider, Result, Shape, World2};

const DT: f32 = 1.0 / 60.0;
const FRAMES: usize = 300;
/// How many frames late the other player's input arrives.
const LATENCY: usize = 6;

/// What a player really presses on a frame.
fn input(player: usize, frame: usize) -> Vec2 {
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][(frame / 25 + 2 * player) % 4]
}

/// The whole state of the game. A clone of a world holds its contacts and future ids too.
#[derive(Clone)]
struct Game {
    world: World2,
    players: [BodyId; 2],
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World2::default();
        let mut ball = |x: f32| world.insert(Body::dynamic().at([x, 0.1 * x]).with(Collider::solid(Shape::ball(0.5))));
        let players = [ball(-2.0)?, ball(2.0)?];
        ball(0.0)?;
        Ok(Self { world, players })
    }

    fn advance(&mut self, inputs: [Vec2; 2]) -> Result<()> {
        for (player, input) in self.players.into_iter().zip(inputs) {
            self.world.set_velocity(player, input * 5.0)?;
        }
        self.world.step(DT)?;
        Ok(())
    }
}

/// Plays as one of the two peers. Returns the hash of the final world, and the number of rollbacks.
fn play(local: usize) -> Result<(u64, usize)> {
    // `confirmed` has had only real inputs; `shown` runs ahead of it on a guess.
    let mut confirmed = Game::new()?;
    let mut shown = confirmed.clone();
    let (mut guess, mut rollbacks) = (Vec2::ZERO, 0);
    let guessed = |frame, guess| [0, 1].map(|player| if player == local { input(player, frame) } else { guess });

    for now in 0..FRAMES + LATENCY {
        if let Some(arrived) = now.checked_sub(LATENCY) {
            let real = [input(0, arrived), input(1, arrived)];
            confirmed.advance(real)?;
            if real[1 - local] != guess {
                (guess, rollbacks) = (real[1 - local], rollbacks + 1);
                shown.clone_from(&confirmed);
                for frame in arrived + 1..now.min(FRAMES) {
                    shown.advance(guessed(frame, guess))?;
                }
            }
        }
        if now < FRAMES {
            shown.advance(guessed(now, guess))?;
        }
    }
    Ok((shown.world.state_hash(), rollbacks))
}

fn main() -> Result<()> {
    for peer in 0..2 {
        let (hash, rollbacks) = play(peer)?;
        println!("peer {peer} rolled back {rollbacks} times and ends with {hash:016x}");
    }
    Ok(())
}

#[test]
fn both_peers_end_as_a_game_with_no_latency_would() {
    let mut direct = Game::new().unwrap();
    (0..FRAMES).for_each(|frame| direct.advance([input(0, frame), input(1, frame)]).unwrap());
    assert_eq!([play(0).unwrap(), play(1).unwrap()], [(direct.world.state_hash(), 12); 2]);
    main().unwrap();
}
