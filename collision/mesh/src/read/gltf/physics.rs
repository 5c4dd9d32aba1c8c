//! The colliders that `OMI_physics_body` and `KHR_physics_rigid_bodies` state.
//!
//! Both are drafts whose keys have moved, so they are read from plain JSON, and only when they are asked for.

use std::f64::consts::{FRAC_PI_2, TAU};

use jostle::glam::{DMat3, DMat4, DQuat, DVec2, DVec3, Vec3};
use jostle::{Collider, Dim3, Response, Shape};
use serde_json::Value;

use super::schema::{Document, Node, entry};
use crate::Mesh;
use crate::read::error::Fault;
use crate::read::fit;
use crate::read::part::Form;

const OMI: &str = "OMI_physics_body";
const KHR: &str = "KHR_physics_rigid_bodies";
/// The faces round the axis of the mesh that stands in for a round shape.
const AROUND: u32 = 16;

/// One collider of a node.
pub struct Stated<'a> {
    pub extension: &'static str,
    pub response: Response,
    description: &'a Value,
}

pub enum Geometry {
    /// In the node's frame, with the shape that it approximates if the engine has one.
    Convex(Mesh, Option<Shape<Dim3>>),
    Mesh {
        index: usize,
        is_convex: bool,
    },
    /// The meshes of a node and of those below it.
    Node {
        index: usize,
        is_convex: bool,
    },
    /// An endless plane, or a collider that only groups those of its children.
    Nothing,
}

pub fn stated(node: &Node) -> impl Iterator<Item = Stated<'_>> {
    [(OMI, &node.extensions.omi_body), (KHR, &node.extensions.khr_body)].into_iter().flat_map(|(extension, body)| {
        let both = [("collider", Response::Solid), ("trigger", Response::Trigger)].into_iter();
        both.filter_map(move |(key, response)| Some(Stated { extension, response, description: body.get(key)? }))
    })
}

impl Stated<'_> {
    pub fn geometry(&self, document: &Document) -> Result<Geometry, Fault> {
        let geometry = self.description.get("geometry").unwrap_or(self.description);
        let index = |of: &Value, key: &str| of[key].as_u64().map(|index| index as usize);
        let is_convex = geometry["convexHull"] == true;
        let shape = match (index(geometry, "shape"), index(geometry, "mesh"), index(geometry, "node")) {
            (Some(shape), ..) => shape,
            (_, Some(index), _) => return Ok(Geometry::Mesh { index, is_convex }),
            (.., Some(index)) => return Ok(Geometry::Node { index, is_convex }),
            _ => return Ok(Geometry::Nothing),
        };
        let lists: &[&str] = if self.extension == OMI {
            &["OMI_physics_shape"]
        } else {
            &["KHR_implicit_shapes", "KHR_collision_shapes"]
        };
        let shapes = lists.iter().find_map(|list| document.extensions[list]["shapes"].as_array());
        let shape = entry(shapes.map_or(&[][..], Vec::as_slice), shape, "shape")?;
        let kind = shape["type"].as_str().unwrap_or_default();
        let keys = shape.get(kind).unwrap_or(shape);
        let number = |key: &str| keys[key].as_f64();
        // The two extensions differ in their defaults.
        let (end_radius, capsule_height, cylinder_height) =
            if self.extension == OMI { (0.5, 1.0, 2.0) } else { (0.25, 0.5, 0.5) };
        let radii = ["radiusBottom", "radiusTop"].map(|end| number(end).or(number("radius")).unwrap_or(end_radius));
        match kind {
            "box" => {
                let size = DVec3::from([0, 1, 2].map(|axis| keys["size"][axis].as_f64().unwrap_or(1.0))).as_vec3();
                Ok(Geometry::Convex(Mesh::cuboid(size / -2.0, size / 2.0)?, Some(Shape::cuboid(size))))
            }
            "sphere" => capsule([number("radius").unwrap_or(0.5); 2], 0.0),
            // With one `radius`, as OMI had it at first, the height is from end to end.
            "capsule" if number("radius").is_some() => capsule(radii, number("height").unwrap_or(2.0) - 2.0 * radii[0]),
            "capsule" => capsule(radii, number("height").unwrap_or(capsule_height)),
            "cylinder" => {
                let height = number("height").unwrap_or(cylinder_height);
                let profile = [DVec2::new(radii[0], height / -2.0), DVec2::new(radii[1], height / 2.0)];
                let shape = (radii[0] == radii[1]).then(|| Shape::cylinder(radii[0] as f32, height as f32));
                Ok(Geometry::Convex(revolved(&profile)?, shape))
            }
            "convex" | "trimesh" | "mesh" => {
                let index =
                    index(keys, "mesh").ok_or_else(|| Fault::new(format!("a {kind} shape must name a mesh")))?;
                Ok(Geometry::Mesh { index, is_convex: kind == "convex" || keys["convexHull"] == true })
            }
            "plane" => {
                let [Some(x), Some(z)] = ["sizeX", "sizeZ"].map(number) else {
                    return Err(Fault::new("a plane must have a sizeX and a sizeZ: the engine has no endless one"));
                };
                let half = Vec3::new(x as f32, 0.0, z as f32) / 2.0;
                Ok(Geometry::Convex(Mesh::cuboid(-half, half)?, None))
            }
            _ => Err(Fault::new(format!(
                "a shape's type must be box, sphere, capsule, cylinder, plane, convex or trimesh, got {kind:.40?}"
            ))),
        }
    }
}

