//! Finding the free space along the line of a body that nothing pushes, such as a shot.
//!
//! A box round a fast one's next moves is mostly beside its way, and is seldom free for long.

use super::look_ahead::{LOOKAHEAD, Outline, Scenery};
use crate::base::{Aabb, Dim, Vector, VectorOps, limits};
use crate::store::{CORRIDOR_WIDTH, FreeSpace};

impl<D: Dim> Scenery<'_, D> {
    /// Gives a body a corridor for as many moves like its next as are clear, unless not even that one is.
    #[inline(never)]
    pub(super) fn find_corridor(
        &self,
        outline: &Outline<D>,
        from: D::Vector,
        delta: D::Vector,
        free_space: &mut FreeSpace<D>,
    ) -> bool {
        let (motion, masks) = (delta * f32::from(LOOKAHEAD), self.settings.masks);
        let positions = Aabb::<D>::point(from).swept(motion);
        if positions.max.max(-positions.min).largest() > limits::COORDINATE {
            return false;
        }
        let rounding = 4.0 * self.settings.tolerance_in(&outline.reach(positions, &self.settings));
        let start = outline.bounds.moved(from).grown(CORRIDOR_WIDTH * motion.max_abs() + rounding);
        let (meets, mut share) = (|layer, mask| masks.pair(outline.filter, (layer, mask)), 1.0);
        for terrain in self.terrains.near(&start.swept(motion)).map(|index| &self.terrains[index]) {
            if masks.pair(outline.filter, terrain.filter()) && terrain.extent().overlaps(&start.swept(motion * share)) {
                share *= terrain.clear_share(&start, motion * share);
            }
        }
        let share = self.sleepers.clear_share(&start, motion, share, self.proxies, meets);
        if share * f32::from(LOOKAHEAD) < 1.0 {
            return false;
        }
        free_space.set_corridor(from, motion * share);
        // Where something ends it, the next look need go no farther than a move.
        free_space.lookahead = if share < 1.0 { 1 } else { LOOKAHEAD };
        true
    }
}
