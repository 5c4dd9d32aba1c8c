//! How values cross to and from JavaScript: as runs of `f64` in two buffers that both sides index directly.
//!
//! That keeps parsers out of the module and makes a call free of garbage. `src/wire.ts` is the other end. It has
//! checked types and lengths, so reading cannot fail; the engine checks the values.

use std::fmt::Display;

use crate::dim::{AXES, Cell, Vector};
use jostle::{BodyId, ColliderId, Error, KindId, Result, TerrainId};
use wasm_bindgen::prelude::*;

// Taken out and put back, never borrowed: running out of memory unwinds nothing, so a borrow would last for good.
thread_local! {
    static ARGUMENTS: std::cell::Cell<Vec<f64>> = const { std::cell::Cell::new(Vec::new()) };
    static RESULTS: std::cell::Cell<Vec<f64>> = const { std::cell::Cell::new(Vec::new()) };
}

/// The address of a status, a count, and that many numbers. The status is 0, or the code of the error whose message
/// follows.
pub type Reply = *const f64;

/// A panic is a bug in Jostle. Thrown as an `Error`, it says where. shrink.js makes a failed bounds check a trap instead.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// Makes room for arguments, and returns where to write them.
#[wasm_bindgen]
pub fn reserve_arguments(count: usize) -> *mut f64 {
    let mut numbers = ARGUMENTS.take();
    numbers.resize(count, 0.0);
    let address = numbers.as_mut_ptr();
    ARGUMENTS.set(numbers);
    address
}

/// Runs a function on the arguments that JavaScript wrote. Neither buffer is in use meanwhile, so a query's
/// predicate may make calls of its own.
pub fn call<A: Read, R: Write>(function: impl FnOnce(A) -> Result<R>) -> Reply {
    match function(arguments()) {
        Ok(value) => reply(value),
        Err(error) => refuse(error),
    }
}

/// The arguments that JavaScript wrote.
pub fn arguments<A: Read>() -> A {
    let mut arguments = Arguments::start();
    let read = arguments.read();
    arguments.finish();
    read
}

/// Replies with a value.
pub fn reply(value: impl Write) -> Reply {
    reply_with(|results| results.write(value))
}

/// Replies with whatever a function writes.
pub fn reply_with(write: impl FnOnce(&mut Results)) -> Reply {
    let mut results = Results::start();
    write(&mut results);
    results.finish(0)
}

/// Replies with an error.
pub fn refuse(error: Error) -> Reply {
    let code = match error {
        Error::Stale { .. } => Code::Stale,
        Error::Limit { .. } => Code::Limit,
        Error::Snapshot { .. } => Code::Snapshot,
        _ => Code::Invalid,
    };
    refuse_with(code, &error)
}

/// Replies with an error that is not the engine's.
pub fn refuse_with(code: Code, message: &dyn Display) -> Reply {
    let mut results = Results::start();
    results.write(message.to_string());
    results.finish(code as u8)
}

/// The sort of an error.
pub enum Code {
    Invalid = 1,
    Stale,
    Limit,
    Snapshot,
}

/// The arguments of a call, as they are being read.
pub struct Arguments {
    numbers: Vec<f64>,
    read: usize,
}

impl Arguments {
    #[inline(never)]
    fn start() -> Self {
        Self { numbers: ARGUMENTS.take(), read: 0 }
    }

    #[inline(never)]
    fn finish(self) {
        ARGUMENTS.set(self.numbers);
    }

    #[inline(always)]
    fn take(&mut self) -> f64 {
        self.read += 1;
        self.numbers.get(self.read - 1).copied().unwrap_or_default()
    }

    pub fn read<T: Read>(&mut self) -> T {
        T::read(self)
    }

    /// Reads an optional value over a default.
    pub fn update<T: Read>(&mut self, field: &mut T) {
        if let Some(value) = self.read() {
            *field = value;
        }
    }

    /// Reads one of several choices, sent as its place in the list.
    pub fn choice<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.read::<u32>() as usize]
    }
}

/// A reply that is being written.
pub struct Results(Vec<f64>);

impl Results {
    #[inline(never)]
    fn start() -> Self {
        let mut numbers = RESULTS.take();
        numbers.clear();
        numbers.extend([0.0; 2]);
        Self(numbers)
    }

    #[inline(never)]
    fn finish(mut self, status: u8) -> Reply {
        self.0[0] = status.into();
        self.0[1] = (self.0.len() - 2) as f64;
        let address = self.0.as_ptr();
        RESULTS.set(self.0);
        address
    }

    /// Out of line, because hundreds of copies of `push` weigh several kilobytes.
    #[inline(never)]
    fn push(&mut self, number: f64) {
        self.0.push(number);
    }

    /// Several in one call, for what a frame writes thousands of.
    #[inline(never)]
    pub fn push_all<const N: usize>(&mut self, numbers: [f64; N]) {
        self.0.extend_from_slice(&numbers);
    }

    pub fn write(&mut self, value: impl Write) {
        value.write(self);
    }

