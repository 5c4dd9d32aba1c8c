//! The little that a test must do differently in 2D and in 3D.

use std::f32::consts::{PI, TAU};

use jostle::glam::{Quat, Vec2, Vec3};
use jostle::{Cell, Dim2, Dim3, Shape, Vector};

use super::Rng;
use super::oracle::Oracle;

/// Makes two tests of each function: `name::d2` and `name::d3`.
macro_rules! both_dimensions {
    ($($(#[$doc:meta])* fn $name:ident<D: Space>() $body:block)*) => {$(
        $(#[$doc])*
        fn $name<D: Space>() $body

        mod $name {
            #[test]
            fn d2() {
                super::$name::<jostle::Dim2>();
            }

            #[test]
            fn d3() {
                super::$name::<jostle::Dim3>();
            }
        }
    )*};
}

pub trait Space: Oracle {
    /// A vector with z = 0.
    fn v(x: f32, y: f32) -> Self::Vector {
        Self::xyz(x, y, 0.0)
    }

    fn xyz(x: f32, y: f32, z: f32) -> Self::Vector {
        Vector::from_fn(|axis| [x, y, z][axis])
    }

    fn cell(x: i32, y: i32, z: i32) -> Self::Cell {
        Cell::from_fn(|axis| [x, y, z][axis])
    }

    /// The rotation that takes a level axis toward +y.
    fn turn(from_axis: usize, angle: f32) -> Self::Rotation;

    /// A rotation from any four numbers, valid or not.
    fn raw_rotation(numbers: [f32; 4]) -> Self::Rotation;

    fn random_rotation(rng: &mut Rng) -> Self::Rotation;

    /// A polyline through the points, or a strip of triangles that reaches `across` to either side of them.
    fn sheet(points: &[Self::Vector], across: Self::Vector) -> Shape<Self>;

    /// A cylinder, or the box that it is in 2D.
    fn cylinder(radius: f32, height: f32) -> Shape<Self>;

    /// A star-shaped polygon or a crumpled fan of triangles, about the origin.
    fn concave(rng: &mut Rng) -> Shape<Self>;
}

impl Space for Dim2 {
    fn turn(_: usize, angle: f32) -> f32 {
        angle
    }

    fn raw_rotation(numbers: [f32; 4]) -> f32 {
        numbers[0]
    }

    fn random_rotation(rng: &mut Rng) -> f32 {
        rng.float(-PI, PI)
    }

    fn sheet(points: &[Vec2], _: Vec2) -> Shape<Self> {
        Shape::polyline(points.iter().copied())
    }

    fn cylinder(radius: f32, height: f32) -> Shape<Self> {
        Shape::rect(2.0 * radius, height)
    }

    fn concave(rng: &mut Rng) -> Shape<Self> {
        Shape::polygon(star(rng))
    }
}

impl Space for Dim3 {
    fn turn(from_axis: usize, angle: f32) -> Quat {
        Quat::from_axis_angle(Vec3::AXES[from_axis].cross(Vec3::Y), angle)
    }

    fn raw_rotation(numbers: [f32; 4]) -> Quat {
        Quat::from_array(numbers)
    }

    fn random_rotation(rng: &mut Rng) -> Quat {
        Quat::from_axis_angle(rng.direction(), rng.float(-PI, PI))
    }

    fn sheet(points: &[Vec3], across: Vec3) -> Shape<Self> {
        let vertices = points.iter().flat_map(|&point| [point - across, point, point + across]);
        let corners = (0..points.len().saturating_sub(1) as u32).flat_map(|row| [3 * row, 3 * row + 1]);
        Shape::mesh(vertices, corners.flat_map(|i| [[i, i + 1, i + 3], [i + 1, i + 4, i + 3]]))
    }

    fn cylinder(radius: f32, height: f32) -> Shape<Self> {
        Shape::cylinder(radius, height)
    }

    fn concave(rng: &mut Rng) -> Shape<Self> {
        let rim: Vec<_> = star(rng).iter().map(|point| point.extend(rng.float(-0.6, 0.6))).collect();
        let count = rim.len() as u32;
        Shape::mesh(rim.into_iter().chain([Vec3::ZERO]), (0..count).map(|i| [i, (i + 1) % count, count]))
    }
}

fn star(rng: &mut Rng) -> Vec<Vec2> {
    let (corners, winding) = (rng.int(5, 9), rng.pick(&[TAU, -TAU]));
    (0..corners).map(|i| Vec2::from_angle(winding * i as f32 / corners as f32) * rng.float(0.3, 1.5)).collect()
}

/// The sorts of shape. Those before `Sheet` are convex.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Sort {
    Ball,
    Cuboid,
    Capsule,
    Cylinder,
    Hull,
    Sheet,
    Concave,
}

impl Sort {
    pub const CONVEX: [Self; 5] = [Self::Ball, Self::Cuboid, Self::Capsule, Self::Cylinder, Self::Hull];
    pub const ALL: [Self; 7] =
        [Self::Ball, Self::Cuboid, Self::Capsule, Self::Cylinder, Self::Hull, Self::Sheet, Self::Concave];

    /// A random shape of this sort, a unit or two across.
    pub fn random<D: Space>(self, rng: &mut Rng) -> Shape<D> {
        let (radius, length) = (rng.float(0.2, 0.8), rng.float(0.1, 1.5));
        match self {
            Self::Ball => Shape::ball(radius),
            Self::Cuboid => Shape::cuboid(rng.vector::<D::Vector>(0.3, 2.0)),
            Self::Capsule => Shape::capsule(radius, 2.0 * radius + length),
            Self::Cylinder => D::cylinder(radius, length + 0.2),
            Self::Hull => {
                let core = (0..D::N).flat_map(|axis| [0.3, -0.3].map(|end| D::Vector::axis(axis) * end));
                Shape::convex(core.chain((0..8).map(|_| rng.vector(-0.9, 0.9))))
            }
            Self::Sheet => {
                let points: Vec<_> = (-2..3).map(|x| D::v(x as f32 * 0.6, rng.float(-0.6, 0.6))).collect();
                D::sheet(&points, D::xyz(0.0, 0.0, radius))
            }
            Self::Concave => D::concave(rng),
        }
    }
}

pub fn random_convex<D: Space>(rng: &mut Rng) -> Shape<D> {
    rng.pick(&Sort::CONVEX).random(rng)
}

pub fn random_shape<D: Space>(rng: &mut Rng) -> Shape<D> {
    rng.pick(&Sort::ALL).random(rng)
}

/// No rotation half of the time, since unrotated shapes take other paths through the engine.
pub fn maybe_rotation<D: Space>(rng: &mut Rng) -> D::Rotation {
    if rng.chance(0.5) { D::IDENTITY } else { D::random_rotation(rng) }
}

/// Every cell of a box, corners included, x fastest.
pub fn cells_between<D: Space>(from: D::Cell, to: D::Cell) -> Vec<D::Cell> {
    let layers = if D::N == 3 { from[2]..=to[2] } else { 0..=0 };
    let rows = layers.flat_map(|z| (from[1]..=to[1]).map(move |y| (y, z)));
    rows.flat_map(|(y, z)| (from[0]..=to[0]).map(move |x| D::cell(x, y, z))).collect()
}
