//! Classifying small periodic objects in bulk, statistics included.

use std::fs;
use std::path::Path;

use crate::job::{Job, agree};
use crate::report::Row;
use crate::{Bench, Result, peers};

/// The objects in the list that is timed. lifelib does a tenth of them.
const OBJECTS: usize = 100_000;

/// The files in the larger of two folders.
const FILES: usize = 20_000;

/// Names the object on each line of a file.
const LIFELIB_APGCODES: &str = "
import sys, time, lifelib
tree = lifelib.load_rules('b3s23').lifetree(n_layers=1)
lines = open(sys.argv[1]).read().split()
started = time.process_time()
codes = [tree.pattern(line).apgcode for line in lines]
print('seconds', time.process_time() - started)
print('\\n'.join(codes))
";

pub fn run(bench: &mut Bench) -> Result {
    let [rate, threads, list, files] =
        ["rate", "threads", "list", "files"].map(|name| bench.wants(name));
    if !(rate || threads || list || files) {
        return Ok(());
    }
    // Each kind of object that soups leave counts once, so the rare large ones weigh as much as blocks.
    let census = bench.cellarium("census --soups 20000 --seed bench --format csv").run()?.stdout;
    let codes: Vec<&str> =
        column(&census, "apgcode").filter(|code| code.starts_with('x')).collect();
    let objects = |count| codes.iter().copied().cycle().take(count);
    let (all, tenth) = (bench.path("objects.txt"), bench.path("tenth.txt"));
    for (path, count) in [(&all, OBJECTS), (&tenth, OBJECTS / 10)] {
        fs::write(path, objects(count).collect::<Vec<_>>().join("\n"))?;
    }

    if rate {
        let peer = peers::lifelib(bench, LIFELIB_APGCODES).map(|job| job.arg(&tenth));
        let jobs: Vec<Job> = [classify(bench, &all).threads(1)].into_iter().chain(peer).collect();
        let timings = bench.time_all(&jobs, 1)?;
        agree("rate", [column(&timings[0].stdout, "apgcode").eq(objects(OBJECTS)), true])?;
        let (ours, mut theirs) = (timings[0].cpu * 1e6 / OBJECTS as f64, f64::NAN);
        if let Some(peer) = timings.get(1) {
            let named = peer.stdout.lines().filter(|line| line.starts_with('x'));
            agree("rate", [named.eq(objects(OBJECTS / 10)), true])?;
            theirs = peer.cpu * 1e7 / OBJECTS as f64;
        }
        let row = Row::new("rate", ours, "lifelib", theirs, "µs").faster(10.0);
        bench.report(row.note(format!("for each object; {:.0} a second", 1e6 / ours)));
    }
    if threads {
        bench.compare_threads("threads", classify(bench, &all))?;
    }
    let silent = |bench: &Bench, input: &Path| classify(bench, input).threads(1).silent();
    if list {
        bench.compare_sizes("list", [&tenth, &all].map(|input| silent(bench, input)))?;
    }
    if files {
        let (few, many) = (bench.path("few"), bench.path("many"));
        for (folder, count) in [(&few, FILES / 10), (&many, FILES)] {
            fs::create_dir(folder)?;
            for (number, code) in objects(count).enumerate() {
                fs::write(folder.join(format!("{number}.txt")), code)?;
            }
        }
        bench.compare_sizes("files", [&few, &many].map(|input| silent(bench, input)))?;
    }
    Ok(())
}

fn classify(bench: &Bench, input: &Path) -> Job {
    bench.cellarium("classify --format csv").arg(input)
}

/// One column of a CSV table that has no quotes up to there.
fn column<'a>(table: &'a str, key: &str) -> impl Iterator<Item = &'a str> {
    let mut rows = table.lines().map(|line| line.split(','));
    let index = rows.next().and_then(|mut keys| keys.position(|other| other == key));
    rows.filter_map(move |mut row| row.nth(index?))
}
