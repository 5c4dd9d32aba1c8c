//! Where a crowd's bodies and walls start.

use std::f32::consts::PI;
use std::sync::Arc;

use jostle::glam::{BVec3, IVec3, Vec3};

use super::{Block, Crowd, Form, Hull, Mover};
use crate::random::Random;

/// Unless it says otherwise, a layout has bodies about 1 wide that wander between walls and fill 30% of the area or
/// 15% of the volume. They are circles in 2D; in 3D, spheres, capsules and cubes in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Arena,
    /// All press toward the middle.
    Horde,
    /// 100 bodies among `n` fixed boxes.
    Idle,
    /// Sizes from 1 to 50: half are above 2, and 2% above 25. Mass follows size.
    Sizes,
    /// Boxes only, each turned its own way.
    Rotated,
    /// Eight arenas, 2,000 apart.
    Clusters,
    /// Four bodies across.
    Corridor,
    /// In each frame, one in twenty is removed and another inserted at a random place.
    Churn,
    /// Each body also has a trigger of [`HURTBOX_RADIUS`](super::HURTBOX_RADIUS), which only queries would see.
    Hurtboxes,
    /// All start on one point.
    Pile,
    /// One body is as big as all the others together.
    Giant,
    /// A million apart, with no walls.
    Scattered,
    /// At the highest speed that Jostle takes.
    Fast,
    /// Circles of three sizes, or capsules that stay level, among pillars, under this many rays and blasts a frame.
    Shooter {
        rays: usize,
        blasts: usize,
    },
    /// Circles of masses 1, 3 and 25 chase a moving point among pillars, under rays and blasts.
    Survivors,
    /// All chase the middle, at a tenth of their width a step.
    Pointer,
    /// Each is a polygon or hull of its own, turned its own way.
    Hulls,
    /// The same among a shooter's pillars.
    Pillars,
}

impl Layout {
    pub(super) fn speed(self) -> f32 {
        match self {
            Self::Fast => jostle::limits::SPEED,
            Self::Pointer => 6.0,
            _ => 3.0,
        }
    }

    pub(super) fn chases(self) -> bool {
        matches!(self, Self::Horde | Self::Survivors | Self::Pointer)
    }

    /// The rays and the blasts in a frame.
    pub(super) fn shots(self) -> (usize, usize) {
        match self {
            Self::Shooter { rays, blasts } => (rays, blasts),
            Self::Survivors => (60, 150),
            _ => (0, 0),
        }
    }

    pub fn crowd(self, dim: usize, n: usize) -> Crowd {
        let mut crowd = Crowd {
            layout: self,
            dim,
            walls: Vec::new(),
            pens: Vec::new(),
            movers: Vec::new(),
            positions: Vec::new(),
            velocities: Vec::new(),
            respawned: Vec::new(),
            random: Random::new(),
            frames: 0,
        };
        match self {
            Self::Arena
            | Self::Horde
            | Self::Churn
            | Self::Hurtboxes
            | Self::Fast
            | Self::Rotated
            | Self::Pile
            | Self::Pointer
            | Self::Hulls => {
                crowd.add_arena(Vec3::ZERO, n);
            }
            Self::Shooter { .. } | Self::Survivors | Self::Pillars => {
                let movers = (0..n).map(|index| self.fighter(dim, index)).collect();
                crowd.add_hall(movers);
            }
            Self::Idle => crowd.add_idle(n),
            Self::Sizes => {
                let sizes: Vec<f32> = (0..n).map(|_| 1.0 / (1.0 - 0.98 * crowd.random.unit())).collect();
                crowd.add_sized(&sizes);
            }
            Self::Giant => {
                let mut sizes = vec![1.0; n];
                sizes[0] = (n as f32).powf(1.0 / dim as f32);
                crowd.add_sized(&sizes);
            }
            Self::Clusters => {
                for cluster in 0..8 {
                    crowd.add_arena(grid_cell(cluster, side_count(dim, 8), dim) * 2000.0, (n + cluster) / 8);
                }
            }
            Self::Corridor => crowd.add_corridor(n),
            Self::Scattered => {
                let row = side_count(dim, n);
                (0..n).for_each(|index| crowd.add_mover(grid_cell(index, row, dim) * 1e6, 1.0));
                crowd.pens.push(Block { centre: Vec3::ZERO, half: Vec3::MAX });
            }
        }
        match self {
            Self::Rotated => crowd.turn_into_boxes(),
            Self::Hulls | Self::Pillars => crowd.turn_into_hulls(),
            Self::Pile => crowd.positions.fill(crowd.pens[0].centre),
            _ => {}
        }
        crowd.velocities = (0..crowd.movers.len()).map(|_| crowd.heading() * self.speed()).collect();
        crowd
    }

