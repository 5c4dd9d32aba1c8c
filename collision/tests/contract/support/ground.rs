//! One outline of the ground, built from each of the things that a level can be made of.

use std::ops::Range;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Made {
    Cells,
    /// A separate fixed body for each column, laid flush.
    Bodies,
    /// A polyline or a triangle mesh.
    Sheet,
}

pub const MADE: [Made; 3] = [Made::Cells, Made::Bodies, Made::Sheet];
pub const WALKERS: [Sort; 2] = [Sort::Cuboid, Sort::Capsule];

/// Each sort of character on each make of ground.
pub fn walkers_on_grounds<D: Space>() -> impl Iterator<Item = (Stage<D>, (Sort, Made))> {
    Stage::each(WALKERS.into_iter().flat_map(|sort| MADE.map(|made| (sort, made))))
}

impl<D: Space> Stage<D> {
    /// Builds unit-wide columns, given the height of each at its left and right edge.
    pub fn ground(&mut self, made: Made, columns: Range<i32>, heights: impl Fn(i32) -> Xy) {
        let bottom = columns.clone().flat_map(&heights).fold(0.0, f32::min).floor() - 2.0;
        let tops = columns.map(|x| (x, heights(x)));
        match made {
            Made::Cells => {
                let terrain = self.grid([1.0; 2]);
                tops.for_each(|(x, top)| self.column_of_cells(terrain, x, bottom as i32, top));
            }
            Made::Bodies => {
                for (x, [left, right]) in tops.map(|(x, top)| (x as f32, top)) {
                    let outline = [[x, bottom], [x + 1.0, bottom], [x + 1.0, right], [x, left]];
                    self.add(|s| if left == right { s.wall(outline[0], outline[2]) } else { s.convex_wall(&outline) });
                }
            }
            Made::Sheet => {
                let mut points: Vec<_> =
                    tops.flat_map(|(x, [left, right])| [[x as f32, left], [x as f32 + 1.0, right]]).collect();
                points.dedup();
                self.add(|s| s.sheet(&points));
            }
        }
    }

    fn column_of_cells(&mut self, terrain: TerrainId, x: i32, bottom: i32, [left, right]: Xy) {
        let row = left.min(right).floor();
        let (left, right, row) = (left - row, right - row, row as i32);
        self.fill(terrain, [x, bottom], [x, row - 1], Kind::solid());
        let cap = if left != right {
            self.wedge(&[[0.0, 0.0], [1.0, 0.0], [1.0, right], [0.0, left]])
        } else if left > 0.0 {
            self.slab([0.0, 0.0], [1.0, left])
        } else {
            return;
        };
        self.fill(terrain, [x, row], [x, row], Kind::default().with(cap));
    }
}

/// Level at 0 up to x = `from`, and level at `height` after it.
pub fn ledge(from: i32, height: f32) -> impl Fn(i32) -> Xy {
    move |x| if x < from { [0.0; 2] } else { [height; 2] }
}

/// Level up to x = 0, and then rising at an angle in degrees.
pub fn ramp(degrees: f32) -> impl Fn(i32) -> Xy {
    move |x| [x, x + 1].map(|x| x.max(0) as f32 * degrees.to_radians().tan())
}
