//! The depth of two overlapping cores, by growing a polytope inside the set of all `a - b`.
//!
//! Every direction tried gives a move that truly parts the shapes, and the shortest is kept. So running out of room
//! or precision costs a little accuracy, and never the contact.

use glam::DVec3;

use super::Between;
use super::gjk::{Simplex, Vertex};

const VERTICES: usize = 64;
const FACES: usize = 2 * VERTICES;

/// A triangle, or in 2D an edge with its last corner unused.
#[derive(Clone, Copy, Default)]
struct Face {
    corners: [u8; 3],
    normal: DVec3,
    distance: f64,
}

struct Polytope {
    vertices: [Vertex; VERTICES],
    vertex_count: usize,
    faces: [Face; FACES],
    face_count: usize,
    inner: DVec3,
    dimensions: usize,
}

impl Polytope {
    fn add_face(&mut self, corners: [u8; 3]) -> Option<()> {
        let [a, b, c] = corners.map(|corner| self.vertices[usize::from(corner)].at);
        let normal = (b - a).cross(if self.dimensions == 2 { DVec3::Z } else { c - a }).try_normalize()?;
        let normal = if normal.dot(a - self.inner) < 0.0 { -normal } else { normal };
        *self.faces.get_mut(self.face_count)? = Face { corners, normal, distance: normal.dot(a) };
        self.face_count += 1;
        Some(())
    }

    fn nearest_face(&self) -> Face {
        let faces = &self.faces[..self.face_count];
        *faces.iter().fold(&self.faces[0], |best, face| if face.distance < best.distance { face } else { best })
    }

    /// Replaces the faces that a new vertex sees with a fan from it to their rim.
    fn grow(&mut self, vertex: Vertex, margin: f64) -> Option<()> {
        let new = self.vertex_count as u8;
        *self.vertices.get_mut(self.vertex_count)? = vertex;
        self.vertex_count += 1;
        let (mut rim, mut rim_count) = ([[0u8; 2]; 3 * FACES], 0);
        for index in (0..self.face_count).rev() {
            let Face { corners: [a, b, c], normal, distance } = self.faces[index];
            if normal.dot(vertex.at) - distance <= margin {
                continue;
            }
            self.face_count -= 1;
            self.faces[index] = self.faces[self.face_count];
            let sides = if self.dimensions == 2 { &[[a, a], [b, b]][..] } else { &[[a, b], [b, c], [c, a]] };
            for side in sides.iter().map(|&[p, q]| [p.min(q), p.max(q)]) {
                if let Some(shared) = rim[..rim_count].iter().position(|&other| other == side) {
                    rim_count -= 1;
                    rim[shared] = rim[rim_count];
                } else {
                    rim[rim_count] = side;
                    rim_count += 1;
                }
            }
        }
        (rim_count > 0).then_some(())?;
        rim[..rim_count].iter().try_for_each(|&[p, q]| self.add_face([new, p, q]))
    }

    /// The point of `a` behind the point of the surface that is nearest to `target`.
    fn witness(&self, target: DVec3) -> DVec3 {
        let mut best = (f64::INFINITY, self.vertices[0].on_a);
        for face in &self.faces[..self.face_count] {
            let corner = |index: u8| self.vertices[usize::from(index)];
            let [a, b, c] = face.corners.map(|index| Vertex { at: corner(index).at - target, ..corner(index) });
            let found = if self.dimensions == 2 { Simplex::segment(a, b) } else { Simplex::triangle(a, b, c) }.blend();
            if found.at.length_squared() < best.0 {
                best = (found.at.length_squared(), found.on_a);
            }
        }
        best.1
    }
}

/// Adds vertices until the simplex has an inside. If the whole set is flat, gives its normal.
fn inflate(support: &dyn Fn(DVec3) -> Vertex, simplex: &mut Simplex, dimensions: usize) -> Result<(), DVec3> {
    while simplex.len <= dimensions {
        let [a, b, c, _] = simplex.vertices.map(|vertex| vertex.at);
        let direction = match (simplex.len, dimensions) {
            (1, _) => None,
            (2, 2) => (b - a).cross(DVec3::Z).try_normalize(),
            (2, _) => (b - a).try_normalize().map(|along| along.any_orthonormal_vector()),
            _ => (b - a).cross(c - a).try_normalize(),
        };
        let direction = direction.unwrap_or(DVec3::X);
        let (ahead, behind) = (support(direction), support(-direction));
        let (forward, backward) = ((ahead.at - a).dot(direction), (a - behind.at).dot(direction));
        if forward.max(backward) <= 1e-10 * (a.length() + ahead.at.length()) {
            return Err(direction);
        }
        simplex.vertices[simplex.len] = if forward >= backward { ahead } else { behind };
        simplex.len += 1;
    }
    Ok(())
}

pub(super) fn depth(support: &dyn Fn(DVec3) -> Vertex, mut simplex: Simplex, dimensions: usize) -> Between {
    let shared = simplex.blend().on_a;
    if let Err(normal) = inflate(support, &mut simplex, dimensions) {
        return Between { gap: 0.0, normal, on_a: shared };
    }
    let corners = &simplex.vertices[..=dimensions];
    let scale = corners.iter().fold(0.0, |most: f64, corner| most.max(corner.at.length()));
    let mut polytope = Polytope {
        vertices: [Vertex::default(); VERTICES],
        vertex_count: corners.len(),
        faces: [Face::default(); FACES],
        face_count: 0,
        inner: corners.iter().map(|corner| corner.at).sum::<DVec3>() / corners.len() as f64,
        dimensions,
    };
    polytope.vertices[..corners.len()].copy_from_slice(corners);
    let faces = if dimensions == 2 {
        &[[0, 1, 0], [1, 2, 0], [2, 0, 0]][..]
    } else {
        &[[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]
    };
    let mut sound = faces.iter().try_for_each(|&face| polytope.add_face(face));
    let mut best = (f64::INFINITY, DVec3::X);
    while sound.is_some() {
        let face = polytope.nearest_face();
        let vertex = support(face.normal);
        let depth = vertex.at.dot(face.normal);
        if depth < best.0 {
            best = (depth, face.normal);
        }
        if best.0 - face.distance <= 1e-10 * scale {
            break;
        }
        sound = polytope.grow(vertex, 1e-12 * scale);
    }
    // Ties go to x, then y, then z, and to the positive way along each.
    for axis in DVec3::AXES[..dimensions].iter().rev().flat_map(|&axis| [-axis, axis]) {
        let depth = support(axis).at.dot(axis);
        if depth <= best.0 + 1e-10 * scale {
            best = (depth, axis);
        }
    }
    Between { gap: -best.0, normal: best.1, on_a: polytope.witness(best.1 * best.0) }
}
