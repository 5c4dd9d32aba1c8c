//! Timing frames, and the line of figures that results.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize, Serializer};

/// One engine playing one scene.
pub trait Job {
    /// Plays the next frame. It times the engine's share itself, so that the game's logic stays outside.
    fn frame(&mut self) -> Frame;

    /// What the outcome was like, judged without asking the engine.
    fn figures(&mut self) -> Vec<(&'static str, f64)>;

    /// Results that every engine must agree on, one by one.
    fn answers(&self) -> Vec<f32> {
        Vec::new()
    }
}

/// What one frame cost and reported.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The engine's share.
    pub time: Duration,
    pub(crate) events: Events,
}

/// Pairs that began and ended touching.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Events {
    pub begun: usize,
    pub ended: usize,
}

/// Never inlined, so that `--toggle-collect='*measure::timed*'` makes callgrind count what the clock does.
#[inline(never)]
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed(), result)
}

impl Frame {
    pub(crate) fn of(work: impl FnOnce() -> Events) -> Self {
        let (time, events) = timed(work);
        Self { time, events }
    }
}

/// Zero if there are no values.
pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The least value that a share of the values do not exceed.
pub(crate) fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() as f64 * share).ceil() as usize).max(1) - 1]
}

/// How long a job is played for.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Frames played before the clock starts.
    pub warm_up: usize,
    /// Frames timed.
    pub frames: usize,
}

/// One engine's result on one workload: a line of the output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// The workload's name.
    pub workload: String,
    /// The engine and its set-up.
    pub peer: String,
    /// The workload's size.
    pub n: usize,
    /// Times, counts and measures of quality.
    #[serde(flatten, serialize_with = "rounded")]
    pub figures: BTreeMap<String, f64>,
}

impl Row {
    /// A figure, or NaN if there is none: no check passes on that.
    pub fn get(&self, figure: &str) -> f64 {
        self.figures.get(figure).copied().unwrap_or(f64::NAN)
    }

    pub(crate) fn set(&mut self, figure: &str, value: f64) {
        self.figures.insert(figure.into(), value);
    }

    /// Takes the times and events of the frames that were played.
    pub(crate) fn record(&mut self, frames: &[Frame]) {
        let times: Vec<f64> = frames.iter().map(|frame| milliseconds(frame.time)).collect();
        self.set("mean_ms", mean(&times));
        let mean = |count: fn(&Frame) -> usize| frames.iter().map(count).sum::<usize>() as f64 / frames.len() as f64;
        self.set("median_ms", quantile(&times, 0.5));
        self.set("p99_ms", quantile(&times, 0.99));
        self.set("steps", frames.len() as f64);
        self.set("begin_per_step", mean(|frame| frame.events.begun));
        self.set("end_per_step", mean(|frame| frame.events.ended));
    }
}

/// Whole numbers as they are, and the rest to six figures.
fn rounded<S: Serializer>(figures: &BTreeMap<String, f64>, serializer: S) -> Result<S::Ok, S::Error> {
    let round = |value: f64| match value.fract() {
        0.0 => serde_json::json!(value as i64),
        _ => serde_json::json!(format!("{value:.5e}").parse().unwrap_or(value)),
    };
    let finite = figures.iter().filter(|(_, value)| value.is_finite());
    serializer.collect_map(finite.map(|(name, &value)| (name, round(value))))
}
