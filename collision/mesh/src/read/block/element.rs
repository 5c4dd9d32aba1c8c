//! One box of a block model.

use jostle::glam::{DMat4, DVec3, Vec3};
use serde::Deserialize;

use crate::Mesh;
use crate::read::error::Fault;

const UNITS_PER_BLOCK: f64 = 16.0;

/// Its `faces` say what is drawn and are not read: a box with a hidden face is still a closed box.
#[derive(Deserialize)]
pub struct Element {
    pub name: Option<String>,
    from: [f32; 3],
    to: [f32; 3],
    rotation: Option<Rotation>,
}

/// In degrees: `angle` about `axis`, or about `x`, then `y`, then `z`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rotation {
    origin: Option<[f64; 3]>,
    axis: Option<String>,
    angle: f64,
    x: f64,
    y: f64,
    z: f64,
    rescale: bool,
}

impl Element {
    /// In block units. `None` if it is a line or a point.
    pub fn mesh(&self) -> Result<Option<Mesh>, Fault> {
        if Vec3::from(self.from).cmpeq(self.to.into()).bitmask().count_ones() > 1 {
            return Ok(None);
        }
        let turn = self.rotation.as_ref().map_or(Ok(DMat4::IDENTITY), Rotation::matrix)?;
        let to_blocks = DMat4::from_scale(DVec3::splat(1.0 / UNITS_PER_BLOCK));
        Ok(Some(Mesh::cuboid(self.from, self.to)?.placed(&(to_blocks * turn))?))
    }
}

impl Rotation {
    fn matrix(&self) -> Result<DMat4, Fault> {
        let degrees = match self.axis.as_deref().map(str::to_ascii_lowercase).as_deref() {
            Some("x") => DVec3::X * self.angle,
            Some("y") => DVec3::Y * self.angle,
            Some("z") => DVec3::Z * self.angle,
            None if self.angle == 0.0 => DVec3::new(self.x, self.y, self.z),
            other => {
                let got = other.unwrap_or_default();
                return Err(Fault::new(format!("a rotation's axis must be x, y or z, got {got:.40?}")));
            }
        };
        let mut turn = turn(degrees);
        if self.rescale {
            // Each axis is stretched until, once turned, it spans as much of the block as it did before.
            let stretch = DVec3::AXES.map(|axis| 1.0 / turn.transform_vector3(axis).abs().max_element());
            turn *= DMat4::from_scale(stretch.into());
        }
        Ok(about(self.origin.map_or(DVec3::splat(UNITS_PER_BLOCK / 2.0), DVec3::from), turn))
    }
}

/// Right-handed turns about x, then y, then z. Quarter turns are exact, so that faces stay on the block's sides.
pub fn turn(degrees: DVec3) -> DMat4 {
    (0..3).fold(DMat4::IDENTITY, |so_far, axis| {
        let (mut sin, mut cos) = libm::sincos(degrees[axis].to_radians());
        if degrees[axis] % 90.0 == 0.0 {
            (sin, cos) = (sin.round(), cos.round());
        }
        let (u, v, mut columns) = ((axis + 1) % 3, (axis + 2) % 3, DMat4::IDENTITY.to_cols_array_2d());
        (columns[u][u], columns[u][v], columns[v][u], columns[v][v]) = (cos, sin, -sin, cos);
        DMat4::from_cols_array_2d(&columns) * so_far
    })
}

pub fn about(origin: DVec3, turn: DMat4) -> DMat4 {
    DMat4::from_translation(origin) * turn * DMat4::from_translation(-origin)
}
