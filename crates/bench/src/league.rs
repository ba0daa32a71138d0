//! Many runs beside the best of `bgolly`'s algorithms, summed up by their median and their losses.

use std::path::Path;

use crate::job::{Job, Timing};
use crate::report::Row;
use crate::{Bench, Result, peers};

/// `bgolly`'s algorithms. The first group that accepts a file's rule is used, and the quickest of it counts.
const ALGORITHMS: [&[&str]; 5] = [
    &["HashLife", "QuickLife"],
    &["Generations"],
    &["Larger than Life"],
    &["JvN"],
    &["RuleLoader"],
];

/// Runs that take `bgolly` longer than this many seconds are left out.
const LONGEST: f64 = 3.0;

/// Leads are counted for runs that take either program over this many seconds.
const SHORTEST: f64 = 0.05;

/// A difference of this many seconds is no loss.
const SLACK: f64 = 0.02;

/// The times of one run.
struct Match {
    name: String,
    ours: f64,
    golly: f64,
    /// The time of `tiles` or `hashlife` alone, if that is less than half of ours by more than the slack.
    better_engine: Option<(&'static str, f64)>,
}

#[derive(Default)]
pub struct League(Vec<Match>);

impl League {
    /// Times `ours`, which runs `file`, and `bgolly` on the same. It says whether `bgolly` could, and in time.
    pub fn play(
        &mut self,
        bench: &Bench,
        name: &str,
        ours: Job,
        file: &Path,
        generations: u64,
    ) -> Result<bool> {
        let algorithms =
            ALGORITHMS.iter().find(|group| peers::bgolly(bench, group[0], file, 1).run().is_ok());
        let mut golly: Option<Timing> = None;
        for algorithm in algorithms.copied().unwrap_or_default() {
            let limit = golly.as_ref().map_or(LONGEST, |best| best.wall);
            let job = peers::bgolly(bench, algorithm, file, generations);
            golly = job.within(limit).run().ok().or(golly);
        }
        let Some(golly) = golly else { return Ok(false) };
        // One run of each is enough for a median, but a loss must show again.
        let mut timing = ours.run()?;
        if timing.cpu > golly.cpu + SLACK {
            timing.cpu = timing.cpu.min(ours.run()?.cpu);
        }
        if timing.population()? != golly.population()? {
            println!("{name}: the populations differ, so it is left out");
            return Ok(true);
        }
        let far_less = (timing.cpu - SLACK) / 2.0;
        let alone = |engine| {
            Some((
                engine,
                ours.clone().args("--engine").arg(engine).within(far_less).run().ok()?.cpu,
            ))
        };
        let better_engine =
            ["tiles", "hashlife"].into_iter().filter(|_| far_less > 0.0).find_map(alone);
        self.0.push(Match { name: name.into(), ours: timing.cpu, golly: golly.cpu, better_engine });
        Ok(true)
    }

    /// Prints the median lead, the worst, and every loss. The `median` and the `worst` have these targets.
    pub fn report(mut self, bench: &mut Bench, name: &str, median: f64, worst: f64) {
        self.0.retain(|it| it.ours.max(it.golly) > SHORTEST);
        self.0.sort_by(|a, b| (a.golly / a.ours).total_cmp(&(b.golly / b.ours)));
        let row = |label: &str, it: &Match| {
            Row::new(&format!("{name} {label}"), it.ours, "bgolly", it.golly, "s")
        };
        let Some(middle) = self.0.get(self.0.len() / 2) else { return };
        let is_loss = |it: &&Match| it.ours > it.golly + SLACK;
        let note = format!(
            "{} runs, of which {} lost",
            self.0.len(),
            self.0.iter().filter(is_loss).count()
        );
        bench.report(row("median", middle).faster(median).note(note));
        bench.report(row("worst", &self.0[0]).faster(worst).note(&self.0[0].name));
        for it in self.0[1..].iter().filter(is_loss) {
            bench.report(row("loss", it).faster(1.0).note(&it.name));
        }
        for it in &self.0 {
            if let Some((engine, time)) = it.better_engine {
                bench.report(
                    Row::new(&format!("{name} auto"), it.ours, engine, time, "s")
                        .within(2.0)
                        .note(&it.name),
                );
            }
        }
    }
}
