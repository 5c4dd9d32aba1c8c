//! The small values that descriptions are made of, each with an error that says what was expected.

use std::fmt;
use std::marker::PhantomData;

use base64::prelude::{BASE64_STANDARD, Engine};
use jostle::{Cell, Dim, Vector};
use serde::de::value::{F32Deserializer, MapAccessDeserializer, SeqDeserializer};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};

/// A `T` written as an object. Left to itself, serde also fills a struct from a list, and says little about an enum
/// with two keys.
#[derive(Clone, Debug)]
pub(crate) struct Object<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        struct Keys<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Keys<T> {
            type Value = Object<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<T>, A::Error> {
                let value = T::deserialize(MapAccessDeserializer::new(&mut map))?;
                match map.next_key::<String>()? {
                    None => Ok(Object(value)),
                    Some(key) => Err(Error::custom(format_args!("this object takes one key, and `{key}` is a second"))),
                }
            }
        }
        source.deserialize_map(Keys(PhantomData))
    }
}

/// An object's entries in the order written.
#[derive(Clone, Debug)]
pub(crate) struct Entries<T>(pub Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        struct Named<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Named<T> {
            type Value = Entries<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<T>, A::Error> {
                let (mut entries, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
                while let Some(key) = map.next_key::<String>()? {
                    if !seen.insert(key.clone()) {
                        return Err(Error::custom(format_args!("duplicate key `{key}`")));
                    }
                    entries.push((key, map.next_value()?));
                }
                Ok(Entries(entries))
            }
        }
        source.deserialize_map(Named(PhantomData))
    }
}

/// Either a bare string, or a `T` written as an object.
#[derive(Clone, Debug)]
pub(crate) enum TextOr<T> {
    Text(String),
    Object(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = TextOr<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string or an object")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<TextOr<T>, E> {
                Ok(TextOr::Text(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<TextOr<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(TextOr::Object)
            }
        }
        source.deserialize_any(Either(PhantomData))
    }
}

/// Reads a key for which `null` (clear it) differs from absence (leave it).
pub(crate) fn nullable<'de, T: Deserialize<'de>, S: Deserializer<'de>>(source: S) -> Result<Option<T>, S::Error> {
    T::deserialize(source).map(Some)
}

/// Reads a list of exactly `length` numbers, 6 at most.
pub(crate) fn numbers<'de, T, S>(source: S, length: usize) -> Result<[T; 6], S::Error>
where
    T: Deserialize<'de> + Copy + Default,
    S: Deserializer<'de>,
{
    struct List<T>(usize, PhantomData<T>);
    impl<'de, T: Deserialize<'de> + Copy + Default> Visitor<'de> for List<T> {
        type Value = [T; 6];

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            write!(f, "a list of {} numbers", self.0)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<[T; 6], A::Error> {
            let mut values = [T::default(); 6];
            for (count, value) in values.iter_mut().take(self.0).enumerate() {
                *value = list.next_element()?.ok_or_else(|| Error::invalid_length(count, &self))?;
            }
            let mut count = self.0;
            while list.next_element::<IgnoredAny>()?.is_some() {
                count += 1;
            }
            if count == self.0 { Ok(values) } else { Err(Error::invalid_length(count, &self)) }
        }
    }
    source.deserialize_seq(List(length, PhantomData))
}

/// A point or a direction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Xyz<D: Dim>(pub D::Vector);

impl<'de, D: Dim> Deserialize<'de> for Xyz<D> {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        numbers(source, D::N).map(|values: [f32; 6]| Self(Vector::from_fn(|axis| values[axis])))
    }
}

/// A cell's coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ijk<D: Dim>(pub D::Cell);

impl<'de, D: Dim> Deserialize<'de> for Ijk<D> {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        numbers(source, D::N).map(|values: [i32; 6]| Self(Cell::from_fn(|axis| values[axis])))
    }
}

/// Radians in 2D, a quaternion in 3D.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn<D: Dim>(pub D::Rotation);

impl<'de, D: Dim> Deserialize<'de> for Turn<D> {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        if D::N == 2 {
            Deserialize::deserialize(F32Deserializer::new(f32::deserialize(source)?)).map(Self)
        } else {
            let xyzw = numbers::<f32, S>(source, 4)?.into_iter().take(4);
            Deserialize::deserialize(SeqDeserializer::new(xyzw)).map(Self)
        }
    }
}

/// 64 bits: a number, or its digits in a string, since JavaScript's numbers hold only 53.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UserData(pub u64);

impl<'de> Deserialize<'de> for UserData {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        struct Digits;
        impl Visitor<'_> for Digits {
            type Value = UserData;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a whole number from 0 to 2^64 - 1, bare or in a string")
            }

            fn visit_u64<E: Error>(self, value: u64) -> Result<UserData, E> {
                Ok(UserData(value))
            }

            fn visit_i64<E: Error>(self, value: i64) -> Result<UserData, E> {
                value.try_into().map(UserData).map_err(|_| E::invalid_value(Unexpected::Signed(value), &self))
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<UserData, E> {
                text.parse().map(UserData).map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
            }
        }
        source.deserialize_any(Digits)
    }
}

/// Bytes, in base64.
#[derive(Clone, Debug)]
pub(crate) struct Bytes(pub Vec<u8>);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        let decoded = BASE64_STANDARD.decode(String::deserialize(source)?);
        decoded.map(Self).map_err(|cause| Error::custom(format_args!("expected base64: {cause}")))
    }
}

/// Overwrites a field with what was given, if anything was.
pub(crate) fn assign<T>(field: &mut T, given: Option<impl Into<T>>) {
    if let Some(value) = given {
        *field = value.into();
    }
}
