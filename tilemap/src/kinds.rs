//! A tilemap's state, as it lies in its terrain's kind table.
//!
//! There is one kind for each combination of tile, flip and override in use, and its user data is its [`Key`].
//! Every known tile has an unflipped kind, whose parts are the rule and whose bytes are the [`Frame`].

use std::collections::HashMap;

use jostle::glam::{IVec2, Vec2};
use jostle::{Dim, Dim2, Error, Kind, KindId, Part, Result, Terrain, TerrainMut, limits};

use crate::frame::{Axis, Frame};
use crate::tile::Key;
use crate::{Flip, Tile};

/// The terrain's bytes: a mark, then the version of the scheme above.
pub(crate) const HEADER: &[u8] = b"jostle-tilemap\x01";
/// The terrain's bytes in a level that was loaded with y up.
pub(crate) const Y_UP_HEADER: &[u8] = b"jostle-tilemap\x01y";

/// How many distinct overrides a tilemap gathers between two searches for unused ones.
const SPARE_KINDS: usize = 256;

pub(crate) fn check_header(terrain: &Terrain<Dim2>) -> Result<()> {
    match terrain.data().strip_prefix(&HEADER[..HEADER.len() - 1]) {
        Some([1] | [1, b'y']) => Ok(()),
        Some([version, ..]) => Err(Error::invalid("the tilemap's version", "1", version)),
        _ => Err(Error::invalid("the terrain", "one that Tilemap::new or a level made", format_args!("another"))),
    }
}

pub(crate) fn y_axis(terrain: &Terrain<Dim2>) -> Axis {
    if terrain.data() == Y_UP_HEADER { Axis::Up } else { Axis::Down }
}

/// The cells of a box, x fastest. It refuses what the engine would, before any kind has been added for them.
pub(crate) fn region(from: IVec2, to: IVec2) -> Result<impl ExactSizeIterator<Item = IVec2> + Clone> {
    for corner in [from, to] {
        if corner.to_array().iter().any(|c| c.unsigned_abs() > limits::CELL_COORDINATE.unsigned_abs()) {
            return Err(Error::invalid("a cell", "within 2^24 of zero on each axis", corner.to_array()));
        }
    }
    let (low, size) = (from.min(to), (from - to).abs() + 1);
    let count = size.x as u64 * size.y as u64;
    if count > limits::CELLS_AT_ONCE {
        return Err(Error::invalid("the number of cells edited at once", "at most 2^26", count));
    }
    Ok((0..count as i32).map(move |i| low + IVec2::new(i % size.x, i / size.x)))
}

pub(crate) fn find(terrain: &Terrain<Dim2>, key: Key) -> Option<(KindId, &Kind<Dim2>)> {
    let user_data = key.user_data();
    terrain.kinds().find(|(_, kind)| kind.user_data == user_data)
}

pub(crate) fn key_of<D: Dim>(kind: &Kind<D>) -> Option<Key> {
    Key::from_user_data(kind.user_data)
}

pub(crate) fn is_override(kind: &Kind<Dim2>) -> bool {
    key_of(kind).is_some_and(|key| key.overridden)
}

pub(crate) fn at(terrain: &Terrain<Dim2>, cell: IVec2) -> Option<(KindId, &Kind<Dim2>)> {
    let id = terrain.get(cell)?;
    Some((id, terrain.kind(id).ok()?))
}

/// The kind of an unflipped tile.
pub(crate) fn plain(id: u32, name: Option<&str>, parts: Vec<Part<Dim2>>, frame: Frame) -> Kind<Dim2> {
    let name = name.map_or_else(|| id.to_string(), str::to_owned);
    let mut kind = Kind::default().named(name).user_data(Key::ruled(id).user_data());
    kind.parts = parts;
    kind.data = frame.to_bytes();
    kind
}

/// The kind of a flipped tile, from that of the unflipped one.
pub(crate) fn flipped(plain: &Kind<Dim2>, tile: Tile, cell_size: Vec2, y: Axis) -> Kind<Dim2> {
    let mut kind = Kind::default().named(&plain.name).user_data(Key::ruled(tile).user_data());
    let frame = Frame::read(&plain.data);
    kind.parts = frame.flip_parts(&plain.parts, tile.flip, cell_size, y);
    if plain.surface_velocity != Vec2::ZERO {
        kind.surface_velocity = frame.flip_direction(plain.surface_velocity, tile.flip, y);
    }
    kind
}

/// Changes to a kind table, gathered so that either all are made or none.
pub(crate) struct Draft<'a, D: Dim> {
    terrain: &'a Terrain<D>,
    /// By id. New ids come in order.
    changes: Vec<(KindId, Kind<D>)>,
    len: usize,
    resolved: HashMap<(Option<Tile>, Option<KindId>), Option<KindId>>,
}

/// A [`Draft`] that the engine will accept.
pub(crate) struct Checked<D: Dim>(Vec<(KindId, Kind<D>)>);

impl<'a, D: Dim> Draft<'a, D> {
    pub fn new(terrain: &'a Terrain<D>) -> Self {
        Self { terrain, changes: Vec::new(), len: terrain.kinds().len(), resolved: HashMap::new() }
    }

