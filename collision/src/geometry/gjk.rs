//! The distance between any two convex cores, by Gilbert, Johnson and Keerthi's method.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::support::Support;
use super::{Between, Convex, TOUCHING, epa};
use crate::base::Dim;

const MOST_ROUNDS: usize = 64;
/// The search ends when its upper and lower bounds agree to this share.
pub(super) const CONVERGED: f64 = 1e-10;
/// The share of their size by which shapes that are apart may seem to overlap along their normal.
const ASTRAY: f64 = 1e-8;

/// A point of the set of all `a - b`, with the point of `a` that it came from.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub at: DVec3,
    pub on_a: DVec3,
}

/// The set of all `a - b`: the Minkowski difference.
pub(super) struct Difference<'a, D: Dim>(Support<'a, D>, Support<'a, D>);

impl<D: Dim> Difference<'_, D> {
    #[inline(never)]
    pub fn support(&self, direction: DVec3) -> Vertex {
        let on_a = self.0.toward(direction);
        Vertex { at: on_a - self.1.toward(-direction), on_a }
    }
}

pub(super) type Simplex = ArrayVec<Vertex, 4>;

/// Where the line through zero along a unit direction meets a vertex, an edge or a triangle: the point of `a` there,
/// and its smallest barycentric weight, which is negative if the line passes outside.
pub(super) fn witness(corners: &[Vertex], direction: DVec3) -> (DVec3, f64) {
    let (weights, [a, b, c]) = match corners {
        [a, b, c] => (
            DVec3::new(
                b.at.cross(c.at).dot(direction),
                c.at.cross(a.at).dot(direction),
                a.at.cross(b.at).dot(direction),
            ),
            [a, b, c],
        ),
        [a, b] => {
            let edge = (b.at - a.at).reject_from_normalized(direction);
            (DVec3::new(b.at.dot(edge), -a.at.dot(edge), 0.0), [a, b, b])
        }
        _ => return (corners[0].on_a, 0.0),
    };
    let weights = weights / weights.element_sum();
    if !weights.is_finite() {
        return (a.on_a, f64::MIN);
    }
    (a.on_a + (b.on_a - a.on_a) * weights.y + (c.on_a - a.on_a) * weights.z, weights.min_element())
}

/// The point of a simplex that is nearest to zero. It is taken from the edge's or face's own normal, whose direction
/// stays true however near zero is.
#[derive(Clone, Copy)]
struct Nearest {
    point: DVec3,
    squared: f64,
    /// A bit for each of the older vertices that it needs. The newest always stays.
    kept: u32,
}

/// One of the older vertices, and its bit.
type Old = (DVec3, u32);

impl Nearest {
    const NOWHERE: Self = Self { point: DVec3::ZERO, squared: f64::INFINITY, kept: 0 };

    #[inline(always)]
    fn at(point: DVec3, kept: u32) -> Self {
        Self { point, squared: point.length_squared(), kept }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        if other.squared < self.squared { other } else { self }
    }

    #[inline(always)]
    fn of_segment((a, bit): Old, new: DVec3) -> Self {
        let edge = a - new;
        let (along, length) = (-new.dot(edge), edge.length_squared());
        if along <= 0.0 {
            Self::at(new, 0)
        } else if along >= length {
            Self::NOWHERE
        } else {
            Self::at(edge.cross(new.cross(edge)) * length.recip(), bit)
        }
    }

    #[inline(never)]
    fn of_triangle(a: &Old, b: &Old, new: &DVec3) -> Self {
        let (to_a, to_b) = (a.0 - *new, b.0 - *new);
        let normal = to_a.cross(to_b);
        let (area, across) = (normal.length_squared(), normal.cross(*new));
        let (of_a, of_b) = (-across.dot(to_b), across.dot(to_a));
        let is_past_both = of_a + of_b >= area;
        if (of_a > 0.0) & (of_b > 0.0) & !is_past_both {
            return Self::at(normal * (new.dot(normal) / area), a.1 | b.1);
        }
        let mut best = Self::NOWHERE;
        if of_b <= 0.0 || is_past_both {
            best = Self::of_segment(*a, *new);
        }
        if of_a <= 0.0 || is_past_both {
            best = best.or(Self::of_segment(*b, *new));
        }
        best
    }

    fn of_tetrahedron(old @ [a, b, c]: [Old; 3], new: DVec3) -> Self {
        let [to_a, to_b, to_c] = [a.0 - new, b.0 - new, c.0 - new];
        let (volume, across) = (to_a.dot(to_b.cross(to_c)), to_a.cross(new));
        // Each older vertex's weight, times the square of the volume.
        let weights = DVec3::new(-new.dot(to_b.cross(to_c)), -across.dot(to_c), across.dot(to_b)) * volume;
        let is_past_all = weights.element_sum() >= volume * volume;
        if weights.cmpgt(DVec3::ZERO).all() && !is_past_all {
            return Self::at(DVec3::ZERO, 0b111);
        }
        let mut best = Self::NOWHERE;
        for (opposite, first, second) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            if weights[opposite] <= 0.0 || is_past_all {
                best = best.or(Self::of_triangle(&old[first], &old[second], &new));
            }
        }
        best
    }

    /// Only the parts that have the new vertex are tried, since the others are no nearer than before.
    #[inline(always)]
    fn of(simplex: &[Vertex], new: DVec3) -> Self {
        match simplex {
            [a] => Self::of_segment((a.at, 1), new),
            [a, b] => Self::of_triangle(&(a.at, 1), &(b.at, 2), &new),
            [a, b, c] => Self::of_tetrahedron([(a.at, 1), (b.at, 2), (c.at, 4)], new),
            _ => Self::at(new, 0),
        }
    }
}

/// If it comes upon a direction along which the gap is beyond `range`, it gives that.
#[inline(never)]
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>, range: f64) -> Between {
    let difference = Difference(Support::new(a, shift), Support::new(b, DVec3::ZERO));
    let offset = difference.1.middle() - difference.0.middle();
    // The next search need not wait for the root and the division that the unit normal takes.
    let mut toward = if offset == DVec3::ZERO { DVec3::X } else { offset };
    let mut normal = toward * toward.length_recip();
    // The scale starts from their middles, since the first point that it finds may be the one where they touch.
    let (mut simplex, mut gap, mut squared, mut scale) = (Simplex::new(), f64::MAX, f64::MAX, offset.length_squared());
    for _ in 0..MOST_ROUNDS {
        let new = difference.support(toward);
        let (least, length) = (-new.at.dot(normal), new.at.length_squared());
        if least > range {
            return Between { gap: least, normal, on_a: new.on_a };
        }
        if gap - least <= gap * CONVERGED {
            break;
        }
        let nearest = Nearest::of(&simplex, new.at);
        if nearest.squared >= squared {
            // Rounding has stopped it. So near zero, the normal that it has may not part the two at all.
            if least < 0.0 && least * least > scale * ASTRAY * ASTRAY {
                return epa::depth(&difference, simplex);
            }
            break;
        }
        let mut kept = 0;
        for index in 0..simplex.len() {
            simplex[kept] = simplex[index];
            kept += (nearest.kept >> index & 1) as usize;
        }
        simplex.truncate(kept);
        simplex.push(new);
        (squared, scale) = (nearest.squared, if length > scale { length } else { scale });
        if simplex.len() > D::N || squared <= scale * TOUCHING * TOUCHING {
            return epa::depth(&difference, simplex);
        }
        (gap, toward) = (squared.sqrt(), -nearest.point);
        normal = toward * gap.recip();
    }
    Between { gap, normal, on_a: witness(&simplex, normal).0 }
}
