//! The `blockCollisionShapes.json` tables of minecraft-data, as blocks.

use std::collections::BTreeMap;
use std::fmt;

use jostle::glam::Vec3;
use jostle::limits::KINDS;
use jostle_files::{from_json, text};
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Block, BlockBox, Error, Registry, Result};

/// What the six numbers of a box in a [`BlockTable`] mean. A file does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoxLayout {
    /// The low corner, then the high one.
    MinMax,
    /// The centre, then the full size. Some Bedrock versions have this.
    CenterSize,
}

/// A `blockCollisionShapes.json` file: the collision boxes of every block in every state.
#[derive(Clone, Debug)]
pub struct BlockTable {
    blocks: Vec<Block>,
    layout: BoxLayout,
    shape_count: usize,
    box_count: usize,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"blocks\" and \"shapes\"")]
struct File {
    #[serde(deserialize_with = "in_order")]
    blocks: Vec<(String, States)>,
    shapes: BTreeMap<String, Vec<[f32; 6]>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a block must have a shape's number, or a list of them")]
enum States {
    One(u64),
    Each(Vec<u64>),
}

impl BlockTable {
    /// The largest file, in bytes.
    pub const MAX_BYTES: usize = 1 << 27;
    /// The most boxes in a table, with a shape counted for each state that has it.
    pub const MAX_BOXES: usize = 1 << 21;

    /// Whether some JSON is meant as a block table, and not as a registry or a level.
    pub fn detect(bytes: &[u8]) -> bool {
        #[derive(Deserialize)]
        struct Outline {
            #[serde(rename = "blocks")]
            _blocks: BTreeMap<String, IgnoredAny>,
            shapes: BTreeMap<String, IgnoredAny>,
        }
        let outline = from_json::<Outline>(&text(bytes));
        outline.is_ok_and(|outline| outline.shapes.keys().any(|key| key.parse::<u64>().is_ok()))
    }

    /// Reads a table, and works out its layout from its boxes. `path` names it in errors.
    pub fn read(path: &str, bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes, None).map_err(|cause| Error::Format(format!("{path}: {cause}")))
    }

    /// Reads a table whose layout is known.
    pub fn read_as(path: &str, bytes: &[u8], layout: BoxLayout) -> Result<Self> {
        Self::parse(bytes, Some(layout)).map_err(|cause| Error::Format(format!("{path}: {cause}")))
    }

    /// The blocks in the file's order, with no ids. A voxel's state is the index into a block's list of shapes.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The blocks as a registry. Air has the id 0, and the rest count from 1 in the file's order.
    pub fn registry(&self) -> Result<Registry> {
        let others = self.blocks.iter().filter(|block| !block.is_air());
        Registry::from_blocks(others.zip(1..=u16::MAX).map(|(block, id)| block.clone().id(id)).collect())
    }

    /// How its boxes were read.
    pub fn layout(&self) -> BoxLayout {
        self.layout
    }

    /// The number of shapes that the file stores.
    pub fn shape_count(&self) -> usize {
        self.shape_count
    }

    /// The number of boxes in those shapes.
    pub fn box_count(&self) -> usize {
        self.box_count
    }

    fn parse(bytes: &[u8], layout: Option<BoxLayout>) -> Result<Self, String> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(format!("the size in bytes must be at most {}, got {}", Self::MAX_BYTES, bytes.len()));
        }
        let file: File = from_json(&text(bytes)).map_err(|error| error.to_string())?;
        let layout = layout.or_else(|| file.layout()).ok_or(
            "its boxes could be two corners or a centre and a size: add a stone block, or name the layout with read_as",
        )?;
        let (mut blocks, mut states, mut boxes) = (Vec::new(), 0, 0);
        for (name, numbers) in &file.blocks {
            let mut shapes = Vec::new();
            for &number in numbers.as_slice() {
                let stored = file.shape(number).ok_or_else(|| format!("block {name:?}: there is no shape {number}"))?;
                (states, boxes) = (states + 1, boxes + stored.len());
                if states > KINDS || file.blocks.len() > KINDS || boxes > Self::MAX_BOXES {
                    let most = Self::MAX_BOXES;
                    return Err(format!("block {name:?}: a table must have at most {KINDS} states and {most} boxes"));
                }
                shapes.push(stored.iter().map(|&numbers| layout.read(numbers)).filter(|it| !is_flat(it)).collect());
            }
            // With no list of shapes at all, a block would be a whole cube.
            shapes.resize(shapes.len().max(1), Vec::new());
            let block = Block::new(name).shapes(shapes);
            block.validate().map_err(|error| error.to_string())?;
            blocks.push(block);
        }
        Ok(Self { blocks, layout, shape_count: file.shapes.len(), box_count: file.shapes.values().map(Vec::len).sum() })
    }
}

impl File {
    fn shape(&self, number: u64) -> Option<&[[f32; 6]]> {
        self.shapes.get(&number.to_string()).map(Vec::as_slice)
    }

    /// The layout in which stone is a whole cube; failing that, the one that keeps more boxes inside their cells.
    fn layout(&self) -> Option<BoxLayout> {
        let layouts = [BoxLayout::MinMax, BoxLayout::CenterSize];
        let stone = self.blocks.iter().find(|(name, _)| name.rsplit(':').next() == Some("stone"));
        if let Some(&[stone]) = stone.and_then(|(_, states)| self.shape(*states.as_slice().first()?))
            && let Some(layout) =
                layouts.into_iter().find(|layout| layout.read(stone) == [0., 0., 0., 1., 1., 1.].into())
        {
            return Some(layout);
        }
        let stored = || self.shapes.values().flatten();
        let fits =
            |it: &BlockBox| it.min.cmplt(it.max).all() && it.min.min_element() > -1e-4 && it.max.max_element() < 1.0001;
        let [corners, centered] =
            layouts.map(|layout| stored().map(|&numbers| layout.read(numbers)).filter(fits).count());
        (corners != centered || stored().next().is_none()).then_some(layouts[usize::from(centered > corners)])
    }
}

impl States {
    fn as_slice(&self) -> &[u64] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Each(numbers) => numbers,
        }
    }
}

impl BoxLayout {
    fn read(self, numbers: [f32; 6]) -> BlockBox {
        let (first, second) = (Vec3::from_slice(&numbers[..3]), Vec3::from_slice(&numbers[3..]));
        match self {
            Self::MinMax => BlockBox { min: first, max: second },
            Self::CenterSize => BlockBox { min: first - second / 2.0, max: first + second / 2.0 },
        }
    }
}

/// Some tables give a block that nothing meets a box with no volume.
fn is_flat(bounds: &BlockBox) -> bool {
    bounds.min.cmpeq(bounds.max).any()
}

/// The order of the blocks is that of the game's own ids.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, States)>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, States)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object of blocks by name")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    deserializer.deserialize_map(Entries)
}
