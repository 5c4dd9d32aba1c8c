//! The pieces that a shape is sampled in. 2D shapes lie in the plane z = 0.

use std::f32::consts::{PI, TAU};

use jostle::glam::Vec3;
use jostle::{Dim, Vector};

/// A piece of a shape with a closed form for a uniform point on it. Round ones are centred at height `y`.
#[derive(Clone, Copy, Debug)]
pub enum Patch {
    Corner {
        point: Vec3,
        normal: Vec3,
    },
    Edge {
        ends: [Vec3; 2],
        normal: Vec3,
    },
    /// A triangle inside a 2D shape.
    Area {
        corners: [Vec3; 3],
    },
    /// Half of a circle in 2D; `side` is 1 for the upper half and -1 for the lower, here and below.
    Arc {
        y: f32,
        radius: f32,
        side: f32,
    },
    /// Half of a disc in 2D.
    HalfDisc {
        y: f32,
        radius: f32,
        side: f32,
    },
    #[cfg(feature = "dim3")]
    Face {
        corners: [Vec3; 3],
        normal: Vec3,
    },
    /// Half of a sphere.
    #[cfg(feature = "dim3")]
    Dome {
        y: f32,
        radius: f32,
        side: f32,
    },
    /// The side of a cylinder.
    #[cfg(feature = "dim3")]
    Tube {
        height: f32,
        radius: f32,
    },
    /// The end of a cylinder.
    #[cfg(feature = "dim3")]
    Cap {
        y: f32,
        radius: f32,
        side: f32,
    },
    /// The edge round the end of a cylinder.
    #[cfg(feature = "dim3")]
    Rim {
        y: f32,
        radius: f32,
        side: f32,
    },
}

impl Patch {
    /// Its area or length, or 1 for a corner.
    pub fn measure(&self) -> f64 {
        let product = |a: f32, b: f32| f64::from(a) * f64::from(b);
        let area = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            (b - a).cross(c - a).length() / 2.0
        };
        match *self {
            Self::Corner { .. } => 1.0,
            Self::Edge { ends: [a, b], .. } => a.as_dvec3().distance(b.as_dvec3()),
            Self::Area { corners } => area(corners),
            Self::Arc { radius, .. } => product(PI, radius),
            Self::HalfDisc { radius, .. } => product(PI * radius, radius / 2.0),
            #[cfg(feature = "dim3")]
            Self::Face { corners, .. } => area(corners),
            #[cfg(feature = "dim3")]
            Self::Dome { radius, .. } => product(TAU * radius, radius),
            #[cfg(feature = "dim3")]
            Self::Tube { height, radius } => product(TAU * radius, height),
            #[cfg(feature = "dim3")]
            Self::Cap { radius, .. } => product(PI * radius, radius),
            #[cfg(feature = "dim3")]
            Self::Rim { radius, .. } => product(TAU, radius),
        }
    }

    /// The point and normal for two uniform numbers.
    pub fn at(&self, u: f32, v: f32) -> (Vec3, Vec3) {
        let in_triangle = |[a, b, c]: [Vec3; 3]| {
            // The far half of the parallelogram folds back onto the triangle.
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            a + (b - a) * u + (c - a) * v
        };
        let inside = |point: Vec3| (point, unit(point));
        let on_arc = |side: f32| {
            let (sin, cos) = libm::sincosf(u * TAU / 2.0);
            Vec3::new(cos, sin * side, 0.0)
        };
        #[cfg(feature = "dim3")]
        let round_y = || {
            let (sin, cos) = libm::sincosf(u * TAU);
            Vec3::new(cos, 0.0, sin)
        };
        match *self {
            Self::Corner { point, normal } => (point, normal),
            Self::Edge { ends: [a, b], normal } => (a + (b - a) * u, normal),
            Self::Area { corners } => inside(in_triangle(corners)),
            Self::Arc { y, radius, side } => (Vec3::Y * y + on_arc(side) * radius, on_arc(side)),
            Self::HalfDisc { y, radius, side } => inside(Vec3::Y * y + on_arc(side) * radius * v.sqrt()),
            #[cfg(feature = "dim3")]
            Self::Face { corners, normal } => (in_triangle(corners), normal),
            #[cfg(feature = "dim3")]
            Self::Dome { y, radius, side } => {
                // Slices of a sphere that are equally thick have equal areas.
                let normal = round_y() * (1.0 - v * v).sqrt() + Vec3::Y * v * side;
                (Vec3::Y * y + normal * radius, normal)
            }
            #[cfg(feature = "dim3")]
            Self::Tube { height, radius } => (Vec3::Y * height * (v - 0.5) + round_y() * radius, round_y()),
            #[cfg(feature = "dim3")]
            Self::Cap { y, radius, side } => (Vec3::Y * y + round_y() * radius * v.sqrt(), Vec3::Y * side),
            #[cfg(feature = "dim3")]
            Self::Rim { y, radius, side } => (Vec3::Y * y + round_y() * radius, unit(round_y() + Vec3::Y * side)),
        }
    }
}

/// The direction of a vector, or +y if it has none.
pub fn unit(vector: Vec3) -> Vec3 {
    vector.as_dvec3().try_normalize().map_or(Vec3::Y, |unit| unit.as_vec3())
}

pub fn widen<D: Dim>(vector: D::Vector) -> Vec3 {
    Vector::from_fn(|axis| if axis < D::N { vector[axis] } else { 0.0 })
}
