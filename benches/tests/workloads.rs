//! The runner's checks hold on small scenes, and catch results that do not match. Nothing here is timed.

use jostle_benches::report::Report;
use jostle_benches::{Effort, Row, Workload, workloads};

fn play(workload: &Workload) -> Vec<Row> {
    workload.run(workload.n.min(200), Effort { warm_up: 20, frames: 20 }, 1, |peer| peer.starts_with("jostle"))
}

#[test]
fn jostle_passes_every_workloads_checks() {
    let workloads = workloads();
    // That one plays 10,000 bodies whatever the number of rays.
    let rows: Vec<Row> = workloads
        .iter()
        .filter(|workload| workload.title != "rays3d bodies" && workload.is_playable())
        .flat_map(play)
        .collect();
    assert!(rows.iter().all(|row| row.get("median_ms") > 0.0));
    assert_eq!(Report::new(&workloads, &rows).failures(), [""; 0]);
}

#[test]
fn a_mismatch_is_a_failure_and_a_slow_run_is_a_miss() {
    let workloads = workloads();
    let row = |peer: &str, ms: f64, hash: f64| Row {
        workload: "threads2d".into(),
        peer: peer.into(),
        n: 100_000,
        figures: [("median_ms".into(), ms), ("state_hash".into(), hash)].into(),
    };
    let good = [row("jostle-2-threads", 10.0, 7.0), row("jostle-1-thread", 16.0, 7.0)];
    let report = Report::new(&workloads, &good);
    assert!(report.failures().is_empty());
    assert!(report.tables().contains("| 1.6x | 1.5x, met |"));

    let bad = [row("jostle-2-threads", 12.0, 7.0), row("jostle-1-thread", 15.0, 8.0)];
    let report = Report::new(&workloads, &bad);
    assert_eq!(report.failures(), ["threads2d 100000: state_hash 7 against 8 (within a factor of 1)"]);
    assert!(report.tables().contains("1.5x, **missed**"));
}

#[test]
fn a_crowd_that_shakes_is_a_failure() {
    let workloads = workloads();
    let failures = |mean: f64, p99: f64| {
        let figures = [("escaped".into(), 0.0), ("mean_shake".into(), mean), ("p99_shake".into(), p99)].into();
        let rows = [Row { workload: "pointer2d".into(), peer: "jostle".into(), n: 10_000, figures }];
        Report::new(&workloads, &rows).failures()
    };
    assert_eq!(failures(0.1, 1.0), [""; 0]);
    assert_eq!(failures(0.1, 2.0), ["pointer2d 10000: p99_shake 2 (at most 1.5)"]);
}
