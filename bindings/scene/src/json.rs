//! Writes JSON with keys in the order given, and each number as the shortest text that reads back to the same bits.
//!
//! Users compare and store this text, so its spelling is fixed: `147` and not `147.0`, and a space after each comma.
//! `serde_json::Value` would also widen 0.1 to 0.10000000149011612, and keeps the order of keys only with a feature
//! that changes it for the whole of a game.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use jostle::{Cell, Dim, Response, Vector};

pub(crate) trait Json {
    fn write(&self, out: &mut String);
}

/// An object under construction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields(String);

/// An object with one key so far.
pub(crate) fn field(key: &str, value: impl Json) -> Fields {
    Fields::default().with(key, value)
}

impl Fields {
    pub fn with(mut self, key: &str, value: impl Json) -> Self {
        if !self.0.is_empty() {
            self.0.push_str(", ");
        }
        key.write(&mut self.0);
        self.0.push_str(": ");
        value.write(&mut self.0);
        self
    }

    /// Leaves the key out when there is no value.
    pub fn maybe(self, key: &str, value: Option<impl Json>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Leaves the key out when its value would be written as the default is.
    pub fn unless<T: Json>(self, key: &str, value: T, default: T) -> Self {
        if text(&value) == text(&default) { self } else { self.with(key, value) }
    }
}

pub(crate) fn text(value: &impl Json) -> String {
    let mut out = String::new();
    value.write(&mut out);
    out
}

impl Json for Fields {
    fn write(&self, out: &mut String) {
        out.extend(["{", &self.0, "}"]);
    }
}

impl Json for f32 {
    fn write(&self, out: &mut String) {
        let start = out.len();
        let _ = match self.abs() {
            size if size == 0.0 || (1e-6..1e15).contains(&size) => write!(out, "{self}"),
            size if size.is_finite() => write!(out, "{self:e}"),
            _ => return out.push_str("null"),
        };
        // Readers go through an f64, and may be a few of its steps off. Close to a tie that rounds to the wrong f32.
        let read: f64 = out[start..].parse().unwrap_or_default();
        if [1.0 - 1e-15, 1.0 + 1e-15].into_iter().any(|slip| (read * slip) as f32 != *self) {
            out.truncate(start);
            let _ = write!(out, "{:?}", f64::from(*self));
        }
    }
}

macro_rules! as_displayed {
    ($($type:ty),*) => {$(
        impl Json for $type {
            fn write(&self, out: &mut String) {
                let _ = write!(out, "{self}");
            }
        }
    )*};
}
as_displayed!(bool, i32, u16, u32, u64, usize);

impl Json for str {
    fn write(&self, out: &mut String) {
        if self.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
            let _ = write!(out, "{}", serde_json::Value::from(self));
        } else {
            out.extend(["\"", self, "\""]);
        }
    }
}

impl Json for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl Json for Response {
    fn write(&self, out: &mut String) {
        if *self == Response::Solid { "solid" } else { "trigger" }.write(out);
    }
}

impl<T: Json + ?Sized> Json for &T {
    fn write(&self, out: &mut String) {
        T::write(self, out);
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }
}

/// Text that is JSON already.
#[derive(Clone, Debug)]
pub(crate) struct Raw(String);

impl Json for Raw {
    fn write(&self, out: &mut String) {
        out.push_str(&self.0);
    }
}

pub(crate) fn raw(value: impl Json) -> Raw {
    Raw(text(&value))
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Json>) -> Raw {
    let mut out = String::from("[");
    for (index, item) in items.into_iter().enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        item.write(&mut out);
    }
    Raw(out + "]")
}

pub(crate) fn vector<V: Vector>(vector: V) -> Raw {
    list((0..V::N).map(|axis| vector[axis]))
}

pub(crate) fn cell<D: Dim>(cell: impl Cell) -> Raw {
    list((0..D::N).map(|axis| cell[axis]))
}

pub(crate) fn rotation<D: Dim>(rotation: D::Rotation) -> Raw {
    let xyzw = crate::dim::cast(rotation).map(|turn: jostle::glam::Quat| list(turn.to_array()));
    xyzw.unwrap_or_else(|| raw(crate::dim::cast::<_, f32>(rotation)))
}

/// In a string where JavaScript would round the number.
pub(crate) fn user_data(bits: u64) -> Raw {
    if bits < 1 << 53 { raw(bits) } else { raw(bits.to_string()) }
}

pub(crate) fn bytes(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_back_to_the_same_bits() {
        // 7.038531e-26 is the shortest text of one f32, and rounds to its neighbour by way of an f64.
        let awkward = [-0.0, 7.038531e-26, 16_777_216.0, 33_554_448.0, f32::MAX, f32::from_bits(1)];
        let spread = (0..u32::MAX).step_by(40_009).map(f32::from_bits).filter(|number| number.is_finite());
        for number in spread.chain(awkward) {
            let read: f32 = serde_json::from_str(&text(&number)).unwrap();
            assert_eq!(read.to_bits(), number.to_bits(), "{}", text(&number));
        }
    }

    #[test]
    fn numbers_are_short() {
        assert_eq!(text(&list([147.0, 0.1, -2.5e-9, 1e30_f32])), "[147, 0.1, -2.5e-9, 1e30]");
    }
}
