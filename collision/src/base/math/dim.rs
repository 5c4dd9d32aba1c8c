//! Everything that differs between 2D and 3D.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};

use super::sealed::Sealed;
use super::{Cell, Vector};

/// A dimension: [`Dim2`] or [`Dim3`].
pub trait Dim: Sealed + Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The number of axes.
    const N: usize = <Self::Vector as Vector>::N;
    /// No rotation.
    const IDENTITY: Self::Rotation;
    /// A point or a direction.
    type Vector: Vector;
    /// The coordinates of a terrain cell.
    type Cell: Cell;
    /// Radians from +x toward +y in 2D, a quaternion in 3D.
    type Rotation: Copy + Debug + PartialEq + Send + Sync + Serialize + DeserializeOwned;

    /// Turns a vector, with the same bits on every platform.
    fn rotate(rotation: Self::Rotation, vector: Self::Vector) -> Self::Vector;

    #[doc(hidden)]
    type Axes: Copy + Debug + Default + PartialEq + Send + Sync + AsRef<[Self::Vector]> + AsMut<[Self::Vector]>;

    /// Four numbers for each axis.
    #[doc(hidden)]
    type Lanes: Copy + Debug + Default + Send + Sync + AsRef<[[f32; 4]]> + AsMut<[[f32; 4]]>;

    #[doc(hidden)]
    fn components(vector: &mut Self::Vector) -> &mut [f32];

    /// Where a rotation takes each axis.
    #[doc(hidden)]
    fn axes(rotation: Self::Rotation) -> Self::Axes;

    /// The rotation part of the way to another, by the shorter way round.
    #[doc(hidden)]
    fn blend(from: Self::Rotation, to: Self::Rotation, fraction: f32) -> Self::Rotation;

    /// The angle between two rotations, by the shorter way round.
    #[doc(hidden)]
    fn angle_between(from: Self::Rotation, to: Self::Rotation) -> f32;

    #[doc(hidden)]
    fn is_rotation(rotation: Self::Rotation) -> bool;

    /// The convex hull's corners and edges, or `None` if the points span no area or volume.
    #[doc(hidden)]
    fn hull(points: &[Self::Vector]) -> Option<Outline<Self::Vector>> {
        Self::hull_and_triangles(points).map(|(outline, _)| outline)
    }

    /// The same with the triangles of its surface, anticlockwise from outside. 2D has none.
    #[doc(hidden)]
    fn hull_and_triangles(points: &[Self::Vector]) -> Option<(Outline<Self::Vector>, Triangles)>;

    /// A concave polygon as convex ones, or `None` if it crosses itself.
    #[doc(hidden)]
    fn split_polygon(_points: &[Self::Vector]) -> Option<Vec<Vec<Self::Vector>>> {
        None
    }
}

pub(super) type Outline<V> = (Vec<V>, Vec<[u32; 2]>);
pub(super) type Triangles = Vec<[u32; 3]>;

/// Two dimensions.
#[cfg(feature = "dim2")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dim2;

/// Three dimensions.
#[cfg(feature = "dim3")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dim3;

#[cfg(feature = "dim2")]
mod flat {
    use std::f32::consts::TAU;

    use glam::{IVec2, Vec2};

    use super::*;

    impl Sealed for Dim2 {}

    fn turn(from: f32, to: f32) -> f32 {
        libm::remainderf(to - from, TAU)
    }

    impl Dim for Dim2 {
        const IDENTITY: f32 = 0.0;
        type Vector = Vec2;
        type Cell = IVec2;
        type Rotation = f32;
        type Axes = [Vec2; 2];
        type Lanes = [[f32; 4]; 2];

        #[inline(always)]
        fn components(vector: &mut Vec2) -> &mut [f32] {
            AsMut::<[f32; 2]>::as_mut(vector)
        }

        fn rotate(rotation: f32, vector: Vec2) -> Vec2 {
            let [x, y] = Self::axes(rotation);
            x * vector.x + y * vector.y
        }

