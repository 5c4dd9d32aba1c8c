//! The largest jobs that the engine takes on. Past one, a call is refused at once.

/// The largest magnitude of a coordinate or a size, in world units. A body that travels this far stops there.
pub const COORDINATE: f32 = 1e9;
/// The largest magnitude of a velocity's component, in world units a second.
pub const SPEED: f32 = 1e12;
/// The largest magnitude of a cell coordinate: past it, f32 cannot tell neighbours apart.
pub const CELL_COORDINATE: i32 = 1 << 24;
/// The most cells that one call fills, loads or unloads.
pub const CELLS_AT_ONCE: u64 = 1 << 26;
/// The most chunks, of 64² or 16³ cells, that one call fills or loads a part of.
pub const CHUNKS_AT_ONCE: u64 = 1 << 16;
/// The most cells of one terrain under the bounds of a query's shape, or of a collider that can meet them. Chunks with
/// nothing in them do not count. For a collider, it is the step that is refused.
pub const CELLS_UNDER_SHAPE: u64 = 1 << 20;
/// The same, for a terrain whose origin is over 2^23 cells from zero. There, rounding alone covers many cells.
pub const BLURRED_CELLS: u64 = 1 << 12;
/// The most cells, triangles and colliders that one move of a body passes close by. It stops there.
pub const OBSTACLES_ON_PATH: usize = 1 << 18;
/// The most bytes that the cells of a world's terrains take. An edit that may take more is refused.
pub const TERRAIN_BYTES: u64 = 1 << 30;
/// The farthest that a cell's shape sticks out of it, in cells.
pub const CELL_OVERHANG: i32 = 32;
/// The most kinds in one terrain.
pub const KINDS: usize = 65_000;
/// The most points given for a convex hull.
pub const CONVEX_VERTICES: usize = 1 << 16;
/// The most corners of a concave polygon.
pub const POLYGON_VERTICES: usize = 1 << 12;
/// The most vertices, and the most triangles, of a mesh or polyline.
pub const MESH_VERTICES: usize = 1 << 22;
/// The most samples of a heightfield.
pub const HEIGHTFIELD_SAMPLES: usize = 4097 * 4097;
/// The largest snapshot, in bytes.
pub const SNAPSHOT_BYTES: usize = 1 << 30;
