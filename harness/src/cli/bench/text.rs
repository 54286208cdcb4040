//! Times as tables, for a terminal or in Markdown.

use std::fmt;

use super::changes::BenchChanges;
use super::report::{BenchReport, BenchRow, PeerResult};
use crate::output::{printable, table};
use crate::report::markdown;

impl BenchReport {
    /// Its table, and that of the `changes` since a baseline.
    pub fn text(&self, changes: Option<&BenchChanges>, markdown: bool) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let mut page = BenchPage { f, markdown };
            page.conditions(self)?;
            page.times(self)?;
            changes.map_or(Ok(()), |changes| page.changes(changes))
        })
    }
}

struct BenchPage<'a, 'b> {
    f: &'a mut fmt::Formatter<'b>,
    markdown: bool,
}

impl BenchPage<'_, '_> {
    fn conditions(&mut self, report: &BenchReport) -> fmt::Result {
        let BenchReport { processor, simd, threads, width, height, .. } = report;
        self.line(&format!("CPU: {processor}; {simd}, threads: {threads}; {width}x{height}"))?;
        report.adapters.iter().try_for_each(|adapter| {
            let kind = match (adapter.software, adapter.equal_threads) {
                (false, _) => String::new(),
                (true, true) => format!("; software, threads: {threads}"),
                (true, false) => "; software, whose threads cannot be set".into(),
            };
            self.line(&format!("Adapter: {}{kind}", adapter.description))
        })
    }

    fn times(&mut self, report: &BenchReport) -> fmt::Result {
        let mut header = vec!["scene".to_owned(), "CPU ms".into(), "spread".into()];
        header.extend(report.adapters.iter().map(|adapter| format!("{} ms", adapter.label)));
        let last: &[&str] = match report.adapters.len() {
            0 => &["load ms"],
            1 => &["ratio", "load ms", "GPU set-up ms", "readback ms"],
            _ => &["ratio"],
        };
        header.extend(last.iter().map(ToString::to_string));
        let rows = report.scenes.iter().map(|row| {
            let mut cells = cells(row);
            cells.resize(header.len(), "-".into());
            cells
        });
        self.table(&header, rows)?;

        if let Some((mean, (scene, worst))) = report.mean_ratio().zip(report.worst_ratio()) {
            let (count, all) = (report.ratios().count(), report.scenes.len());
            let scene = self.name(scene);
            writeln!(
                self.f,
                "\nThe fastest adapter's time over the CPU's, on {count} of {all} scenes: \
                 geometric mean {mean:.2}x, worst {worst:.2}x ({scene})."
            )?;
        }
        let has_brief = |row: &BenchRow| row.adapters.iter().any(|it| is_brief(row, it));
        if report.scenes.iter().any(has_brief) {
            writeln!(
                self.f,
                "A time in brackets was far behind after two frames, and is of those."
            )?;
        }
        Ok(())
    }

    fn changes(&mut self, since: &BenchChanges) -> fmt::Result {
        writeln!(self.f, "\nSince the baseline:")?;
        since.differences.iter().try_for_each(|difference| self.line(difference))?;
        if !since.unmatched.is_empty() {
            let names: Vec<_> = since.unmatched.iter().map(|name| self.name(name)).collect();
            writeln!(
                self.f,
                "{}Timed in only one of the runs: {}.",
                self.bullet(),
                names.join(", ")
            )?;
        }
        let Some(mean) = since.mean_cpu_change else { return Ok(()) };
        let header = ["scene", "on", "old ms", "new ms", "change", "spread", "reading"];
        let rows = since.changes.iter().map(|it| {
            vec![
                it.scene.clone(),
                it.renderer.clone(),
                format!("{:.2}", it.old_ms),
                format!("{:.2}", it.new_ms),
                format!("{:+.1}%", it.change * 100.0),
                format!("±{:.1}%", it.spread * 100.0),
                it.reading.into(),
            ]
        });
        self.table(&header.map(String::from), rows)?;
        writeln!(self.f, "\nThe geometric mean of the CPU's changes is {:+.1}%.", mean * 100.0)
    }

    fn table(&mut self, header: &[String], rows: impl Iterator<Item = Vec<String>>) -> fmt::Result {
        let named = |mut row: Vec<String>| {
            row[0] = self.name(&row[0]);
            row
        };
        let rows: Vec<_> = rows.map(named).collect();
        if !self.markdown {
            return table::write(self.f, header.iter().map(String::as_str), rows.into_iter());
        }
        writeln!(self.f, "\n| {} |\n|---|{}", header.join(" | "), "--:|".repeat(header.len() - 1))?;
        rows.iter().try_for_each(|row| writeln!(self.f, "| {} |", row.join(" | ")))
    }

    fn line(&mut self, text: &str) -> fmt::Result {
        let text = printable(text);
        // These lines hold text from a baseline's file, and from `--set`.
        let escape = |letter| match letter {
            '<' | '[' | '*' | '_' | '`' | '\\' | '&' if self.markdown => format!("\\{letter}"),
            _ => String::from(letter),
        };
        let text: String = text.chars().map(escape).collect();
        writeln!(self.f, "{}{text}", self.bullet())
    }

    fn bullet(&self) -> &'static str {
        if self.markdown { "- " } else { "" }
    }

    fn name(&self, name: &str) -> String {
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it));
        match (self.markdown, is_plain) {
            (false, _) => printable(name),
            (true, true) => format!("`{name}`"),
            (true, false) => markdown::code(name),
        }
    }
}

/// As many of a row's cells as it has, and those that a table of several adapters leaves out.
fn cells(row: &BenchRow) -> Vec<String> {
    let Some((cpu, load_ms)) = row.cpu.zip(row.load_ms) else {
        return vec![row.name.clone(), "error".into()];
    };
    let spread = format!("±{:.0}%", 100.0 * cpu.spread_ms / cpu.ms);
    let mut cells = vec![row.name.clone(), format!("{:.2}", cpu.ms), spread];
    cells.extend(row.adapters.iter().map(|result| match result.time() {
        Some(time) if is_brief(row, result) => format!("({:.2})", time.ms),
        Some(time) => format!("{:.2}", time.ms),
        None => result.status().name().into(),
    }));
    if !row.adapters.is_empty() {
        cells.push(row.ratio().map_or("-".into(), |(_, ratio)| format!("{ratio:.2}x")));
    }
    cells.push(format!("{load_ms:.0}"));
    if let [PeerResult::Pass { setup_ms, readback_ms, .. }] = row.adapters[..] {
        cells.extend([format!("{setup_ms:.0}"), format!("{readback_ms:.1}")]);
    }
    cells
}

/// Whether `result` is of a peer that was dropped as too slow after the first turn.
fn is_brief(row: &BenchRow, result: &PeerResult) -> bool {
    result.time().zip(row.cpu).is_some_and(|(time, cpu)| time.frames < cpu.frames)
}
