//! Turning the step's pairs into contacts, and comparing them with the last step's.

use super::Step;
use crate::base::threads::together;
use crate::base::{Dim, Vector, VectorOps, clamped, limits, tidy};
use crate::contacts::{PairKey, PairRecord, RecordFlags};
use crate::scene::Scene;
use crate::store::BodyFlags;
use crate::types::{Surface, Target};

impl<D: Dim> Step<D> {
    pub(super) fn report(&mut self, scene: &mut Scene<D>) {
        self.solver.report(scene, &self.broad_phase, &mut self.pairs, &mut self.travellers.findings.pairs);
        if !scene.stopping.is_empty() {
            self.travellers
                .findings
                .pairs
                .retain(|record| record.fraction.is_finite() || !scene.either_flies_past(record.key.0));
        }
        // Swept colliders are tested along their final paths, so then the bodies must be moved first.
        let has_swept = !scene.swept.is_empty();
        if has_swept {
            self.solver.apply(&self.broad_phase.listed, &mut scene.motions, &mut scene.moved, self.dt);
            self.arrive(scene);
            self.cross(scene);
        }
        let (Scene { contacts, motions, moved, .. }, listed) = (&mut *scene, &self.broad_phase.listed);
        let commit = || {
            self.diagnostics.unresolved = contacts.pairs.commit(&mut self.pairs, &mut self.travellers.findings.pairs)
                + contacts.cells.commit(&mut self.sorted_cells, &mut self.travellers.findings.cells);
            let resolved = |flags: RecordFlags| u32::from(flags.contains(RecordFlags::RESOLVED));
            self.diagnostics.corrections = contacts.pairs.live.iter().map(|record| resolved(record.flags)).sum::<u32>()
                + contacts.cells.live.iter().map(|record| resolved(record.flags)).sum::<u32>();
        };
        let apply = || (!has_swept).then(|| self.solver.apply(listed, motions, moved, self.dt));
        together(listed.proxies.len(), apply, commit);
        self.arrive(scene);
        self.diagnostics.candidates += self.broad_phase.pair_count as u32;
        self.diagnostics.narrow_tests = self.diagnostics.narrow_tests.saturating_add(self.diagnostics.candidates);
        if !scene.characters.is_empty() {
            stand_on_bodies(scene);
            for solver_body in self.solver.jammed().iter() {
                let body = self.broad_phase.listed.proxies[solver_body as usize].tag.body;
                scene.state_mut(body).into_iter().for_each(|state| state.crushed = true);
            }
        }
    }
}

/// A character that walls give no ground may be standing on a dynamic body.
fn stand_on_bodies<D: Dim>(scene: &mut Scene<D>) {
    for index in 0..scene.contacts.pairs.live.len() {
        let PairRecord { key: PairKey(colliders), normal, flags, .. } = scene.contacts.pairs.live[index];
        for side in (0..2).filter(|&side| flags.contains(RecordFlags::SOLID | RecordFlags::SEES.of(side))) {
            let [own, other] = [side, 1 - side].map(|side| scene.proxies[colliders[side] as usize].body as usize);
            if !(scene.motions[own].flags.contains(BodyFlags::WALKS) && scene.motions[other].is_dynamic()) {
                continue;
            }
            let (normal, slid) = (tidy(if side == 0 { -normal } else { normal }), scene.motions[own].slid);
            let fixture = scene.fixture(colliders[1 - side]);
            let belt = if fixture.conveys { scene.surface_velocity(fixture.id, normal) } else { D::Vector::ZERO };
            let ground = Surface {
                target: Target::Collider(scene.side(colliders[1 - side])),
                normal,
                velocity: clamped(scene.motions[other].slid + belt, limits::SPEED),
            };
            let rises =
                |up: D::Vector| slid.dot(up) > 1e-5 * slid.max_abs() && scene.motions[own].velocity.dot(up) > 0.0;
            if let Some(controller) = scene.bodies[own].controller()
                && controller.state.ground.is_none_or(|known| known.target == ground.target)
                && controller.settings.is_ground(normal)
                && !rises(controller.settings.up)
            {
                scene.state_mut(own as u32).into_iter().for_each(|state| state.ground = Some(ground));
            }
        }
    }
}
