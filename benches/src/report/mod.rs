//! Results read against the checks and goals, as tables and a chart.

mod chart;
mod table;

use crate::workload::{Rival, Rule};
use crate::{Row, Workload};

/// Rows of results, sorted into their workloads.
pub struct Report<'a> {
    outcomes: Vec<Outcome<'a>>,
}

/// One workload at one size.
struct Outcome<'a> {
    workload: &'a Workload,
    jostle: &'a Row,
    others: Vec<&'a Row>,
}

impl<'a> Report<'a> {
    /// Where a run was repeated, its last row counts.
    pub fn new(workloads: &'a [Workload], rows: &'a [Row]) -> Self {
        let mut outcomes = Vec::new();
        for workload in workloads {
            let mut sizes: Vec<usize> = rows.iter().map(|row| row.n).collect();
            sizes.sort();
            sizes.dedup();
            for n in sizes {
                let row_of =
                    |peer| rows.iter().rfind(|row| row.workload == workload.name && row.peer == peer && row.n == n);
                let others = workload.entries[1..].iter().filter_map(|entry| row_of(entry.peer)).collect();
                outcomes.extend(row_of(workload.entries[0].peer).map(|jostle| Outcome { workload, jostle, others }));
            }
        }
        Self { outcomes }
    }

    /// The ways in which Jostle did not do the same job as its rival. With any, the times are not to be trusted.
    pub fn failures(&self) -> Vec<String> {
        let of = |outcome: &Outcome| {
            let (title, n) = (&outcome.workload.title, outcome.jostle.n);
            let failed = outcome.judge(&outcome.workload.checks).filter(|(passed, _)| !passed);
            failed.map(|(_, text)| format!("{title} {n}: {text}")).collect::<Vec<_>>()
        };
        self.outcomes.iter().flat_map(of).collect()
    }
}

impl Outcome<'_> {
    fn fastest(&self) -> Option<&Row> {
        self.others.iter().copied().min_by(|a, b| a.get("median_ms").total_cmp(&b.get("median_ms")))
    }

    fn named(&self, peer: &str) -> Option<&Row> {
        self.others.iter().copied().find(|row| row.peer == peer)
    }

    fn rival(&self) -> Option<&Row> {
        match self.workload.rival {
            Rival::Named(peer) => self.named(peer),
            Rival::Fastest => self.fastest(),
        }
    }

    /// How many times faster Jostle was.
    fn ratio(&self, other: &Row) -> f64 {
        other.get("median_ms") / self.jostle.get("median_ms")
    }

    /// Goals are set for the usual size alone.
    fn is_usual(&self) -> bool {
        self.jostle.n == self.workload.n
    }

    /// Whether each rule held, and its figures. One that needs a rival is left out when none ran.
    fn judge(&self, rules: &[Rule]) -> impl Iterator<Item = (bool, String)> {
        rules.iter().filter_map(|&rule| {
            let (Rule::AtMost(figure, _)
            | Rule::IfKnownAtMost(figure, _)
            | Rule::NoWorse(figure)
            | Rule::Within(figure, _)
            | Rule::BothAtMost(figure, _)) = rule;
            let other = self.workload.reference.map_or_else(|| self.rival(), |peer| self.named(peer));
            let (ours, theirs) = (self.jostle.get(figure), other.map(|rival| rival.get(figure)));
            let (passed, asked) = match rule {
                Rule::IfKnownAtMost(..) if ours.is_nan() => return None,
                Rule::AtMost(_, most) | Rule::IfKnownAtMost(_, most) => {
                    (ours <= most, format!("at most {}", number(most)))
                }
                Rule::NoWorse(_) => (ours <= theirs?, "no worse".into()),
                Rule::Within(_, factor) => {
                    (ours <= theirs? * factor && theirs? <= ours * factor, format!("within a factor of {factor}"))
                }
                Rule::BothAtMost(..) if ours.is_nan() && theirs.is_none() => return None,
                Rule::BothAtMost(_, most) => (
                    ours <= most && theirs.is_none_or(|theirs| theirs <= most),
                    format!("both at most {}", number(most)),
                ),
            };
            let theirs = theirs.map_or_else(String::new, |theirs| format!(" against {}", number(theirs)));
            Some((passed, format!("{figure} {}{theirs} ({asked})", number(ours))))
        })
    }
}

/// To three figures, or whole.
fn number(value: f64) -> String {
    let decimals = if value.fract() == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    let text = format!("{value:.*}", decimals.clamp(0.0, 6.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}
