//! What things are, as bits. The world's masks are directional: only a side whose own mask sees the other is moved
//! and told.

/// Solid blocks on the grid.
pub const BLOCK: u32 = 1;
/// Blocks placed off the grid.
pub const FREE_BLOCK: u32 = 1 << 1;
/// The shapes by which free blocks are aimed at.
pub const FREE_OUTLINE: u32 = 1 << 2;
pub const WATER: u32 = 1 << 3;
pub const PLAYER: u32 = 1 << 4;
/// Cows and dragons.
pub const ANIMAL: u32 = 1 << 5;
pub const MONSTER: u32 = 1 << 6;
pub const PHANTOM: u32 = 1 << 7;
pub const GRAB: u32 = 1 << 8;
pub const SWORD: u32 = 1 << 9;
pub const WAVE: u32 = 1 << 10;
pub const SHOCKWAVE: u32 = 1 << 11;
pub const MOON: u32 = 1 << 12;

/// What can be stood on.
pub const WALLS: u32 = BLOCK | FREE_BLOCK;
/// What walls stop, and so what a block cannot be placed in.
pub const WALKERS: u32 = PLAYER | ANIMAL | MONSTER;
pub const MOBS: u32 = ANIMAL | MONSTER | PHANTOM;
/// The mask of something that others hear, and that hears nothing itself.
pub const NOTHING: u32 = 0;
