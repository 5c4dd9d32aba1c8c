//! The six faces of the unit cube.

use jostle::glam::{IVec3, Vec2, Vec3};

/// A face, numbered in the registry's order: x+, x-, y+, y-, z+, z-.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face(pub usize);

impl Face {
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];
    pub const TOP: Self = Self(2);
    pub const FRONT: Self = Self(4);

    /// The step to the cell that the face looks at.
    pub fn outward(self) -> IVec3 {
        [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z][self.0]
    }

    pub fn normal(self) -> Vec3 {
        self.outward().as_vec3()
    }

    /// Right and up, as seen from outside.
    pub fn axes(self) -> [IVec3; 2] {
        let up = if self.outward().y == 0 { IVec3::Y } else { IVec3::NEG_Z };
        [up.cross(self.outward()), up]
    }

    /// The corners' directions along the axes, anticlockwise from the lower left.
    pub const CORNER_SIGNS: [[i32; 2]; 4] = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

    /// The corners, on a cube from 0 to 1.
    pub fn corners(self) -> [Vec3; 4] {
        let [right, up] = self.axes();
        Self::CORNER_SIGNS.map(|[x, y]| ((self.outward() + right * x + up * y + 1) / 2).as_vec3())
    }

    /// Where a point of the cube falls on the face's texture, from its upper left.
    pub fn uv(self, point: Vec3) -> Vec2 {
        let [right, up] = self.axes().map(|axis| axis.as_vec3().dot(point - 0.5));
        Vec2::new(0.5 + right, 0.5 - up)
    }
}
