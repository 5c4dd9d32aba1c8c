//! Facts in a fixed order, printed as JSON or as text for a person.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::console::printable;

/// Text shows this many rows of a table. JSON has them all.
const ROWS: usize = 40;

#[derive(Default)]
pub struct Facts(Vec<(&'static str, Fact)>);

#[derive(Serialize)]
#[serde(untagged)]
enum Fact {
    One(Value),
    Table(Vec<Facts>),
}

impl Facts {
    pub fn of(format: &str) -> Self {
        Self::default().with("format", format)
    }

    pub fn with(mut self, key: &'static str, value: impl Serialize) -> Self {
        // By way of text, which keeps an f32's short form where `to_value` would widen it.
        let value = serde_json::to_string(&value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default();
        self.0.push((key, Fact::One(whole_numbers(value))));
        self
    }

    /// Every row has the same keys.
    pub fn table(mut self, key: &'static str, rows: impl IntoIterator<Item = Facts>) -> Self {
        self.0.push((key, Fact::Table(rows.into_iter().collect())));
        self
    }
}

fn whole_numbers(value: Value) -> Value {
    match (value.as_f64(), value) {
        (Some(number), _) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        (_, Value::Array(items)) => items.into_iter().map(whole_numbers).collect(),
        (_, value) => value,
    }
}

impl Serialize for Facts {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(key, fact)| (key, fact)))
    }
}

impl Fact {
    fn text(&self) -> String {
        match self {
            Self::One(Value::String(text)) => printable(text),
            Self::One(Value::Null) => String::new(),
            Self::One(Value::Array(items)) if items.is_empty() => String::new(),
            Self::One(Value::Object(entries)) if entries.is_empty() => String::new(),
            Self::One(value) => printable(&value.to_string()),
            Self::Table(rows) => rows.len().to_string(),
        }
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let single = self.0.iter().filter(|(_, fact)| matches!(fact, Fact::One(_)) && !fact.text().is_empty());
        write_columns(f, "", single.map(|(key, fact)| vec![key.replace('_', " "), fact.text()]).collect())?;
        for (key, fact) in &self.0 {
            let Fact::Table(rows) = fact else { continue };
            let Some(first) = rows.first() else { continue };
            let shown = &rows[..rows.len().min(ROWS)];
            let columns = (0..first.0.len()).filter(|&at| shown.iter().any(|row| !row.0[at].1.text().is_empty()));
            let heading = columns.clone().map(|at| first.0[at].0.replace('_', " ").to_uppercase()).collect();
            let cells = shown.iter().map(|row| columns.clone().map(|at| row.0[at].1.text()).collect());
            writeln!(f, "\n{}", key.replace('_', " "))?;
            write_columns(f, "  ", std::iter::once(heading).chain(cells).collect())?;
            if rows.len() > ROWS {
                writeln!(f, "  and {} more, which --json lists", rows.len() - ROWS)?;
            }
        }
        Ok(())
    }
}

fn write_columns(f: &mut fmt::Formatter<'_>, indent: &str, rows: Vec<Vec<String>>) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(48);
    for row in &rows {
        let cells: Vec<_> = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column))).collect();
        writeln!(f, "{indent}{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
