//! Shapes as lines to draw.

use std::f32::consts::TAU;

use super::built::Form;
use super::{Repr, Shape};
use crate::base::{Aabb, Dim, Placement, Vector, sort_by};

/// The segments in a whole circle.
const ROUND: usize = 24;

impl<D: Dim> Shape<D> {
    /// Of a mesh or polyline, it draws only the parts that may be in the region.
    pub(crate) fn outline(&self, frame: &Placement<D>, region: &Aabb<D>, draw: &mut dyn FnMut(D::Vector, D::Vector)) {
        let mut line = |from: D::Vector, to: D::Vector| draw(frame.point(from), frame.point(to));
        let up = D::Vector::axis(1);
        match self.0 {
            Repr::Ball(radius) => capsule::<D>(radius, 0.0, &mut line),
            Repr::Capsule { radius, height } => capsule::<D>(radius, height * 0.5 - radius, &mut line),
            Repr::Cylinder { radius, height } => {
                let (x, z) = (D::Vector::axis(0) * radius, D::Vector::axis(2) * radius);
                let cap = up * (height * 0.5);
                [cap, -cap].into_iter().for_each(|center| arc(center, x, z, ROUND, &mut line));
                [x, z, -x, -z].into_iter().for_each(|side| line(side - cap, side + cap));
            }
            Repr::Cuboid(size) => {
                let corner = |bits: usize| D::Vector::from_fn(|i| size[i] * ((bits >> i & 1) as f32 - 0.5));
                for bits in 0..1 << D::N {
                    (0..D::N).filter(|i| bits >> i & 1 == 0).for_each(|i| line(corner(bits), corner(bits | 1 << i)));
                }
            }
            Repr::Built(ref built) => {
                let Ok(parts) = &built.parts else { return };
                let points = &built.points;
                match built.form {
                    Form::Convex => {
                        parts.edges.iter().for_each(|&[a, b]| {
                            line(parts.hulls[0].corners[a as usize], parts.hulls[0].corners[b as usize])
                        });
                    }
                    Form::Polygon => (0..points.len()).for_each(|i| line(points[i], points[(i + 1) % points.len()])),
                    Form::Polyline | Form::Mesh => {
                        let mut indices = Vec::new();
                        self.place(*frame).parts_in(region, |index, _| indices.push(index));
                        sort_by(&mut indices, Ord::cmp);
                        for [a, b, c] in indices.into_iter().map(|index| built.simplex(index)) {
                            let sides = if built.form == Form::Mesh { 3 } else { 1 };
                            [(a, b), (b, c), (c, a)].into_iter().take(sides).for_each(|(from, to)| line(from, to));
                        }
                    }
                }
            }
        }
    }
}

fn capsule<D: Dim>(radius: f32, half: f32, line: &mut dyn FnMut(D::Vector, D::Vector)) {
    let (up, cap) = (D::Vector::axis(1) * radius, D::Vector::axis(1) * half);
    let sides = [0, 2].map(|axis| D::Vector::axis(axis) * radius);
    for &side in &sides[..D::N - 1] {
        arc(cap, side, up, ROUND / 2, line);
        arc(-cap, side, -up, ROUND / 2, line);
        [side, -side].into_iter().filter(|_| half > 0.0).for_each(|side| line(side - cap, side + cap));
    }
    let rings = if D::N == 2 { 0 } else { 1 + usize::from(half > 0.0) };
    [cap, -cap].into_iter().take(rings).for_each(|center| arc(center, sides[0], sides[1], ROUND, line));
}

fn arc<V: Vector>(center: V, from: V, toward: V, segments: usize, line: &mut dyn FnMut(V, V)) {
    let point = |index: usize| {
        let (sin, cos) = libm::sincosf(index as f32 * TAU / ROUND as f32);
        center + from * cos + toward * sin
    };
    (0..segments).for_each(|index| line(point(index), point(index + 1)));
}
