//! The largest jobs that this crate takes on. Past one, a call is refused at once.

/// The most bytes of a model, together with the files that it refers to.
pub const FILE_BYTES: usize = 1 << 30;
/// The most triangles of a mesh, or of a model with every instance counted.
pub const TRIANGLES: usize = jostle::limits::MESH_VERTICES;
/// The most vertices and indices that a file lists, used or not, with a vertex counted again for each morph target
/// and skin that moves it.
pub const VALUES: usize = 1 << 25;
/// The most corners of a concave face.
pub const FACE_CORNERS: usize = 1 << 12;
/// The deepest chain of nodes, or of parent models.
pub const NESTING: usize = 512;
/// The most memory that the FBX parser takes for its result, and again for scratch, in bytes.
pub const FBX_MEMORY: usize = 1 << 30;
/// The finest grid of a decomposition, in voxels along the longest side.
pub const RESOLUTION: u32 = 256;
/// The most voxels under the bounds of the triangles in a decomposition, summed over the triangles.
pub const DECOMPOSITION_VOXELS: u64 = 1 << 23;
