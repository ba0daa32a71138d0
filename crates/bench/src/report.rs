//! The table of results, in Markdown.

use crate::job::Timing;

/// One figure of ours beside another.
#[derive(Default)]
pub struct Row {
    name: String,
    other: String,
    values: [f64; 2],
    unit: &'static str,
    /// The target, if there is one, as a limit on the speed or on the cost.
    faster: Option<f64>,
    within: Option<f64>,
    pub peak: Option<f64>,
    note: String,
}

impl Row {
    /// Compares any two costs.
    pub fn new(name: &str, ours: f64, other: &str, theirs: f64, unit: &'static str) -> Row {
        let (name, other) = (name.into(), other.into());
        Row { name, other, values: [ours, theirs], unit, ..Row::default() }
    }

    /// Compares processor times, and gives our peak memory.
    pub fn cpu(name: &str, ours: &Timing, other: &str, theirs: &Timing) -> Row {
        Row { peak: Some(ours.peak), ..Row::new(name, ours.cpu, other, theirs.cpu, "s") }
    }

    /// Sets the target: to be at least this many times as fast as the other.
    pub fn faster(self, times: f64) -> Row {
        Row { faster: Some(times), ..self }
    }

    /// Sets the target: to cost at most this many times what the other does.
    pub fn within(self, times: f64) -> Row {
        Row { within: Some(times), ..self }
    }

    pub fn note(self, note: impl Into<String>) -> Row {
        Row { note: note.into(), ..self }
    }

    /// Prints the row, and says whether it meets its target.
    pub fn print(self, group: &str) -> bool {
        let [ours, theirs] = self.values;
        let (speed, cost) = (theirs / ours, ours / theirs);
        let as_fast = format!("{speed:.2}x as fast");
        let (ratio, target, met) = match (self.faster, self.within) {
            (Some(least), _) => {
                (as_fast, format!("{}x", (least * 100.0).round() / 100.0), speed >= least)
            }
            (_, Some(most)) => {
                (format!("{cost:.2}x the cost"), format!("<= {most}x"), cost <= most)
            }
            _ => (as_fast, String::new(), true),
        };
        let amount = |value: f64| {
            let decimals = (2.0 - value.log10().floor()).clamp(0.0, 5.0) as usize;
            format!("{value:.decimals$} {}", self.unit)
        };
        line([
            format!("{group}/{}", self.name),
            amount(ours),
            self.other,
            amount(theirs),
            ratio,
            if met { target } else { target + " MISSED" },
            self.peak.map_or(String::new(), |peak| format!("{peak:.0}")),
            self.note,
        ]);
        met
    }
}

const TITLES: [&str; 8] =
    ["Workload", "Time", "Beside", "Its time", "Ratio", "Target", "Peak MB", "Note"];
const WIDTHS: [usize; 8] = [28, 9, 12, 9, 14, 15, 7, 0];

pub fn print_header() {
    line(TITLES.map(String::from));
    line(WIDTHS.map(|width| "-".repeat(width.max(4))));
}

fn line(entries: [String; 8]) {
    let padded = entries.iter().zip(WIDTHS).map(|(entry, width)| format!("| {entry:width$} "));
    println!("{}|", padded.collect::<String>());
}
