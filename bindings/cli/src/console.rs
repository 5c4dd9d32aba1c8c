//! Writing to standard output and error, either of which may have been closed.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};

/// A reader that has seen enough, such as `head`, is no fault.
pub fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output"),
    }
}

pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    unless_closed(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

pub fn complain(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(&message.to_string()));
}

pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    warnings.into_iter().for_each(|warning| complain("warning", warning));
}

/// Spells out control characters, so that a name from a file cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| if c.is_control() { out.extend(c.escape_default()) } else { out.push(c) });
    out
}
