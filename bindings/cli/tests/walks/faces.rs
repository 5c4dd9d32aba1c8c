//! A level as flat convex faces, in metres with y up, and the separating-axis test against them in f64.

use std::collections::HashMap;

use jostle::glam::{DVec3, IVec3};

/// The size of the bot, which a place to start must have room for.
pub const WIDTH: f64 = 0.8;
pub const HEIGHT: f64 = 1.8;

/// The hull of some points, rounded by a radius.
#[derive(Clone)]
pub struct Solid {
    points: Vec<DVec3>,
    /// The directions of the hull's edges.
    edges: Vec<DVec3>,
    radius: f64,
}

impl Solid {
    pub fn cuboid(size: DVec3) -> Self {
        let corner = |i: u32| size * DVec3::from_array([1, 2, 4].map(|bit| if i & bit == 0 { -0.5 } else { 0.5 }));
        Self { points: (0..8).map(corner).collect(), edges: DVec3::AXES.to_vec(), radius: 0.0 }
    }

    pub fn capsule(radius: f64, height: f64) -> Self {
        let end = DVec3::Y * (height / 2.0 - radius);
        Self { points: vec![-end, end], edges: vec![DVec3::Y], radius }
    }

    pub fn at(&self, position: DVec3) -> Self {
        Self { points: self.points.iter().map(|&point| point + position).collect(), ..self.clone() }
    }

    /// All that it passes through in a straight move.
    pub fn swept(mut self, delta: DVec3) -> Self {
        self.points.extend(self.at(delta).points);
        self.edges.push(delta);
        self
    }

    /// How far in front of a plane it is; negative if any of it is behind.
    pub fn gap_to_plane(&self, point: DVec3, normal: DVec3) -> f64 {
        span(&self.points, normal)[0] - self.radius - point.dot(normal)
    }

    fn bounds(&self) -> [DVec3; 2] {
        let [low, high] = bounds(&self.points);
        [low - self.radius, high + self.radius]
    }
}

fn span(points: &[DVec3], axis: DVec3) -> [f64; 2] {
    points.iter().map(|point| point.dot(axis)).fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

fn bounds(points: &[DVec3]) -> [DVec3; 2] {
    points.iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], &point| [low.min(point), high.max(point)])
}

#[derive(Debug)]
pub struct Face {
    pub corners: Vec<DVec3>,
    pub normal: DVec3,
}

impl Face {
    /// `None` if it has no area.
    pub fn new(corners: Vec<DVec3>) -> Option<Self> {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()?;
        Some(Self { corners, normal })
    }

    /// Each corner, and the edge that leaves it.
    fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> + Clone {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&from, &to)| (from, to - from))
    }

    /// Whether some axis parts it from a solid by more than a gap. A negative gap allows that much overlap.
    fn is_clear_of(&self, solid: &Solid, gap: f64) -> bool {
        let parts = |axis: DVec3| {
            axis.try_normalize().is_some_and(|axis| {
                let ([low, high], [from, to]) = (span(&solid.points, axis), span(&self.corners, axis));
                (from - high).max(low - to) - solid.radius > gap
            })
        };
        let crosses_an_edge = |along: DVec3| solid.edges.iter().any(|&edge| parts(edge.cross(along)));
        // A rounded solid can also be nearest at a corner of either.
        let by_corners = |(corner, edge): (DVec3, DVec3)| {
            solid.points.iter().map(|&point| point - corner).any(|between| {
                parts(between)
                    || parts(between.reject_from(edge))
                    || solid.edges.iter().any(|&own| parts(between.reject_from(own)))
            })
        };
        parts(self.normal)
            || solid.edges.iter().copied().chain(self.edges().map(|(_, edge)| edge)).any(crosses_an_edge)
            || solid.radius > 0.0 && self.edges().any(by_corners)
    }

    pub fn is_crossed_by(&self, from: DVec3, to: DVec3) -> bool {
        let [before, after] = [from, to].map(|end| (end - self.corners[0]).dot(self.normal));
        let point = from.lerp(to, before / (before - after));
        before * after < 0.0 && self.edges().all(|(corner, edge)| edge.cross(point - corner).dot(self.normal) >= 0.0)
    }
}

