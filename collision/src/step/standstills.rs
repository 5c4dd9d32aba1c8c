//! Moves that ended where they began. Until something changes, the next comes to the same, and need not be made.
//!
//! This is a cache: a step gives the same bits without it.

use std::ops::Range;

use super::travellers::{Arrival, Departure, Travellers};
use crate::base::threads::Lists;
use crate::base::{Aabb, Dim};
use crate::mover::{Findings, Mover};
use crate::scene::Scene;
use crate::store::{BodyFlags, Motion};

/// The lengths of the lists that a move adds to, and the tests made so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pairs: usize,
    cells: usize,
    tests: u32,
}

#[derive(Clone, Copy)]
struct Standstill<D: Dim> {
    departure: Departure<D>,
    velocity: D::Vector,
    slid: D::Vector,
    /// Where a wall would have made a difference.
    region: Aabb<D>,
    added: Tally,
    /// Whether the move before it was the same. The last step's contacts choose between a fast path and the mover.
    is_second: bool,
}

/// Those of one step, sorted by body, with what each added to the travellers' lists.
#[derive(Default)]
pub(super) struct Standstills<D: Dim> {
    moves: Vec<Standstill<D>>,
    findings: Findings<D>,
    waypoints: Vec<(f32, D::Vector)>,
}

impl<D: Dim> Lists for Standstills<D> {
    fn join(&mut self, later: &mut Self) {
        self.moves.append(&mut later.moves);
        self.findings.append(&mut later.findings);
        self.waypoints.append(&mut later.waypoints);
    }
}

/// The last step's.
#[derive(Default)]
pub(super) struct StandstillCache<D: Dim> {
    kept: Standstills<D>,
    /// For each: its body, and where its pairs, its cells and its waypoints begin.
    places: Vec<(u32, [usize; 3])>,
    /// What they all depend on: the scenery, the step's length, and whether paths are timed.
    conditions: ((u64, usize), f32, bool),
}

impl<D: Dim> StandstillCache<D> {
    /// Call it before the dynamic bodies move.
    pub fn check(&mut self, scene: &Scene<D>, dt: f32) {
        let conditions = (scene.scenery_version(), dt, scene.swept.is_empty());
        if std::mem::replace(&mut self.conditions, conditions) != conditions {
            self.places.clear();
        }
    }

    /// Takes this step's in place of the last's.
    pub fn keep(&mut self, scene: &mut Scene<D>, new: &mut Standstills<D>) {
        let mut mark = |body: u32, stood: bool| {
            scene
                .motions
                .get_mut(body as usize)
                .into_iter()
                .for_each(|own| own.flags.set(BodyFlags::STOOD_STILL, stood));
        };
        self.kept.moves.iter().for_each(|old| mark(old.departure.body, false));
        std::mem::swap(&mut self.kept, new);
        new.moves.clear();
        new.findings.truncate(0, 0);
        new.waypoints.clear();
        self.places.clear();
        let mut next = [0; 3];
        for Standstill { departure, added, .. } in &self.kept.moves {
            mark(departure.body, true);
            self.places.push((departure.body, next));
            next = [next[0] + added.pairs, next[1] + added.cells, next[2] + departure.waypoints as usize];
        }
    }

    /// A body's last move, if the next would be the same, and the places of what that added.
    #[inline(never)]
    fn find(&self, mover: &Mover<D>, body: u32) -> Option<(&Standstill<D>, [Range<usize>; 3])> {
        let (scene, index) = (mover.scene, self.places.binary_search_by_key(&body, |place| place.0).ok()?);
        let (last, [pairs, cells, waypoints]) = (&self.kept.moves[index], self.places[index].1);
        let Motion { position, velocity, .. } = scene.motions[body as usize];
        let places = [
            pairs..pairs + last.added.pairs,
            cells..cells + last.added.cells,
            waypoints..waypoints + last.departure.waypoints as usize,
        ];
        (is_same::<D>(position, last.departure.from)
            && velocity == last.velocity
            && !mover.meets_moving_wall(&last.region))
        .then_some((last, places))
    }
}

/// It tells the two zeros apart, as a snapshot does.
#[inline(always)]
pub(super) fn is_same<D: Dim>(a: D::Vector, b: D::Vector) -> bool {
    (0..D::N).all(|axis| a[axis].to_bits() == b[axis].to_bits())
}

impl<D: Dim> Travellers<D> {
    #[inline(always)]
    pub(super) fn tally(&self, mover: &Mover<D>) -> Tally {
        let tests = self.narrow_tests.wrapping_add(mover.narrow_tests);
        Tally { pairs: self.findings.pairs.len(), cells: self.findings.cells.len(), tests }
    }

    /// Lists the outcome of a body's last move again, unless something has changed.
    #[inline(never)]
    pub(super) fn repeat(&mut self, mover: &Mover<D>, cache: &StandstillCache<D>, body: u32) -> Option<()> {
        let (last, [pairs, cells, waypoints]) = cache.find(mover, body).filter(|found| found.0.is_second)?;
        let (pairs, cells) = (&cache.kept.findings.pairs[pairs], &cache.kept.findings.cells[cells]);
        self.findings.extend(pairs, cells);
        self.waypoints.extend_from_slice(&cache.kept.waypoints[waypoints]);
        self.departures.push(last.departure);
        self.arrivals.push(Arrival { body, position: last.departure.from, slid: last.slid });
        self.add_tests(last.added.tests);
        self.add_filters(mover.scene, body);
        self.add_standstill(last);
        Some(())
    }

    /// Keeps the last move, which ended where it began and looked at walls only in a region.
    #[inline(never)]
    pub(super) fn note_standstill(
        &mut self,
        mover: &Mover<D>,
        cache: &StandstillCache<D>,
        region: Aabb<D>,
        before: Tally,
    ) {
        let (Some(&departure), Some(&Arrival { body, slid, .. })) = (self.departures.last(), self.arrivals.last())
        else {
            return;
        };
        let (motion, now) = (&mover.scene.motions[body as usize], self.tally(mover));
        let state = mover.scene.bodies[body as usize].controller().map(|controller| controller.state);
        if motion.is_dynamic() && state == self.last_state(body) && !mover.meets_moving_wall(&region) {
            let tests = now.tests.wrapping_sub(before.tests);
            let added = Tally { pairs: now.pairs - before.pairs, cells: now.cells - before.cells, tests };
            let is_second = motion.flags.contains(BodyFlags::STOOD_STILL) && cache.find(mover, body).is_some();
            self.add_standstill(&Standstill { departure, velocity: motion.velocity, slid, region, added, is_second });
        }
    }

    /// What it added is at the ends of the lists.
    #[inline(never)]
    fn add_standstill(&mut self, new: &Standstill<D>) {
        fn last<T>(list: &[T], count: usize) -> &[T] {
            &list[list.len() - count..]
        }
        let (Findings { pairs, cells }, all) = (&self.findings, &mut self.standstills);
        all.findings.extend(last(pairs, new.added.pairs), last(cells, new.added.cells));
        all.waypoints.extend_from_slice(last(&self.waypoints, new.departure.waypoints as usize));
        all.moves.push(*new);
    }
}
