//! Sets of numbers that can be joined. Each member's parent is lower than it, so the lowest is the root.

/// It is kept for its memory.
#[derive(Default)]
pub(super) struct UnionFind(Vec<u32>);

impl UnionFind {
    /// Puts each number below a count in a set of its own.
    #[inline(never)]
    pub fn reset(&mut self, count: usize) -> Sets<'_> {
        self.0.clear();
        self.0.extend(0..count as u32);
        Sets { parents: &mut self.0 }
    }
}

pub(super) struct Sets<'a> {
    parents: &'a mut [u32],
}

impl Sets<'_> {
    #[inline(always)]
    pub fn parent(&self, member: u32) -> Option<u32> {
        Some(self.parents[member as usize]).filter(|&parent| parent != member)
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn root(&mut self, mut member: u32) -> u32 {
        loop {
            // How far the root is, is a coin toss, so the first two hops are made with no branch.
            let above = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = above;
            if self.parents[above as usize] == above {
                return above;
            }
            member = above;
        }
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn join(&mut self, a: u32, b: u32) {
        // Most often the higher of their parents is a root, and can go straight under the lower.
        let (of_a, of_b) = (self.parents[a as usize], self.parents[b as usize]);
        let (low, high) = (of_a.min(of_b), of_a.max(of_b));
        if self.parents[high as usize] == high {
            [high, a, b].into_iter().for_each(|member| self.parents[member as usize] = low);
            return;
        }
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
