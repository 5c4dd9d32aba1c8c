//! The depth of two overlapping cores, by the expanding polytope algorithm: a polytope grows inside the set of all
//! `a - b`, always at its face nearest to zero.
//!
//! Every direction tried gives a move that truly parts the shapes, and the shortest is kept. So running out of room
//! or precision costs a little accuracy, and never the contact.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::gjk::{CONVERGED, Difference, Simplex, Vertex, witness};
use super::{Between, ones};
use crate::base::Dim;

/// So many that a set of them fits in 64 bits.
const VERTICES: usize = 64;
const FACES: usize = 2 * VERTICES;

/// A triangle, or in 2D an edge with its last corner unused.
#[derive(Clone, Copy)]
struct Face {
    corners: [u8; 3],
    normal: DVec3,
    distance: f64,
}

struct Polytope {
    vertices: ArrayVec<Vertex, VERTICES>,
    faces: ArrayVec<Face, FACES>,
    inner: DVec3,
}

impl Polytope {
    #[inline(never)]
    fn add_face<D: Dim>(&mut self, corners: [u8; 3]) -> Option<()> {
        let corner = |index: usize| self.vertices[usize::from(corners[index])].at;
        let a = corner(0);
        let normal = (corner(1) - a).cross(if D::N == 2 { DVec3::Z } else { corner(2) - a });
        let squared = normal.length_squared();
        (squared > 0.0).then_some(())?;
        let normal = normal * squared.sqrt().recip().copysign(normal.dot(a - self.inner));
        self.faces.try_push(Face { corners, normal, distance: normal.dot(a) }).ok()
    }

    fn nearest_face(&self) -> Face {
        let nearer = |best: (f64, usize), (index, face): (usize, &Face)| {
            if face.distance < best.0 { (face.distance, index) } else { best }
        };
        self.faces[self.faces.iter().enumerate().fold((f64::INFINITY, 0), nearer).1]
    }

    /// Replaces the faces that a new vertex sees with a fan from it to their rim.
    fn grow<D: Dim>(&mut self, vertex: Vertex, margin: f64) -> Option<()> {
        let new = self.vertices.len() as u8;
        self.vertices.try_push(vertex).ok()?;
        // By its lower end, a bit for each side's higher end. A side that two of the faces share cancels out.
        let (mut rim, mut ends) = ([0u64; VERTICES], 0u64);
        for index in (0..self.faces.len()).rev() {
            let Face { corners: [a, b, c], normal, distance } = self.faces[index];
            if normal.dot(vertex.at) - distance > margin {
                self.faces.swap_remove(index);
                let sides = if D::N == 2 { [[a, a], [b, b], [0, 0]] } else { [[a, b], [b, c], [c, a]] };
                for &[p, q] in &sides[..D::N] {
                    rim[usize::from(p.min(q)) % VERTICES] ^= 1 << p.max(q);
                    ends |= 1 << p.min(q);
                }
            }
        }
        let before = self.faces.len();
        for low in ones(ends) {
            ones(rim[low]).try_for_each(|high| self.add_face::<D>([new, low as u8, high as u8]))?;
        }
        (self.faces.len() > before).then_some(())
    }

    /// The face through which a ray from zero leaves, most often `likeliest`, and the point of `a` behind that place.
    fn exit<D: Dim>(&self, direction: DVec3, likeliest: &Face) -> (Face, DVec3) {
        let (mut best, mut best_weight) = ((*likeliest, self.vertices[0].on_a), f64::MIN);
        for face in [likeliest].into_iter().chain(&self.faces).filter(|face| face.normal.dot(direction) > 0.0) {
            let (on_a, weight) =
                witness(&face.corners.map(|corner| self.vertices[usize::from(corner)])[..D::N], direction);
            if weight >= -CONVERGED {
                return (*face, on_a);
            } else if weight > best_weight {
                (best, best_weight) = ((*face, on_a), weight);
            }
        }
        best
    }
}

