//! What a tile's shapes are flipped about.

use jostle::glam::{DAffine2, DMat2, DVec2, Vec2};
use jostle::{Dim2, Part};
use serde::{Deserialize, Serialize};

use crate::Flip;
use crate::geometry::{MIRROR_Y, transform_part, turn};

/// Which way a tilemap's y points. Flips and frames always mean what they do in the editor, where it is down.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axis {
    Down,
    Up,
}

/// What a tile's shapes are flipped about. Snapshots hold it, so variants are only ever added at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Frame {
    /// The cell, in cell units: a full cell stays full even where cells are oblong.
    #[default]
    Cell,
    /// Nothing: the shape is the outline of a cell, not a picture in it.
    Still,
    /// A picture, in world units from the cell's low corner. A diagonal flip keeps its bottom left corner in place.
    Image { centre: DVec2, size: DVec2 },
    /// A picture on a hexagonal map, where two of the flags turn it.
    HexImage { centre: DVec2 },
}

impl Frame {
    /// The frame in a kind's bytes.
    pub fn read(data: &[u8]) -> Self {
        postcard::from_bytes(data).unwrap_or_default()
    }

    pub fn to_bytes(self) -> Vec<u8> {
        if self == Self::Cell { Vec::new() } else { postcard::to_allocvec(&self).unwrap_or_default() }
    }

    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    pub fn scaled(self, scale: f64) -> Self {
        match self {
            Self::Cell | Self::Still => self,
            Self::Image { centre, size } => Self::Image { centre: centre * scale, size: size * scale },
            Self::HexImage { centre } => Self::HexImage { centre: centre * scale },
        }
    }

    /// Where a flip takes each point, in the frame's own units.
    pub fn flip(self, flip: Flip) -> DAffine2 {
        let sign = |flag| if flip.contains(flag) { -1.0 } else { 1.0 };
        let mirror = DMat2::from_diagonal(DVec2::new(sign(Flip::HORIZONTAL), sign(Flip::VERTICAL)));
        let diagonal = flip.contains(Flip::DIAGONAL);
        let square = if diagonal { DMat2::from_cols(mirror.y_axis, mirror.x_axis) } else { mirror };
        let (linear, from, shift) = match self {
            Self::Cell => (square, DVec2::splat(0.5), 0.0),
            Self::Still => return DAffine2::IDENTITY,
            Self::Image { centre, size } => (square, centre, if diagonal { (size.y - size.x) / 2.0 } else { 0.0 }),
            Self::HexImage { centre } => {
                let sixths = u8::from(diagonal) + 2 * u8::from(flip.contains(Flip::HEX_120));
                (turn(60.0 * f64::from(sixths)) * mirror, centre, 0.0)
            }
        };
        DAffine2::from_mat2_translation(linear, from + shift - linear * from)
    }

    /// A rule's parts as a flipped tile has them.
    pub fn flip_parts(self, parts: &[Part<Dim2>], flip: Flip, cell_size: Vec2, y: Axis) -> Vec<Part<Dim2>> {
        let own = self.flip(flip);
        if own == DAffine2::IDENTITY {
            return parts.to_vec();
        }
        let unit = if self == Self::Cell { DVec2::ONE } else { cell_size.as_dvec2() };
        let linear = DMat2::from_cols(own.matrix2.x_axis * unit.x / unit, own.matrix2.y_axis * unit.y / unit);
        let in_cells = DAffine2::from_mat2_translation(linear, own.translation / unit);
        let in_cells = with_y(in_cells, y);
        let flipped = parts.iter().map(|part| {
            let mut part = transform_part(part, in_cells, cell_size);
            part.one_way = part.one_way.map(|facing| self.flip_direction(facing, flip, y));
            part
        });
        flipped.collect()
    }

    /// A direction in the world, as a flipped tile has it.
    pub fn flip_direction(self, direction: Vec2, flip: Flip, y: Axis) -> Vec2 {
        (with_y(self.flip(flip), y).matrix2 * direction.as_dvec2()).as_vec2()
    }
}

/// A map of a tile's image, where y is down, for a world in which it may be up.
fn with_y(map: DAffine2, y: Axis) -> DAffine2 {
    match y {
        Axis::Down => map,
        Axis::Up => MIRROR_Y * map * MIRROR_Y,
    }
}
