//! The results as Markdown.

use super::{Outcome, Report, number};
use crate::Row;

/// The most that time may grow when a workload grows tenfold.
const GROWTH: f64 = 12.0;

impl Report<'_> {
    /// Tables of speed, of the other goals and of growth. Whatever falls short is marked.
    pub fn tables(&self) -> String {
        let grown = |outcome: &&Outcome| self.usual_size_of(outcome).is_some();
        let (grown, timed): (Vec<_>, Vec<_>) = self.outcomes.iter().partition(grown);
        let goals = |outcome: &&Outcome| {
            let title = outcome.workload.title.clone();
            let row = |(met, text)| vec![title.clone(), text, if met { "met" } else { "**missed**" }.into()];
            outcome.judge(&outcome.workload.goals).map(row).collect::<Vec<_>>()
        };
        let tables = [
            table(
                "Workload | N | Jostle, ms | p99, ms | Peer, ms | Ratio | Target | Fastest set-up of any peer, ms | Ratio",
                "--- | --: | --: | --: | --- | --: | --- | --- | --:",
                timed.iter().map(|outcome| speed(outcome)),
            ),
            table(
                "Workload | Figure | Goal",
                "--- | --- | ---",
                timed.iter().filter(|it| it.is_usual()).flat_map(goals),
            ),
            table(
                "Workload | N | ms | ms at 10 N | Growth | MB | MB at 10 N",
                "--- | --: | --: | --: | --: | --: | --:",
                grown.iter().filter_map(|large| Some(growth(self.usual_size_of(large)?, large.jostle))),
            ),
        ];
        tables.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    /// For a run at ten times the usual size, the run at the usual size.
    fn usual_size_of(&self, large: &Outcome) -> Option<&Outcome<'_>> {
        let is_it = |usual: &&Outcome| usual.workload.title == large.workload.title && usual.is_usual();
        self.outcomes
            .iter()
            .find(is_it)
            .filter(|usual| large.jostle.n == 10 * usual.jostle.n && large.others.is_empty())
    }
}

fn speed(outcome: &Outcome) -> Vec<String> {
    let against = |other: Option<&Row>| match other {
        Some(other) => {
            [format!("{} {}", other.peer, number(other.get("median_ms"))), format!("{:.1}x", outcome.ratio(other))]
        }
        None => Default::default(),
    };
    let target = match outcome.workload.target.filter(|_| outcome.is_usual()).zip(outcome.rival()) {
        Some((target, rival)) if outcome.ratio(rival) >= target => format!("{target}x, met"),
        Some((target, _)) => format!("{target}x, **missed**"),
        None => String::new(),
    };
    let mut cells = vec![outcome.workload.title.clone(), outcome.jostle.n.to_string()];
    cells.extend(["median_ms", "p99_ms"].map(|figure| number(outcome.jostle.get(figure))));
    cells.extend(against(outcome.rival()).into_iter().chain([target]).chain(against(outcome.fastest())));
    cells
}

fn growth(usual: &Outcome, large: &Row) -> Vec<String> {
    let both = |figure| [usual.jostle, large].map(|row| number(row.get(figure)));
    let growth = usual.ratio(large);
    let growth = if growth <= GROWTH { format!("{growth:.1}x") } else { format!("**{growth:.1}x**") };
    let cells = [usual.workload.title.clone(), usual.jostle.n.to_string()].into_iter();
    cells.chain(both("median_ms")).chain([growth]).chain(both("memory_mb")).collect()
}

/// `None` if there are no rows.
fn table(header: &str, alignment: &str, rows: impl Iterator<Item = Vec<String>>) -> Option<String> {
    let rows: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    (!rows.is_empty()).then(|| format!("| {header} |\n| {alignment} |\n{rows}"))
}
