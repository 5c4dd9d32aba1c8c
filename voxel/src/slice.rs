//! One layer of blocks as 2D terrain.

use jostle::glam::{IVec2, IVec3, Vec2, Vec3};
use jostle::{Dim2, Dim3, Kind, Part, ShapeView, TerrainId, World2, World3};

use crate::grid::chunk::cell_count;
use crate::{Result, Voxels};

/// A layer of cells, one thick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plane {
    /// The cells with this x. The 2D axes are z and y.
    X(i32),
    /// The cells with this y, as a floor plan. The 2D axes are x and z.
    Y(i32),
    /// The cells with this z, as a side view. The 2D axes are x and y.
    Z(i32),
}

impl Plane {
    /// The 3D cell behind a 2D one.
    pub fn cell(self, cell: impl Into<IVec2>) -> IVec3 {
        let cell = cell.into();
        match self {
            Self::X(x) => IVec3::new(x, cell.y, cell.x),
            Self::Y(y) => IVec3::new(cell.x, y, cell.y),
            Self::Z(z) => cell.extend(z),
        }
    }

    /// A vector's two components in the plane, and the one across it.
    fn split(self, vector: Vec3) -> (Vec2, f32) {
        let Vec3 { x, y, z } = vector;
        match self {
            Self::X(_) => (Vec2::new(z, y), x),
            Self::Y(_) => (Vec2::new(x, z), y),
            Self::Z(_) => (Vec2::new(x, y), z),
        }
    }

    /// What a cut through the middle of the cell shows of a kind.
    fn cut(self, kind: &Kind<Dim3>) -> Kind<Dim2> {
        let mut flat = Kind::default().named(&kind.name).user_data(kind.user_data);
        flat.parts.extend(kind.parts.iter().filter_map(|part| {
            let ShapeView::Cuboid { size } = part.shape.view() else { return None };
            let ((size, thickness), (centre, depth)) = (self.split(size), self.split(part.offset));
            let mut cut = Part::solid().cuboid(centre - size / 2.0, centre + size / 2.0);
            (cut.response, cut.query_only) = (part.response, part.query_only);
            ((depth - 0.5).abs() <= thickness / 2.0).then(|| cut.layer(part.layer).mask(part.mask))
        }));
        flat
    }
}

/// A handle to a copy of one layer of blocks in a 2D world. Each block has the shape of a cut through its middle, and
/// keeps its name and user data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    voxels: Voxels,
    plane: Plane,
    terrain: TerrainId,
}

impl Slice {
    /// Adds an empty terrain to `flat`, with the blocks' size and origin. [`Slice::refresh`] copies cells into it.
    pub fn new(world: &World3, voxels: Voxels, plane: Plane, flat: &mut World2) -> Result<Self> {
        let source = voxels.table(world)?.terrain;
        let terrain = flat.insert_terrain(plane.split(source.cell_size()).0)?;
        flat.terrain_mut(terrain)?.set_origin(plane.split(source.origin()).0)?;
        Ok(Self { voxels, plane, terrain })
    }

    /// The handle to a terrain that [`Slice::new`] made from these blocks, say after restoring a snapshot.
    pub fn from_terrain(voxels: Voxels, plane: Plane, terrain: TerrainId) -> Self {
        Self { voxels, plane, terrain }
    }

    /// The 2D terrain.
    pub fn terrain(self) -> TerrainId {
        self.terrain
    }

    /// Copies a rectangle of 2D cells. Corners are inclusive, in either order. After an edit beside a fence or a
    /// pane, take in its cell too.
    pub fn refresh(
        self,
        world: &World3,
        flat: &mut World2,
        from: impl Into<IVec2>,
        to: impl Into<IVec2>,
    ) -> Result<()> {
        let source = self.voxels.table(world)?.terrain;
        let (from, to) = (from.into(), to.into());
        cell_count(self.plane.cell(from.min(to)), self.plane.cell(from.max(to)))?;
        let mut copy = flat.terrain_mut(self.terrain)?;
        // A kind has the same id on both sides, so only those registered since the last refresh are missing.
        let known = copy.kinds().len();
        for (_, kind) in source.kinds().skip(known) {
            copy.add_kind(self.plane.cut(kind))?;
        }
        Ok(copy.load(from, to, |cell| source.get(self.plane.cell(cell)))?)
    }
}
