//! How blocks are kept in a terrain, so that snapshots hold them.
//!
//! Each state of a block is one kind, and a block's kinds are consecutive. A kind's user data is its voxel, and its
//! bytes are its [`Traits`], followed in the first state by the whole [`Block`]. The terrain's bytes are a header and
//! then a row for each block, sorted by id and data value, that says where its kinds start.

use jostle::{Dim3, Kind, KindId, Part, Terrain};

use crate::{Block, BlockBox, Error, OUTLINE_LAYER, RenderType, Result, Voxel};

const MAGIC: &[u8] = b"voxels";
const VERSION: u8 = 1;
const TRAITS_BYTES: usize = 6;

/// What the hot paths need to know of a kind, read without decoding its block.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    /// `None` for a block with shapes of its own.
    pub render_type: Option<RenderType>,
    pub is_fluid: bool,
    pub is_leaves: bool,
    /// Whether the aim uses query-only parts in place of the ones that bodies meet.
    pub has_outline: bool,
    pub friction: f32,
}

impl Traits {
    pub fn of(kind: &Kind<Dim3>) -> Option<Self> {
        let [render_type, flags, friction @ ..] = *kind.data.first_chunk::<TRAITS_BYTES>()?;
        Some(Self {
            render_type: RenderType::from_number(render_type),
            is_fluid: flags & 1 != 0,
            is_leaves: flags & 2 != 0,
            has_outline: flags & 4 != 0,
            friction: f32::from_le_bytes(friction),
        })
    }

    fn to_bytes(self) -> Vec<u8> {
        let flags = u8::from(self.is_fluid) | u8::from(self.is_leaves) << 1 | u8::from(self.has_outline) << 2;
        let render_type = self.render_type.map_or(u8::MAX, |render_type| render_type as u8);
        [&[render_type, flags][..], &self.friction.to_le_bytes()].concat()
    }
}

/// One kind for each state of a block.
pub(crate) fn kinds_of(block: &Block) -> Result<Vec<Kind<Dim3>>> {
    let mut kinds: Vec<_> = (0..block.states()).map(|state| kind_of(block, state as u16)).collect();
    kinds[0].data.extend(postcard::to_allocvec(block).map_err(|_| damaged())?);
    Ok(kinds)
}

fn kind_of(block: &Block, state: u16) -> Kind<Dim3> {
    let voxel = block.voxel().with_state(state);
    let (collision, outline) = (block.collision(voxel), block.outline(voxel));
    let traits = Traits {
        render_type: block.shapes.is_empty().then_some(block.render_type),
        is_fluid: block.is_fluid,
        is_leaves: block.is_leaves,
        has_outline: !block.is_fluid && outline != collision,
        friction: block.friction,
    };
    let shaped = |part: &Part<Dim3>, bounds: &BlockBox| part.clone().cuboid(bounds.min, bounds.max);
    let met = if block.is_fluid { Part::trigger() } else { Part::solid() }.layer(block.layer).mask(block.mask);
    let mut kind = Kind::default().named(&block.name).user_data(voxel.user_data()).data(traits.to_bytes());
    kind.parts.extend(collision.iter().map(|bounds| shaped(&met, bounds)));
    if traits.has_outline {
        let aimed_at = Part::query_only().layer(OUTLINE_LAYER);
        kind.parts.extend(outline.iter().map(|bounds| shaped(&aimed_at, bounds)));
    }
    kind
}

fn damaged() -> Error {
    Error::Format("the terrain's block table is damaged".into())
}

/// Big-endian id, data value, 1 if unused state bits are dropped, first kind, number of states.
pub(crate) type Row = [u8; 8];

fn key(voxel: Voxel) -> u32 {
    u32::from(voxel.id) << 8 | u32::from(voxel.bd)
}

fn key_of_row(row: &Row) -> u32 {
    u32::from_be_bytes([0, row[0], row[1], row[2]])
}

fn first_kind(row: &Row) -> u16 {
    u16::from_be_bytes([row[4], row[5]])
}

/// The rows of a terrain, to be added to and written back.
#[derive(Default)]
pub(crate) struct TableWriter {
    has_joiners: bool,
    rows: Vec<Row>,
}

