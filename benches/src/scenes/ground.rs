//! Rolling hills of unit cells: 1,024 columns in 2D, and 256 by 256 in 3D.

use jostle::glam::IVec3;

pub struct Ground {
    pub dim: usize,
    /// The cells along each axis. In y, those of the tallest column.
    pub size: IVec3,
    heights: Vec<i32>,
}

impl Ground {
    pub fn new(dim: usize) -> Self {
        let (width, depth) = if dim == 2 { (1024, 1) } else { (256, 256) };
        let height = |x: f32, z: f32| match dim {
            2 => 64.0 + 8.0 * (x / 23.0).sin() + 3.0 * (x / 7.0).sin(),
            _ => 24.0 + 6.0 * (x / 17.0).sin() * (z / 13.0).cos() + 2.0 * ((x + z) / 5.0).sin(),
        };
        let heights: Vec<i32> =
            (0..width * depth).map(|i| height((i % width) as f32, (i / width) as f32) as i32).collect();
        Self { dim, size: IVec3::new(width, heights.iter().copied().max().unwrap_or(0), depth), heights }
    }

    /// The number of solid cells in a column, from y = 0 up. None outside the hills.
    pub fn height(&self, x: i32, z: i32) -> i32 {
        let inside = (0..self.size.x).contains(&x) && (0..self.size.z).contains(&z);
        if inside { self.heights[(z * self.size.x + x) as usize] } else { 0 }
    }

    pub fn raise(&mut self, x: i32, z: i32, by: i32) {
        self.heights[(z * self.size.x + x) as usize] += by;
    }
}