    /// Of every 50 circles, 39 are small, 10 of middle size and one large.
    fn fighter(self, dim: usize, index: usize) -> Mover {
        let size = usize::from(index.is_multiple_of(50)) * 2 + usize::from(index % 5 == 2);
        let (form, mass) = match self {
            _ if dim == 3 => (Form::Capsule { radius: 0.4, reach: 0.5 }, 1.0),
            Self::Survivors => (Form::Ball { radius: [0.4, 0.6, 1.2][size] }, [1.0, 3.0, 25.0][size]),
            _ => (Form::Ball { radius: [0.4, 0.6, 0.9][size] }, [1.0, 2.0, 5.0][size]),
        };
        Mover { form, turn: Vec3::ZERO, mass }
    }
}

/// The side of the smallest square or cubic grid with `n` cells.
fn side_count(dim: usize, n: usize) -> usize {
    (1..).find(|side: &usize| side.pow(dim as u32) >= n).expect("some side is long enough")
}

fn grid_cell(index: usize, side: usize, dim: usize) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| if axis < dim { (index / side.pow(axis as u32) % side) as f32 } else { 0.0 }))
}

impl Crowd {
    /// With z cleared in 2D.
    fn flatten(&self, vector: Vec3) -> Vec3 {
        Vec3::select(BVec3::new(true, true, self.dim == 3), vector, Vec3::ZERO)
    }

    /// The side of the square or cube that this many bodies of size 1 need.
    fn side_for(&self, bodies: f32) -> f32 {
        let mean_volume = (PI / 6.0 + PI * 0.126 + 0.729) / 3.0;
        if self.dim == 2 { (bodies * PI / 4.0 / 0.3).sqrt() } else { (bodies * mean_volume / 0.15).cbrt() }
    }

    fn add_mover(&mut self, position: Vec3, size: f32) {
        let form = match self.movers.len() % 3 {
            1 if self.dim == 3 => Form::Capsule { radius: 0.3 * size, reach: 0.5 * size },
            2 if self.dim == 3 => Form::Cube { half: 0.45 * size },
            _ => Form::Ball { radius: 0.5 * size },
        };
        self.movers.push(Mover { form, turn: Vec3::ZERO, mass: size.powi(self.dim as i32) });
        self.positions.push(self.flatten(position));
    }

    /// A body near the middle of a cell of a grid.
    fn add_jittered(&mut self, corner: Vec3, cell: Vec3, pitch: f32) {
        let jitter = if self.dim == 2 { pitch - 1.0 } else { 0.2 };
        let offset = (self.random.point(self.dim) - 0.5) * jitter;
        self.add_mover(corner + (cell + 0.5) * pitch + offset, 1.0);
    }

