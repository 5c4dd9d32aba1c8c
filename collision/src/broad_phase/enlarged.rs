//! Looking again for the neighbours of bodies that correction has pushed past their margin.

use std::ops::ControlFlow;

use super::pair::{pair_of, up_to};
use super::proxies::Proxies;
use super::{BroadPhase, pair_budget};
use crate::base::threads::Shared;
use crate::base::{Aabb, Bits, Dim, Vector, Wide, min};
use crate::scene::Scene;
use crate::spatial::{Grid, MOST_NEIGHBOURS, Mixing};

/// The proxies whose boxes have grown since the grid was built.
#[derive(Default)]
pub(crate) struct EnlargedProxies<D: Dim> {
    proxies: Vec<u32>,
    /// Their boxes now, and before the latest growth.
    boxes: Vec<Aabb<D>>,
    before: Vec<Aabb<D>>,
    members: Bits,
    grid: Grid<D>,
    escaping: Shared<Vec<u32>>,
}

impl<D: Dim> EnlargedProxies<D> {
    pub fn clear(&mut self) {
        self.proxies.clear();
        self.members.clear();
    }
}

impl<D: Dim> BroadPhase<D> {
    /// Lists the solver bodies that have been pushed past their margins.
    pub fn find_escaped(&mut self, shifts: &[D::Vector], escaped: &mut Vec<u32>) {
        escaped.clear();
        let margins = &self.listed.margins;
        self.enlarged.escaping.run(shifts.len(), escaped, |stretch, escaped| {
            let groups = shifts[stretch.clone()].chunks(64).zip(margins[stretch.clone()].chunks(64));
            for ((shifts, margins), first) in groups.zip((stretch.start as u32..).step_by(64)) {
                let past = Wide::<D>::longer_than(shifts, margins);
                if past != 0 {
                    escaped.extend(Bits::slots_of(0, past).map(|index| first + index));
                }
            }
        });
    }

    /// Gives some of those more margin, and replaces the pairs with the new ones that they can now reach.
    pub fn enlarge(&mut self, scene: &Scene<D>, shifts: &[D::Vector], escaped: &[u32]) {
        self.grow_boxes(scene, shifts, escaped);
        self.find_new_pairs(scene, escaped.len());
    }

    fn grow_boxes(&mut self, scene: &Scene<D>, shifts: &[D::Vector], escaped: &[u32]) {
        let has_followers = self.listed.has_followers();
        let Self { listed: Proxies { proxies, colliders, boxes, margins, widened, .. }, enlarged, thinning, .. } = self;
        // A crowded proxy has missed most of its pairs already, and looks for no more.
        let mut enlarge = |proxy: u32| {
            if !enlarged.members.contains(proxy) && !thinning.crowded.contains(proxy) {
                enlarged.members.set(proxy, true);
                enlarged.proxies.push(proxy);
            }
        };
        for &solver_body in escaped {
            let (body, shift) = (proxies[solver_body as usize].tag.body, shifts[solver_body as usize].length());
            margins[solver_body as usize] = shift + min(shift, scene.motions[body as usize].min_extent);
            widened.set(solver_body, true);
            enlarge(solver_body);
            if has_followers {
                let proxy_of = |collider| colliders.binary_search(&collider).ok();
                scene.chain(body).filter_map(proxy_of).for_each(|proxy| enlarge(proxy as u32));
            }
        }
        enlarged.before.clear();
        enlarged.boxes.clear();
        for &index in &enlarged.proxies {
            let (proxy, own) = (&proxies[index as usize], &mut boxes[index as usize]);
            enlarged.before.push(*own);
            if escaped.binary_search(&proxy.solver_body).is_ok() {
                let bounds = proxy.core.grown(proxy.radius + margins[proxy.solver_body as usize]);
                *own = own.union(bounds.grown(scene.settings.tolerance_in(&bounds)));
            }
            enlarged.boxes.push(*own);
        }
    }

    fn find_new_pairs(&mut self, scene: &Scene<D>, escaped: usize) {
        let room = pair_budget(self.listed.proxies.len()).saturating_sub(self.pair_count);
        let may_overflow = self.is_overcrowded || MOST_NEIGHBOURS * escaped > room;
        if may_overflow
            || !self.neighbours.is_in_use()
            || self.search_round_enlarged(scene, usize::MAX, room).is_break()
        {
            // Which pairs a search leaves out depends on its grid, and must not depend on whether there was a list.
            self.neighbours.hand_over(&mut self.search, &self.listed, scene.settings.masks);
            let _ = self.search_round_enlarged(scene, if may_overflow { MOST_NEIGHBOURS } else { usize::MAX }, room);
        }
        self.pairs.sort_unstable();
        self.drop_ignored(scene);
        self.pair_count += self.pairs.len();
        self.shapes.extend(scene, &self.listed, &self.pairs);
    }

    /// It stops once it has more pairs than there is room for.
    #[inline(never)]
    fn search_round_enlarged(&mut self, scene: &Scene<D>, longest_run: usize, room: usize) -> ControlFlow<()> {
        let Self { listed: Proxies { proxies, boxes, .. }, pairs, search, neighbours, enlarged, .. } = self;
        pairs.clear();
        let mut add = |a: u32, b: u32| {
            if proxies[a as usize].tag.pairs_with(&proxies[b as usize].tag, scene.settings.masks) {
                pairs.push(pair_of(a, b));
            }
            up_to(room, pairs)
        };
        let mut flow = ControlFlow::Continue(());
        for ((&proxy, now), before) in enlarged.proxies.iter().zip(&enlarged.boxes).zip(&enlarged.before) {
            if now != before && flow.is_continue() {
                neighbours.each(&search.grid, now, longest_run, |other| {
                    if !enlarged.members.contains(other) && !boxes[other as usize].overlaps(before) {
                        flow = add(proxy, other);
                    }
                });
            }
        }
        enlarged
            .grid
            .rebuild(&enlarged.boxes, Some(&|index| Mixing::aloof_if(enlarged.boxes[index] == enlarged.before[index])));
        enlarged.grid.all_pairs(longest_run, &mut |a, b| {
            let [a, b] = [a as usize, b as usize];
            if enlarged.before[a].overlaps(&enlarged.before[b]) {
                ControlFlow::Continue(())
            } else {
                add(enlarged.proxies[a], enlarged.proxies[b])
            }
        })?;
        flow
    }
}
