//! One frame of each workload, for Jostle alone: `cargo bench -p jostle-benches -- swarm2d`.

use criterion::Criterion;
use jostle_benches::{Group, Workload, workloads};

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    // The hard cases change as they play, and criterion needs every frame to cost about the same.
    let is_steady = |workload: &&Workload| matches!(workload.group, Group::Games | Group::Main | Group::Variants);
    for workload in workloads().iter().filter(is_steady).filter(|workload| workload.is_playable()) {
        // Built on first use, so that a workload that is filtered out costs nothing.
        let mut job = None;
        criterion.bench_function(&workload.title, |bencher| {
            let job = job.get_or_insert_with(|| {
                let mut job = workload.entries[0].start(workload.n);
                (0..workload.effort.warm_up).for_each(|_| _ = job.frame());
                job
            });
            bencher.iter_custom(|frames| (0..frames).map(|_| job.frame().time).sum());
        });
    }
    criterion.final_summary();
}
