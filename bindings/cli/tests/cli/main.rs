//! Runs the `jostle` command as a user would.

mod commands;
mod conventions;
mod crowds;
mod drawing;
mod files;
mod gameplay;
mod manual;
mod queries;
mod real_files;
mod recordings;
mod refusals;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

const JOSTLE: &str = env!("CARGO_BIN_EXE_jostle");

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}{:?}", self.stderr, self.stdout.lines().find(|line| line.contains("\"error\"")));
        self
    }

    fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn refused(self, words: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (2, ""), "{}", self.stderr);
        assert!(words.iter().all(|word| self.stderr.contains(word)), "{words:?} in {}", self.stderr);
    }
}

fn jostle(command: &str, file: &Path, options: &[&str]) -> Ran {
    let output = Command::new(JOSTLE).arg(command).arg(file).args(options).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A new folder, removed at the end of the test.
struct Folder(PathBuf);

impl Folder {
    fn new() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    fn run(&self, scene: impl ToString) -> Ran {
        jostle("run", &self.write("scene.json", scene.to_string()), &[])
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        std::fs::remove_dir_all(&self.0).ok();
    }
}

fn run(scene: impl ToString) -> Ran {
    Folder::new().run(scene)
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Other people's files, which are kept beside the repository.
fn real_levels() -> Option<PathBuf> {
    let folder = repository("../shared/levels");
    if !folder.is_dir() {
        // Past the test harness, which hides what a passing test prints.
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: there is no ../shared/levels\n").unwrap();
    }
    folder.is_dir().then_some(folder)
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// Whether `got` has all that `wanted` has, with numbers within a thousandth. Objects may have more keys.
fn holds(got: &Value, wanted: &Value) -> bool {
    match (got, wanted) {
        (Value::Number(got), Value::Number(wanted)) => (got.as_f64().unwrap() - wanted.as_f64().unwrap()).abs() < 1e-3,
        (Value::Array(got), Value::Array(wanted)) => {
            got.len() == wanted.len() && got.iter().zip(wanted).all(|(got, wanted)| holds(got, wanted))
        }
        (Value::Object(got), Value::Object(wanted)) => {
            wanted.iter().all(|(key, wanted)| got.get(key).is_some_and(|got| holds(got, wanted)))
        }
        _ => got == wanted,
    }
}

#[track_caller]
fn assert_holds(got: impl Into<Value>, wanted: Value) {
    let got = got.into();
    assert!(holds(&got, &wanted), "got    {got}\nwanted {wanted}");
}
