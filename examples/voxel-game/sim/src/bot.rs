//! The demo: a bot that plays through the game with the same inputs as a player.

use jostle::glam::{Vec2, Vec3};

use crate::state::{Mob, MobKind, Mode, SwordState, Tally};
use crate::{Command, Game, Input};

/// The fastest that the bot turns, in degrees a step.
const TURN_RATE: f32 = 9.0;

/// What a task knows when it picks a step's input.
#[derive(Clone, Copy)]
struct Turn<'a> {
    game: &'a Game,
    /// The steps since the task began.
    step: u32,
    /// The counts when it began.
    before: Tally,
}

/// What it is called, the steps after which it is given up, and what to press until it is done.
type Task = (&'static str, u32, fn(Turn<'_>) -> Option<Input>);

const TASKS: [Task; 12] = [
    ("walking, sprinting, jumping and sneaking", 200, stroll),
    ("flying", 240, fly),
    ("building", 240, build),
    ("building where it stands", 60, build_underfoot),
    ("digging", 240, dig),
    ("swinging the sword", 1500, hunt),
    ("slamming", 900, slam),
    ("summoning a dragon", 120, summon),
    ("sending waves at the dragon", 420, bait_dragon),
    ("calling the night", 120, call_night),
    ("surviving the night", 11_000, survive),
    ("watching the end", 240, |_| Some(Input::default())),
];

/// Plays the demo.
#[derive(Clone, Debug, Default)]
pub struct Bot {
    task: usize,
    step: u32,
    before: Tally,
}

impl Bot {
    /// The input for the game's next step.
    pub fn input(&mut self, game: &Game) -> Input {
        // The first tasks need peace, so a game that starts at night gets its night last like any other.
        if self.task == 0 && game.mode() != Mode::Casual {
            return Input { commands: vec![Command::Restart], ..Input::default() };
        }
        while let Some(&(_, patience, play)) = TASKS.get(self.task) {
            let turn = Turn { game, step: self.step, before: self.before };
            if let Some(input) = play(turn).filter(|_| self.step < patience) {
                self.step += 1;
                return input;
            }
            *self = Self { task: self.task + 1, step: 0, before: game.tally() };
        }
        Input::default()
    }

    /// What it is doing, in a few words.
    pub fn doing(&self) -> &'static str {
        TASKS.get(self.task).map_or("done", |task| task.0)
    }

    /// Whether it has played everything.
    pub fn done(&self) -> bool {
        self.task >= TASKS.len()
    }
}

fn press(turn: Turn<'_>, commands: &[Command]) -> Input {
    Input { commands: if turn.step == 0 { commands.to_vec() } else { Vec::new() }, ..Input::default() }
}

/// A guest must wait for its host to answer.
fn summon(turn: Turn<'_>) -> Option<Input> {
    let has_come = nearest(turn.game, |kind| kind == MobKind::SmallDragon).is_some();
    (!has_come).then(|| press(turn, &[Command::Summon, Command::SmallDragon]))
}

fn call_night(turn: Turn<'_>) -> Option<Input> {
    let has_fallen = matches!(turn.game.mode(), Mode::Night { .. });
    (!has_fallen).then(|| press(turn, &[Command::Challenge, Command::BeginNight]))
}

fn holding(slot: usize) -> Input {
    Input { commands: vec![Command::Select(slot)], ..Input::default() }
}

fn look_toward(game: &Game, point: Vec3) -> Vec2 {
    game.player().pixels_toward(point).clamp_length_max(TURN_RATE / game.player().look.sensitivity)
}

fn look_at_pitch(game: &Game, pitch: f32) -> Vec2 {
    let look = game.player().look;
    Vec2::Y * (look.pitch - pitch).clamp(-TURN_RATE, TURN_RATE) / look.sensitivity
}

