//! Moving the plain bodies that have nothing in their way, which is most of them.

use super::look_ahead::Scenery;
use super::{Step, either};
use crate::base::threads::over_parts;
use crate::base::{Bits, Dim, inlined, prefetch};
use crate::geometry::ones;
use crate::scene::Scene;
use crate::store::{FreeSpace, Motion};

/// A thread takes this many groups of 64 bodies at a time.
const PART: usize = 256;

/// Of 64 bodies, those that moved and those that need more than this.
#[derive(Clone, Copy, Default)]
pub(super) struct Integrated {
    moved: u64,
    left: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    Fixed,
    Dynamic,
}

impl<D: Dim> Scenery<'_, D> {
    /// Moves the members among 64 bodies, and adds to the bits of their layers and masks.
    #[inline(always)]
    fn integrate(
        &self,
        members: u64,
        motions: &mut [Motion<D>],
        free_spaces: &mut [FreeSpace<D>],
        filters: &mut (u32, u32),
    ) -> Integrated {
        let (dt, free_spaces) = (self.dt, &mut free_spaces[..motions.len()]);
        let has_walls = self.walls.is_some() || !self.terrain_paths.is_empty();
        // Which bodies have room is a coin toss, so each loop takes only those that it has work for.
        let (mut ready, mut unsure, mut clear, mut still, mut bits) = (0, 0, 0, 0, 0);
        for body in ones(members) {
            let motion @ &Motion { position, velocity, .. } = &motions[body];
            ready |=
                u64::from(motion.is_plain() && free_spaces[body].holds(position, position + velocity * dt)) << body;
        }
        for body in ones(members & !ready) {
            // One that is touching something has no need to look.
            unsure |= u64::from(motions[body].is_plain() & (free_spaces[body].lookahead > 0)) << body;
            self.proxies.get(motions[body].first as usize).into_iter().for_each(prefetch);
        }
        let mut advance = inlined(
            #[cfg_attr(target_family = "wasm", inline(never))]
            #[cfg_attr(not(target_family = "wasm"), inline(always))]
            |mut bodies: u64, motions: &mut [Motion<D>], free_spaces: &[FreeSpace<D>]| {
                for body in ones(if has_walls { bodies } else { 0 }) {
                    bodies ^= u64::from(self.meets_wall(&motions[body])) << body;
                }
                for body in ones(bodies) {
                    let (motion, (layer, mask)) = (&mut motions[body], free_spaces[body].filter);
                    let to = motion.position + motion.velocity * dt;
                    still |= u64::from(to == motion.position) << body;
                    (motion.position, motion.slid) = (to, motion.velocity);
                    bits |= u64::from(mask) << 32 | u64::from(layer);
                }
                clear |= bodies;
            },
        );
        // Those with room go first, which gives the others' proxies time to arrive.
        advance(ready, motions, free_spaces);
        let mut found_room = 0;
        for body in ones(unsure) {
            found_room |= u64::from(self.look(&motions[body], &mut free_spaces[body])) << body;
        }
        advance(found_room, motions, free_spaces);
        *filters = either(*filters, (bits as u32, (bits >> 32) as u32));
        Integrated { moved: clear & !still, left: members & !clear }
    }
}

impl<D: Dim> Step<D> {
    /// Lists the bodies that it could not move in `travellers`.
    pub(super) fn integrate(&mut self, scene: &mut Scene<D>, group: Group, travellers: &mut Vec<u32>) {
        let Scene { motions, proxies, sleepers, terrains, walls, settings, moved, free_spaces, terrain_paths, .. } =
            scene;
        let members = if group == Group::Dynamic { &scene.dynamic } else { &scene.awake_fixed };
        let walls = walls.tree().filter(|tree| group == Group::Dynamic && !tree.is_empty());
        let (dt, looks_ahead, words) = (self.dt, self.looks_ahead, members.words());
        let (identities, colliders) = (&scene.identities, &scene.colliders);
        let scenery = Scenery {
            proxies,
            identities,
            colliders,
            sleepers,
            terrains,
            walls,
            terrain_paths,
            settings: *settings,
            filter: sleepers.filter_with(terrains.filter()),
            dt,
            looks_ahead,
        };
        let slots = words.start * 64..(words.end * 64).min(motions.len());
        self.integrated.resize(words.len(), Integrated::default());
        let bodies = motions[slots.clone()].chunks_mut(64 * PART).zip(free_spaces.all[slots].chunks_mut(64 * PART));
        let parts = bodies.zip(self.integrated.chunks_mut(PART)).enumerate();
        let integrate_part =
            |(part, ((motions, free_spaces), integrated)): (usize, ((&mut [_], &mut [_]), &mut [_]))| {
                let mut filters = (0, 0);
                let groups = motions.chunks_mut(64).zip(free_spaces.chunks_mut(64));
                for (index, ((motions, free_spaces), integrated)) in groups.zip(integrated).enumerate() {
                    let members = members.word(words.start + part * PART + index);
                    *integrated = scenery.integrate(members, motions, free_spaces, &mut filters);
                }
                filters
            };
        self.filters = either(self.filters, over_parts(parts, integrate_part, either));
        for (index, integrated) in words.zip(&self.integrated) {
            travellers.extend(Bits::slots_of(index, integrated.left));
            if integrated.moved != 0 {
                moved.set_word(index, moved.word(index) | integrated.moved);
            }
        }
    }
}
