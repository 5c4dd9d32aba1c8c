//! Circles that wander in a pen, of which they cover 30%. Each is given a new velocity in every step.

use std::time::Duration;

use bevy::math::Vec2;

pub const STEP: Duration = Duration::from_micros(15_625);
pub const RADIUS: f32 = 0.5;
const ACROSS: usize = 100;
const SPACING: f32 = 1.62;
const HALF: f32 = ACROSS as f32 * SPACING / 2.0;

fn lattice(count: usize, across: usize) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |nth| (Vec2::new((nth % across) as f32, (nth / across) as f32) + 0.5) * SPACING - HALF)
}

/// The position and first velocity of each.
pub fn circles() -> impl Iterator<Item = (Vec2, Vec2)> {
    let angle = |nth: u32| (nth.wrapping_mul(nth).wrapping_mul(2_654_435_761) >> 16) as f32;
    lattice(ACROSS * ACROSS, ACROSS).zip(0..).map(move |(position, nth)| (position, Vec2::from_angle(angle(nth)) * 4.0))
}

/// The centre and size of each.
pub fn walls() -> [(Vec2, Vec2); 4] {
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| (way * (HALF + 2.0), way.perp().abs() * 2.0 * HALF + 4.0))
}

/// Static circles beside the pen.
pub fn idle(count: usize) -> impl Iterator<Item = Vec2> {
    lattice(count, 300).map(|position| position + Vec2::X * 3.0 * HALF)
}

/// Turns a velocity a little.
pub fn wander(velocity: &mut Vec2) -> Vec2 {
    *velocity = Vec2::new(0.99995, 0.01).rotate(*velocity);
    *velocity
}

/// The mean distance from the start, and the mean depth of the pairs that overlap.
pub fn judge(positions: &[Vec2]) -> Result<(f32, f32), &'static str> {
    if positions.len() != ACROSS * ACROSS || !positions.iter().all(|position| position.abs().max_element() < HALF) {
        return Err("a circle left the pen");
    }
    let travel: f32 = circles().zip(positions).map(|((start, _), end)| start.distance(*end)).sum();
    let mut sorted = positions.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x));
    let depths = sorted.iter().enumerate().flat_map(|(nth, a)| {
        let near = sorted[nth + 1..].iter().take_while(|b| b.x - a.x < 2.0 * RADIUS);
        near.map(|b| 2.0 * RADIUS - a.distance(*b)).filter(|&depth| depth > 0.0)
    });
    let (count, depth) = depths.fold((0.0_f32, 0.0), |(count, sum), depth| (count + 1.0, sum + depth));
    let (travel, depth) = (travel / positions.len() as f32, depth / count.max(1.0));
    if travel < RADIUS || depth > RADIUS / 5.0 {
        Err("the circles did not both move and collide")
    } else {
        Ok((travel, depth))
    }
}
