//! Boxes along the axes.

use wide::f32x4;

use super::{Dim, Vector, VectorOps};

/// A closed box. Its faces are stored, not a centre and a size, so that a huge box keeps them exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Aabb<D: Dim> {
    pub min: D::Vector,
    pub max: D::Vector,
}

impl<D: Dim> Aabb<D> {
    /// Overlaps nothing, and changes no union.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { min: D::Vector::splat(f32::MAX), max: D::Vector::splat(f32::MIN) }
    }

    #[inline(always)]
    pub fn everywhere() -> Self {
        Self::around(D::Vector::ZERO, D::Vector::splat(1e30))
    }

    #[inline(always)]
    pub fn point(point: D::Vector) -> Self {
        Self { min: point, max: point }
    }

    #[inline(always)]
    pub fn around(center: D::Vector, half: D::Vector) -> Self {
        Self { min: center - half, max: center + half }
    }

    pub fn of(points: impl IntoIterator<Item = D::Vector>) -> Self {
        points.into_iter().fold(Self::empty(), |bounds, point| bounds.union(Self::point(point)))
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - D::Vector::splat(by), max: self.max + D::Vector::splat(by) }
    }

    #[inline(always)]
    pub fn moved(self, by: D::Vector) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// All that it covers on the way.
    #[inline(always)]
    pub fn swept(self, by: D::Vector) -> Self {
        Self { min: self.min + by.min(D::Vector::ZERO), max: self.max + by.max(D::Vector::ZERO) }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        D::Vector::all(|i| (self.min[i] <= other.max[i]) & (other.min[i] <= self.max[i]))
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        D::Vector::all(|i| (self.min[i] <= other.min[i]) & (other.max[i] <= self.max[i]))
    }

    /// Cut back to the edge of an obstacle, on the axis where that loses the least share of the way out from `kept`,
    /// which the obstacle must not overlap.
    #[inline]
    pub fn short_of(mut self, obstacle: &Self, kept: &Self) -> Self {
        let (ahead, behind) = (obstacle.min - kept.max, kept.min - obstacle.max);
        let tiny = D::Vector::splat(1e-20);
        let shares = (ahead / (self.max - kept.max).max(tiny)).max(behind / (kept.min - self.min).max(tiny));
        let axis = shares.largest_axis();
        if ahead[axis] > 0.0 {
            self.max[axis] = super::min(self.max[axis], obstacle.min[axis]);
        } else {
            self.min[axis] = super::max(self.min[axis], obstacle.max[axis]);
        }
        self
    }

    /// Whether it holds both ends of a line.
    #[inline(always)]
    pub fn holds(&self, from: D::Vector, to: D::Vector) -> bool {
        // With `map` and `from_fn`, WebAssembly passes the lanes through memory and stalls on reading them back.
        let lanes = super::inlined(
            #[inline(always)]
            |a: D::Vector, b: D::Vector| {
                f32x4::from_array(if D::N == 2 { [a[0], a[1], b[0], b[1]] } else { [a[0], a[1], a[2], a[2]] })
            },
        );
        // In 2D both ends fit in one vector.
        let (low, high) = (lanes(from, to), lanes(to, from));
        let (low, high) = if D::N == 2 { (low, low) } else { (low.fast_min(high), low.fast_max(high)) };
        (lanes(self.min, self.min).simd_le(low) & high.simd_le(lanes(self.max, self.max))).all()
    }

    #[inline(always)]
    pub fn size(&self) -> D::Vector {
        self.max - self.min
    }

    #[inline(always)]
    pub fn center(&self) -> D::Vector {
        (self.min + self.max) * 0.5
    }

    /// How far its farthest corner is from zero.
    pub fn reach(&self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }
}
