//! One pattern's record in words.

use cellarium_analysis::classify::Form;
use cellarium_analysis::{Classification, Kind};
use cellarium_notation::printable::printable;
use cellarium_search::query::Row;
use serde::Serialize;
use serde_json::{Value, json};

/// A headline, and a line for each group of facts that applies.
pub fn of(row: &Row) -> String {
    let record = &row.record;
    if record.kind == Kind::Error {
        return String::new();
    }
    let moves = record.speed.as_ref().and_then(|speed| {
        let (dx, dy, direction) = (text(&record.dx)?, text(&record.dy)?, text(&record.direction)?);
        Some(format!("{speed} {direction}, ({dx}, {dy}) each period"))
    });
    let volatility = record.volatility.map(|all| match record.strict_volatility {
        Some(strict) => format!("{all:.2}, strictly {strict:.2}"),
        None => format!("{all:.2}"),
    });
    let changes = record.kind != Kind::StillLife;
    let totalistic = both(&record.min_totalistic_rule, " to ", &record.max_totalistic_rule);
    let rules = both(&record.min_rule, " to ", &record.max_rule);
    let cells = both(&record.rotor, " rotor, ", &record.stator).map(|all| all + " stator");
    let objects = objects(record).filter(|all| Some(all) != record.apgcode.as_ref());
    let is_source = matches!(record.kind, Kind::Gun | Kind::Puffer);
    let facts = [
        ("rule", text(&record.rule)),
        ("apgcode", text(&record.apgcode)),
        ("speed", moves),
        ("population", population(record)),
        (if is_source { "each period" } else { "objects" }, objects),
        ("structure", text(&record.structure)),
        ("box", both(&record.width, " by ", &record.height)),
        ("symmetry", text(&record.symmetry)),
        ("mod", text(&record.modulus).filter(|_| changes)),
        ("heat", record.heat.filter(|_| changes).map(decimal)),
        ("cells", cells.filter(|_| changes)),
        ("volatility", volatility.filter(|_| changes)),
        ("works in", rules.clone()),
        ("totalistic", totalistic.filter(|range| Some(range) != rules.as_ref())),
        ("detail", text(&record.detail)),
    ];
    let detected = row.detected.iter().map(|(key, value)| (key.as_str(), text(value)));
    let facts: Vec<_> =
        facts.into_iter().chain(detected).filter_map(|(key, fact)| Some((key, fact?))).collect();
    let width = facts.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
    let line = |(key, fact): &(&str, String)| {
        format!("  {:width$}  {}\n", printable(key), printable(fact))
    };
    let name = printable(record.name.as_deref().unwrap_or_default());
    format!("{name}: {}\n{}", headline(record), facts.iter().map(line).collect::<String>())
}

fn headline(record: &Classification) -> String {
    let period = text(&record.period).unwrap_or_default();
    let what = match record.kind {
        Kind::Dies => return format!("dies at generation {}", record.onset.unwrap_or(0)),
        Kind::Growing if record.form == Some(Form::Sawtooth) => "a sawtooth".into(),
        _ if record.form.is_some() && record.period.is_some() => {
            format!("a {} of period {period}", text(&record.form).unwrap_or_default())
        }
        Kind::Growing => {
            let how = if record.form == Some(Form::Quadratic) { "quadratically, " } else { "" };
            return format!("growing {how}{}", record.exponent.map(growth).unwrap_or_default());
        }
        Kind::StillLife => "a still life".into(),
        Kind::Oscillator => format!("an oscillator of period {period}"),
        Kind::Spaceship | Kind::Gun | Kind::Puffer => {
            format!("a {} of period {period}", record.kind)
        }
        kind => kind.to_string(),
    };
    match record.onset {
        Some(onset @ 1..) => format!("becomes {what} at generation {onset}"),
        _ => what,
    }
}

fn population(record: &Classification) -> Option<String> {
    let now = text(&record.population)?;
    Some(match (record.min_population, record.max_population, record.mean_population) {
        (Some(least), Some(most), Some(mean)) if least < most => {
            format!("{now}; from {least} to {most}, mean {}", decimal(mean))
        }
        _ => now,
    })
}

/// The objects, the commonest first: `8 xs4_33, 6 xq4_153, xs6_356`.
pub fn objects(record: &Classification) -> Option<String> {
    let mut objects: Vec<_> = record.objects.as_ref()?.iter().collect();
    objects.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let counted = |(code, &count): (&String, &u64)| {
        if count == 1 { code.clone() } else { format!("{count} {code}") }
    };
    Some(objects.into_iter().map(counted).collect::<Vec<_>>().join(", "))
}

pub fn growth(exponent: f64) -> String {
    format!("like t^{exponent}")
}

fn decimal(value: f64) -> String {
    ((value * 10.0).round() / 10.0).to_string()
}

/// Two values with words `between` them, unless either is null.
fn both(first: &impl Serialize, between: &str, second: &impl Serialize) -> Option<String> {
    Some(text(first)? + between + &text(second)?)
}

/// A value as it is printed in a record, unless it is null.
fn text(value: &impl Serialize) -> Option<String> {
    match json!(value) {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}
