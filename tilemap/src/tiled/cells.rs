//! Decodes the cells of a tile layer.

use std::borrow::Cow;
use std::io::{self, Read};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use jostle::glam::IVec2;
use ruzstd::decoding::StreamingDecoder;

use super::node::{self, Node};
use crate::Tile;
use crate::read::{Budget, ReadError, Result, quoted};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The window that a streaming zstd compressor may ask for, however little it goes on to write.
const STREAMING_WINDOW: usize = 8 << 20;

#[derive(Clone, Copy)]
enum Compression {
    None,
    Gzip,
    Zlib,
    Zstd,
}

/// The column, row and tile of each cell that is not empty, in file order.
pub(super) fn read(layer: &Node, budget: &mut Budget) -> Result<Vec<(IVec2, Tile)>> {
    let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
    let is_base64 = data.choice("encoding", &[("csv", false), ("base64", true)])?;
    let compression = data.choice(
        "compression",
        &[
            ("none", Compression::None),
            ("gzip", Compression::Gzip),
            ("zlib", Compression::Zlib),
            ("zstd", Compression::Zstd),
        ],
    )?;
    let corner = |node: &Node| Ok(IVec2::new(node.integer("x")?.unwrap_or(0), node.integer("y")?.unwrap_or(0)));
    let mut cells = Vec::new();
    let mut add = |extent: &Node, content: &Node, corner: IVec2| {
        let (width, height) = (extent.required_count("width")?, extent.required_count("height")?);
        let count = budget.cells(width, height).map_err(|error| extent.locate(error))?;
        let gids = match content.text.trim() {
            "" => Ok(Cow::Borrowed(&content.gids)),
            text if is_base64 => unpack(text, compression, count).map(Cow::Owned),
            text => csv(text, count).map(Cow::Owned),
        };
        let gids = gids.map_err(|error| content.locate(error))?;
        if gids.len() != count {
            let got = if gids.len() > count { "more".into() } else { gids.len().to_string() };
            return Err(content.error(format!("{width} by {height} cells need {count} tiles, got {got}")));
        }
        let cell = |i: u32| corner + IVec2::new((i % width) as i32, (i / width) as i32);
        cells.extend((0..).zip(gids.iter()).filter_map(|(i, &gid)| Some((cell(i), Tile::from_gid(gid)?))));
        Ok(())
    };
    if !data.gids.is_empty() || !data.text.trim().is_empty() {
        add(layer, data, corner(layer)?)?;
    }
    for chunk in data.all("chunk") {
        add(chunk, chunk, corner(layer)? + corner(chunk)?)?;
    }
    Ok(cells)
}

/// Stops one past `count`.
fn csv(text: &str, count: usize) -> Result<Vec<u32>> {
    let fields = text.split(|c: char| c == ',' || c.is_ascii_whitespace()).filter(|field| !field.is_empty());
    let gids = fields.take(count + 1).enumerate().map(|(i, field)| {
        let gid = field.parse().ok().or_else(|| node::gid(field.parse().ok()?));
        gid.ok_or_else(|| ReadError::new(format!("cell {i} must be a 32-bit number, got {}", quoted(field))))
    });
    gids.collect()
}

/// Stops one past `count`, so that a small file cannot unpack into a large one.
fn unpack(text: &str, compression: Compression, count: usize) -> Result<Vec<u32>> {
    let digits: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = BASE64.decode(digits).map_err(|error| ReadError::new(format!("bad base64: {error}")))?;
    let mut bytes = Vec::new();
    let mut drain = |stream: &mut dyn Read| stream.take(4 * (count as u64 + 1)).read_to_end(&mut bytes);
    let mut packed = packed.as_slice();
    let read = match compression {
        Compression::None => drain(&mut packed),
        // Tiled takes either under either name.
        Compression::Gzip | Compression::Zlib if packed.starts_with(&[0x1f, 0x8b]) => {
            drain(&mut GzDecoder::new(packed))
        }
        Compression::Gzip | Compression::Zlib => drain(&mut ZlibDecoder::new(packed)),
        Compression::Zstd => {
            let window = (4 * count).next_power_of_two().max(STREAMING_WINDOW) as u64;
            let stream = StreamingDecoder::new_with_max_window_size(packed, window);
            stream.map_err(io::Error::other).and_then(|mut stream| drain(&mut stream))
        }
    };
    read.map_err(|error| ReadError::new(format!("the cells cannot be decompressed: {error}")))?;
    match bytes.as_chunks() {
        (gids, []) => Ok(gids.iter().map(|&gid| u32::from_le_bytes(gid)).collect()),
        _ => Err(ReadError::new(format!("cells take 4 bytes each, got {} bytes", bytes.len()))),
    }
}
