//! Sound: what the game's happenings sound like, and from where.

// With no speaker, only the tests listen to the mixer.
#![cfg_attr(all(target_os = "linux", not(feature = "sound")), allow(dead_code))]

mod effects;
mod mixer;
mod music;
mod speaker;
mod synth;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use jostle::glam::Vec3;
use voxel_sim::{Game, MobKind, Mode, What};

use effects::Effect;
use mixer::{Mixer, Voice};
use music::Tune;
use speaker::Speaker;
use synth::Clip;

const STEPS_PER_BREATH: u32 = 66;

pub struct Sound {
    mixer: Arc<Mutex<Mixer>>,
    /// Each is recorded when it is first needed.
    clips: HashMap<Effect, Clip>,
    random: fastrand::Rng,
    steps_sprinted: u32,
    _speaker: Option<Speaker>,
}

impl Sound {
    /// Plays on the default device, or says why it cannot.
    pub fn open() -> Result<Self, String> {
        let sound = Self::unplugged();
        Ok(Self { _speaker: Some(Speaker::open(&sound.mixer)?), ..sound })
    }

    fn unplugged() -> Self {
        let (mixer, random) = (Arc::new(Mutex::new(Mixer::new())), fastrand::Rng::with_seed(1));
        Self { mixer, clips: HashMap::new(), random, steps_sprinted: 0, _speaker: None }
    }

    /// Plays the step that the game has just made.
    pub fn follow(&mut self, game: &Game) {
        self.set_tune(match game.mode() {
            Mode::Casual => Some(Tune::Calm),
            Mode::Night { .. } => Some(Tune::Tense),
            Mode::Won { .. } | Mode::Caught { .. } => None,
        });
        for happening in game.happenings() {
            self.play(game, effect_of(happening.what), happening.position);
        }
        self.steps_sprinted = if game.player().sprinting { self.steps_sprinted + 1 } else { 0 };
        if self.steps_sprinted % STEPS_PER_BREATH == STEPS_PER_BREATH - 1 {
            self.play(game, (Effect::Breath, 1.0), game.player().eyes());
        }
    }

    /// Stops the music until the next step.
    pub fn pause(&self) {
        self.set_tune(None);
    }

    fn set_tune(&self, tune: Option<Tune>) {
        if let Ok(mut mixer) = self.mixer.lock() {
            mixer.set_tune(tune);
        }
    }

    fn play(&mut self, game: &Game, (effect, pitch): (Effect, f32), position: Vec3) {
        let offset = game.player().rotation().inverse() * (position - game.player().eyes());
        let clip = self.clips.entry(effect).or_insert_with(|| effect.record());
        // No two are quite alike, or a run of them would sound like a machine.
        let voice = Voice::placed(clip, pitch * (0.94 + 0.12 * self.random.f32()), offset, effect.carry());
        if let Ok(mut mixer) = self.mixer.lock() {
            mixer.play(voice);
        }
    }
}

/// The effect, and the pitch to play it at.
fn effect_of(what: What) -> (Effect, f32) {
    match what {
        What::Dug(_) => (Effect::Dig, 1.0),
        What::Placed(_) => (Effect::Place, 1.0),
        What::Opened => (Effect::Creak, 1.0),
        What::Closed => (Effect::Place, 0.7),
        What::Refused => (Effect::Refusal, 1.0),
        What::Footstep(_) => (Effect::Step, 1.0),
        What::Landed { .. } => (Effect::Step, 0.6),
        What::Splash => (Effect::Splash, 1.0),
        What::Swung(_) => (Effect::Swing, 1.0),
        What::WaveSent => (Effect::Dissolve, 1.8),
        What::SlamDropped => (Effect::Swing, 0.6),
        What::SlamLanded => (Effect::Slam, 1.0),
        What::Hit(..) => (Effect::Hit, 1.0),
        What::Died(_) => (Effect::Dissolve, 0.8),
        What::Cried(MobKind::Cow) => (Effect::Moo, 1.0),
        What::Cried(kind) | What::Summoned(kind) => (Effect::Growl, (2.0 / kind.size().max_element()).sqrt()),
        What::Bounced => (Effect::Bounce, 1.0),
        What::PlanetMade => (Effect::Slam, 0.6),
        What::NightBegan => (Effect::Doom, 1.5),
        What::Won => (Effect::Fanfare, 1.0),
        What::Caught => (Effect::Doom, 1.0),
    }
}

#[cfg(test)]
mod tests {
    use voxel_sim::{Bot, Options};

    use super::*;

    fn small_game() -> Game {
        Game::new(Options { view_radius: 2, ..Options::default() }).unwrap()
    }

    #[test]
    fn a_cow_moves_to_the_other_ear_when_the_player_turns_round() {
        let mut game = small_game();
        let eyes = game.player().eyes();
        let [facing_north, facing_south] = [Vec3::NEG_Z, Vec3::Z].map(|ahead| {
            game.look_at(eyes + ahead);
            let mut sound = Sound::unplugged();
            sound.play(&game, (Effect::Moo, 1.0), eyes + Vec3::X * 5.0);
            let mut mixer = sound.mixer.lock().unwrap();
            (0..4_000).map(|_| mixer.next(8_000.0)).map(|[left, right]| right.abs() - left.abs()).sum::<f32>()
        });
        assert!(facing_north > 10.0 && facing_south < -10.0, "{facing_north} {facing_south}");
    }

    #[test]
    fn the_demo_is_heard_and_every_clip_of_it_is_clean() {
        let (mut game, mut bot, mut sound) = (small_game(), Bot::default(), Sound::unplugged());
        while bot.doing() != "surviving the night" && !bot.done() {
            game.step(&bot.input(&game)).unwrap();
            sound.follow(&game);
        }
        for effect in
            [Effect::Swing, Effect::Hit, Effect::Slam, Effect::Dig, Effect::Place, Effect::Step, Effect::Growl]
        {
            assert!(sound.clips.contains_key(&effect), "{effect:?} was not played");
        }
        for (effect, clip) in &sound.clips {
            let power = clip.iter().map(|sample| sample * sample).sum::<f32>() / clip.len() as f32;
            assert!(power.sqrt() > 0.015 && clip.iter().all(|sample| sample.abs() <= 1.0), "{effect:?}: {power}");
            assert!(clip[0] == 0.0 && clip[clip.len() - 1].abs() < 0.01, "{effect:?} clicks");
        }
    }
}