    /// Walls 2 thick round a space.
    fn add_pen(&mut self, corner: Vec3, size: Vec3) {
        let half = self.flatten(size / 2.0);
        let pen = Block { centre: corner + half, half };
        for (axis, side) in (0..self.dim).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let mut wall = Block { centre: pen.centre, half: half + 2.0 };
            wall.centre[axis] += side * (half[axis] + 1.0);
            wall.half[axis] = 1.0;
            self.walls.push(wall);
        }
        self.pens.push(pen);
    }

    fn add_arena(&mut self, corner: Vec3, n: usize) {
        let (side, row) = (self.side_for(n as f32), side_count(self.dim, n));
        (0..n).for_each(|index| self.add_jittered(corner, grid_cell(index, row, self.dim), side / row as f32));
        self.add_pen(corner, Vec3::splat(side));
    }

    /// A square floor, 30% under bodies and 6% under pillars. In 3D it is in a room 4 high.
    fn add_hall(&mut self, movers: Vec<Mover>) {
        let dim = self.dim;
        let place =
            |on_floor: Vec3, height: f32| if dim == 2 { on_floor } else { Vec3::new(on_floor.x, height, on_floor.y) };
        let side = (movers.iter().map(|mover| PI * mover.reach().x.powi(2)).sum::<f32>() / 0.3).sqrt();
        let row = (side / 8.0).ceil() as usize;
        let pitch = side / row as f32;
        let half = pitch * 0.06f32.sqrt() / 2.0;
        let middle = |index, row| grid_cell(index, row, 2) + Vec3::new(0.5, 0.5, 0.0);
        let pillar =
            |index| Block { centre: place(middle(index, row) * pitch, 2.0), half: place(Vec3::splat(half), 2.0) };
        self.walls.extend((0..row * row).map(pillar));
        self.add_pen(Vec3::ZERO, place(Vec3::splat(side), 4.0));

        let row = side_count(2, movers.len() * 5 / 4 + 4);
        let spots = (0..row * row).map(|index| middle(index, row) * side / row as f32);
        let is_free = |spot: &Vec3| (spot.truncate() % pitch - pitch / 2.0).abs().max_element() > half + 0.3;
        let free: Vec<Vec3> = spots.filter(is_free).collect();
        self.positions = (0..movers.len()).map(|index| place(free[index * free.len() / movers.len()], 2.0)).collect();
        self.movers = movers;
    }

    fn add_corridor(&mut self, n: usize) {
        let (pitch, per_slice) = (self.side_for(1.0), 4usize.pow(self.dim as u32 - 1));
        for index in 0..n {
            let across = grid_cell(index, 4, self.dim - 1);
            self.add_jittered(Vec3::ZERO, Vec3::new((index / per_slice) as f32, across.x, across.y), pitch);
        }
        self.add_pen(Vec3::ZERO, Vec3::new(n.div_ceil(per_slice) as f32, 4.0, 4.0) * pitch);
    }

    /// Unit boxes 3 apart, and bodies in the gaps.
    fn add_idle(&mut self, n: usize) {
        let row = side_count(2, n);
        self.walls.extend((0..n).map(|index| Block { centre: grid_cell(index, row, 2) * 3.0, half: Vec3::splat(0.5) }));
        for _ in 0..100 {
            let gap = (self.random.point(2) * row.saturating_sub(2) as f32).floor();
            self.add_mover(gap * 3.0 + 1.5, 1.0);
        }
        self.pens.push(Block { centre: Vec3::ZERO, half: Vec3::MAX });
    }

    /// Drops the bodies at random, largest first, onto free cells of a grid.
    fn add_sized(&mut self, sizes: &[f32]) {
        sizes.iter().for_each(|&size| self.add_mover(Vec3::ZERO, size));
        let largest = sizes.iter().copied().fold(0.0, f32::max);
        let side = self.side_for(self.movers.iter().map(|mover| mover.mass).sum()).max(largest * 1.6).ceil();
        let mut taken = vec![false; (side as usize).pow(self.dim as u32)];
        let mut order: Vec<usize> = (0..sizes.len()).collect();
        order.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
        for index in order {
            let span = self.flatten((self.movers[index].reach() * 2.0).ceil());
            let cells = |corner: Vec3| {
                let (low, IVec3 { x, y, z }, side) =
                    (corner.as_ivec3(), span.as_ivec3().max(IVec3::ONE), side as usize);
                let rows = (low.z..low.z + z)
                    .flat_map(move |z| (low.y..low.y + y).map(move |y| z as usize * side + y as usize));
                rows.flat_map(move |row| (low.x..low.x + x).map(move |x| row * side + x as usize))
            };
            // A small scene may have no room left. The engines then push the body clear while they warm up.
            let mut corner = Vec3::ZERO;
            for _ in 0..1000 {
                corner = (self.random.point(self.dim) * (side + 1.0 - span)).floor();
                if cells(corner).all(|cell| !taken[cell]) {
                    break;
                }
            }
            cells(corner).for_each(|cell| taken[cell] = true);
            self.positions[index] = corner + span / 2.0;
        }
        self.add_pen(Vec3::ZERO, Vec3::splat(side));
    }

    fn turn_into_hulls(&mut self) {
        for mover in &mut self.movers {
            let axis = if self.dim == 2 { Vec3::Z } else { self.random.direction(3) };
            mover.form = Form::Hull(Arc::new(Hull::random(self.dim, &mut self.random)));
            mover.turn = axis * self.random.unit() * PI;
        }
    }

    /// The boxes take up as much room as the shapes that they replace.
    fn turn_into_boxes(&mut self) {
        for mover in &mut self.movers {
            let (half, axis) = if self.dim == 2 { (0.443, Vec3::Z) } else { (0.41, self.random.direction(3)) };
            (mover.form, mover.turn) = (Form::Cube { half }, axis * self.random.unit() * PI);
        }
    }
}