/// Adds vertices until the simplex has an inside. If the whole set is flat, gives its normal.
fn inflate<D: Dim>(difference: &Difference<D>, simplex: &mut Simplex) -> Result<(), DVec3> {
    while simplex.len() <= D::N {
        let direction = match simplex[..] {
            [a, b] if D::N == 2 => (b.at - a.at).cross(DVec3::Z).try_normalize(),
            [a, b] => (b.at - a.at).try_normalize().map(|along| along.any_orthonormal_vector()),
            [a, b, c] => (b.at - a.at).cross(c.at - a.at).try_normalize(),
            _ => None,
        };
        let (direction, first) = (direction.unwrap_or(DVec3::X), simplex[0].at);
        let (ahead, behind) = (difference.support(direction), difference.support(-direction));
        let (forward, backward) = ((ahead.at - first).dot(direction), (first - behind.at).dot(direction));
        if forward.max(backward) <= CONVERGED * (first.length() + ahead.at.length()) {
            return Err(direction);
        }
        simplex.push(if forward >= backward { ahead } else { behind });
    }
    Ok(())
}

pub(super) fn depth<D: Dim>(difference: &Difference<D>, mut simplex: Simplex) -> Between {
    if let Err(normal) = inflate(difference, &mut simplex) {
        return Between { gap: 0.0, normal, on_a: witness(&simplex, normal).0 };
    }
    let scale = simplex.iter().fold(0.0, |most: f64, corner| most + corner.at.length_squared()).sqrt();
    let inner = simplex.iter().map(|corner| corner.at).sum::<DVec3>() / simplex.len() as f64;
    let mut polytope = Polytope { vertices: ArrayVec::new(), faces: ArrayVec::new(), inner };
    simplex.iter().for_each(|&corner| polytope.vertices.push(corner));
    let faces =
        if D::N == 2 { &[[0, 1, 0], [1, 2, 0], [2, 0, 0]][..] } else { &[[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] };
    let mut sound = faces.iter().try_for_each(|&face| polytope.add_face::<D>(face));
    let (mut depth, mut normal) = (f64::INFINITY, DVec3::X);
    let mut face = Face { corners: [0, 1, 2], normal, distance: 0.0 };
    while sound.is_some() {
        face = polytope.nearest_face();
        let vertex = difference.support(face.normal);
        if vertex.at.dot(face.normal) < depth {
            (depth, normal) = (vertex.at.dot(face.normal), face.normal);
        }
        if depth - face.distance <= CONVERGED * scale {
            break;
        }
        sound = polytope.grow::<D>(vertex, 0.01 * CONVERGED * scale);
    }
    // Ties go to x, then y, then z, and to the positive way along each. The polytope alone rules most of them out.
    let (mut ahead, mut behind) = (DVec3::MIN, DVec3::MIN);
    polytope.vertices.iter().for_each(|vertex| (ahead, behind) = (ahead.max(vertex.at), behind.max(-vertex.at)));
    for axis in (0..D::N).rev() {
        for (way, at_least) in [(-DVec3::AXES[axis], behind[axis]), (DVec3::AXES[axis], ahead[axis])] {
            let is_tie = |reach: f64| reach <= depth + CONVERGED * scale;
            if is_tie(at_least)
                && let reach = difference.support(way).at.dot(way)
                && is_tie(reach)
            {
                (depth, normal) = (reach, way);
            }
        }
    }
    let (mut face, mut on_a) = polytope.exit::<D>(normal, &face);
    // The way that won a tie may not have been explored as far as the surface.
    while sound.is_some() && face.distance < face.normal.dot(normal) * depth - CONVERGED * scale {
        sound = polytope.grow::<D>(difference.support(face.normal), 0.01 * CONVERGED * scale);
        (face, on_a) = polytope.exit::<D>(normal, polytope.faces.first().unwrap_or(&face));
    }
    Between { gap: -depth, normal, on_a }
}