impl TableWriter {
    pub fn add(&mut self, block: &Block, first: KindId) {
        let voxel = block.voxel();
        let [id, first, states] = [voxel.id, first.0, block.states() as u16].map(u16::to_be_bytes);
        let row = [id[0], id[1], voxel.bd, u8::from(block.shapes.len() <= 1), first[0], first[1], states[0], states[1]];
        self.rows.insert(self.rows.partition_point(|other| key_of_row(other) < key(voxel)), row);
        self.has_joiners |= matches!(block.render_type, RenderType::Fence | RenderType::Pane);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        [MAGIC, &[VERSION, u8::from(self.has_joiners)], self.rows.as_flattened()].concat()
    }
}

/// A terrain, read as blocks.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub terrain: &'a Terrain<Dim3>,
    /// Whether any block is a fence or a pane.
    pub has_joiners: bool,
    rows: &'a [Row],
}

impl<'a> Table<'a> {
    /// `None` if the terrain holds something other than blocks that this release can read.
    pub fn of(terrain: &'a Terrain<Dim3>) -> Option<Self> {
        match terrain.data().strip_prefix(MAGIC)? {
            [VERSION, has_joiners, rows @ ..] => {
                Some(Self { terrain, has_joiners: *has_joiners != 0, rows: rows.as_chunks().0 })
            }
            _ => None,
        }
    }

    pub fn read(terrain: &'a Terrain<Dim3>) -> Result<Self> {
        Self::of(terrain).ok_or_else(|| match terrain.data().strip_prefix(MAGIC) {
            Some([VERSION] | []) => damaged(),
            Some([version, ..]) => Error::Format(format!("their version must be {VERSION}, got {version}")),
            None => Error::Format("the terrain was not made by Voxels::new".into()),
        })
    }

    pub fn to_writer(self) -> TableWriter {
        TableWriter { has_joiners: self.has_joiners, rows: self.rows.to_vec() }
    }

    fn row(self, voxel: Voxel) -> Result<&'a Row> {
        let place = self.rows.binary_search_by_key(&key(voxel), key_of_row);
        place.map(|place| &self.rows[place]).map_err(|_| Error::UnknownVoxel(voxel))
    }

    /// `None` for air.
    pub fn kind_id(self, voxel: Voxel) -> Result<Option<KindId>> {
        if voxel.is_air() {
            return Ok(None);
        }
        let row = self.row(voxel)?;
        let states = u16::from_be_bytes([row[6], row[7]]);
        let state = if row[3] == 0 { voxel.state } else { voxel.state & states.wrapping_sub(1) };
        let id = first_kind(row).checked_add(state).filter(|_| state < states);
        id.map(|id| Some(KindId(id))).ok_or(Error::UnknownVoxel(voxel))
    }

    pub fn kind(self, voxel: Voxel) -> Result<Option<&'a Kind<Dim3>>> {
        Ok(self.kind_id(voxel)?.map(|id| self.terrain.kind(id)).transpose()?)
    }

    pub fn block(self, voxel: Voxel) -> Result<Block> {
        self.block_of_row(self.row(voxel)?)
    }

    pub fn blocks(self) -> Result<Vec<Block>> {
        self.rows.iter().map(|row| self.block_of_row(row)).collect()
    }

    fn block_of_row(self, row: &Row) -> Result<Block> {
        let bytes = self.terrain.kind(KindId(first_kind(row)))?.data.get(TRAITS_BYTES..);
        bytes.and_then(|bytes| postcard::from_bytes(bytes).ok()).ok_or_else(damaged)
    }

    /// What a cell holds; `None` for air.
    pub fn at(self, cell: jostle::glam::IVec3) -> Option<Content> {
        Content::of(self.terrain.kind(self.terrain.get(cell)?).ok()?)
    }

    /// A voxel as a cell would hold it; `None` for air.
    pub fn content(self, voxel: Voxel) -> Result<Option<Content>> {
        Ok(self.kind(voxel)?.and_then(Content::of))
    }
}

/// A voxel that is not air, with its traits.
#[derive(Clone, Copy)]
pub(crate) struct Content {
    pub voxel: Voxel,
    pub traits: Traits,
}

impl Content {
    fn of(kind: &Kind<Dim3>) -> Option<Self> {
        Some(Self { voxel: Voxel::from_user_data(kind.user_data), traits: Traits::of(kind)? })
    }

    pub fn is(self, render_type: RenderType) -> bool {
        self.traits.render_type == Some(render_type)
    }
}
