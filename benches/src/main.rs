//! Runs workloads. Each result is a line of JSON on stdout, and the tables follow on stderr.

use std::error::Error;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use jostle_benches::report::Report;
use jostle_benches::{Effort, Group, Row, Workload, workloads};

/// Times Jostle, and with `--features peers` also Rapier, Box2D and Box3D, on the same scenes.
///
/// Exits with 1 if the engines did not do the same job.
#[derive(Parser)]
struct Arguments {
    /// Workloads, separated by commas. Or a group: games, main, variants, stress, threads; growth, for Jostle at ten times
    /// the usual sizes; all, for everything but threads
    #[arg(value_delimiter = ',', num_args = 1, required = true, action = clap::ArgAction::Set)]
    workload: Vec<String>,
    /// The size, in place of the usual one
    n: Option<NonZeroUsize>,
    /// Runs only these engines and set-ups, separated by commas
    #[arg(long, value_delimiter = ',', value_name = "PEER")]
    only: Vec<String>,
    /// Runs each this many times, and keeps the run with the lowest median
    #[arg(long, default_value = "1")]
    runs: NonZeroUsize,
    /// The frames to time, in place of the usual number
    #[arg(long)]
    frames: Option<NonZeroUsize>,
    /// The frames to play first, in place of the usual number
    #[arg(long)]
    warm_up: Option<usize>,
    /// Adds the results to FOLDER/results.jsonl, and writes tables.md and chart.svg there from all that it holds
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

fn main() -> ExitCode {
    run(&Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(arguments: &Arguments) -> Result<ExitCode, Box<dyn Error>> {
    // Jostle gets one thread, as the peers do, except in the workloads that bring a pool of their own.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let workloads = workloads();
    let plan: Result<Vec<_>, _> = arguments.workload.iter().map(|name| select(&workloads, name)).collect();
    let plan = plan?.concat();
    let is_known = |peer: &&String| plan.iter().flat_map(|(workload, _)| &workload.entries).any(|it| it.peer == *peer);
    if let Some(peer) = arguments.only.iter().find(|peer| !is_known(peer)) {
        return Err(format!("{peer} plays none of these workloads; the peers need --features peers").into());
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: built without --release, so the times mean nothing");
    } else if cfg!(feature = "peers") && option_env!("CARGO_PROFILE_RELEASE_CODEGEN_UNITS").is_none() {
        eprintln!("note: for figures to quote, use scripts/bench.sh, which builds every engine at its fastest");
    }

    let mut rows = Vec::new();
    for (workload, scale) in plan.into_iter().filter(|(workload, _)| workload.is_playable()) {
        let n = arguments.n.map_or(workload.n, NonZeroUsize::get) * scale;
        let effort = Effort {
            warm_up: arguments.warm_up.unwrap_or(workload.effort.warm_up),
            frames: arguments.frames.map_or(workload.effort.frames, NonZeroUsize::get),
        };
        let chosen = |peer: &str| {
            let asked = arguments.only.is_empty() || arguments.only.iter().any(|only| only == peer);
            asked && (scale == 1 || peer == workload.entries[0].peer)
        };
        let results = workload.run(n, effort, arguments.runs.get(), chosen);
        print!("{}", json_lines(&results)?);
        if let Some(folder) = &arguments.out {
            save(folder, &workloads, &results).map_err(|error| format!("{}: {error}", folder.display()))?;
        }
        rows.extend(results);
    }

    let report = Report::new(&workloads, &rows);
    eprint!("\n{}", report.tables());
    let failures = report.failures();
    failures.iter().for_each(|failure| eprintln!("failed check: {failure}"));
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The workloads that a name stands for, each with a multiple of its usual size.
fn select<'a>(workloads: &'a [Workload], name: &str) -> Result<Vec<(&'a Workload, usize)>, String> {
    let scales = |workload: &Workload| match (name, workload.group) {
        ("all" | "growth", _) if workload.grows => &[1, 10][..],
        ("all" | "variants", Group::Variants) | ("main", Group::Main) | ("stress", Group::Stress) => &[1],
        ("all" | "games", Group::Games) | ("threads", Group::Threads) => &[1],
        _ if workload.name == name => &[1],
        _ => &[],
    };
    let selected: Vec<_> = workloads.iter().flat_map(|it| scales(it).iter().map(move |&scale| (it, scale))).collect();
    if selected.is_empty() {
        let mut names: Vec<&str> = workloads.iter().map(|workload| workload.name.as_str()).collect();
        names.dedup();
        return Err(format!("there is no workload {name:?}; the workloads are {}", names.join(", ")));
    }
    Ok(selected)
}

fn json_lines(rows: &[Row]) -> serde_json::Result<String> {
    rows.iter().map(|row| Ok(serde_json::to_string(row)? + "\n")).collect()
}

/// Saves after every workload, so that a run that is cut short keeps what it had.
fn save(folder: &Path, workloads: &[Workload], new: &[Row]) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    let path = folder.join("results.jsonl");
    let earlier = if path.exists() { fs::read_to_string(&path)? } else { String::new() };
    let mut rows: Vec<Row> = earlier.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    rows.retain(|old| !new.iter().any(|new| (&new.workload, &new.peer, new.n) == (&old.workload, &old.peer, old.n)));
    rows.extend_from_slice(new);
    fs::write(path, json_lines(&rows)?)?;
    let report = Report::new(workloads, &rows);
    fs::write(folder.join("tables.md"), report.tables())?;
    Ok(fs::write(folder.join("chart.svg"), report.chart())?)
}
