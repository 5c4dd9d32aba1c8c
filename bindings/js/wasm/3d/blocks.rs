//! Blocks and voxels on the wire, in the order that `src/voxels/` writes and reads them.

use jostle::{Error, World3};
use jostle_voxel::{Block, BlockBox, Facing, RenderType, Result, Voxel, Voxels};

use crate::wire::{Arguments, Read, Results, Write};

/// A block as it arrived. Only here can its type be refused, since the names of types are the crate's.
pub struct GivenBlock(pub jostle::Result<Block>);

impl Read for GivenBlock {
    fn read(arguments: &mut Arguments) -> Self {
        let (name, type_name): (String, Option<String>) = arguments.read();
        let render_type = type_name.map_or(Ok(RenderType::default()), |given| {
            let known = given.parse().ok().and_then(RenderType::from_number).or_else(|| RenderType::from_name(&given));
            known.ok_or_else(|| Error::invalid("renderType", "0 to 13, or a name such as \"stairs\"", given))
        });
        let mut block = Block::of_type(name, render_type.clone().unwrap_or_default());
        block.id = arguments.read();
        arguments.update(&mut block.bd);
        arguments.update(&mut block.opacity);
        arguments.update(&mut block.luminance);
        arguments.update(&mut block.stackable);
        arguments.update(&mut block.max_level);
        block.texture_img = arguments.read();
        if let Some(tiles) = arguments.read::<Option<Vec<(u16, u16)>>>() {
            block.texture = tiles.into_iter().map(Into::into).collect();
        }
        arguments.update(&mut block.friction);
        arguments.update(&mut block.show_name);
        arguments.update(&mut block.is_leaves);
        arguments.update(&mut block.is_glass);
        arguments.update(&mut block.is_fluid);
        arguments.update(&mut block.layer);
        arguments.update(&mut block.mask);
        arguments.update(&mut block.shapes);
        Self(render_type.map(|_| block))
    }
}

impl Write for Block {
    fn write(self, results: &mut Results) {
        results.write((self.name, self.render_type.name(), self.id.unwrap_or_default(), self.bd));
        results.write((self.opacity, self.luminance, self.stackable, self.max_level, self.texture_img));
        results.list(self.texture.into_iter().map(|[row, column]| (row, column)));
        results.write((self.friction, self.show_name, self.is_leaves, self.is_glass, self.is_fluid));
        results.write((self.layer, self.mask, self.shapes));
    }
}

impl Read for BlockBox {
    fn read(arguments: &mut Arguments) -> Self {
        Self { min: arguments.read(), max: arguments.read() }
    }
}

impl Write for BlockBox {
    fn write(self, results: &mut Results) {
        results.write((self.min, self.max));
    }
}

/// A voxel as it arrived: by name, or by id and data value.
pub struct GivenVoxel {
    name: Option<String>,
    voxel: Voxel,
}

impl Read for GivenVoxel {
    fn read(arguments: &mut Arguments) -> Self {
        let (name, id, bd, state): (_, u16, u8, u16) = arguments.read();
        let mut voxel = Voxel::new(id).with_bd(bd).with_state(state);
        if arguments.read() {
            voxel = voxel.turned(arguments.choice(&Facing::ALL));
        }
        for bit in [Voxel::AIR.upper().state, Voxel::AIR.opened().state] {
            if let Some(set) = arguments.read::<Option<bool>>() {
                voxel.state = if set { voxel.state | bit } else { voxel.state & !bit };
            }
        }
        Self { name, voxel }
    }
}

impl GivenVoxel {
    pub fn resolve(&self, world: &World3, voxels: Voxels) -> Result<Voxel> {
        match &self.name {
            Some(name) => Ok(voxels.voxel(world, name)?.with_state(self.voxel.state)),
            None => Ok(self.voxel),
        }
    }
}

/// A voxel with its block's name, or nothing for air.
pub struct NamedVoxel(Option<(String, Voxel)>);

impl NamedVoxel {
    pub fn new(world: &World3, voxels: Voxels, voxel: Voxel) -> Result<Self> {
        Ok(Self(if voxel.is_air() { None } else { Some((voxels.block(world, voxel)?.name, voxel)) }))
    }
}

impl Write for NamedVoxel {
    fn write(self, results: &mut Results) {
        results.write(self.0.map(|(name, voxel)| {
            ((name, voxel.id, voxel.bd, voxel.state), voxel.facing() as u8, voxel.is_upper(), voxel.is_open())
        }));
    }
}
