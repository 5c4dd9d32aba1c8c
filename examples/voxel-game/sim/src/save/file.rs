//! Saves as files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::slot::{at_path, load_from};
use crate::{Game, Options, Result, Storage};

/// The file system. After a crash at any moment, a file holds what it held or what was being written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Files;

impl Storage for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    /// Writes beside the file, waits for the disk, and only then renames, which is atomic.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        // Through a link, the file that it names is replaced and the link is kept.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut draft = path.clone().into_os_string();
        draft.push(format!(".{}.part", std::process::id()));
        let written = File::create(&draft).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
        written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| {
            // The first error is the one to report.
            let _ = fs::remove_file(&draft);
        })
    }
}

impl Game {
    /// Writes [`Game::save`] to a file. After a crash at any moment, the file holds the old save or the new one.
    pub fn save_file(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        Files.write(path, self.save().as_bytes()).map_err(at_path(path))
    }

    /// Reads a file with [`Game::load`].
    pub fn load_file(path: impl AsRef<Path>, options: Options) -> Result<Self> {
        let path = path.as_ref();
        load_from(path, &Files.read(path).map_err(at_path(path))?, options)
    }
}
