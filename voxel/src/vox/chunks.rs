//! The chunks of a `.vox` file. Those for materials, cameras and rendering are skipped.

use std::collections::{HashMap, HashSet};

use jostle::glam::IVec3;

use super::VoxModel;
use super::graph::{Child, Graph, Label, Node, Placement};

pub struct Contents {
    pub version: u32,
    pub models: Vec<VoxModel>,
    pub graph: Graph,
    /// The colours of the indices from 1 up.
    pub palette: Vec<[u8; 4]>,
    /// The stored index of each colour that the editor shows, from its 1 up.
    order: Option<Vec<u8>>,
}

pub fn read(bytes: &[u8]) -> Result<Contents, String> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer: fetch the file with `git lfs pull`".into());
    }
    let mut file = Cursor(bytes.strip_prefix(b"VOX ").ok_or("a MagicaVoxel file must start with \"VOX \"")?);
    let version = file.int()? as u32;
    let (id, _, children) = file.chunk().map_err(|cause| format!("byte 8: {cause}"))?;
    if id != b"MAIN" {
        return Err(format!("byte 8: the first chunk must be MAIN, got {}", id.escape_ascii()));
    }
    // Some exporters leave the size of MAIN's children at zero.
    let (mut rest, end) =
        if children.0.is_empty() { (file, bytes.len()) } else { (children, bytes.len() - file.0.len()) };
    let mut contents =
        Contents { version, models: Vec::new(), graph: Graph::default(), palette: default_palette(), order: None };
    let mut size = None;
    while !rest.0.is_empty() {
        let start = end - rest.0.len();
        let (id, body, _) = rest.chunk().map_err(|cause| format!("byte {start}: {cause}"))?;
        contents.add(id, body, &mut size).map_err(|cause| format!("{} at byte {start}: {cause}", id.escape_ascii()))?;
    }
    contents.renumber();
    Ok(contents)
}

impl Contents {
    /// Moving a colour in the editor leaves the voxels alone, so they are given the numbers that it shows.
    fn renumber(&mut self) {
        let Some(order) = self.order.take() else { return };
        let mut shown = [0; 256];
        for (number, &stored) in (1..=u8::MAX).zip(&order) {
            shown[usize::from(stored)] = number;
        }
        self.models
            .iter_mut()
            .flat_map(|model| &mut model.voxels)
            .for_each(|[.., index]| *index = shown[usize::from(*index)]);
        let color = |&stored: &u8| self.palette.get(usize::from(stored) - 1).copied().unwrap_or_default();
        self.palette = order.iter().map(color).collect();
    }

