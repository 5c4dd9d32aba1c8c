//! A tune for each mode, made up as it plays: chords in a loop, and a melody that wanders over them.

use std::f32::consts::TAU;

use super::mixer::Voice;
use super::synth::{Clip, decay, record, swell};

/// The pitch at which the instruments are recorded.
const A3: f32 = 220.0;

const BEATS_PER_CHORD: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tune {
    Calm,
    Tense,
}

/// Notes are in semitones from [`A3`].
struct Score {
    beat_seconds: f32,
    chords: [[i8; 3]; 4],
    scale: [i8; 7],
    /// How many of the beats carry a melody note.
    melody_share: f32,
    beats_per_bass_note: usize,
}

impl Tune {
    fn score(self) -> Score {
        match self {
            Self::Calm => Score {
                beat_seconds: 0.45,
                chords: [[3, 7, 10], [0, 3, 7], [-4, 0, 3], [-2, 2, 5]],
                scale: [3, 5, 7, 10, 12, 15, 17],
                melody_share: 0.55,
                beats_per_bass_note: 8,
            },
            Self::Tense => Score {
                beat_seconds: 0.24,
                chords: [[-7, -4, 0], [-7, -4, 1], [-6, -2, 1], [-8, -5, -2]],
                scale: [5, 6, 8, 12, 13, 16, 17],
                melody_share: 0.25,
                beats_per_bass_note: 1,
            },
        }
    }
}

pub struct Music {
    pub tune: Option<Tune>,
    pluck: Clip,
    pad: Clip,
    random: fastrand::Rng,
    beat: usize,
    seconds_to_beat: f32,
    /// The melody's place in the scale.
    degree: usize,
}

impl Music {
    pub fn new() -> Self {
        let harmonic = |number: f32, time: f32| (time * A3 * number * TAU).sin();
        let pluck = |t| [1.0, 2.0, 3.0, 4.0].iter().map(|&n| harmonic(n, t) * decay(t, 0.4 / n) / (n * n)).sum();
        let pad = |t| (harmonic(1.0, t) + harmonic(1.004, t) * 0.6 + harmonic(2.0, t) * 0.2) * swell(t, 4.0);
        Self {
            tune: None,
            pluck: record(2.2, 0.09, pluck),
            pad: record(4.0, 0.03, pad),
            random: fastrand::Rng::with_seed(7),
            beat: 0,
            seconds_to_beat: 0.0,
            degree: 3,
        }
    }

    /// Lets `seconds` pass, and starts the notes that fall due.
    pub fn advance(&mut self, seconds: f32, voices: &mut Vec<Voice>) {
        let Some(tune) = self.tune else { return };
        self.seconds_to_beat -= seconds;
        if self.seconds_to_beat > 0.0 {
            return;
        }
        let score = tune.score();
        let mut play =
            |clip: &Clip, note: i8, pan| voices.push(Voice::new(clip, (f32::from(note) / 12.0).exp2(), 1.0, pan));
        let chord = score.chords[self.beat / BEATS_PER_CHORD % score.chords.len()];
        if self.beat.is_multiple_of(BEATS_PER_CHORD) {
            chord.into_iter().zip([-0.5, 0.0, 0.5]).for_each(|(note, pan)| play(&self.pad, note, pan));
        }
        if self.beat.is_multiple_of(score.beats_per_bass_note) {
            play(&self.pluck, chord[0] - 12, 0.0);
        }
        if self.random.f32() < score.melody_share {
            self.degree = self.degree.saturating_add_signed(self.random.isize(-2..=2)).min(score.scale.len() - 1);
            play(&self.pluck, score.scale[self.degree], self.degree as f32 * 0.1 - 0.3);
        }
        self.seconds_to_beat += score.beat_seconds;
        self.beat += 1;
    }
}