fn nearest(game: &Game, wanted: impl Fn(MobKind) -> bool) -> Option<(&Mob, f32)> {
    let mobs = game.mobs().iter().filter(|mob| wanted(mob.kind));
    mobs.map(|mob| (mob, mob.middle().distance(game.player().eyes()))).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Clicks whenever the sword would answer.
fn wants_swing(turn: Turn<'_>) -> bool {
    matches!(turn.game.sword().state, SwordState::Ready | SwordState::FollowUp) && turn.step.is_multiple_of(2)
}

fn is_blocked(turn: Turn<'_>) -> bool {
    let state = turn.game.player().state;
    state.swimming || state.grounded() && state.character.wall.is_some()
}

/// One lap of a small circle.
fn stroll(turn: Turn<'_>) -> Option<Input> {
    let look = Vec2::X * 1.8 / turn.game.player().look.sensitivity;
    let (sprint, jump, sneak) = ((50..130).contains(&turn.step), turn.step == 90, turn.step > 160);
    Some(Input { movement: Vec2::Y, look, sprint, jump, sneak, ..Input::default() })
}

fn fly(turn: Turn<'_>) -> Option<Input> {
    let jump = matches!(turn.step, 0 | 4..45 | 130 | 134);
    let look = look_at_pitch(turn.game, -20.0) + Vec2::X * 2.0 / turn.game.player().look.sensitivity;
    let landed = turn.step > 135 && turn.game.player().state.grounded();
    (!landed).then(|| Input { jump, look, ..Input::default() })
}

/// Lays blocks while it turns.
fn build(turn: Turn<'_>) -> Option<Input> {
    let look = look_at_pitch(turn.game, -25.0) + Vec2::X * 1.2 / turn.game.player().look.sensitivity;
    let slot = turn.game.slot_of(["wood", "glass", "stairs", "fence"][turn.step as usize / 30 % 4])?;
    let enough = turn.game.tally().blocks_placed >= turn.before.blocks_placed + 8;
    (!enough).then(|| Input { look, secondary: turn.step % 15 == 14, ..holding(slot) })
}

fn build_underfoot(turn: Turn<'_>) -> Option<Input> {
    let (look, slot) = (look_at_pitch(turn.game, -89.0), turn.game.slot_of("stone")?);
    let refused = turn.game.tally().edits_refused > turn.before.edits_refused;
    (!refused).then(|| Input { look, secondary: turn.step == 20, ..holding(slot) })
}

/// Digs back along what it built.
fn dig(turn: Turn<'_>) -> Option<Input> {
    let look = look_at_pitch(turn.game, -22.0) - Vec2::X * 2.4 / turn.game.player().look.sensitivity;
    let enough = turn.game.tally().blocks_dug >= turn.before.blocks_dug + 6;
    (!enough).then(|| Input { look, primary: turn.step > 10, ..holding(2) })
}

/// Goes for the nearest mob, and says how far away it is.
fn approach(turn: Turn<'_>, range: f32) -> Option<(Input, f32)> {
    let (mob, distance) = nearest(turn.game, |_| true)?;
    let movement = if distance > range { Vec2::Y } else { Vec2::ZERO };
    let look = look_toward(turn.game, mob.middle());
    Some((Input { movement, look, sprint: true, jump: is_blocked(turn), ..holding(0) }, distance))
}

fn hunt(turn: Turn<'_>) -> Option<Input> {
    let (input, distance) = approach(turn, 1.8)?;
    let (now, before) = (turn.game.tally(), turn.before);
    let enough = now.sword_hits >= before.sword_hits + 3 && now.wave_hits >= before.wave_hits + 2;
    (!enough).then_some(Input { primary: distance < 2.8 && wants_swing(turn), ..input })
}

fn slam(turn: Turn<'_>) -> Option<Input> {
    let (input, distance) = approach(turn, 7.0)?;
    let enough = turn.game.tally().slam_hits > turn.before.slam_hits && turn.game.slam().is_none();
    (!enough).then_some(Input { secondary: distance < 9.0 && turn.step % 120 < 50, ..input })
}

fn bait_dragon(turn: Turn<'_>) -> Option<Input> {
    let (dragon, distance) = nearest(turn.game, |kind| kind == MobKind::SmallDragon)?;
    let look = look_toward(turn.game, dragon.middle() + dragon.velocity * (0.1 + distance / 20.0));
    Some(Input { look, primary: wants_swing(turn), ..holding(1) })
}

/// Faces the nearest monster, backs round it, and keeps swinging.
fn survive(turn: Turn<'_>) -> Option<Input> {
    let Mode::Night { .. } = turn.game.mode() else { return None };
    let Some((monster, distance)) = nearest(turn.game, MobKind::is_monster) else { return Some(holding(1)) };
    let look = look_toward(turn.game, monster.middle());
    let movement = if distance < 2.6 { Vec2::new(0.5, -1.0) } else { Vec2::ZERO };
    // Only the blade stops a phantom or a giant, so it is kept ready when one is near.
    let is_thrown = matches!(monster.kind, MobKind::Normal | MobKind::Fast);
    let primary = wants_swing(turn) && distance < if is_thrown { 9.0 } else { 3.8 };
    let secondary = distance > 6.0 && distance < 12.0 && turn.step % 150 < 20;
    Some(Input { look, movement, primary, secondary, sprint: true, jump: is_blocked(turn), ..holding(1) })
}
