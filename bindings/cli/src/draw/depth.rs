//! Orders faces from back to front. Sorting alone would paint a floor over what stands on it, so space is cut by
//! planes, and the faces with it, until the order is certain.

use jostle::glam::Vec3;

use super::facets::{Corner, area_vector};
use super::paint::Paint;

/// Groups larger than this are cut along an axis, which keeps the tree shallow; smaller ones along one of their faces.
const FEW: usize = 48;

pub struct Face<'a> {
    pub corners: Vec<Corner>,
    pub normal: Vec3,
    pub paint: Paint<'a>,
}

#[derive(Clone, Copy)]
struct Plane {
    normal: Vec3,
    through: Vec3,
}

/// `slack` is the distance within which a corner counts as lying in a plane.
pub fn back_to_front(faces: Vec<Face>, toward_eye: Vec3, slack: f32) -> Vec<Face> {
    enum Job<'a> {
        Order(Vec<Face<'a>>, usize),
        Paint(Vec<Face<'a>>),
    }
    // Faces that all cross each other, as in a pile of bodies on one point, could be cut without end.
    let mut cuts_left = 4 * faces.len() + 10_000;
    let (mut ordered, mut jobs) = (Vec::new(), vec![Job::Order(faces, 0)]);
    while let Some(job) = jobs.pop() {
        match job {
            Job::Order(faces, depth) if faces.len() > 1 && cuts_left > 0 && depth < 4 * FEW => {
                let mut plane = choose(&faces, slack);
                plane.normal *= 1f32.copysign(plane.normal.dot(toward_eye));
                let count = faces.len();
                let [behind, mut within, before] = plane.divide(faces, slack);
                cuts_left = cuts_left.saturating_sub(behind.len() + within.len() + before.len() - count);
                within.sort_by_key(|face| face.paint.see_through);
                jobs.extend([Job::Order(before, depth + 1), Job::Paint(within), Job::Order(behind, depth + 1)]);
            }
            Job::Order(mut faces, _) => {
                faces.sort_by(|a, b| a.centre().dot(toward_eye).total_cmp(&b.centre().dot(toward_eye)));
                ordered.append(&mut faces);
            }
            Job::Paint(mut faces) => ordered.append(&mut faces),
        }
    }
    ordered
}

/// The plane that does best, on a sample of the faces, at cutting few and leaving even sides.
fn choose(faces: &[Face], slack: f32) -> Plane {
    let sample = || faces.iter().step_by(faces.len().div_ceil(4 * FEW));
    let largest = faces.iter().max_by(|a, b| a.size().total_cmp(&b.size()));
    let of_faces = faces.iter().step_by(faces.len().div_ceil(8)).chain(largest);
    let mut planes: Vec<_> = of_faces.map(|face| Plane { normal: face.normal, through: face.corners[0].at }).collect();
    if faces.len() > FEW {
        // Through a corner, so that a grid's faces are never cut.
        planes.extend(Vec3::AXES.map(|normal| {
            let mut corners: Vec<_> = sample().map(|face| face.corners[0].at).collect();
            corners.sort_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
            Plane { normal, through: corners[corners.len() / 2] }
        }));
    }
    let cost = |plane: &Plane| {
        let (mut behind, mut before, mut cut) = (0, 0, 0);
        for (is_behind, is_before) in sample().map(|face| plane.sides(face, slack)) {
            behind += usize::from(is_behind);
            before += usize::from(is_before);
            cut += usize::from(is_behind && is_before);
        }
        behind.max(before) + cut * if faces.len() > FEW { 2 } else { 8 }
    };
    planes.iter().copied().min_by_key(cost).unwrap_or(planes[0])
}

impl Face<'_> {
    fn centre(&self) -> Vec3 {
        self.corners.iter().map(|corner| corner.at).sum::<Vec3>() / self.corners.len() as f32
    }

    fn size(&self) -> f32 {
        area_vector(&self.corners).length_squared()
    }
}

impl Plane {
    fn height(&self, corner: Corner, slack: f32) -> f32 {
        let height = (corner.at - self.through).dot(self.normal);
        if height.abs() <= slack { 0.0 } else { height }
    }

    /// Whether a face reaches behind the plane, and before it.
    fn sides(&self, face: &Face, slack: f32) -> (bool, bool) {
        let heights = face.corners.iter().map(|&corner| self.height(corner, slack));
        heights.fold((false, false), |(behind, before), height| (behind || height < 0.0, before || height > 0.0))
    }

    fn divide<'a>(&self, faces: Vec<Face<'a>>, slack: f32) -> [Vec<Face<'a>>; 3] {
        let [mut behind, mut within, mut before] = [Vec::new(), Vec::new(), Vec::new()];
        for face in faces {
            match self.sides(&face, slack) {
                (false, false) => within.push(face),
                (true, false) => behind.push(face),
                (false, true) => before.push(face),
                (true, true) => {
                    behind.push(self.clip(&face, -1.0, slack));
                    before.push(self.clip(&face, 1.0, slack));
                }
            }
        }
        [behind, within, before]
    }

    /// The part of a face on one side. The new edge has no line.
    fn clip<'a>(&self, face: &Face<'a>, side: f32, slack: f32) -> Face<'a> {
        let mut corners = Vec::new();
        for (&from, &to) in face.corners.iter().zip(face.corners.iter().cycle().skip(1)) {
            let (here, there) = (side * self.height(from, slack), side * self.height(to, slack));
            if here >= 0.0 {
                corners.push(Corner { lined: from.lined && (here > 0.0 || there >= 0.0), ..from });
            }
            if here * there < 0.0 {
                corners
                    .push(Corner { at: from.at.lerp(to.at, here / (here - there)), lined: from.lined && here < 0.0 });
            }
        }
        Face { corners, ..*face }
    }
}

#[cfg(test)]
mod tests {
    use super::super::paint::Colour;
    use super::*;

    fn square(centre: Vec3, u: Vec3, v: Vec3, colour: u32) -> Face<'static> {
        let corners = [-u - v, u - v, u + v, v - u].map(|corner| Corner { at: centre + corner, lined: true }).to_vec();
        Face { corners, normal: u.cross(v).normalize(), paint: Paint::opaque(Colour(colour), "") }
    }

    #[test]
    fn a_floor_is_never_painted_over_what_stands_on_it() {
        // The floor's centre is nearer to the eye than the sign is.
        let floor = square(Vec3::ZERO, Vec3::Z * 50.0, Vec3::X * 50.0, 0);
        let sign = square(Vec3::new(-40.0, 1.0, -40.0), Vec3::X, Vec3::Y, 1);
        let ordered = back_to_front(vec![sign, floor], Vec3::ONE.normalize(), 1e-4);
        assert_eq!(ordered.iter().map(|face| face.paint.colour.0).collect::<Vec<_>>(), [0, 1]);
    }

    #[test]
    fn faces_that_cross_are_cut_and_keep_their_area() {
        let faces = vec![square(Vec3::ZERO, Vec3::X, Vec3::Y, 0), square(Vec3::ZERO, Vec3::Z, Vec3::Y, 1)];
        let ordered = back_to_front(faces, Vec3::ONE.normalize(), 1e-4);
        let areas: Vec<_> = ordered.iter().map(|face| area_vector(&face.corners).length() / 2.0).collect();
        assert_eq!(areas, [2.0, 4.0, 2.0]);
        assert_eq!(ordered[0].corners.iter().filter(|corner| corner.lined).count(), 3);
    }
}
