//! Seeded chance that depends only on the place, so that chunks come out the same in any order.

use jostle::glam::{IVec2, Vec2};

#[derive(Clone, Copy, Debug)]
pub(super) struct Noise(pub u64);

impl Noise {
    /// Another stream from the same seed.
    pub fn stream(self, number: u64) -> Self {
        Self(fastrand::Rng::with_seed(self.0 ^ number << 56).u64(..))
    }

    pub fn rng(self, place: IVec2) -> fastrand::Rng {
        let bits = u64::from(place.x as u32) << 32 | u64::from(place.y as u32);
        fastrand::Rng::with_seed(self.0 ^ bits.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// 0 to 1, with no likeness between neighbours.
    pub fn chance(self, place: IVec2) -> f32 {
        self.rng(place).f32()
    }

    /// -1 to 1, changing smoothly over about `wavelength` cells.
    pub fn smooth(self, place: IVec2, wavelength: f32) -> f32 {
        let corners = corner_weights(place.as_vec2() / wavelength, 0.5);
        corners.iter().map(|&(corner, weight)| weight * (self.chance(corner) * 2.0 - 1.0)).sum()
    }
}

/// The four lattice points round a point, with weights that add up to 1 and change within `band` of half way.
pub(super) fn corner_weights(point: Vec2, band: f32) -> [(IVec2, f32); 4] {
    let low = point.floor();
    let Vec2 { x, y } = (point - low).map(|fraction| ease(fraction, 0.5 - band, 0.5 + band));
    let low = low.as_ivec2();
    [(low, (1.0 - x) * (1.0 - y)), (low + IVec2::X, x * (1.0 - y)), (low + IVec2::Y, (1.0 - x) * y), (low + 1, x * y)]
}

/// 0 up to `from`, 1 past `to`, and an S-curve between.
pub(super) fn ease(value: f32, from: f32, to: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