    pub fn replace(&mut self, id: KindId, kind: Kind<D>) -> Result<KindId> {
        self.terrain.validate_kind(&kind)?;
        self.changes.push((id, kind));
        Ok(id)
    }

    pub fn add(&mut self, kind: Kind<D>) -> Result<KindId> {
        if self.len >= limits::KINDS {
            return Err(Error::invalid("the distinct tiles, flips and overrides", "at most 65,000", self.len + 1));
        }
        self.len += 1;
        self.replace(KindId(self.len as u16 - 1), kind)
    }

    /// The first kind, old or new, with this user data that passes a test.
    pub fn find(&self, user_data: u64, test: impl Fn(&Kind<D>) -> bool) -> Option<(KindId, &Kind<D>)> {
        let changed = self.changes.iter().map(|(id, kind)| (*id, kind));
        changed.chain(self.terrain.kinds()).find(|(_, kind)| kind.user_data == user_data && test(kind))
    }

    pub fn finish(self) -> Checked<D> {
        Checked(self.changes)
    }
}

impl<D: Dim> Checked<D> {
    pub fn apply(self, terrain: &mut TerrainMut<D>) -> Result<()> {
        for (id, kind) in self.0 {
            if usize::from(id.0) < terrain.kinds().len() {
                terrain.set_kind(id, kind)?;
            } else {
                terrain.add_kind(kind)?;
            }
        }
        Ok(())
    }
}

impl Draft<'_, Dim2> {
    /// The kind of a tile that follows its rule.
    pub fn ruled(&mut self, tile: Tile) -> Result<KindId> {
        if let Some((id, _)) = self.find(Key::ruled(tile).user_data(), |_| true) {
            return Ok(id);
        }
        let kind = match self.find(Key::ruled(tile.id).user_data(), |_| true) {
            Some((_, plain)) => flipped(plain, tile, self.terrain.cell_size(), y_axis(self.terrain)),
            None => {
                let id = self.add(plain(tile.id, None, Vec::new(), Frame::Cell))?;
                return if tile.flip == Flip::NONE { Ok(id) } else { self.ruled(tile) };
            }
        };
        self.add(kind)
    }

    /// The kind of a cell that has these parts whatever its tile.
    pub fn overridden(&mut self, tile: Option<Tile>, parts: &[Part<Dim2>]) -> Result<KindId> {
        let user_data = Key { tile, overridden: true }.user_data();
        if let Some((id, _)) = self.find(user_data, |kind| kind.parts == parts) {
            return Ok(id);
        }
        let name = tile.map(|tile| match self.find(Key::ruled(tile.id).user_data(), |_| true) {
            Some((_, plain)) => plain.name.clone(),
            None => tile.id.to_string(),
        });
        let mut kind = Kind::default().named(name.unwrap_or_else(|| "override".into())).user_data(user_data);
        kind.parts = parts.to_vec();
        let is_taken = |id: KindId| self.changes.iter().any(|(taken, _)| *taken == id);
        let free = Key::FREE.user_data();
        match self.terrain.kinds().find(|(id, kind)| kind.user_data == free && !is_taken(*id)) {
            Some((id, _)) => self.replace(id, kind),
            None => self.add(kind),
        }
    }

    /// The kind that a cell takes when its tile changes. Its override stays.
    pub fn retiled(&mut self, cell: IVec2, tile: Option<Tile>) -> Result<Option<KindId>> {
        let old = at(self.terrain, cell).filter(|(_, kind)| is_override(kind));
        let question = (tile, old.map(|(id, _)| id));
        if let Some(&known) = self.resolved.get(&question) {
            return Ok(known);
        }
        let kind = match old {
            Some((_, old)) => Some(self.overridden(tile, &old.parts)?),
            None => tile.map(|tile| self.ruled(tile)).transpose()?,
        };
        self.resolved.insert(question, kind);
        Ok(kind)
    }
}

/// Frees the overrides that no cell has any longer, so that a door can take a new shape on every frame for ever.
///
/// It reads every cell, so it leaves [`SPARE_KINDS`] free: that many new overrides pass before it runs again.
pub(crate) fn sweep(terrain: &mut TerrainMut<Dim2>) -> Result<()> {
    let overrides = terrain.kinds().filter(|(_, kind)| is_override(kind)).count();
    if overrides < SPARE_KINDS || find(terrain, Key::FREE).is_some() {
        return Ok(());
    }
    let free = Kind::default().user_data(Key::FREE.user_data());
    let mut is_unused: Vec<bool> = terrain.kinds().map(|(_, kind)| is_override(kind)).collect();
    terrain.cells().for_each(|(_, id)| is_unused[usize::from(id.0)] = false);
    let unused: Vec<_> = (0..is_unused.len()).filter(|&id| is_unused[id]).collect();
    for &id in &unused {
        terrain.set_kind(KindId(id as u16), free.clone())?;
    }
    for _ in 0..SPARE_KINDS.saturating_sub(unused.len()).min(limits::KINDS - is_unused.len()) {
        terrain.add_kind(free.clone())?;
    }
    Ok(())
}
