//! A terrain's table of kinds.

use super::span::Span;
use crate::base::{Aabb, Dim, Error, KindId, Placement, Pose, Result, Vector, VectorOps, check, limits, per_axis};
use crate::shape::ShapeView;
use crate::types::{Kind, Part, Response};

/// What searches need to know of a part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile<D: Dim> {
    /// In cell units.
    pub bounds: Aabb<D>,
    /// Whether the shape fills its bounds.
    pub is_box: bool,
    pub solid: bool,
    pub query_only: bool,
    /// Whether its kind has a surface velocity.
    pub conveys: bool,
    pub layer: u32,
    pub mask: u32,
    /// Of unit length.
    pub one_way: Option<D::Vector>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry<D: Dim> {
    pub kind: Kind<D>,
    /// One for each of the kind's parts.
    pub profiles: Vec<Profile<D>>,
    /// The cells that its shapes reach into, from its own.
    pub overhang: Span,
    /// Whether it is one box that fills the cell.
    pub is_full: bool,
}

impl<D: Dim> Entry<D> {
    #[inline(never)]
    pub fn new(kind: Kind<D>, cell_size: D::Vector) -> Result<Self> {
        let conveys = !check::velocity(kind.surface_velocity)?.is_zero();
        let profiles = kind.parts.iter().map(|part| profile(part, cell_size, conveys)).collect::<Result<Vec<_>>>()?;
        let reach = |bounds: &Aabb<D>| Span {
            low: per_axis::<D, _>(|i| (bounds.min[i] + 1e-6).floor() as i32),
            high: per_axis::<D, _>(|i| (bounds.max[i] - 1e-6).floor() as i32),
        };
        let overhang = profiles.iter().fold(Span::ZERO, |all, profile| all.union(reach(&profile.bounds)));
        let whole = Aabb { min: D::Vector::ZERO, max: D::Vector::ONE };
        let is_full = matches!(profiles[..], [only] if only.is_box && only.bounds == whole);
        Ok(Self { kind, profiles, overhang, is_full })
    }

    /// The bits of its parts' layers and masks.
    fn filter(&self) -> (u32, u32) {
        self.profiles.iter().fold((0, 0), |all, profile| (all.0 | profile.layer, all.1 | profile.mask))
    }
}

fn profile<D: Dim>(part: &Part<D>, cell_size: D::Vector, conveys: bool) -> Result<Profile<D>> {
    part.shape.validate()?;
    let frame = Placement::from(Pose::<D>::at(check::point("a part's offset", part.offset)?)).scaled(cell_size);
    let rule = "the same on every axis that a round part spans";
    check::require(part.shape.can_follow(&frame), "the cell size", rule, cell_size)?;
    let bounds = part.shape.place(Pose::at(part.offset).into()).bounds();
    let farthest = (-bounds.min).max(bounds.max - D::Vector::ONE).largest();
    check::count("the cells by which a part sticks out", farthest.ceil() as u64, limits::CELL_OVERHANG as u64)?;
    Ok(Profile {
        bounds,
        is_box: matches!(part.shape.view(), ShapeView::Cuboid { .. }),
        solid: part.response == Response::Solid,
        query_only: part.query_only,
        conveys,
        layer: check::layer(part.layer)?,
        mask: part.mask,
        one_way: part.one_way.map(|facing| check::direction("a one-way direction", facing)).transpose()?,
    })
}

#[derive(Clone, Debug)]
pub(crate) struct Kinds<D: Dim> {
    pub entries: Vec<Entry<D>>,
    /// Every id, in the order of the names and then of the ids.
    by_name: Vec<KindId>,
    /// The union of the entries' overhangs.
    pub overhang: Span,
    /// The bits of all the parts' layers and masks.
    pub layers: u32,
    pub masks: u32,
    /// Holds the bits of the triggers' layers, and perhaps more.
    pub trigger_layers: u32,
}

impl<D: Dim> Default for Kinds<D> {
    fn default() -> Self {
        Self { entries: Vec::new(), by_name: Vec::new(), overhang: Span::ZERO, layers: 0, masks: 0, trigger_layers: 0 }
    }
}

impl<D: Dim> Kinds<D> {
    pub fn get(&self, id: KindId) -> Result<&Entry<D>> {
        self.entries.get(usize::from(id.0)).ok_or(Error::Stale { what: "kind", id: id.0.into() })
    }

    pub fn find(&self, name: &str) -> Option<KindId> {
        self.by_name.get(self.place_of(name, KindId(0))).copied().filter(|&id| self.name(id) == name)
    }

    fn name(&self, id: KindId) -> &str {
        &self.entries[usize::from(id.0)].kind.name
    }

    /// Where a kind is or would be in `by_name`.
    fn place_of(&self, name: &str, id: KindId) -> usize {
        self.by_name.partition_point(|&other| (self.name(other), other) < (name, id))
    }

    /// Replaces a kind, or adds one if the id is the next.
    pub fn put(&mut self, id: KindId, entry: Entry<D>) {
        if usize::from(id.0) < self.entries.len() {
            self.by_name.remove(self.place_of(self.name(id), id));
        }
        self.by_name.insert(self.place_of(&entry.kind.name, id), id);
        let (overhang, (layers, masks)) = (entry.overhang, entry.filter());
        self.include(overhang, (layers, masks));
        self.trigger_layers |= entry.profiles.iter().filter(|part| !part.solid).fold(0, |all, part| all | part.layer);
        if let Some(slot) = self.entries.get_mut(usize::from(id.0)) {
            let old = std::mem::replace(slot, entry);
            if old.overhang.union(overhang) != overhang || (old.filter().0 & !layers) | (old.filter().1 & !masks) != 0 {
                (self.overhang, self.layers, self.masks) = (Span::ZERO, 0, 0);
                for index in 0..self.entries.len() {
                    self.include(self.entries[index].overhang, self.entries[index].filter());
                }
            }
        } else {
            self.entries.push(entry);
        }
    }

    fn include(&mut self, overhang: Span, (layers, masks): (u32, u32)) {
        (self.overhang, self.layers, self.masks) =
            (self.overhang.union(overhang), self.layers | layers, self.masks | masks);
    }
}
