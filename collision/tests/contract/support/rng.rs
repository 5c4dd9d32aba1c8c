//! Seeded random numbers.

use jostle::Vector;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

#[derive(Clone)]
pub struct Rng(SplitMix64);

/// One generator for each seed. The last seed printed is the one that failed.
pub fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("a whole number"));
    let range = setting("JOSTLE_SEED").map_or(0..count * setting("JOSTLE_SEEDS").unwrap_or(1), |seed| seed..seed + 1);
    range.inspect(|seed| println!("seed {seed}")).map(Rng::new)
}

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    /// Both ends are included.
    pub fn int(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as usize) as i32
    }

    pub fn float(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.float(0.0, 1.0) < probability
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn vector<V: Vector>(&mut self, low: f32, high: f32) -> V {
        V::from_fn(|_| self.float(low, high))
    }

    pub fn direction<V: Vector>(&mut self) -> V {
        loop {
            let vector: V = self.vector(-1.0, 1.0);
            if (0.1..1.0).contains(&vector.length()) {
                return vector / vector.length();
            }
        }
    }
}
