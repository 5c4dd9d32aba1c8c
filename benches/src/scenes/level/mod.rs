//! Real levels made of triangles, and what is asked of them without any engine.

pub mod sights;
pub mod walks;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jostle::glam::{IVec2, Vec3, Vec3Swizzles};
use jostle_mesh::{Mesh, Model};

use crate::random::Random;

/// The side of the columns that triangles are listed by.
const COLUMN: f32 = 2.0;

/// One of Recast's sample meshes, in `$BENCH_LEVELS` or else beside the repository.
pub fn path(file: &str) -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/levels/mesh/recast");
    std::env::var_os("BENCH_LEVELS").map_or_else(beside, PathBuf::from).join(file)
}

pub struct Level {
    pub mesh: Mesh,
    columns: HashMap<IVec2, Vec<[Vec3; 3]>>,
    /// The triangles that are flat enough to stand on, each with the area of all up to it.
    floors: Vec<([Vec3; 3], f32)>,
}

fn columns_between(low: Vec3, high: Vec3) -> impl Iterator<Item = IVec2> {
    let [low, high] = [low, high].map(|corner| (corner.xz() / COLUMN).floor().as_ivec2());
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
}

impl Level {
    fn read(file: &str) -> Self {
        let path = path(file);
        let bytes = std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        Self::new(Model::read(&path.to_string_lossy(), &bytes, |path| std::fs::read(path)).unwrap().mesh())
    }

    fn new(mesh: Mesh) -> Self {
        let (mut columns, mut floors, mut area) = (HashMap::<_, Vec<_>>::new(), Vec::new(), 0.0);
        for triangle in mesh.triangles() {
            let corners @ [a, b, c] = triangle.map(|index| mesh.vertices()[index as usize]);
            for column in columns_between(a.min(b).min(c), a.max(b).max(c)) {
                columns.entry(column).or_default().push(corners);
            }
            let normal = (b - a).cross(c - a);
            if normal.normalize_or_zero().y > 0.85 {
                area += normal.length();
                floors.push((corners, area));
            }
        }
        Self { mesh, columns, floors }
    }

    /// For each triangle that a line passes through: the share of the way to it, and whether the line meets its front.
    fn crossings(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = (f32, bool)> {
        let line = to - from;
        let pierce = move |triangle: &[Vec3; 3]| {
            let [a, b, c] = triangle.map(|corner| corner - from);
            let sides = Vec3::new(a.cross(b).dot(line), b.cross(c).dot(line), c.cross(a).dot(line));
            let normal = (b - a).cross(c - a);
            let (share, is_through) =
                (normal.dot(a) / normal.dot(line), sides.min_element() >= 0.0 || sides.max_element() <= 0.0);
            (is_through && share > 0.0 && share < 1.0).then_some((share, normal.dot(line) < 0.0))
        };
        columns_between(from.min(to), from.max(to))
            .filter_map(|column| self.columns.get(&column))
            .flatten()
            .filter_map(pierce)
    }

    fn crosses(&self, from: Vec3, to: Vec3) -> bool {
        self.crossings(from, to).next().is_some()
    }

    /// A random point of the floor, with room for someone to stand there.
    fn standing_place(&self, random: &mut Random) -> Vec3 {
        loop {
            let share = random.unit() * self.floors.last().expect("the level has a floor").1;
            let ([a, b, c], _) = self.floors[self.floors.partition_point(|&(_, area)| area < share)];
            let (along, across) = (random.unit().sqrt(), random.unit());
            let feet = a + ((b - a) + (c - b) * across) * along;
            let is_clear = |side: Vec3| {
                let [knee, head] = [0.5, 2.2].map(|height| feet + Vec3::Y * height);
                [(knee, knee + side), (head, head + side), (knee + side, head + side), (knee, head + side)]
                    .iter()
                    .all(|&(from, to)| !self.crosses(from, to))
            };
            let mut around = (-1..=1).flat_map(|x| (-1..=1).map(move |z| Vec3::new(x as f32, 0.0, z as f32)));
            if around.all(|side| is_clear(side.normalize_or_zero() * 0.6)) {
                return feet;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_cross_a_slab_only_where_it_is_and_places_are_on_top() {
        let level = Level::new(Mesh::cuboid([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]).unwrap());
        assert!(level.crosses(Vec3::new(1.0, 0.5, 2.0), Vec3::new(2.5, -0.5, 2.0)));
        assert!(!level.crosses(Vec3::new(1.0, 0.5, 2.0), Vec3::new(2.5, 0.1, 2.0)));
        assert!(!level.crosses(Vec3::new(5.5, 0.5, 2.0), Vec3::new(5.5, -0.5, 2.0)));
        let place = level.standing_place(&mut Random::new());
        assert!(place.y == 0.0 && place.abs().max_element() <= 5.0, "{place}");
    }
}