pub struct Faces {
    faces: Vec<(Face, [DVec3; 2])>,
    /// The faces whose bounds reach into each cube of a grid.
    grid: HashMap<IVec3, Vec<usize>>,
    pub bounds: [DVec3; 2],
}

fn cubes(bounds: [DVec3; 2]) -> impl Iterator<Item = IVec3> {
    let [low, high] = bounds.map(|corner| (corner / 3.0).round().as_ivec3());
    let rows = (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| (x, y)));
    rows.flat_map(move |(x, y)| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
}

impl Faces {
    pub fn new(faces: Vec<Face>) -> Self {
        let boxes: Vec<_> = faces.iter().map(|face| bounds(&face.corners)).collect();
        let mut grid = HashMap::<_, Vec<_>>::new();
        for (index, &bounds) in boxes.iter().enumerate() {
            cubes(bounds).for_each(|cube| grid.entry(cube).or_default().push(index));
        }
        Self { bounds: bounds(boxes.as_flattened()), faces: faces.into_iter().zip(boxes).collect(), grid }
    }

    /// Those within a gap of a solid; with a negative gap, those that it is deeper in than that. Some may come twice.
    pub fn within<'a>(&'a self, gap: f64, solid: &'a Solid) -> impl Iterator<Item = &'a Face> {
        let [low, high] = solid.bounds();
        let (low, high) = (low - gap, high + gap);
        let near =
            cubes([low, high]).filter_map(|cube| self.grid.get(&cube)).flatten().map(|&index| &self.faces[index]);
        let near = near.filter(move |(_, [from, to])| from.cmple(high).all() && to.cmpge(low).all());
        near.map(|(face, _)| face).filter(move |face| !face.is_clear_of(solid, gap))
    }

    /// Places for the bot's middle, a little over gentle faces, where it has room.
    pub fn standing_places(&self, is_outside: impl Fn(&Face, DVec3) -> bool) -> Vec<DVec3> {
        let bot = Solid::cuboid(DVec3::new(WIDTH, HEIGHT, WIDTH));
        let gentle: Vec<_> = self.faces.iter().map(|(face, _)| face).filter(|face| face.normal.y.abs() > 0.9).collect();
        let place = |face: &&Face| {
            let middle = face.corners.iter().sum::<DVec3>() / face.corners.len() as f64;
            let place = middle + DVec3::Y * (HEIGHT / 2.0 + 0.3);
            (self.within(0.01, &bot.at(place)).next().is_none() && is_outside(face, place)).then_some(place)
        };
        gentle.iter().step_by(1 + gentle.len() / 500).filter_map(place).collect()
    }
}

#[test]
fn gaps_match_figures_worked_by_hand() {
    let floor = Face::new(vec![DVec3::ZERO, DVec3::Z * 4.0, DVec3::X * 4.0]).unwrap();
    let (capsule, cube) = (Solid::capsule(0.25, 2.0), Solid::cuboid(DVec3::ONE));
    for (solid, gap) in [
        (capsule.at(DVec3::new(1.0, 0.9, 1.0)), -0.1),
        (capsule.at(DVec3::new(-0.3, 1.15, 1.0)), 0.25),
        (capsule.at(DVec3::new(-0.3, 0.0, -0.4)), 0.25),
        (cube.at(DVec3::new(1.0, 0.7, 1.0)), 0.2),
        (cube.at(DVec3::new(1.0, 2.0, 1.0)).swept(DVec3::Y * -1.6), -0.1),
    ] {
        assert!(floor.is_clear_of(&solid, gap - 1e-6) && !floor.is_clear_of(&solid, gap + 1e-6), "not {gap}");
    }
    let path = |x| floor.is_crossed_by(DVec3::new(x, 1.0, 1.0), DVec3::new(x, -1.0, 1.0));
    assert!(path(1.0) && !path(3.5));
}
