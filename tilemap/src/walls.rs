//! A tilemap stood up in a 3D world.

use std::collections::HashMap;

use jostle::glam::{IVec2, IVec3, Vec2, Vec3};
use jostle::{Dim2, Dim3, Error, Kind, KindId, Part, Result, Shape, ShapeView, Terrain, TerrainId, World2, World3};
use serde::{Deserialize, Serialize};

use crate::Tilemap;
use crate::geometry::corners;
use crate::kinds::{self, Checked, Draft};

/// A copy of a tilemap in a 3D world, with each tile's shapes drawn up from y = 0 to a height.
///
/// The map's x stays x and its y becomes z, so tile `[x, y]` is cell `[x, 0, y]`.
/// [`Tile::from_user_data`](crate::Tile::from_user_data) gives the tile of a contact or a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Walls {
    source: Tilemap,
    terrain: TerrainId,
}

impl Walls {
    /// Copies a tilemap of the world `flat` into `world`. A refusal leaves `world` as it was.
    pub fn new(world: &mut World3, flat: &World2, source: Tilemap, height: f32) -> Result<Self> {
        let map = source.read(flat)?;
        if !(height > 0.0 && height.is_finite()) {
            return Err(Error::invalid("the walls' height", "finite and positive", height));
        }
        crate::collision::all_or_nothing(world, |world| {
            let id = world.insert_terrain(lift(map.cell_size(), height))?;
            let mut walls = world.terrain_mut(id)?;
            walls.set_origin(lift(map.origin(), 0.0))?;
            let (changes, copies) = copy_kinds(map, &walls, map.cells().map(|(_, kind)| kind))?;
            changes.apply(&mut walls)?;
            map.cells().try_for_each(|(cell, kind)| walls.set(lift_cell(cell), copies[&kind]))?;
            Ok(Self { source, terrain: id })
        })
    }

    /// The 3D terrain, to move, switch off or remove.
    pub fn terrain(self) -> TerrainId {
        self.terrain
    }

    /// Copies a box of tiles again, with their rules as they are now. Corners are inclusive, in either order.
    pub fn refresh(
        self,
        world: &mut World3,
        flat: &World2,
        from: impl Into<IVec2>,
        to: impl Into<IVec2>,
    ) -> Result<()> {
        let (map, from, to) = (self.source.read(flat)?, from.into(), to.into());
        let used = kinds::region(from, to)?.filter_map(|cell| map.get(cell));
        let mut walls = world.terrain_mut(self.terrain)?;
        let (changes, copies) = copy_kinds(map, &walls, used)?;
        changes.apply(&mut walls)?;
        walls.load(lift_cell(from), lift_cell(to), |cell| map.get([cell.x, cell.z]).map(|kind| copies[&kind]))
    }
}

fn lift(point: Vec2, y: f32) -> Vec3 {
    Vec3::new(point.x, y, point.y)
}

fn lift_cell(cell: IVec2) -> IVec3 {
    IVec3::new(cell.x, 0, cell.y)
}

/// Finds or adds a 3D kind for each 2D one. Old copies are left alone, since cells elsewhere may have them.
fn copy_kinds(
    map: &Terrain<Dim2>,
    walls: &Terrain<Dim3>,
    used: impl Iterator<Item = KindId>,
) -> Result<(Checked<Dim3>, HashMap<KindId, KindId>)> {
    let mut draft = Draft::new(walls);
    let mut copies = HashMap::new();
    for id in used {
        if copies.contains_key(&id) {
            continue;
        }
        let flat = map.kind(id)?;
        let mut kind = Kind::default().named(&flat.name).user_data(flat.user_data);
        kind.parts = flat.parts.iter().flat_map(extrude).collect();
        let known = draft.find(kind.user_data, |other| *other == kind).map(|(id, _)| id);
        copies.insert(id, known.map_or_else(|| draft.add(kind), Ok)?);
    }
    Ok((draft.finish(), copies))
}

fn extrude(flat: &Part<Dim2>) -> impl Iterator<Item = Part<Dim3>> {
    let ends = |points: &[Vec2]| -> Vec<_> { points.iter().flat_map(|&p| [lift(p, -0.5), lift(p, 0.5)]).collect() };
    let prism = |points: &[Vec2]| Shape::convex(ends(points));
    let shapes = match flat.shape.view() {
        ShapeView::Cuboid { size } => vec![Shape::cuboid(lift(size, 1.0))],
        ShapeView::Ball { radius } => vec![Shape::cylinder(radius, 1.0)],
        ShapeView::Polygon { .. } => flat.shape.convex_parts().map(prism).collect(),
        ShapeView::Polyline { points } => {
            let quads = (0..points.len() as u32 - 1).map(|segment| 2 * segment);
            vec![Shape::mesh(ends(points), quads.flat_map(|i| [[i, i + 1, i + 2], [i + 1, i + 3, i + 2]]))]
        }
        _ => vec![prism(&corners(&flat.shape).iter().map(|corner| corner.as_vec2()).collect::<Vec<_>>())],
    };
    shapes.into_iter().map(|shape| {
        let mut part = Part::solid().shape(shape, lift(flat.offset, 0.5)).layer(flat.layer).mask(flat.mask);
        part.response = flat.response;
        part.query_only = flat.query_only;
        part.one_way = flat.one_way.map(|facing| lift(facing, 0.0));
        part
    })
}
