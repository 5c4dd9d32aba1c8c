//! 3D shapes as flat faces.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use jostle::glam::{Vec2, Vec3};
use jostle::{Dim3, Shape, ShapeView};

/// Faces that meet at a cosine under this have a line between them.
const CREASE: f32 = 0.9;

/// A corner of a face.
#[derive(Clone, Copy)]
pub struct Corner {
    pub at: Vec3,
    /// Whether the edge from here to the next corner is drawn.
    pub lined: bool,
}

pub struct Facets {
    /// Convex, and counter-clockwise from outside.
    pub faces: Vec<Vec<Corner>>,
    /// Whether the faces enclose a solid, so that those facing away are hidden.
    pub closed: bool,
}

impl Facets {
    /// A round shape gets `around` faces about its axis.
    pub fn of(shape: &Shape<Dim3>, around: usize) -> Self {
        let round = |radius: f32, height: f32| {
            let arc = (0..=around / 4).map(|step| Vec2::from_angle(step as f32 * FRAC_PI_2 / (around / 4) as f32));
            let top = arc.map(|point| point * radius + Vec2::Y * (height / 2.0 - radius));
            let mut profile: Vec<_> = top.clone().rev().map(|point| point * Vec2::new(1.0, -1.0)).chain(top).collect();
            profile.dedup();
            revolved(&profile, around)
        };
        let faces = match shape.view() {
            ShapeView::Ball { radius } => round(radius, 2.0 * radius),
            ShapeView::Capsule { radius, height } => round(radius, height),
            ShapeView::Cylinder { radius, height } => cylinder(radius, height, around),
            ShapeView::Cuboid { size } => (0..6).map(|face| box_face(size, face)).collect(),
            ShapeView::Convex { points } => {
                let hull = parry3d::transformation::try_convex_hull(points);
                hull.map(|(vertices, triangles)| creased(&vertices, &triangles)).unwrap_or_default()
            }
            other => {
                let (vertices, triangles) = other.to_mesh().unwrap_or_default();
                return Self { faces: creased(&vertices, &triangles), closed: false };
            }
        };
        Self { faces, closed: true }
    }
}

/// Twice the area, along the normal.
pub fn area_vector(corners: &[Corner]) -> Vec3 {
    corners.windows(2).map(|pair| (pair[0].at - corners[0].at).cross(pair[1].at - corners[0].at)).sum()
}

fn box_face(size: Vec3, face: usize) -> Vec<Corner> {
    let (axis, sign) = (face / 2, if face.is_multiple_of(2) { 1.0 } else { -1.0 });
    let [out, u, v] = [Vec3::AXES[axis] * sign, Vec3::AXES[(axis + 1) % 3] * sign, Vec3::AXES[(axis + 2) % 3]];
    [-u - v, u - v, u + v, v - u].map(|corner| Corner { at: (out + corner) * size / 2.0, lined: true }).to_vec()
}

fn on_ring(point: Vec2, step: usize, around: usize) -> Vec3 {
    let (sin, cos) = (step as f32 * TAU / around as f32).sin_cos();
    Vec3::new(point.x * cos, point.y, -point.x * sin)
}

/// Turns a profile of radii and heights, bottom first, about y.
fn revolved(profile: &[Vec2], around: usize) -> Vec<Vec<Corner>> {
    let quad = |pair: &[Vec2], step| {
        let corners = [(pair[0], step), (pair[0], step + 1), (pair[1], step + 1), (pair[1], step)];
        corners.map(|(point, step)| Corner { at: on_ring(point, step, around), lined: false }).to_vec()
    };
    profile.windows(2).flat_map(|pair| (0..around).map(move |step| quad(pair, step))).collect()
}

fn cylinder(radius: f32, height: f32, around: usize) -> Vec<Vec<Corner>> {
    let [bottom, top] = [-0.5, 0.5].map(|end| Vec2::new(radius, height * end));
    let mut faces = revolved(&[bottom, top], around);
    faces.iter_mut().for_each(|side| (side[0].lined, side[2].lined) = (true, true));
    let cap = |rim| (0..around).map(move |step| Corner { at: on_ring(rim, step, around), lined: true });
    faces.extend([cap(top).collect(), cap(bottom).rev().collect()]);
    faces
}

/// Triangles, lined where they fold or end.
fn creased(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec<Corner>> {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| Corner { at: vertices[index as usize], lined: true });
    let edge = |triangle: &[u32; 3], first: usize| {
        let (a, b) = (triangle[first], triangle[(first + 1) % 3]);
        (a.min(b), a.max(b))
    };
    let normal = |triangle| area_vector(&corners(triangle)).normalize_or_zero();
    let mut beside: HashMap<_, Vec<Vec3>> = HashMap::new();
    for triangle in triangles {
        (0..3).for_each(|first| beside.entry(edge(triangle, first)).or_default().push(normal(triangle)));
    }
    let face = |triangle| {
        let mut face = corners(triangle);
        for (first, corner) in face.iter_mut().enumerate() {
            corner.lined = !matches!(beside[&edge(triangle, first)][..], [a, b] if a.dot(b).abs() > CREASE);
        }
        face.to_vec()
    };
    triangles.iter().map(face).collect()
}
