//! Sets of numbers that can be joined. The lowest member of each is its root.

#[derive(Default)]
pub(super) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Puts each number below a count in a set of its own.
    #[inline(never)]
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn root(&mut self, mut member: u32) -> u32 {
        let parents = &mut self.parents[..];
        loop {
            // How far the root is, is a coin toss, so the first two hops are made with no branch.
            let above = parents[parents[member as usize] as usize];
            parents[member as usize] = above;
            if parents[above as usize] == above {
                return above;
            }
            member = above;
        }
    }

    #[inline(always)]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
