//! Bullets that the game keeps and moves itself, with one query each: the fastest way to use either peer.

use jostle::glam::Vec2;

use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::bullets::{Shot, reload};

#[derive(Default)]
pub struct Flight {
    positions: Vec<Vec2>,
    moves: Vec<Vec2>,
    /// Tells a bullet from the last one in its slot.
    generations: Vec<u16>,
    /// Slot, generation and target packed into one number, and sorted.
    hits: Vec<u64>,
    last_hits: Vec<u64>,
    begun: Vec<u64>,
    ended: Vec<u64>,
}

impl Flight {
    /// `query` adds the targets that a bullet touches.
    pub fn frame(&mut self, shots: &[Shot], mut query: impl FnMut(Vec2, &mut Vec<u16>)) -> Events {
        for shot in shots {
            reload(&mut self.positions, shot.slot, shot.position);
            reload(&mut self.moves, shot.slot, shot.velocity * DT);
            let generation = self.generations.get(shot.slot).map_or(0, |last| last.wrapping_add(1));
            reload(&mut self.generations, shot.slot, generation);
        }
        self.positions.iter_mut().zip(&self.moves).for_each(|(position, step)| *position += step);

        std::mem::swap(&mut self.hits, &mut self.last_hits);
        self.hits.clear();
        let mut targets = Vec::new();
        for (slot, &position) in self.positions.iter().enumerate() {
            query(position, &mut targets);
            while let Some(target) = targets.pop() {
                self.hits.push((slot as u64) << 32 | u64::from(self.generations[slot]) << 16 | u64::from(target));
            }
        }
        self.hits.sort();
        difference(&self.hits, &self.last_hits, &mut self.begun);
        difference(&self.last_hits, &self.hits, &mut self.ended);
        Events { begun: self.begun.len(), ended: self.ended.len() }
    }
}

/// What is in one sorted list and not in another.
fn difference(list: &[u64], without: &[u64], result: &mut Vec<u64>) {
    let mut without = without.iter().peekable();
    result.clear();
    result.extend(list.iter().filter(|&hit| {
        while without.next_if(|&other| other < hit).is_some() {}
        without.peek() != Some(&hit)
    }));
}
