//! Light, spread breadth-first from the sky and from luminous blocks.

use std::collections::VecDeque;

use jostle::glam::IVec3;

use super::{Chunk, Land, SIDES, within};

const FULL: u8 = 15;

/// The light in one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Light(u8);

impl Light {
    pub(super) const OPEN_SKY: Self = Self(FULL);

    /// From the sky, 0 to 15, whatever the time of day.
    #[inline]
    pub fn sky(self) -> u8 {
        self.level(Source::Sky)
    }

    /// From luminous blocks, 0 to 15.
    #[inline]
    pub fn lamp(self) -> u8 {
        self.level(Source::Lamp)
    }

    #[inline]
    fn level(self, source: Source) -> u8 {
        self.0 >> source as u8 & FULL
    }
}

/// Numbered by where its level is in a [`Light`].
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Sky = 0,
    Lamp = 4,
}

/// One update of one source's light.
struct Flood<'a> {
    land: &'a mut Land,
    source: Source,
    /// Lit cells that may brighten their neighbours.
    front: VecDeque<IVec3>,
    /// The box round every cell that changed.
    touched: Option<(IVec3, IVec3)>,
}

impl<'a> Flood<'a> {
    fn new(land: &'a mut Land, source: Source) -> Self {
        Self { land, source, front: VecDeque::new(), touched: None }
    }

    /// A loaded cell's level and opacity.
    #[inline]
    fn read(&self, cell: IVec3) -> Option<(u8, u8)> {
        let (chunk, index) = (self.land.chunk(Chunk::containing(cell))?, Chunk::index(cell));
        Some((chunk.lights[index].level(self.source), self.land.block(chunk.voxels[index]).opacity))
    }

    #[inline]
    fn write(&mut self, cell: IVec3, level: u8) {
        let Some(chunk) = self.land.chunks.get_mut(&Chunk::containing(cell)) else { return };
        let (light, shift) = (&mut chunk.lights[Chunk::index(cell)], self.source as u8);
        light.0 = light.0 & !(FULL << shift) | level << shift;
        self.touched = Some(self.touched.map_or((cell, cell), |(min, max)| (min.min(cell), max.max(cell))));
    }

    /// What is left of a neighbour's light in a cell. Full daylight falls through clear cells with no loss.
    #[inline]
    fn passed(&self, level: u8, from: IVec3, into: IVec3, opacity: u8) -> u8 {
        let falls = self.source == Source::Sky && level == FULL && from == into + self.land.up(into);
        level.saturating_sub(opacity.max(u8::from(!falls)))
    }

    /// Gives a cell the light that it has with no neighbour's help.
    fn kindle(&mut self, cell: IVec3) {
        let block = self.land.block(self.land.voxel(cell));
        let own = match self.source {
            Source::Lamp => self.land.lamps.get(&cell).into_iter().flatten().copied().fold(block.luminance, u8::max),
            Source::Sky if self.land.is_loaded(cell + self.land.up(cell)) => 0,
            Source::Sky => FULL - block.opacity,
        };
        if own > 0 && self.read(cell).is_some_and(|(level, _)| level < own) {
            self.write(cell, own);
            self.front.push_back(cell);
        }
    }

    /// Puts out a cell and all that it may have lit. What is still lit round them goes to the front.
    fn darken(&mut self, cell: IVec3) {
        let Some((level, _)) = self.read(cell) else { return };
        self.write(cell, 0);
        let mut dark = vec![(cell, level)];
        let mut next = 0;
        while let Some(&(from, level)) = dark.get(next) {
            next += 1;
            for into in SIDES.map(|side| from + side) {
                match self.read(into) {
                    None | Some((0, _)) => {}
                    Some((lit, opacity)) if lit <= self.passed(level, from, into, opacity) => {
                        self.write(into, 0);
                        dark.push((into, lit));
                    }
                    Some(_) => self.front.push_back(into),
                }
            }
        }
        dark.into_iter().for_each(|(cell, _)| self.kindle(cell));
    }

    fn spread(mut self) {
        while let Some(from) = self.front.pop_front() {
            let Some((level @ 2.., _)) = self.read(from) else { continue };
            for into in SIDES.map(|side| from + side) {
                let Some((lit, opacity)) = self.read(into) else { continue };
                let passed = self.passed(level, from, into, opacity);
                if passed > lit {
                    self.write(into, passed);
                    self.front.push_back(into);
                }
            }
        }
        if let Some((min, max)) = self.touched {
            self.land.mark_changed(min, max);
        }
    }

