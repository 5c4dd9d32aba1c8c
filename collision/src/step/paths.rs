//! The paths that bodies took in this step, and when two things on their paths first touch.

use std::ops::Range;

use smallvec::SmallVec;

use crate::base::{Aabb, Dim, Pose, Vector, max, min};
use crate::geometry::Separation;
use crate::mover::Move;
use crate::scene::Scene;
use crate::shape::PlacedShape;

const BENDS: usize = 14;

/// Kept only while some collider is swept.
#[derive(Default)]
pub(super) struct Paths<D: Dim> {
    wanted: bool,
    /// By body: where it started, and which of the bends are its own.
    tracks: Vec<(D::Vector, Range<u32>)>,
    bends: Vec<(f32, D::Vector)>,
}

impl<D: Dim> Paths<D> {
    pub fn begin(&mut self, scene: &Scene<D>) {
        self.wanted = !scene.swept.is_empty();
        if self.wanted {
            self.bends.clear();
            self.tracks.resize(scene.motions.len(), Default::default());
            for body in scene.dynamic.iter().chain(scene.awake_fixed.iter()) {
                self.tracks[body as usize] = (scene.motions[body as usize].position, 0..0);
            }
        }
    }

    /// Replaces a body's bends.
    #[inline]
    pub fn bend(&mut self, body: u32, bends: &[(f32, D::Vector)]) {
        if self.wanted {
            let start = self.bends.len() as u32;
            self.bends.extend(bends.iter().take(BENDS));
            self.tracks[body as usize].1 = start..self.bends.len() as u32;
        }
    }

    pub fn path<'w>(&self, scene: &'w Scene<D>, moves: &[Move<D>], collider: u32) -> SweptPath<'w, D> {
        let proxy = &scene.proxies[collider as usize];
        let (start, bends) = &self.tracks[proxy.body as usize];
        let mut points = SmallVec::new();
        points.push((0.0, *start));
        points.extend_from_slice(&self.bends[bends.start as usize..bends.end as usize]);
        points.push((1.0, scene.motions[proxy.body as usize].position));
        let turn = Move::of(moves, proxy.body).filter(|turn| turn.angle > 0.0).map(|&turn| (scene, collider, turn));
        SweptPath {
            placed: scene.colliders[collider as usize].placed(proxy, D::Vector::ZERO),
            bounds: proxy.bounds(),
            points,
            turn,
        }
    }
}

/// A shape on its way through the step.
#[derive(Clone)]
pub(super) struct SweptPath<'w, D: Dim> {
    /// At the end, from the body's position.
    placed: PlacedShape<'w, D>,
    bounds: Aabb<D>,
    /// Fractions of the step, and the positions then.
    pub points: SmallVec<[(f32, D::Vector); BENDS + 2]>,
    turn: Option<(&'w Scene<D>, u32, Move<D>)>,
}

impl<'w, D: Dim> SweptPath<'w, D> {
    pub fn still(placed: PlacedShape<'w, D>) -> Self {
        let points = SmallVec::from_slice(&[(0.0, D::Vector::ZERO), (1.0, D::Vector::ZERO)]);
        Self { placed, bounds: Aabb::empty(), points, turn: None }
    }

    pub fn moves(&self) -> bool {
        self.turn.is_some() || self.points.iter().any(|point| point.1 != self.points[0].1)
    }

    /// From the body's position, at every rotation on the way.
    pub fn turned_bounds(&self) -> Aabb<D> {
        let at_zero = |pose: Pose<D>| Pose { position: D::Vector::ZERO, ..pose };
        self.turn.map_or(self.bounds, |(.., turn)| {
            Move { from: at_zero(turn.from), to: at_zero(turn.to), ..turn }.cover(self.bounds)
        })
    }

    pub fn whole_bounds(&self) -> Aabb<D> {
        let bounds = self.turned_bounds();
        self.points.iter().fold(Aabb::empty(), |all, point| all.union(bounds.moved(point.1)))
    }

    /// The straight stretch that goes on from a time.
    fn stretch(&self, time: f32) -> [(f32, D::Vector); 2] {
        let next = self.points.iter().position(|point| point.0 > time).unwrap_or(self.points.len() - 1).max(1);
        [self.points[next - 1], self.points[next]]
    }

    pub fn at(&self, time: f32) -> D::Vector {
        along(self.stretch(time), time)
    }

    /// How far its farthest point goes by turning, over the whole step.
    fn spin(&self) -> f32 {
        self.turn.map_or(0.0, |(.., turn)| turn.angle * self.bounds.reach())
    }

    fn placed_at(&self, time: f32) -> PlacedShape<'w, D> {
        self.turn.map_or(self.placed, |(scene, collider, turn)| {
            scene.placed_at(collider, Pose { position: D::Vector::ZERO, ..turn.pose_at(time) })
        })
    }

    /// The first time in a range at which it is within `tolerance` of another, and how they stand then.
    pub fn first_touch(&self, other: &SweptPath<D>, times: Range<f32>, tolerance: f32) -> Option<(f32, Separation<D>)> {
        let (spin, mut time) = (self.spin() + other.spin(), times.start);
        while time < times.end {
            let (ours, theirs) = (self.stretch(time), other.stretch(time));
            let end = min(min(ours[1].0, theirs[1].0), times.end);
            let offset = along(ours, time) - along(theirs, time);
            let motion = along(ours, end) - along(theirs, end) - offset;
            let found = if spin == 0.0 {
                self.placed.first_touch(offset, motion, &other.placed, tolerance)
            } else {
                // No point closes faster than this, so a step of gap over speed passes through nothing.
                let (speed, mut part) = (motion.length() + spin * (end - time), 0.0);
                loop {
                    let now = time + (end - time) * part;
                    let found = self.placed_at(now).separation(
                        offset + motion * part,
                        &other.placed_at(now),
                        speed / 8.0 + tolerance,
                    );
                    let gap = found
                        .map_or(speed / 8.0 + tolerance * 2.0, |found| min(found.gap, speed / 8.0 + tolerance * 2.0));
                    if gap <= tolerance || part >= 1.0 {
                        break found.filter(|_| gap <= tolerance).map(|found| (part, found));
                    }
                    part = min(part + max(gap / speed, 1.0 / 2048.0), 1.0);
                }
            };
            if let Some((part, found)) = found {
                let time = time + (end - time) * part;
                return Some((time, Separation { point: found.point + along(theirs, time), ..found }));
            }
            if end <= time {
                break;
            }
            time = end;
        }
        None
    }
}

fn along<V: Vector>([(start, from), (end, to)]: [(f32, V); 2], time: f32) -> V {
    if time >= end { to } else { from + (to - from) * ((time - start) / (end - start)) }
}
