//! The paths that bodies have travelled.

use std::collections::BTreeMap;

use jostle::{BodyId, Dim, Vector};

/// Past this many points, a trail drops every other one, so that memory does not grow with a scene's length.
const POINTS: usize = 4096;

#[derive(Default)]
pub(super) struct Trails<D: Dim>(BTreeMap<BodyId, Vec<Vec<D::Vector>>>);

impl<D: Dim> Trails<D> {
    pub fn extend(&mut self, body: BodyId, from: D::Vector, to: D::Vector) {
        if from == to {
            return;
        }
        let trails = self.0.entry(body).or_default();
        let Some(trail) = trails.last_mut().filter(|trail| trail.last() == Some(&from)) else {
            return trails.push(vec![from, to]);
        };
        if goes_straight_on(from - trail[trail.len() - 2], to - from) {
            trail.pop();
        } else if trail.len() >= POINTS {
            *trail = trail.iter().step_by(2).copied().collect();
        }
        trail.push(to);
    }

    pub fn shift_origin(&mut self, origin: D::Vector) {
        self.0.values_mut().flatten().flatten().for_each(|point| *point -= origin);
    }

    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &[D::Vector])> {
        self.0.iter().flat_map(|(&body, trails)| trails.iter().map(move |trail| (body, trail.as_slice())))
    }
}

fn goes_straight_on<V: Vector>(before: V, after: V) -> bool {
    (before / before.length() - after / after.length()).length() < 1e-3
}
