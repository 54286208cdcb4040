//! A report as text for a terminal.

use std::fmt;

use super::diff::{DiffReport, DiffRow};
use super::figures::Figures;
use super::status::Status;
use crate::Cause;
use crate::output::{in_thousands, printable, table};

const LEGEND: &str = "\
checked   The share of the drawn pixels that were checked, one by one or by region
tightly   The share that were checked one by one, to ±2 steps or better
interval  How far the median pixel was allowed to be off, in steps of 1/255";

impl fmt::Display for DiffReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

impl DiffReport {
    /// It displays as the report does, with a table of each scene's pixels by cause too.
    pub fn with_causes(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write(f, true))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, has_causes: bool) -> fmt::Result {
        writeln!(f, "{}", self.conditions())?;
        self.write_verdicts(f)?;
        if self.scenes.iter().any(|row| row.figures().is_some()) {
            writeln!(f, "\n{LEGEND}")?;
            if has_causes {
                self.write_causes(f)?;
            }
        }
        let failures = self.scenes.iter().filter(|row| row.status() == Status::Fail);
        for paragraph in failures.filter_map(DiffRow::complaint).chain(self.accepted()) {
            writeln!(f, "\n{paragraph}")?;
        }
        writeln!(f, "\n{}.", self.tally())
    }

    fn write_verdicts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut columns: Vec<Column> =
            vec![("verdict", Box::new(|row| Some(row.status().name().into())))];
        if self.has_baselines() {
            columns.push(("baseline", Box::new(|row| Some(row.baseline()?.name().into()))));
        }
        columns.push(("checked", Box::new(|row| row.figures().map(Figures::checked_text))));
        columns.push(("tightly", Box::new(|row| Some(row.figures()?.checked_texts()[0].clone()))));
        columns.push(("interval", Box::new(|row| row.figures().map(Figures::interval_text))));
        if self.scenes.iter().any(|row| row.timing().is_some()) {
            columns.push(("CPU ms", Box::new(|row| Some(format!("{:.2}", row.timing()?.cpu_ms)))));
            columns.push(("GPU ms", Box::new(|row| Some(format!("{:.2}", row.timing()?.gpu_ms)))));
        }
        self.write_table(f, &columns)
    }

    /// Only the causes that some pixel has get a column.
    fn write_causes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = || self.scenes.iter().filter_map(DiffRow::figures);
        let causes =
            Vec::from_iter(Cause::all().filter(|&it| figures().any(|each| each.count(it) > 0)));
        let column = |&cause: &Cause| -> Column {
            (cause.name(), Box::new(move |row| Some(in_thousands(row.figures()?.count(cause)))))
        };
        self.write_table(f, &Vec::from_iter(causes.iter().map(column)))?;
        let width = causes.iter().map(|cause| cause.name().len()).fold(0, usize::max);
        writeln!(f)?;
        causes.iter().try_for_each(|it| writeln!(f, "{:width$}  {}", it.name(), it.meaning()))
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>, columns: &[Column]) -> fmt::Result {
        let rows = self.scenes.iter().map(|row| {
            let cells = columns.iter().map(|(_, cell)| cell(row).unwrap_or_else(|| "-".into()));
            [printable(&row.name)].into_iter().chain(cells).collect()
        });
        table::write(f, ["scene"].into_iter().chain(columns.iter().map(|it| it.0)), rows)
    }
}

/// A heading, and what a scene has under it.
type Column = (&'static str, Box<dyn Fn(&DiffRow) -> Option<String>>);
