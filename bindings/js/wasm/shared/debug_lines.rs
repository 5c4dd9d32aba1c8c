//! The world as lines to draw.

use jostle::{ColliderId, DebugLine, LineRole, ShapeView, Target};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::dim::{D, Vector};
use crate::wire::{Reply, arguments, refuse, reply_with};

const LINE_ROLES: [LineRole; 7] = [
    LineRole::Dynamic,
    LineRole::Fixed,
    LineRole::Trigger,
    LineRole::Terrain,
    LineRole::OneWay,
    LineRole::QueryOnly,
    LineRole::Contact,
];

impl Engine {
    fn is_mesh_or_polyline(&self, collider: ColliderId) -> bool {
        let collider = self.world.collider(collider);
        collider.is_ok_and(|it| matches!(it.shape.view(), ShapeView::Mesh { .. } | ShapeView::Polyline { .. }))
    }
}

#[wasm_bindgen]
impl Engine {
    /// In a region, a shape is drawn whole, but a mesh or a polyline, which may be a whole level, only near it.
    pub fn debug_lines(&self) -> Reply {
        let region = arguments::<Option<(Vector, Vector)>>();
        let is_far = |line: &DebugLine<D>| {
            let (low, high) = (line.from.min(line.to), line.from.max(line.to));
            region.is_some_and(|(a, b)| low.cmpgt(a.max(b)).any() || high.cmplt(a.min(b)).any())
        };
        let mut outcome = Ok(());
        // A collider's lines come together, so its shape is looked up once.
        let mut last = None;
        let lines = reply_with(|results| {
            let write: &mut dyn FnMut(DebugLine<D>) = &mut |line| {
                if let Some(Target::Collider(side)) = line.target.filter(|_| is_far(&line)) {
                    last = last.filter(|&(collider, _)| collider == side.collider);
                    if last.get_or_insert_with(|| (side.collider, self.is_mesh_or_polyline(side.collider))).1 {
                        return;
                    }
                }
                results.write((line.from, line.to));
                results.choice(&LINE_ROLES, line.role);
            };
            match region {
                Some((min, max)) => outcome = self.world.debug_lines_in(min, max, write),
                None => self.world.debug_lines(write),
            }
        });
        outcome.map_or_else(refuse, |()| lines)
    }
}
