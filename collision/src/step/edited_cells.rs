//! Finding again the contacts of sleepers with the cells that were edited, and leaving their others at rest.

use super::Step;
use crate::base::{Dim, Pose, Vector};
use crate::contacts::{CellKey, RecordFlags};
use crate::mover::WallContact;
use crate::scene::{EditedCells, Fixture, Scene};

impl<D: Dim> Step<D> {
    pub(super) fn revisit_edited_cells(&mut self, scene: &mut Scene<D>) {
        if scene.edited_cells.is_empty() {
            return;
        }
        let mut edits = std::mem::take(&mut scene.edited_cells);
        // One that has woken since has looked at all its cells.
        edits.retain(|edit| scene.proxies[edit.collider as usize].static_tree != 0);
        let mut reopened = Vec::new();
        for edit @ EditedCells { collider, terrain, span } in edits.drain(..) {
            let key = |cell, solid| CellKey { collider, terrain, cell, solid, ..CellKey::default() };
            let (first, last) = (key(span.low, false), key(span.high, true));
            scene.contacts.cells.take_resting(first, last, |key| span.contains(key.cell), &mut reopened);
            self.find_cell_contacts(scene, &edit);
        }
        scene.contacts.cells.reopen(&mut reopened);
        (scene.edited_cells, scene.contacts.unsettled) = (edits, true);
    }

    fn find_cell_contacts(&mut self, scene: &Scene<D>, edit: &EditedCells) {
        let Ok(index) = scene.terrain_index(edit.terrain) else { return };
        let (terrain, proxy) = (&scene.terrains[index], &scene.proxies[edit.collider as usize]);
        let pose = scene.pose_of(proxy.body);
        let placed = scene.placed_at(edit.collider, Pose { position: D::Vector::ZERO, ..pose });
        let bounds = placed.bounds().moved(pose.position);
        let tolerance = scene.settings.tolerance_in(&bounds);
        let region = bounds.grown(tolerance);
        terrain.cells_of(
            edit.span.within(terrain.span(&region).plus(terrain.kinds.overhang.reversed())),
            |cell, value| {
                terrain.profiles(value, |part, profile| {
                    self.diagnostics.narrow_tests = self.diagnostics.narrow_tests.saturating_add(1);
                    let fixture = Fixture::of_cell(index, cell, value, profile);
                    if terrain.enabled
                        && !profile.query_only
                        && scene.settings.masks.pair((proxy.layer, proxy.mask), fixture.filter)
                        && terrain.bounds_of(cell, profile).overlaps(&region)
                        && let Some(found) =
                            placed.separation(pose.position, &terrain.placed(cell, value, part, profile), tolerance)
                        && found.gap <= tolerance
                    {
                        self.travellers.findings.add(
                            scene,
                            &WallContact::touching(edit.collider, fixture, found),
                            RecordFlags::empty(),
                        );
                    }
                });
            },
        );
    }
}
