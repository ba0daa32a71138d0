//! The table of results, in Markdown.

use crate::job::Timing;

/// What a ratio should be.
#[derive(Clone, Copy)]
pub enum Target {
    None,
    /// We are at least this many times as fast as the other.
    Faster(f64),
    /// We cost at most this many times what the other does.
    Within(f64),
}

/// One figure of ours beside another.
pub struct Row {
    name: String,
    other: String,
    values: [f64; 2],
    unit: &'static str,
    target: Target,
    peak: Option<f64>,
    note: String,
}

impl Row {
    /// Compares any two costs.
    pub fn new(name: &str, ours: f64, other: &str, theirs: f64, unit: &'static str) -> Row {
        let (name, other, note) = (name.into(), other.into(), String::new());
        Row { name, other, values: [ours, theirs], unit, target: Target::None, peak: None, note }
    }

    /// Compares processor times, and gives our peak memory.
    pub fn cpu(name: &str, ours: &Timing, other: &str, theirs: &Timing) -> Row {
        Row { peak: Some(ours.peak), ..Row::new(name, ours.cpu, other, theirs.cpu, "s") }
    }

    /// Compares elapsed times.
    pub fn wall(name: &str, ours: &Timing, other: &str, theirs: &Timing) -> Row {
        Row { peak: Some(ours.peak), ..Row::new(name, ours.wall, other, theirs.wall, "s") }
            .note("wall time")
    }

    pub fn target(self, target: Target) -> Row {
        Row { target, ..self }
    }

    pub fn note(self, note: impl Into<String>) -> Row {
        Row { note: note.into(), ..self }
    }
}

#[derive(Default)]
pub struct Report {
    has_header: bool,
    pub missed: usize,
}

const WIDTHS: [usize; 8] = [28, 9, 12, 9, 14, 15, 7, 0];

impl Report {
    pub fn print(&mut self, group: &str, row: Row) {
        if !std::mem::replace(&mut self.has_header, true) {
            line(
                ["Workload", "Time", "Beside", "Its time", "Ratio", "Target", "Peak MB", "Note"]
                    .map(Into::into),
            );
            line(WIDTHS.map(|width| "-".repeat(width.max(4))));
        }
        let [ours, theirs] = row.values;
        let (faster, cost) = (theirs / ours, ours / theirs);
        let (ratio, target, met) = match row.target {
            Target::None => (format!("{faster:.2}x as fast"), String::new(), true),
            Target::Faster(least) => {
                (format!("{faster:.2}x as fast"), format!("{least}x"), faster >= least)
            }
            Target::Within(most) => {
                (format!("{cost:.2}x the cost"), format!("<= {most}x"), cost <= most)
            }
        };
        self.missed += usize::from(!met);
        let amount = |value: f64| {
            let decimals = (2.0 - value.log10().floor()).clamp(0.0, 5.0) as usize;
            format!("{value:.decimals$} {}", row.unit)
        };
        line([
            format!("{group}/{}", row.name),
            amount(ours),
            row.other,
            amount(theirs),
            ratio,
            if met { target } else { target + " MISSED" },
            row.peak.map_or(String::new(), |peak| format!("{peak:.0}")),
            row.note,
        ]);
    }
}

fn line(entries: [String; 8]) {
    let padded = entries.iter().zip(WIDTHS).map(|(entry, width)| format!("| {entry:width$} "));
    println!("{}|", padded.collect::<String>());
}
