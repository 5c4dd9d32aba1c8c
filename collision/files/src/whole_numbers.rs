//! A serde adapter that reads `3.0` and `3e0` as the integer 3.
//!
//! JSON has one type of number, but serde_json refuses those spellings for an integer. Going through its `Value`
//! would lose the lines of errors and the order of keys.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};

/// Past this, an f64 no longer holds every integer.
const EXACT: f64 = (1_u64 << 53) as f64;

/// A deserializer that gives every whole number as an integer, however it is written.
// It wraps each visitor, seed and accessor on the way down too, so that nested values get the same.
pub struct WholeNumbers<T>(T);

impl<T> WholeNumbers<T> {
    /// Wraps a deserializer.
    pub fn new(deserializer: T) -> Self {
        Self(deserializer)
    }
}

macro_rules! pass_visitor {
    ($($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.0.$method($($name,)* WholeNumbers(visitor))
        }
    )*};
}

macro_rules! pass_value {
    ($($method:ident($type:ty))*) => {$(
        fn $method<E: Error>(self, value: $type) -> Result<Self::Value, E> {
            self.0.$method(value)
        }
    )*};
}

macro_rules! pass_access {
    ($($method:ident($access:ident))*) => {$(
        fn $method<A: $access<'de>>(self, access: A) -> Result<Self::Value, A::Error> {
            self.0.$method(WholeNumbers(access))
        }
    )*};
}

impl<'de, T: Deserializer<'de>> Deserializer<'de> for WholeNumbers<T> {
    type Error = T::Error;

    pass_visitor! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_bool() deserialize_char()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_f32() deserialize_f64()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map() deserialize_tuple(len: usize)
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}

impl<'de, T: Visitor<'de>> Visitor<'de> for WholeNumbers<T> {
    type Value = T::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T::Value, E> {
        // Comparing bits leaves -0 a float, whose sign a recording depends on.
        let is_whole = number.abs() <= EXACT && (number as i64 as f64).to_bits() == number.to_bits();
        match (is_whole, number < 0.0) {
            (true, true) => self.0.visit_i64(number as i64),
            (true, false) => self.0.visit_u64(number as u64),
            (false, _) => self.0.visit_f64(number),
        }
    }

    fn visit_none<E: Error>(self) -> Result<T::Value, E> {
        self.0.visit_none()
    }

    fn visit_unit<E: Error>(self) -> Result<T::Value, E> {
        self.0.visit_unit()
    }

    pass_value! {
        visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_str(&str) visit_borrowed_str(&'de str) visit_bytes(&[u8])
    }

    pass_access! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

impl<'de, T: DeserializeSeed<'de>> DeserializeSeed<'de> for WholeNumbers<T> {
    type Value = T::Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<T::Value, D::Error> {
        self.0.deserialize(WholeNumbers(source))
    }
}

impl<'de, T: SeqAccess<'de>> SeqAccess<'de> for WholeNumbers<T> {
    type Error = T::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, T::Error> {
        self.0.next_element_seed(WholeNumbers(seed))
    }
}

impl<'de, T: MapAccess<'de>> MapAccess<'de> for WholeNumbers<T> {
    type Error = T::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, T::Error> {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, T::Error> {
        self.0.next_value_seed(WholeNumbers(seed))
    }
}

impl<'de, T: EnumAccess<'de>> EnumAccess<'de> for WholeNumbers<T> {
    type Error = T::Error;
    type Variant = WholeNumbers<T::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), T::Error> {
        self.0.variant_seed(seed).map(|(name, content)| (name, WholeNumbers(content)))
    }
}

impl<'de, T: VariantAccess<'de>> VariantAccess<'de> for WholeNumbers<T> {
    type Error = T::Error;

    fn unit_variant(self) -> Result<(), T::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, T::Error> {
        self.0.newtype_variant_seed(WholeNumbers(seed))
    }

    pass_visitor! { tuple_variant(len: usize) struct_variant(fields: &'static [&'static str]) }
}
