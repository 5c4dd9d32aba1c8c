//! Where the editor draws a map's cells and objects.

use jostle::Shape;
use jostle::glam::{DAffine2, DMat2, DVec2};

use super::node::Node;
use crate::Layout;
use crate::read::{Figure, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
    Oblique,
}

pub(super) struct Projection {
    pub orientation: Orientation,
    pub tile_size: DVec2,
    /// From the coordinates that objects are saved in to those on the screen.
    pub objects: DAffine2,
    pub layout: Layout,
    pub cell_size: DVec2,
    /// The low corner of the terrain's cell zero.
    pub origin: DVec2,
    /// The size of the box around a tile's place, whose top left is its cell's low corner. Pictures stand at its
    /// bottom left.
    pub bounds: DVec2,
    /// A tile's place itself, from its cell's low corner.
    pub footprint: Figure,
}

/// The map of objects on diamonds of this size, where they count the diamond's height for each cell on both axes.
pub(super) fn isometric(diamond: DVec2, top: DVec2) -> DAffine2 {
    let across = diamond.x / diamond.y / 2.0;
    DAffine2::from_cols(DVec2::new(across, 0.5), DVec2::new(-across, 0.5), top)
}

impl Projection {
    pub fn read(map: &Node) -> Result<Self> {
        let length =
            |key| map.count(key)?.filter(|&n| n > 0).ok_or_else(|| map.invalid(key, "a positive whole number"));
        let size = DVec2::new(length("tilewidth")?.into(), length("tileheight")?.into());
        let orientation = map.choice(
            "orientation",
            &[
                ("orthogonal", Orientation::Orthogonal),
                ("isometric", Orientation::Isometric),
                ("staggered", Orientation::Staggered),
                ("hexagonal", Orientation::Hexagonal),
                ("oblique", Orientation::Oblique),
            ],
        )?;
        let square = Self {
            orientation,
            tile_size: size,
            objects: DAffine2::IDENTITY,
            layout: Layout::Orthogonal,
            cell_size: size,
            origin: DVec2::ZERO,
            bounds: size,
            footprint: Figure { shape: Shape::cuboid(size.as_vec2()), map: DAffine2::from_translation(size / 2.0) },
        };
        match orientation {
            Orientation::Orthogonal => Ok(square),
            Orientation::Isometric => {
                let top = DVec2::X * (f64::from(map.count("height")?.unwrap_or(0)) * size.x / 2.0).floor();
                Ok(Self {
                    objects: isometric(size, top),
                    layout: Layout::Isometric,
                    cell_size: size / 2.0,
                    origin: top - DVec2::X * size.x / 2.0,
                    footprint: hexagon(size, size / 2.0),
                    ..square
                })
            }
            Orientation::Staggered => square.staggered(map, 0),
            Orientation::Hexagonal => square.staggered(map, map.count("hexsidelength")?.unwrap_or(0)),
            Orientation::Oblique => square.skewed(map.pair("skewx", "skewy", DVec2::ZERO)?),
        }
    }

    /// Whether the tiles lie on no grid that a terrain can have.
    pub fn is_skewed(&self) -> bool {
        self.orientation == Orientation::Oblique
    }

    fn staggered(self, map: &Node, side: u32) -> Result<Self> {
        let columns_shift = map.choice("staggeraxis", &[("y", false), ("x", true)])?;
        let even_shift = map.choice("staggerindex", &[("odd", false), ("even", true)])?;
        let layout = match (columns_shift, even_shift) {
            (false, false) => Layout::OddRows,
            (false, true) => Layout::EvenRows,
            (true, false) => Layout::OddColumns,
            (true, true) => Layout::EvenColumns,
        };
        let side = f64::from(side) * if columns_shift { DVec2::X } else { DVec2::Y };
        // The editor works in whole pixels, so an odd size loses one.
        let slant = ((self.tile_size - side) / 2.0).trunc();
        let (cell_size, bounds) = (slant + side, 2.0 * slant + side);
        if cell_size.min_element() <= 0.0 {
            return Err(map.error(format!("staggered tiles must be at least 2 by 2, got {}", self.tile_size)));
        }
        Ok(Self { layout, cell_size, bounds, footprint: hexagon(bounds, slant), ..self })
    }

    fn skewed(self, skew: DVec2) -> Result<Self> {
        if skew == DVec2::ZERO {
            return Ok(Self { orientation: Orientation::Orthogonal, ..self });
        }
        let size = self.tile_size;
        let shear = DMat2::from_cols(DVec2::new(1.0, skew.y / size.x), DVec2::new(skew.x / size.y, 1.0));
        // A picture stands on the bottom left corner of its parallelogram, so the cell is taken to be above that.
        let origin = DVec2::X * skew.x;
        let map = DAffine2::from_mat2_translation(shear, shear * size / 2.0 - origin);
        Ok(Self { objects: DAffine2::from_mat2(shear), origin, footprint: Figure { map, ..self.footprint }, ..self })
    }
}

/// A box with its corners cut off by `slant`: a hexagon, or a diamond where that is half the box.
fn hexagon(size: DVec2, slant: DVec2) -> Figure {
    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].into_iter().flat_map(|corner| {
        let inward = (1.0 - 2.0 * corner) * slant;
        [corner * size + inward * DVec2::X, corner * size + inward * DVec2::Y]
    });
    Figure { shape: Shape::convex(corners.map(|corner| corner.as_vec2())), map: DAffine2::IDENTITY }
}