        #[inline]
        fn axes(rotation: f32) -> [Vec2; 2] {
            if rotation == 0.0 {
                return Vec2::AXES;
            }
            let (sin, cos) = libm::sincosf(rotation);
            [Vec2::new(cos, sin), Vec2::new(-sin, cos)]
        }

        fn blend(from: f32, to: f32, fraction: f32) -> f32 {
            from + turn(from, to) * fraction
        }

        fn angle_between(from: f32, to: f32) -> f32 {
            turn(from, to).abs()
        }

        fn is_rotation(rotation: f32) -> bool {
            rotation.abs() <= crate::base::limits::COORDINATE
        }

        fn hull_and_triangles(points: &[Vec2]) -> Option<(Outline<Vec2>, Triangles)> {
            Some((super::super::hull2::hull(points)?, Vec::new()))
        }

        fn split_polygon(points: &[Vec2]) -> Option<Vec<Vec<Vec2>>> {
            super::super::hull2::split(points)
        }
    }
}

// Quaternions are worked on one component at a time: glam's vector code rounds differently on each platform.
#[cfg(feature = "dim3")]
mod solid {
    use glam::{IVec3, Quat, Vec3};

    use super::*;

    impl Sealed for Dim3 {}

    fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
    }

    /// Both as unit quaternions in one hemisphere, and the angle between them there.
    fn arc(from: Quat, to: Quat) -> ([f32; 4], [f32; 4], f32) {
        let unit = |q: [f32; 4], sign: f32| q.map(|c| c * sign / dot(q, q).sqrt());
        let (from, to) = (from.to_array(), to.to_array());
        let (a, b) = (unit(from, 1.0), unit(to, if dot(from, to) < 0.0 { -1.0 } else { 1.0 }));
        let chord: [f32; 4] = std::array::from_fn(|i| a[i] - b[i]);
        (a, b, 2.0 * libm::asinf(dot(chord, chord).sqrt() / 2.0))
    }

    impl Dim for Dim3 {
        const IDENTITY: Quat = Quat::IDENTITY;
        type Vector = Vec3;
        type Cell = IVec3;
        type Rotation = Quat;
        type Axes = [Vec3; 3];
        type Lanes = [[f32; 4]; 3];

        #[inline(always)]
        fn components(vector: &mut Vec3) -> &mut [f32] {
            AsMut::<[f32; 3]>::as_mut(vector)
        }

        fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
            let [x, y, z] = Self::axes(rotation);
            x * vector.x + y * vector.y + z * vector.z
        }

        #[inline]
        fn axes(rotation: Quat) -> [Vec3; 3] {
            let q @ [x, y, z, w] = rotation.to_array();
            if [x, y, z] == [0.0; 3] {
                return Vec3::AXES;
            }
            let s = 2.0 / dot(q, q);
            [
                Vec3::new(1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)),
                Vec3::new(s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)),
                Vec3::new(s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)),
            ]
        }

        fn blend(from: Quat, to: Quat, fraction: f32) -> Quat {
            let (a, b, angle) = arc(from, to);
            // `sinf` would be a second routine in WebAssembly.
            let weight = |t: f32| if angle < 1e-4 { t } else { libm::sincosf(t * angle).0 / libm::sincosf(angle).0 };
            let (of_a, of_b) = (weight(1.0 - fraction), weight(fraction));
            Quat::from_array(std::array::from_fn(|i| a[i] * of_a + b[i] * of_b))
        }

        fn angle_between(from: Quat, to: Quat) -> f32 {
            2.0 * arc(from, to).2
        }

        fn is_rotation(rotation: Quat) -> bool {
            (1e-12..=1e12).contains(&dot(rotation.to_array(), rotation.to_array()))
        }

        fn hull_and_triangles(points: &[Vec3]) -> Option<(Outline<Vec3>, Triangles)> {
            super::super::hull3::hull(points)
        }
    }
}
