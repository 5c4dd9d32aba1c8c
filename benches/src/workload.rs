//! A scene, the engines that play it, and what is asked of the result.

use std::path::PathBuf;

use crate::{Effort, Frame, Job, Row, callgrind, memory};

/// In frames. The first of a turn finds the caches cold, and must not reach the median.
const SHORTEST_TURN: usize = 10;
const MOST_TURNS: usize = 24;

/// One engine, set up one way.
pub struct Entry {
    /// Its name in the output.
    pub peer: &'static str,
    start: Box<dyn Fn(usize) -> Box<dyn Job>>,
}

impl Entry {
    pub(crate) fn new<J: Job + 'static>(peer: &'static str, start: impl Fn(usize) -> J + 'static) -> Self {
        Self { peer, start: Box::new(move |n| Box::new(start(n))) }
    }

    /// Builds the scene at a size.
    pub fn start(&self, n: usize) -> Box<dyn Job> {
        (self.start)(n)
    }
}

/// The part of the suite that a workload belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Frames shaped like real games.
    Games,
    /// One feature at a time.
    Main,
    /// The crowds in other shapes, which show whether the speed is general.
    Variants,
    /// Hard cases that Jostle plays alone.
    Stress,
    /// One thread against two.
    Threads,
}

/// Whom Jostle's time is compared with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rival {
    Named(&'static str),
    Fastest,
}

/// A test of one of Jostle's figures.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    AtMost(&'static str, f64),
    /// The same, for a figure that a short run does not have.
    IfKnownAtMost(&'static str, f64),
    /// At most the rival's.
    NoWorse(&'static str),
    /// Neither it nor the rival's is more than this many times the other.
    Within(&'static str, f64),
    /// It and the rival's are both at most this.
    BothAtMost(&'static str, f64),
}

/// A scene and the engines that play it.
pub struct Workload {
    /// Its name on the command line and in the output. The two halves of `rays3d` and of `snapshot` share theirs.
    pub name: String,
    /// Its name in tables, which no other has.
    pub title: String,
    /// Its part of the suite.
    pub group: Group,
    /// Its usual size.
    pub n: usize,
    /// How long it is usually played.
    pub effort: Effort,
    /// Jostle first, then whatever it is compared with in this build.
    pub entries: Vec<Entry>,
    /// Whether it is also played at ten times its size.
    pub grows: bool,
    /// The level that it plays in, which is no part of the repository.
    pub(crate) file: Option<PathBuf>,
    /// How far two engines' answers may be apart and still count as the same.
    pub(crate) precision: f32,
    pub(crate) rival: Rival,
    /// The peer that checks and goals compare with, where the fastest may buy its speed with a worse outcome.
    pub(crate) reference: Option<&'static str>,
    /// How many times faster than the rival Jostle aims to be.
    pub(crate) target: Option<f64>,
    /// If one of these fails, the engines did not do the same job, and their times mean nothing.
    pub(crate) checks: Vec<Rule>,
    pub(crate) goals: Vec<Rule>,
}

impl Workload {
    /// Whether it can be played. If its level is absent, it says so on stderr.
    pub fn is_playable(&self) -> bool {
        let absent = self.file.as_ref().filter(|file| !file.exists());
        absent
            .inspect(|file| eprintln!("skipped {}: {} is absent; set BENCH_LEVELS", self.name, file.display()))
            .is_none()
    }

    /// Plays the chosen entries `runs` times, and keeps each one's run with the lowest median.
    pub fn run(&self, n: usize, effort: Effort, runs: usize, chosen: impl Fn(&str) -> bool) -> Vec<Row> {
        let entries: Vec<&Entry> = self.entries.iter().filter(|entry| chosen(entry.peer)).collect();
        let mut best = self.play(&entries, n, effort);
        for _ in 1..runs {
            for (again, best) in self.play(&entries, n, effort).into_iter().zip(&mut best) {
                if again.0.get("median_ms") < best.0.get("median_ms") {
                    *best = again;
                }
            }
        }
        if let [(first, expected), rest @ ..] = &mut best[..]
            && !expected.is_empty()
        {
            let mut worst: f64 = 0.0;
            for (row, answers) in rest.iter_mut() {
                let same = expected
                    .iter()
                    .zip(answers.iter())
                    .filter(|&(a, b)| a == b || (a - b).abs() < self.precision)
                    .count();
                row.set("differing_answers", 1.0 - same as f64 / expected.len() as f64);
                worst = worst.max(row.get("differing_answers"));
            }
            if !rest.is_empty() {
                first.set("differing_answers", worst);
            }
        }
        best.into_iter().map(|(row, _)| row).collect()
    }

    /// The entries take turns, so that a machine's slow spells fall on all alike.
    fn play(&self, entries: &[&Entry], n: usize, effort: Effort) -> Vec<(Row, Vec<f32>)> {
        let turns = if entries.len() > 1 { (effort.frames / SHORTEST_TURN).clamp(1, MOST_TURNS) } else { 1 };
        let until = |turn: usize| effort.frames * turn / turns;
        let start = |entry: &&Entry| {
            let mut player = Player { job: entry.start(n), frames: Vec::with_capacity(effort.frames) };
            (0..effort.warm_up).for_each(|_| _ = player.job.frame());
            player.play_until(until(1));
            player
        };
        let mut players: Vec<_> = entries.iter().map(|entry| memory::growth(|| start(entry))).collect();
        for turn in 2..=turns {
            players.iter_mut().for_each(|(_, player)| player.play_until(until(turn)));
        }
        let result = |(entry, (bytes, Player { mut job, frames })): (&&Entry, (f64, Player))| {
            let mut row = Row { workload: self.name.clone(), peer: entry.peer.into(), n, figures: Default::default() };
            row.record(&frames);
            row.set("memory_mb", bytes / 1e6);
            job.figures().into_iter().for_each(|(figure, value)| row.set(figure, value));
            (row, job.answers())
        };
        entries.iter().zip(players).map(result).collect()
    }
}

/// A job, and its timed frames so far.
struct Player {
    job: Box<dyn Job>,
    frames: Vec<Frame>,
}

impl Player {
    fn play_until(&mut self, count: usize) {
        callgrind::instrumented(|| self.frames.resize_with(count, || self.job.frame()));
    }
}