    /// Lets daylight fall from a cell under the open sky until something dims it.
    fn shine(&mut self, mut cell: IVec3) {
        let up = self.land.up(cell);
        if self.read(cell).is_some_and(|(_, opacity)| opacity > 0) {
            self.kindle(cell);
        }
        while self.land.up(cell) == up && self.read(cell).is_some_and(|(_, opacity)| opacity == 0) {
            self.write(cell, FULL);
            cell -= up;
        }
    }

    /// Puts on the front whatever can brighten a cell.
    fn gather(&mut self, into: IVec3) {
        let Some((lit, opacity)) = self.read(into) else { return };
        for from in SIDES.map(|side| into + side) {
            if self.read(from).is_some_and(|(level, _)| self.passed(level, from, into, opacity) > lit) {
                self.front.push_back(from);
            }
        }
    }
}

impl Land {
    /// Updates the light round a cell whose block has changed.
    pub(super) fn relight(&mut self, cell: IVec3) {
        for source in [Source::Sky, Source::Lamp] {
            let mut flood = Flood::new(self, source);
            flood.darken(cell);
            flood.spread();
        }
    }

    /// Lights a cell from a block that is off the grid.
    pub(crate) fn add_lamp(&mut self, cell: IVec3, luminance: u8) {
        if luminance > 0 {
            self.lamps.entry(cell).or_default().push(luminance);
            self.relight(cell);
        }
    }

    pub(crate) fn remove_lamp(&mut self, cell: IVec3, luminance: u8) {
        let Some(lamps) = self.lamps.get_mut(&cell) else { return };
        if let Some(index) = lamps.iter().position(|&lamp| lamp == luminance) {
            lamps.swap_remove(index);
            self.relight(cell);
        }
    }

    /// Lights a box of new chunks, and trades light with the chunks beside it.
    pub(super) fn light_new(&mut self, min: IVec3, max: IVec3) {
        let mut sky = Flood::new(self, Source::Sky);
        for side in SIDES {
            for cell in wall(min, max, side) {
                if sky.land.up(cell) == side {
                    sky.shine(cell);
                }
            }
        }
        // Most cells are now in full daylight or opaque, so only the few in the shade need a look at their neighbours.
        let beside = || SIDES.into_iter().flat_map(|side| wall(min, max, side).map(move |cell| cell + side));
        let is_shaded = |land: &Land, voxel, light: Light| light.sky() < FULL && land.block(voxel).opacity < FULL;
        let mut shaded = sky.land.find(min, max, is_shaded);
        shaded.extend(beside().filter(|&cell| is_shaded(sky.land, sky.land.voxel(cell), sky.land.light(cell))));
        shaded.into_iter().for_each(|cell| sky.gather(cell));
        sky.spread();

        let mut luminous = self.find(min, max, |land, voxel, _| land.block(voxel).luminance > 0);
        luminous.extend(self.lamps.keys().filter(|cell| cell.cmpge(min).all() && cell.cmple(max).all()));
        let mut lamps = Flood::new(self, Source::Lamp);
        luminous.into_iter().for_each(|cell| lamps.kindle(cell));
        lamps.front.extend(beside().filter(|&cell| lamps.land.light(cell).lamp() > 1));
        lamps.spread();
    }

    /// The cells of a box of whole chunks that pass a test.
    fn find(&self, min: IVec3, max: IVec3, test: impl Fn(&Self, jostle_voxel::Voxel, Light) -> bool) -> Vec<IVec3> {
        let mut found = Vec::new();
        for place in within(Chunk::containing(min), Chunk::containing(max)) {
            let chunk = &self.chunks[&place];
            for (index, (&voxel, &light)) in chunk.voxels.iter().zip(&chunk.lights).enumerate() {
                if test(self, voxel, light) {
                    found.push(Chunk::cell(place, index));
                }
            }
        }
        found
    }
}

/// The outermost cells of a box on one side.
fn wall(min: IVec3, max: IVec3, side: IVec3) -> impl Iterator<Item = IVec3> {
    within(IVec3::select(side.cmpgt(IVec3::ZERO), max, min), IVec3::select(side.cmplt(IVec3::ZERO), min, max))
}