    /// `size` carries a SIZE chunk over to the XYZI chunk after it.
    fn add(&mut self, id: &[u8], mut body: Cursor<'_>, size: &mut Option<IVec3>) -> Result<(), String> {
        match id {
            b"SIZE" => {
                let given = IVec3::new(body.int()?, body.int()?, body.int()?);
                if given.min_element() < 0 || given.max_element() > 1 << 16 {
                    return Err(format!("a model's size must be from 0 to 65536, got {given}"));
                }
                *size = Some(given);
            }
            b"XYZI" => {
                let (size, count) = (size.ok_or("no SIZE chunk comes before it")?, body.count()?);
                self.models.push(VoxModel { size, voxels: body.take(count.saturating_mul(4))?.as_chunks().0.to_vec() });
            }
            b"RGBA" => self.palette = body.0.as_chunks().0.iter().take(255).copied().collect(),
            b"IMAP" => {
                // The editor has a 256th place for index 0, which is no colour.
                let order: Vec<_> = body.0.iter().take(256).copied().filter(|&stored| stored != 0).collect();
                let is_whole = order.len() == 255 && order.iter().collect::<HashSet<_>>().len() == 255;
                self.order = is_whole.then_some(order);
            }
            b"LAYR" => _ = self.graph.layers.insert(body.int()?, label(&body.dictionary()?)),
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let (number, label) = (body.int()?, label(&body.dictionary()?));
                let child = match id {
                    b"nTRN" => transform(body)?,
                    b"nGRP" => Child::Group((0..body.count()?).map(|_| body.int()).collect::<Result<_, _>>()?),
                    _ => Child::Model(body.first_frame(Cursor::count)?.map(|(model, _)| model)),
                };
                if self.graph.nodes.insert(number, Node { label, child }).is_some() {
                    return Err(format!("another node already has the id {number}"));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn transform(mut body: Cursor<'_>) -> Result<Child, String> {
    let [node, _reserved, layer] = [body.int()?, body.int()?, body.int()?];
    let frame = body.first_frame(|_| Ok(()))?.map(|((), frame)| frame).unwrap_or_default();
    let numbers = |key: &str, default| {
        let text = text(&frame, key).unwrap_or(default);
        (text.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<i32>>>().unwrap_or_default(), text)
    };
    let (translation, text) = numbers("_t", "0 0 0".into());
    let translation = translation.try_into().map_err(|_| format!("_t must be three whole numbers, got {text:.40?}"))?;
    let (rotation, text) = numbers("_r", "4".into());
    let placement = if let [rotation] = rotation[..] { Placement::unpack(rotation, translation) } else { None };
    let placement =
        placement.ok_or_else(|| format!("_r must pack a turn that uses each axis once, got {text:.40?}"))?;
    Ok(Child::Transform { node, layer, placement })
}

type Dictionary<'a> = HashMap<&'a [u8], &'a [u8]>;

fn text(dictionary: &Dictionary<'_>, key: &str) -> Option<String> {
    dictionary.get(key.as_bytes()).map(|value| String::from_utf8_lossy(value).into())
}

fn label(dictionary: &Dictionary<'_>) -> Label {
    let name = text(dictionary, "_name").unwrap_or_default().into();
    Label { name, hidden: text(dictionary, "_hidden").is_some_and(|hidden| hidden == "1") }
}

/// The colours of a file with no RGBA chunk: a cube of 6 levels without its black, then four ramps.
fn default_palette() -> Vec<[u8; 4]> {
    let cube = (1..216u8).rev().map(|index| [index / 36 * 51, index / 6 % 6 * 51, index % 6 * 51, 255]);
    let ramp = |[r, g, b]: [u8; 3]| (1..15).rev().filter(|l| l % 3 != 0).map(move |l| [r * l, g * l, b * l, 255]);
    cube.chain([[17, 0, 0], [0, 17, 0], [0, 0, 17], [17; 3]].into_iter().flat_map(ramp)).collect()
}

/// The bytes that are still to be read.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], String> {
        let left = self.0.len();
        self.0
            .split_off(..length)
            .ok_or_else(|| format!("it is cut short: {length} bytes are needed, and {left} are left"))
    }

    fn int(&mut self) -> Result<i32, String> {
        self.take(4).map(|bytes| i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    fn count(&mut self) -> Result<usize, String> {
        let count = self.int()?;
        count.try_into().map_err(|_| format!("a count or an index must not be negative, got {count}"))
    }

    fn string(&mut self) -> Result<&'a [u8], String> {
        self.count().and_then(|length| self.take(length))
    }

    fn dictionary(&mut self) -> Result<Dictionary<'a>, String> {
        (0..self.count()?).map(|_| Ok((self.string()?, self.string()?))).collect()
    }

    /// A chunk's id, its own bytes and those of its children.
    fn chunk(&mut self) -> Result<(&'a [u8], Self, Self), String> {
        let (id, body, children) = (self.take(4)?, self.count()?, self.count()?);
        Ok((id, Self(self.take(body)?), Self(self.take(children)?)))
    }

    /// Of a list of key frames, each a value and then a dictionary, the earliest.
    fn first_frame<T>(
        &mut self,
        value: fn(&mut Self) -> Result<T, String>,
    ) -> Result<Option<(T, Dictionary<'a>)>, String> {
        let (mut first, mut earliest) = (None, i64::MAX);
        for _ in 0..self.count()? {
            let (value, frame) = (value(self)?, self.dictionary()?);
            let time = text(&frame, "_f").and_then(|time| time.parse::<i32>().ok()).map_or(0, i64::from);
            if time < earliest {
                (first, earliest) = (Some((value, frame)), time);
            }
        }
        Ok(first)
    }
}
