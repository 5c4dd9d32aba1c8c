//! A model: coloured boxes on simple joints.

use jostle::glam::{Affine3A, Quat, Vec3};
use jostle_mesh::Mesh;

use crate::draw::cube::Face;
use crate::draw::frame::{BoxInstance, Color, byte, rgb};

/// Models are measured in sixteenths, with the feet at the origin and the face toward -z.
const UNIT: f32 = 1.0 / 16.0;

/// How a part turns about its pivot, and by how many radians at most.
#[derive(Clone, Copy)]
pub enum Motion {
    Still,
    /// To and fro with the walk.
    Stride(f32),
    /// Up and down, as a wing.
    Flap(f32),
    /// From side to side, as a tail.
    Wag(f32),
    /// Slowly, as a head.
    Nod(f32),
}

/// One box.
#[derive(Clone, Copy)]
pub struct Part {
    center: Vec3,
    size: Vec3,
    color: Color,
    glow: f32,
    pivot: Vec3,
    motion: Motion,
    has_twin: bool,
}

pub fn part(color: u32, center: [f32; 3], size: [f32; 3]) -> Part {
    let [center, size] = [center, size].map(|units| Vec3::from(units) * UNIT);
    Part {
        center,
        size,
        color: rgb(color),
        glow: 0.0,
        pivot: Vec3::ZERO,
        motion: Motion::Still,
        has_twin: center.x != 0.0,
    }
}

impl Part {
    pub fn glowing(self) -> Self {
        Self { glow: 1.0, ..self }
    }

    /// Only on its own side.
    pub fn alone(self) -> Self {
        Self { has_twin: false, ..self }
    }

    /// Its twin on the other side, which walks on the other foot.
    fn mirrored(self) -> Self {
        let flip = Vec3::new(-1.0, 1.0, 1.0);
        let motion = match self.motion {
            Motion::Stride(reach) => Motion::Stride(-reach),
            Motion::Flap(reach) => Motion::Flap(-reach),
            same => same,
        };
        Self { center: self.center * flip, pivot: self.pivot * flip, motion, ..self }
    }

    fn placement(&self, look: &Look) -> Affine3A {
        let turn = match self.motion {
            Motion::Still => Quat::IDENTITY,
            Motion::Stride(reach) => Quat::from_rotation_x(reach * look.stride),
            Motion::Flap(reach) => Quat::from_rotation_z(reach * (look.seconds * 5.0).sin()),
            Motion::Wag(reach) => Quat::from_rotation_y(reach * (look.seconds * 2.3).sin()),
            Motion::Nod(reach) => Quat::from_rotation_x(reach * (look.seconds * 0.9).sin()),
        };
        Affine3A::from_scale_rotation_translation(self.size, turn, self.pivot + turn * (self.center - self.pivot))
    }
}

/// How one copy of a model looks in one frame.
#[derive(Clone, Copy)]
pub struct Look {
    /// Its own clock, for wings, tails and heads.
    pub seconds: f32,
    /// Where the legs are, from -1 to 1.
    pub stride: f32,
    /// From the sky and from lamps.
    pub light: [u8; 2],
    /// How red it flashes, from 0 to 1.
    pub hurt: f32,
    /// How much has crumbled away, from 0 to 1.
    pub dissolved: f32,
    pub alpha: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self { seconds: 0.0, stride: 0.0, light: [255, 0], hurt: 0.0, dissolved: 0.0, alpha: 1.0 }
    }
}

#[derive(Default)]
pub struct Model {
    parts: Vec<Part>,
}

impl Model {
    /// Adds parts on the middle line as they are, and others on both sides.
    pub fn with(self, parts: impl IntoIterator<Item = Part>) -> Self {
        self.with_limb(Motion::Still, [0.0; 3], parts)
    }

    /// As [`with`](Self::with), for parts that turn together about `pivot`.
    pub fn with_limb(mut self, motion: Motion, pivot: [f32; 3], parts: impl IntoIterator<Item = Part>) -> Self {
        for part in parts {
            let part = Part { motion, pivot: Vec3::from(pivot) * UNIT, ..part };
            self.parts.push(part);
            self.parts.extend(part.has_twin.then(|| part.mirrored()));
        }
        self
    }

    pub fn draw(&self, placement: Affine3A, look: &Look, boxes: &mut Vec<BoxInstance>) {
        boxes.extend(self.parts.iter().map(|part| {
            let redden =
                |index: usize, red: f32| (f32::from(part.color[index]) * (1.0 - look.hurt) + red * look.hurt) as u8;
            BoxInstance {
                rows: BoxInstance::rows_of(placement * part.placement(look)),
                color: [redden(0, 255.0), redden(1, 50.0), redden(2, 40.0), byte(look.alpha)],
                light: look.light,
                glow: byte(part.glow.max(look.hurt * 0.5)),
                dissolved: byte(look.dissolved),
            }
        }));
    }

    /// The faces of the model at rest, with their colours.
    pub fn quads(&self) -> impl Iterator<Item = ([Vec3; 4], Color)> {
        self.parts.iter().flat_map(|part| {
            Face::ALL.map(|face| (face.corners().map(|corner| part.center + (corner - 0.5) * part.size), part.color))
        })
    }

    /// The model at rest, as triangles.
    pub fn mesh(&self) -> Mesh {
        let vertices: Vec<_> = self.quads().flat_map(|(corners, _)| corners).collect();
        let triangles =
            (0..vertices.len() as u32).step_by(4).flat_map(|at| [[at, at + 1, at + 2], [at, at + 2, at + 3]]);
        Mesh::new(vertices, triangles).expect("every model has a box of some size")
    }

    /// The colour of its first and largest part.
    pub fn color(&self) -> Color {
        self.parts[0].color
    }
}
