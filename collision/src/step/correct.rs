//! Pushing overlapping solids apart, and then moving each body near a wall by its net push.

use super::Step;
use crate::base::Dim;
use crate::broad_phase::BroadPhase;
use crate::contacts::{Key, Record, RecordFlags};
use crate::scene::Scene;
use crate::solver::{Problem, Walls};

impl<D: Dim> Step<D> {
    pub(super) fn correct(&mut self, scene: &Scene<D>) {
        self.broad_phase.is_overcrowded = self.diagnostics.overcrowded;
        self.broad_phase.find_pairs(scene, self.filters, self.dt);
        self.diagnostics.overcrowded = self.broad_phase.is_overcrowded;
        let Self { crew, travellers, moves, broad_phase, dt, .. } = self;
        let mut shoves = std::mem::take(&mut travellers.shoves);
        let add_walls = &mut |walls: &mut Walls<D>, broad_phase: &BroadPhase<D>, bodies: &[u32]| {
            crew.run(travellers, (scene, moves, *dt), bodies, |travellers, mover, bodies| {
                travellers.walls.find(mover, broad_phase, walls, bodies);
            });
            walls.take(&mut travellers.walls, scene, broad_phase);
        };
        self.solver.solve(&mut Problem { scene, broad_phase, add_walls, shoves: &shoves }, &mut self.diagnostics);
        shoves.clear();
        self.travellers.shoves = shoves;
        self.push_riders(scene);
        self.move_pushed(scene);
    }

    /// Walls win: whatever the rounds came to, a body near walls gets there by way of the mover.
    fn move_pushed(&mut self, scene: &Scene<D>) {
        let (proxies, sliding) = (&self.broad_phase.listed.proxies, self.solver.sliding());
        self.pushed.clear();
        self.pushed.extend(sliding.iter().map(|solver_body| (solver_body, proxies[solver_body as usize].tag.body)));
        self.redone.clear();
        self.pushed.iter().for_each(|&(_, body)| self.redone.set(body, true));
        self.forget_triggers(scene);
        let Self { crew, travellers, moves, pushed, solver, dt, .. } = self;
        crew.run(travellers, (scene, moves, *dt), pushed, |travellers, mover, pushed| {
            mover.prefetch(pushed.iter().map(|&(_, body)| body));
            for &(solver_body, body) in pushed {
                travellers.take_push(mover, solver, solver_body, body);
            }
        });
        travellers.cut_short.drain(..).for_each(|(solver_body, push)| solver.set_push(solver_body, push));
    }

    /// For the bodies in `redone`. Solids that were met stay met, but triggers count only where a body ends.
    pub(super) fn forget_triggers(&mut self, scene: &Scene<D>) {
        if self.redone.is_empty() {
            return;
        }
        let stands = |colliders: [u32; 2], flags: &mut RecordFlags, fraction: f32| {
            if *flags & (RecordFlags::SOLID | RecordFlags::UNRESOLVED) == RecordFlags::SOLID {
                return true;
            }
            let is_redone =
                colliders.iter().any(|&collider| self.redone.contains(scene.proxies[collider as usize].body));
            flags.remove(RecordFlags::UNRESOLVED.when(is_redone));
            !is_redone || flags.contains(RecordFlags::SOLID) || fraction.is_finite()
        };
        self.travellers
            .findings
            .pairs
            .retain_mut(|Record { key, flags, fraction, .. }| stands(key.colliders(), flags, *fraction));
        self.travellers
            .findings
            .cells
            .retain_mut(|Record { key, flags, fraction, .. }| stands(key.colliders(), flags, *fraction));
    }
}
