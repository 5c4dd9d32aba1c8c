//! Counts a level's work against the limits, before the work is done.

use jostle::{Dim2, Shape, ShapeView};

use super::error::{ReadError, Result};
use crate::limits;

#[derive(Clone, Copy)]
pub(crate) enum Cost {
    FileBytes,
    Files,
    Elements,
    Values,
    Cells,
    Corners,
    InheritedBytes,
}

#[derive(Default)]
pub(crate) struct Budget([u64; 7]);

impl Budget {
    pub fn spend(&mut self, cost: Cost, amount: usize) -> Result<()> {
        let (what, limit) = match cost {
            Cost::FileBytes => ("bytes in the level's files", limits::FILE_BYTES),
            Cost::Files => ("files that the level refers to", limits::FILES),
            Cost::Elements => ("XML elements or JSON objects", limits::ELEMENTS),
            Cost::Values => ("attributes or JSON values", limits::VALUES),
            Cost::Cells => ("cells in all layers", limits::CELLS),
            Cost::Corners => ("corners in all shapes", limits::CORNERS),
            Cost::InheritedBytes => ("bytes of inherited names and properties", limits::INHERITED_BYTES),
        };
        let spent = &mut self.0[cost as usize];
        *spent = spent.saturating_add(amount as u64);
        if *spent > limit as u64 {
            return Err(ReadError::new(format!("the number of {what} must be at most {limit}, got {spent} or more")));
        }
        Ok(())
    }

    /// Pays for a box of cells and gives their number. Thin boxes pay more, as they do in a terrain's chunks.
    pub fn cells(&mut self, width: u32, height: u32) -> Result<usize> {
        let rounded = |length: u32| (length as usize).div_ceil(16).saturating_mul(16);
        self.spend(Cost::Cells, rounded(width).saturating_mul(rounded(height)))?;
        Ok(width as usize * height as usize)
    }

    /// Pays for making a shape with so many corners.
    pub fn shape(&mut self, shape: &Shape<Dim2>) -> Result<()> {
        match shape.view() {
            ShapeView::Polygon { points } => self.polygon(points.len()),
            ShapeView::Polyline { points } => self.polyline(points.len()),
            _ => self.spend(Cost::Corners, crate::geometry::corners(shape).len()),
        }
    }

    pub fn polygon(&mut self, corners: usize) -> Result<()> {
        let split = if corners <= jostle::limits::POLYGON_VERTICES { corners * corners / 64 } else { 0 };
        self.spend(Cost::Corners, corners + split)
    }

    pub fn polyline(&mut self, corners: usize) -> Result<()> {
        self.spend(Cost::Corners, 4 * corners)
    }

    /// Pays for parsing a JSON text, and checks its nesting. An error comes with its line.
    pub fn json(&mut self, text: &str) -> Result<(), (ReadError, usize)> {
        let (mut line, mut depth, mut objects, mut values) = (1, 0_usize, 0, 0);
        let mut bytes = text.bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'"' => {
                    while let Some(byte) = bytes.next().filter(|&byte| byte != b'"') {
                        if byte == b'\\' {
                            bytes.next();
                        }
                    }
                }
                b'{' | b'[' => {
                    depth += 1;
                    values += 1;
                    objects += usize::from(byte == b'{');
                    Self::nesting(depth).map_err(|error| (error, line))?;
                }
                b'}' | b']' => depth = depth.saturating_sub(1),
                b',' => values += 1,
                b'\n' => line += 1,
                _ => {}
            }
        }
        self.spend(Cost::Elements, objects).and(self.spend(Cost::Values, values)).map_err(|error| (error, line))
    }

    pub fn nesting(depth: usize) -> Result<()> {
        if depth > limits::NESTING {
            return Err(ReadError::new(format!("nesting must be at most {} deep, got {depth}", limits::NESTING)));
        }
        Ok(())
    }
}
