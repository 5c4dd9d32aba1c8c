//! Reading and writing what is peculiar to 3D.

use jostle::Shape;
use jostle::glam::Quat;

use crate::dim::{D, Vector};
use crate::wire::{Arguments, Read, Results, Write};

pub fn shape_of_this_dimension(tag: u32, arguments: &mut Arguments) -> Shape<D> {
    match tag {
        6 => Shape::cylinder(arguments.read(), arguments.read()),
        7 => {
            let (vertices, corners): (Vec<Vector>, Vec<u32>) = arguments.read();
            Shape::mesh(vertices, corners.as_chunks().0.iter().copied())
        }
        _ => {
            let (columns, heights, x, z): (u32, Vec<f32>, f32, f32) = arguments.read();
            let heights = heights.into_iter().map(|height| Some(height).filter(|height| !height.is_nan()));
            Shape::heightfield(columns as usize, heights, [x, z])
        }
    }
}

impl Read for Quat {
    fn read(arguments: &mut Arguments) -> Self {
        Self::from_array(std::array::from_fn(|_| arguments.read()))
    }
}

impl Write for Quat {
    fn write(self, results: &mut Results) {
        results.write((self.x, self.y, self.z, self.w));
    }
}
