//! Lists of numbers in a glTF file: strided, sparse or quantised.

use std::collections::HashMap;
use std::rc::Rc;

use super::buffers::Buffers;
use super::schema::{Accessor, entry};
use crate::limits;
use crate::read::error::{Fault, check_limit};

/// Decodes each accessor once, however many primitives share it.
pub struct Accessors<'a> {
    buffers: Buffers<'a>,
    decoded: HashMap<usize, Rc<Vec<f64>>>,
    elements: usize,
}

impl<'a> Accessors<'a> {
    pub fn new(buffers: Buffers<'a>) -> Self {
        Self { buffers, decoded: HashMap::new(), elements: 0 }
    }

    /// The components of an accessor whose elements have `width` each. An f64 holds every component type exactly.
    pub fn get(&mut self, index: usize, width: usize) -> Result<Rc<Vec<f64>>, Fault> {
        let accessor = entry(&self.buffers.document.accessors, index, "accessor")?;
        let place = |fault: Fault| fault.at(format_args!("accessor {index}"));
        let layout = if width == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1] };
        if accessor.layout != layout {
            return Err(place(Fault::new(format!("its type must be {layout}, got {:.40?}", accessor.layout))));
        }
        if !self.decoded.contains_key(&index) {
            let values = self.decode(accessor, width).map_err(place)?;
            self.decoded.insert(index, Rc::new(values));
        }
        Ok(self.decoded[&index].clone())
    }

    /// Counts work on so many elements against the limit.
    pub fn spend(&mut self, elements: usize) -> Result<(), Fault> {
        self.elements = self.elements.saturating_add(elements);
        check_limit("the number of vertices and indices", self.elements, limits::VALUES)
    }

    fn decode(&mut self, accessor: &Accessor, width: usize) -> Result<Vec<f64>, Fault> {
        let sparse_count = accessor.sparse.as_ref().map_or(0, |sparse| sparse.count);
        self.spend(accessor.count.max(sparse_count).saturating_mul(width.div_ceil(4)))?;
        let component = Component::new(accessor.component_type)?;
        let mut values = match accessor.buffer_view {
            Some(view) => self.list(view, accessor.byte_offset, component, width, accessor.count)?,
            None => vec![0.0; accessor.count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let (at, new) = (&sparse.indices, &sparse.values);
            let at = self.list(at.buffer_view, at.byte_offset, Component::new(at.component_type)?, 1, sparse.count)?;
            let new = self.list(new.buffer_view, new.byte_offset, component, width, sparse.count)?;
            for (&index, element) in at.iter().zip(new.chunks_exact(width)) {
                let old = values.chunks_exact_mut(width).nth(index as usize).filter(|_| index >= 0.0);
                old.ok_or_else(|| Fault::new(format!("a sparse index must be below {}, got {index}", accessor.count)))?
                    .copy_from_slice(element);
            }
        }
        if let Some(one) = component.one.filter(|_| accessor.normalized) {
            values.iter_mut().for_each(|value| *value = (*value / one).max(-1.0));
        }
        Ok(values)
    }

    fn list(
        &mut self,
        view: usize,
        offset: usize,
        of: Component,
        width: usize,
        count: usize,
    ) -> Result<Vec<f64>, Fault> {
        let (bytes, stride) = self.buffers.view(view)?;
        let size = of.bytes * width;
        let elements = bytes.get(offset..).unwrap_or_default().chunks(stride.max(size)).take(count);
        let values: Vec<f64> = elements
            .filter_map(|element| element.get(..size))
            .flat_map(|element| element.chunks_exact(of.bytes).map(of.read))
            .collect();
        if values.len() < count * width {
            return Err(Fault::new(format!(
                "it has {count} elements, but buffer view {view} holds {}",
                values.len() / width
            )));
        }
        Ok(values)
    }
}

#[derive(Clone, Copy)]
struct Component {
    bytes: usize,
    /// The value that stands for 1 in a normalised accessor.
    one: Option<f64>,
    read: fn(&[u8]) -> f64,
}

impl Component {
    fn new(code: u32) -> Result<Self, Fault> {
        let of = |bytes, one, read| Ok(Self { bytes, one, read });
        match code {
            5120 => of(1, Some(127.0), |b| (b[0] as i8).into()),
            5121 => of(1, Some(255.0), |b| b[0].into()),
            5122 => of(2, Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => of(2, Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => of(4, None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => of(4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => Err(Fault::new(format!("componentType must be 5120 to 5123, 5125 or 5126, got {code}"))),
        }
    }
}
