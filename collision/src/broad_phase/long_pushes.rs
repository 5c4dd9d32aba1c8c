//! A loaded body that correction pushed past its usual margin starts the next step with a margin as long as that push.
//!
//! A fast, packed crowd is pushed back by its whole move in every step. Each body would have to look for its neighbours
//! again, which costs several times what a wider first look does.

use super::proxies::Proxies;
use crate::base::{Bits, Dim, Vector, max};
use crate::store::Motion;

/// The unit of [`Motion::long_push`], in the body's smallest extents. A margin is at most 255 of them.
const UNIT: f32 = 1.0 / 200.0;
/// How much longer than that push the margin is.
const SPARE: f32 = 1.1;

impl<D: Dim> Proxies<D> {
    /// Widens the margins of the bodies that remember a push.
    #[inline(never)]
    pub(super) fn recall_long_pushes(&mut self, motions: &[Motion<D>]) {
        for ((proxy, own), margin) in self.proxies.iter().zip(&mut self.boxes).zip(&mut self.margins) {
            let motion = &motions[proxy.tag.body as usize];
            if motion.long_push > 0 {
                let more = max(f32::from(motion.long_push) * UNIT * motion.min_extent - *margin, 0.0);
                (*own, *margin) = (own.grown(more), *margin + more);
                self.widened.set(proxy.solver_body, true);
            }
        }
    }

    /// Leaves each body whose margin was widened with its push, if the usual margin would not have held that. Only a
    /// `loaded` one is likely to be pushed as far again.
    #[inline(never)]
    pub fn store_long_pushes(&self, shifts: &[D::Vector], loaded: &Bits, motions: &mut [Motion<D>], dt: f32) {
        for solver_body in self.widened.iter() {
            let motion = &mut motions[self.proxies[solver_body as usize].tag.body as usize];
            let push = shifts[solver_body as usize].length();
            let is_long = push > motion.margin(dt) && loaded.contains(solver_body);
            motion.set_long_push(if is_long { (push * (SPARE / UNIT) / motion.min_extent + 1.0) as u8 } else { 0 });
        }
    }
}
