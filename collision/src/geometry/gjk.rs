//! The distance between any two convex cores, by Gilbert, Johnson and Keerthi's method.

use glam::DVec3;

use super::{Between, Convex, epa};
use crate::base::Dim;

/// A point of the set of all `a - b`, with the point of `a` that it came from.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub at: DVec3,
    pub on_a: DVec3,
}

/// Up to four vertices, and the weights that blend them into their point nearest to zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Simplex {
    pub vertices: [Vertex; 4],
    weights: [f64; 4],
    pub len: usize,
}

impl Simplex {
    fn of<const N: usize>(vertices: [Vertex; N], weights: [f64; N]) -> Self {
        let mut simplex = Self { len: N, ..Self::default() };
        simplex.vertices[..N].copy_from_slice(&vertices);
        simplex.weights[..N].copy_from_slice(&weights);
        simplex
    }

    pub fn blend(&self) -> Vertex {
        (0..self.len).fold(Vertex::default(), |sum, i| Vertex {
            at: sum.at + self.vertices[i].at * self.weights[i],
            on_a: sum.on_a + self.vertices[i].on_a * self.weights[i],
        })
    }

    fn nearer(self, other: Self) -> Self {
        if other.blend().at.length_squared() < self.blend().at.length_squared() { other } else { self }
    }

    pub fn segment(a: Vertex, b: Vertex) -> Self {
        let edge = b.at - a.at;
        let along = -a.at.dot(edge);
        if along <= 0.0 {
            Self::of([a], [1.0])
        } else if along >= edge.length_squared() {
            Self::of([b], [1.0])
        } else {
            let t = along / edge.length_squared();
            Self::of([a, b], [1.0 - t, t])
        }
    }

    pub fn triangle(a: Vertex, b: Vertex, c: Vertex) -> Self {
        let normal = (b.at - a.at).cross(c.at - a.at);
        let weights = [(b, c), (c, a), (a, b)].map(|(p, q)| p.at.cross(q.at).dot(normal));
        if weights.iter().all(|&weight| weight > 0.0) {
            let sum = weights[0] + weights[1] + weights[2];
            return Self::of([a, b, c], weights.map(|weight| weight / sum));
        }
        Self::segment(a, b).nearer(Self::segment(b, c)).nearer(Self::segment(c, a))
    }

    /// `d` is the newest vertex, so the nearest point is on a face that has it.
    fn tetrahedron(a: Vertex, b: Vertex, c: Vertex, d: Vertex) -> Self {
        let volume = |p: Vertex, q: Vertex, r: Vertex| p.at.dot(q.at.cross(r.at));
        let weights = [volume(b, c, d), -volume(a, c, d), volume(a, b, d), -volume(a, b, c)];
        let sum = weights[0] + weights[1] + weights[2] + weights[3];
        if weights.iter().all(|&weight| weight * sum > 0.0) {
            return Self::of([a, b, c, d], weights.map(|weight| weight / sum));
        }
        Self::triangle(a, b, d).nearer(Self::triangle(b, c, d)).nearer(Self::triangle(c, a, d))
    }

    fn with(&self, new: Vertex) -> Self {
        let [a, b, c, _] = self.vertices;
        match self.len {
            1 => Self::segment(a, new),
            2 => Self::triangle(a, b, new),
            _ => Self::tetrahedron(a, b, c, new),
        }
    }

    /// The nearest point. It is taken from the edge's or face's own normal, whose direction stays true however near.
    fn nearest(&self) -> DVec3 {
        let [a, b, c, _] = self.vertices.map(|vertex| vertex.at);
        let normal = match self.len {
            2 => (b - a).cross(a.cross(b - a)),
            3 => (b - a).cross(c - a),
            _ => return a,
        };
        if normal.length_squared() > 0.0 { normal * (a.dot(normal) / normal.length_squared()) } else { DVec3::ZERO }
    }
}

pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>) -> Between {
    let support = |direction: DVec3| {
        let on_a = a.support(direction) + shift;
        Vertex { at: on_a - b.support(-direction), on_a }
    };
    search(&support, b.inner() - a.inner() - shift, D::N)
}

fn search(support: &dyn Fn(DVec3) -> Vertex, guess: DVec3, dimensions: usize) -> Between {
    let mut simplex = Simplex::of([support(guess)], [1.0]);
    let mut nearest = simplex.nearest();
    let mut scale = nearest.length_squared();
    for _ in 0..64 {
        let squared = nearest.length_squared();
        if simplex.len > dimensions || squared <= scale * 1e-22 {
            return epa::depth(support, simplex, dimensions);
        }
        let new = support(-nearest);
        scale = scale.max(new.at.length_squared());
        if squared - nearest.dot(new.at) <= squared * 1e-10 {
            break;
        }
        let next = simplex.with(new);
        if next.len <= dimensions && next.nearest().length_squared() >= squared {
            break;
        }
        (simplex, nearest) = (next, next.nearest());
    }
    if simplex.len > dimensions || nearest.length_squared() <= scale * 1e-22 {
        return epa::depth(support, simplex, dimensions);
    }
    let gap = nearest.length();
    Between { gap, normal: -nearest / gap, on_a: simplex.blend().on_a }
}
