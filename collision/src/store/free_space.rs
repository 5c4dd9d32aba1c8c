//! Where plain bodies are known to be clear of terrain and sleepers, so that they need not look in every step.
//!
//! This is a cache: a step gives the same bits without it.

use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Vector, VectorOps};

/// Changes past this many are merged, since every awake body is tested against each.
const MOST_CHANGES: usize = 4;

/// They only save time, which in WebAssembly is not worth the bytes.
pub(crate) const HAS_CORRIDORS: bool = !cfg!(target_family = "wasm");
/// How far a position in a corridor may be from its line on any axis, as a share of its length on the longest.
pub(crate) const CORRIDOR_WIDTH: f32 = 1.0 / 2048.0;

/// Which of the positions in a body's room count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Course {
    /// All of them. It may be given a corridor next.
    Open,
    /// Those along a diagonal, which has a bit here for each axis that it runs against.
    Corridor(u8),
    /// All of them. It has turned out of a corridor or lost one, and is given no other until it is teleported or changed.
    Winding,
}

#[derive(Clone, Copy)]
pub(crate) struct FreeSpace<D: Dim> {
    /// The positions at which the body has nothing within reach.
    pub room: Aabb<D>,
    /// Its collider's layer and mask.
    pub filter: (u32, u32),
    /// How many steps ahead to look next time. Zero while it is touching something.
    pub lookahead: u8,
    pub course: Course,
}

impl<D: Dim> FreeSpace<D> {
    /// Whether a straight move stays within it.
    #[inline(always)]
    pub fn holds(&self, from: D::Vector, to: D::Vector) -> bool {
        self.room.holds(from, to) & self.is_in_line(from) & self.is_in_line(to)
    }

    /// False only if it is a corridor, and a point is beside that.
    #[inline(always)]
    fn is_in_line(&self, point: D::Vector) -> bool {
        let (Course::Corridor(against), true) = (self.course, HAS_CORRIDORS) else { return true };
        let (size, arm) = (self.room.size(), point - self.room.center());
        let arm = D::Vector::from_fn(|axis| f32::from_bits(arm[axis].to_bits() ^ u32::from(against >> axis) << 31));
        (arm - size * (arm.dot(size) / size.dot(size))).within(CORRIDOR_WIDTH * size.largest())
    }

    /// Empties a corridor that does not hold a move, and notes if the move turns out of it. Says whether the body has
    /// kept to a corridor.
    #[inline(always)]
    pub fn leave_corridor(&mut self, from: D::Vector, delta: D::Vector) -> bool {
        if !(HAS_CORRIDORS && matches!(self.course, Course::Corridor(_))) {
            return false;
        }
        let has_turned = self.holds(from, from) && !self.is_in_line(from + delta);
        (self.room, self.course) = (Aabb::empty(), if has_turned { Course::Winding } else { self.course });
        !has_turned
    }

    pub fn set_corridor(&mut self, from: D::Vector, motion: D::Vector) {
        let against = (0..D::N).fold(0, |bits, axis| bits | u8::from(motion[axis] < 0.0) << axis);
        (self.room, self.course) = (Aabb::point(from).swept(motion), Course::Corridor(against));
    }
}

impl<D: Dim> Default for FreeSpace<D> {
    fn default() -> Self {
        Self { room: Aabb::empty(), filter: (0, 0), lookahead: 32, course: Course::Open }
    }
}

#[derive(Default)]
pub(crate) struct FreeSpaceCache<D: Dim> {
    /// By body.
    pub all: Vec<FreeSpace<D>>,
    /// Whether any has room.
    pub any: bool,
    /// Where the scenery has changed since the last step.
    pub changes: Vec<Aabb<D>>,
    /// How many times the scenery has changed.
    pub edition: u64,
}

impl<D: Dim> Clone for FreeSpaceCache<D> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<D: Dim> FreeSpaceCache<D> {
    #[inline]
    pub fn forget(&mut self, body: u32) {
        if let Some(free_space) = self.all.get_mut(body as usize) {
            *free_space = FreeSpace::default();
        }
    }

    /// For a body that now reaches so much farther.
    #[inline]
    pub fn shrink(&mut self, body: u32, growth: f32) {
        match self.all.get_mut(body as usize) {
            Some(FreeSpace { course: Course::Corridor(_), .. }) => self.forget(body),
            // Rounding must not swallow a slow turn.
            Some(FreeSpace { room, .. }) if room.min[0] <= room.max[0] => {
                *room = room.grown(-growth - ROUNDING * room.max.max(-room.min).largest());
            }
            _ => {}
        }
    }

    /// A shot that is fired again may fly straight this time.
    #[inline]
    pub fn note_teleport(&mut self, body: u32) {
        if HAS_CORRIDORS
            && let Some(FreeSpace { course: course @ Course::Winding, .. }) = self.all.get_mut(body as usize)
        {
            *course = Course::Open;
        }
    }

    pub fn forget_all(&mut self) {
        self.changes.clear();
        self.forget_near(Aabb::everywhere());
    }

    pub fn forget_near(&mut self, region: Aabb<D>) {
        self.edition += 1;
        match self.changes.get_mut(MOST_CHANGES - 1) {
            Some(last) => *last = last.union(region),
            None => self.changes.push(region),
        }
    }
}
