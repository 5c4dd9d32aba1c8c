//! The largest levels that the readers take on. Past one, the file is refused at once.

/// The most bytes in a level and the files that it refers to, together.
pub const FILE_BYTES: usize = 1 << 27;
/// The most files that a level refers to.
pub const FILES: usize = 1 << 14;
/// The deepest nesting of XML elements, or of JSON arrays and objects.
pub const NESTING: usize = 64;
/// The most XML elements or JSON objects in all files together. Cells are not counted.
pub const ELEMENTS: usize = 1 << 20;
/// The most JSON values in all files together, cells included. An XML attribute counts as four.
pub const VALUES: usize = 3 << 23;
/// The most cells, empty or not, in all layers together, with each layer or chunk rounded up to 16 by 16. No layer is
/// decompressed past the four bytes that each of its cells takes.
pub const CELLS: usize = 1 << 24;
/// The most corners in all shapes together, counting a tile's once for each layer, flip and object that has it.
/// A polygon of n corners counts a further n * n / 64, for the work of splitting it, and a polyline counts four times.
pub const CORNERS: usize = 1 << 22;
/// The most bytes of names and properties that objects and layers take over from templates, tiles and groups.
pub const INHERITED_BYTES: usize = 1 << 27;