    /// Writes a count and then the items.
    pub fn list<T: Write>(&mut self, items: impl IntoIterator<Item = T>) {
        let count_at = self.0.len();
        self.push(0.0);
        self.0[count_at] = items.into_iter().map(|item| self.write(item)).count() as f64;
    }

    /// Writes one of several choices as its place in the list, or -1 if the list lacks it.
    pub fn choice<T: PartialEq>(&mut self, choices: &[T], value: T) {
        self.write(choices.iter().position(|choice| *choice == value).map_or(-1, |place| place as i32));
    }
}

/// A value that JavaScript can send.
pub trait Read {
    fn read(arguments: &mut Arguments) -> Self;
}

/// A value that JavaScript can receive.
pub trait Write {
    fn write(self, results: &mut Results);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Read for $number {
            #[inline(never)]
            fn read(arguments: &mut Arguments) -> Self {
                arguments.take() as Self
            }
        }

        impl Write for $number {
            fn write(self, results: &mut Results) {
                results.push(self as f64);
            }
        }
    )*};
}
numbers!(f32, i32, u8, u16, u32);

impl Read for u64 {
    fn read(arguments: &mut Arguments) -> Self {
        let (low, high): (u32, u32) = arguments.read();
        Self::from(high) << 32 | Self::from(low)
    }
}

/// User data, which JavaScript reads as one number.
impl Write for u64 {
    fn write(self, results: &mut Results) {
        results.push(self as f64);
    }
}

// An id is its slot and its generation: one f64 cannot hold both.
macro_rules! ids {
    ($($id:ty),*) => {$(
        impl Read for $id {
            fn read(arguments: &mut Arguments) -> Self {
                arguments.read::<u64>().into()
            }
        }

        impl Write for $id {
            fn write(self, results: &mut Results) {
                results.push_all(halves(self));
            }
        }
    )*};
}
ids!(BodyId, ColliderId, TerrainId);

/// An id's slot and generation.
#[inline(always)]
pub fn halves(id: impl Into<u64>) -> [f64; 2] {
    let bits = id.into();
    [(bits as u32).into(), ((bits >> 32) as u32).into()]
}

/// The slot of an id, which JavaScript calls its index.
pub fn slot(id: impl Into<u64>) -> usize {
    id.into() as u32 as usize
}

macro_rules! tuples {
    ($(($($item:ident $place:tt),*))*) => {$(
        impl<$($item: Read),*> Read for ($($item,)*) {
            fn read(arguments: &mut Arguments) -> Self {
                ($(arguments.read::<$item>(),)*)
            }
        }

        impl<$($item: Write),*> Write for ($($item,)*) {
            fn write(self, results: &mut Results) {
                $(results.write(self.$place);)*
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, E 3) (A 0, B 1, C 2, E 3, F 4));

impl Read for () {
    fn read(_: &mut Arguments) {}
}

impl Write for () {
    fn write(self, _: &mut Results) {}
}

impl Read for bool {
    // Most of a description is the flags of keys that were left out, and conversion to an integer is slow.
    #[inline(never)]
    fn read(arguments: &mut Arguments) -> Self {
        arguments.take() != 0.0
    }
}

impl Write for bool {
    fn write(self, results: &mut Results) {
        results.write(u8::from(self));
    }
}

impl<T: Read> Read for Option<T> {
    fn read(arguments: &mut Arguments) -> Self {
        arguments.read::<bool>().then(|| arguments.read())
    }
}

impl<T: Write> Write for Option<T> {
    fn write(self, results: &mut Results) {
        results.write(self.is_some());
        if let Some(value) = self {
            results.write(value);
        }
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(arguments: &mut Arguments) -> Self {
        (0..arguments.read::<u32>()).map(|_| arguments.read()).collect()
    }
}

impl<T: Write> Write for Vec<T> {
    fn write(self, results: &mut Results) {
        results.list(self);
    }
}

impl<T: Write + Copy> Write for &[T] {
    fn write(self, results: &mut Results) {
        results.list(self.iter().copied());
    }
}

impl Read for String {
    fn read(arguments: &mut Arguments) -> Self {
        let count = arguments.read::<u32>();
        (0..count).map(|_| char::from_u32(arguments.read()).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }
}

impl Write for &str {
    fn write(self, results: &mut Results) {
        results.list(self.chars().map(u32::from));
    }
}

impl Write for String {
    fn write(self, results: &mut Results) {
        results.write(self.as_str());
    }
}

impl Read for KindId {
    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.read())
    }
}

impl Write for KindId {
    fn write(self, results: &mut Results) {
        results.write(self.0);
    }
}

impl Read for Vector {
    fn read(arguments: &mut Arguments) -> Self {
        jostle::Vector::from_fn(|_| arguments.read())
    }
}

impl Write for Vector {
    fn write(self, results: &mut Results) {
        results.push_all(self.to_array().map(f64::from));
    }
}

impl Read for Cell {
    fn read(arguments: &mut Arguments) -> Self {
        jostle::Cell::from_fn(|_| arguments.read())
    }
}

impl Write for Cell {
    fn write(self, results: &mut Results) {
        (0..AXES).for_each(|axis| results.write(self[axis]));
    }
}