/// `between` is the distance between the centres of its ends.
fn capsule(radii: [f64; 2], between: f64) -> Result<Geometry, Fault> {
    let between = between.max(0.0);
    let end = |radius: f64, side: f64| {
        (0..=AROUND / 4).map(move |step| {
            let (sin, cos) = libm::sincos(FRAC_PI_2 * f64::from(step) / f64::from(AROUND / 4));
            DVec2::new(cos * radius, side * (sin * radius + between / 2.0))
        })
    };
    let mut profile: Vec<_> = end(radii[0], -1.0).rev().chain(end(radii[1], 1.0)).collect();
    profile.dedup();
    let radius = radii[0] as f32;
    let shape =
        if between == 0.0 { Shape::ball(radius) } else { Shape::capsule(radius, between as f32 + 2.0 * radius) };
    Ok(Geometry::Convex(revolved(&profile)?, (radii[0] == radii[1]).then_some(shape)))
}

/// Turns radii and heights, bottom first, about y, and closes both ends.
fn revolved(profile: &[DVec2]) -> Result<Mesh, Fault> {
    let poles = [profile[0], profile[profile.len() - 1]].map(|end| end.with_x(0.0));
    let rings: Vec<_> = [&poles[..1], profile, &poles[1..]].concat();
    let vertices = rings.iter().flat_map(|ring| {
        (0..AROUND).map(|step| {
            let (sin, cos) = libm::sincos(TAU * f64::from(step) / f64::from(AROUND));
            DVec3::new(ring.x * cos, ring.y, -ring.x * sin).as_vec3()
        })
    });
    let triangles = (0..(rings.len() as u32 - 1) * AROUND).flat_map(|low| {
        let next = low - low % AROUND + (low + 1) % AROUND;
        [[low, next, next + AROUND], [low, next + AROUND, low + AROUND]]
    });
    Ok(Mesh::new(vertices, triangles)?)
}

/// A shape where a matrix puts it, or a hull if that stretches or skews it out of its kind.
pub fn form(shape: Option<Shape<Dim3>>, matrix: &DMat4) -> Form {
    use jostle::ShapeView::{Ball, Capsule, Cuboid, Cylinder};

    let linear = DMat3::from_mat4(*matrix);
    let scale = DVec3::from([0, 1, 2].map(|axis| linear.col(axis).length()));
    // These shapes are their own mirror images.
    let turn = linear * DMat3::from_diagonal(scale.recip()) * linear.determinant().signum();
    let is_alike = |a: f64, b: f64| (a - b).abs() <= 1e-5 * a;
    let (is_round, by) = (is_alike(scale.x, scale.z), scale.as_vec3());
    let shape = match shape.as_ref().map(Shape::view) {
        _ if !(turn * turn.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-5) => return Form::Hull,
        Some(Cuboid { size }) => Shape::cuboid(size * by),
        Some(Cylinder { radius, height }) if is_round => Shape::cylinder(radius * by.x, height * by.y),
        Some(Ball { radius }) if is_round && is_alike(scale.x, scale.y) => Shape::ball(radius * by.x),
        Some(Capsule { radius, height }) if is_round && is_alike(scale.x, scale.y) => {
            Shape::capsule(radius * by.x, height * by.x)
        }
        _ => return Form::Hull,
    };
    let rotation = DQuat::from_mat3(&turn).normalize().as_quat();
    fit::exact(Collider::solid(shape).at(matrix.w_axis.truncate().as_vec3()).rotated(rotation))
}
