//! Reading a level's files through Bevy's asset sources, in the background.
//!
//! Bevy's loaders keep what is drawn and drop what marks the collision, so Jostle's readers see the files themselves.

use std::collections::HashMap;
use std::error::Error;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bevy_asset::{AssetPath, AssetServer, AssetServerMode};
use bevy_tasks::IoTaskPool;

/// What a file gave, once it has been read.
pub type Reading<T> = Arc<OnceLock<Result<T, String>>>;

type Fetch<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// Starts to read the file that an asset came from. `parse` gets its path, its bytes, and a way to fetch other files.
pub fn read<T: Send + Sync + 'static>(
    server: &AssetServer,
    path: Option<&AssetPath<'static>>,
    parse: impl Fn(&str, &[u8], Fetch) -> Result<T, String> + Send + Sync + 'static,
) -> Reading<T> {
    let reading = Reading::default();
    let (result, server, path) = (reading.clone(), server.clone(), path.cloned());
    let task = async move {
        let parsed = match path {
            Some(path) => parse_when_fetched(&server, &path, parse).await,
            None => Err("its asset was not loaded from a file, so there is no collision to read".into()),
        };
        result.get_or_init(|| parsed);
    };
    IoTaskPool::get().spawn(task).detach();
    reading
}

/// The readers cannot wait for a file, so each that they miss is fetched and they start again.
async fn parse_when_fetched<T>(
    server: &AssetServer,
    path: &AssetPath<'_>,
    parse: impl Fn(&str, &[u8], Fetch) -> Result<T, String>,
) -> Result<T, String> {
    let name = path.path().to_string_lossy();
    let bytes = fetch(server, path, &name).await.map_err(|error| format!("{name}: {error}"))?;
    let mut fetched = HashMap::<String, Result<Vec<u8>, String>>::new();
    loop {
        let mut missing = None;
        let parsed = parse(&name, &bytes, &mut |other| match fetched.get(other) {
            Some(result) => result.clone().map_err(io::Error::other),
            None => {
                missing = Some(other.to_owned());
                Err(io::ErrorKind::WouldBlock.into())
            }
        });
        let Some(missing) = missing else { return parsed };
        let result = fetch(server, path, &missing).await;
        fetched.insert(missing, result.map_err(|error| error.to_string()));
    }
}

async fn fetch(
    server: &AssetServer,
    from: &AssetPath<'_>,
    path: &str,
) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    let path = Path::new(path);
    if AssetPath::from_path(path).is_unapproved() && !from.is_unapproved() {
        return Err("it is outside the assets folder".into());
    }
    let source = server.get_source(from.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let mut bytes = Vec::new();
    let mut file = reader.read(path).await?;
    file.read_to_end(&mut bytes).await?;
    Ok(bytes)
}
