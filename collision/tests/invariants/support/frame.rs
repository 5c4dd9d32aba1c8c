//! From a family's metres, with y up, to the world that the engine is given, and back.

use jostle::glam::{DMat3, DQuat, DVec3};

use super::{Body, Controller, Terrain};

#[derive(Clone, Copy)]
pub struct Frame {
    /// World units in a metre.
    pub scale: f64,
    /// Mirrors axes, and may swap x with z.
    pub mirror: DMat3,
    /// A turn of the whole scene about y, which cells cannot follow.
    pub yaw: DQuat,
    pub origin: DVec3,
}

impl Frame {
    pub fn direction(&self, direction: DVec3) -> DVec3 {
        self.yaw * (self.mirror * direction)
    }

    pub fn vector(&self, vector: DVec3) -> DVec3 {
        self.direction(vector) * self.scale
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.origin + self.vector(point)
    }

    pub fn rotation(&self, rotation: DQuat) -> DQuat {
        let axis = self.mirror * rotation.xyz() * self.mirror.determinant();
        self.yaw * DQuat::from_vec4(axis.extend(rotation.w))
    }

    /// For what is in a body's own frame.
    pub fn local(&self) -> DMat3 {
        self.mirror * self.scale
    }

    pub fn body(&self, body: &Body) -> Body {
        let controller = |of: Controller| Controller {
            up: self.mirror * of.up,
            step_height: of.step_height * self.scale,
            snap: of.snap * self.scale,
            corner_correction: of.corner_correction * self.scale,
            ..of
        };
        Body {
            position: self.point(body.position),
            rotation: self.rotation(body.rotation),
            mass: body.mass,
            character: body.character.map(controller),
            colliders: body.colliders.iter().map(|collider| collider.mapped(self.local())).collect(),
        }
    }

    pub fn terrain(&self, terrain: &Terrain) -> Terrain {
        assert_eq!(self.yaw, DQuat::IDENTITY);
        let mut mirrored = terrain.mapped(self.mirror);
        mirrored.fills.iter_mut().for_each(|fill| fill.0.surface_velocity *= self.scale);
        Terrain { cell: mirrored.cell * self.scale, origin: self.point(terrain.origin), ..mirrored }
    }

    pub fn direction_back(&self, direction: DVec3) -> DVec3 {
        self.mirror.transpose() * (self.yaw.inverse() * direction)
    }

    pub fn point_back(&self, point: DVec3) -> DVec3 {
        self.direction_back(point - self.origin) / self.scale
    }
}
