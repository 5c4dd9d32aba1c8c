//! The ends that some planes allow and that are nearest, by mass, to where a few bodies wish to be.
//!
//! It is an active-set method, with conjugate gradients for each set. Unlike rounds of projection, that is exact at any
//! ratio of masses, which a ram that drives a row of boxes twenty lengths in one step needs.

use glam::DVec3;

/// How far a pair gives way, as a share of its push. Between two walls that leave no room, something has to.
const COMPLIANCE: f64 = 1e-9;
const MAX_REWEIGHINGS: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub wish: DVec3,
    /// The length of the move that would take it there.
    pub travel: f64,
    pub inverse_mass: f64,
    pub end: DVec3,
}

/// Along the normal, the first point ends at most `limit` beyond the second. A place that holds no point is at zero.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub points: [u32; 2],
    pub normal: DVec3,
    pub limit: f64,
    pub is_active: bool,
}

impl Constraint {
    fn along(&self, points: &[Point], value: impl Fn(&Point) -> DVec3) -> f64 {
        let [a, b] = self.points.map(|place| points.get(place as usize).map_or(DVec3::ZERO, &value));
        self.normal.dot(a - b)
    }

    fn excess(&self, points: &[Point]) -> f64 {
        self.along(points, |point| point.end) - self.limit
    }
}

/// What the conjugate gradients keep for each constraint.
#[derive(Clone, Copy, Default)]
struct Unknown {
    push: f64,
    residual: f64,
    direction: f64,
    response: f64,
    /// How far a push of 1 parts its own two points.
    diagonal: f64,
}

#[derive(Default)]
pub(super) struct Solver {
    unknowns: Vec<Unknown>,
}

impl Solver {
    /// A light body between two planes that are nearly parallel would be fired out like a pip, far past where the
    /// planes stand for the shapes. It counts as heavier until it is not, and failing that is held back.
    pub fn solve(&mut self, points: &mut [Point], constraints: &mut [Constraint], tolerance: f64) {
        let excesses = constraints.iter().map(|each| each.along(points, |point| point.wish) - each.limit);
        let (sum, most) = excesses.fold((0.0, 0.0), |(sum, most), excess| (sum + excess.max(0.0), excess.max(most)));
        // In a crowd the sum is long, but no body need change its move by much more than the longest.
        let longest = points.iter().fold(most, |longest, point| point.travel.max(longest));
        let farthest = 2.0 * longest.min(sum) + tolerance;
        for _ in 0..MAX_REWEIGHINGS {
            self.solve_once(points, constraints, tolerance);
            let flung = points.iter_mut().filter(|point| point.end.distance(point.wish) > farthest);
            if flung.map(|point| point.inverse_mass /= 16.0).count() == 0 {
                return;
            }
        }
        for point in points.iter_mut().filter(|point| point.end.distance(point.wish) > farthest) {
            point.end = point.wish.move_towards(point.end, farthest);
        }
    }

    fn solve_once(&mut self, points: &mut [Point], constraints: &mut [Constraint], tolerance: f64) {
        for _ in 0..2 * constraints.len() + 4 {
            self.solve_active(points, constraints, tolerance);
            // Let go of the constraint that pulls hardest, or else take up the one that is broken most.
            let most = |fault: &dyn Fn(usize) -> f64| {
                (0..constraints.len()).filter(|&i| fault(i) > tolerance).max_by(|&a, &b| fault(a).total_cmp(&fault(b)))
            };
            let pulls = most(&|i| -self.unknowns[i].push * self.unknowns[i].diagonal);
            let broken = || most(&|i| if constraints[i].is_active { 0.0 } else { constraints[i].excess(points) });
            let Some(index) = pulls.or_else(broken) else { break };
            constraints[index].is_active ^= true;
        }
        points.iter_mut().filter(|point| !point.end.is_finite()).for_each(|point| point.end = point.wish);
    }

    fn solve_active(&mut self, points: &mut [Point], constraints: &[Constraint], tolerance: f64) {
        self.unknowns.clear();
        self.unknowns.extend(constraints.iter().map(|each| {
            let diagonal = each
                .points
                .iter()
                .filter_map(|&place| points.get(place as usize))
                .map(|point| point.inverse_mass)
                .sum();
            let residual = if each.is_active { each.along(points, |point| point.wish) - each.limit } else { 0.0 };
            Unknown { residual, diagonal, ..Unknown::default() }
        }));
        let mut before = f64::INFINITY;
        for _ in 0..4 * constraints.len() + 4 {
            if self.unknowns.iter().all(|each| each.residual.abs() <= tolerance) {
                break;
            }
            let size: f64 = self.unknowns.iter().map(|each| each.residual * each.residual / each.diagonal).sum();
            self.unknowns
                .iter_mut()
                .for_each(|each| each.direction = each.residual / each.diagonal + each.direction * (size / before));
            self.apply(points, constraints, |_| DVec3::ZERO, |each| -each.direction);
            for (each, constraint) in self.unknowns.iter_mut().zip(constraints).filter(|(_, each)| each.is_active) {
                let inverse =
                    constraint.points.map(|place| points.get(place as usize).map_or(0.0, |point| point.inverse_mass));
                let give = COMPLIANCE * inverse[0].min(inverse[1]).max(1e-3 * each.diagonal);
                each.response = constraint.along(points, |point| point.end) + give * each.direction;
            }
            let step = size / self.unknowns.iter().map(|each| each.direction * each.response).sum::<f64>();
            for each in &mut self.unknowns {
                (each.push, each.residual) = (each.push + step * each.direction, each.residual - step * each.response);
            }
            before = size;
        }
        self.apply(points, constraints, |point| point.wish, |each| each.push);
    }

    /// Sets each point's end to a start, moved by the constraints' pushes.
    fn apply(
        &self,
        points: &mut [Point],
        constraints: &[Constraint],
        start: fn(&Point) -> DVec3,
        push: fn(&Unknown) -> f64,
    ) {
        points.iter_mut().for_each(|point| point.end = start(point));
        for (constraint, unknown) in constraints.iter().zip(&self.unknowns) {
            for (place, sign) in constraint.points.into_iter().zip([-1.0, 1.0]) {
                if let Some(point) = points.get_mut(place as usize) {
                    point.end += constraint.normal * (sign * push(unknown) * point.inverse_mass);
                }
            }
        }
    }
}
