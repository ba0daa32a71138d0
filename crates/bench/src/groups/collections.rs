//! Every file of Golly's `Patterns` folder, and of a second collection, at four lengths.

use std::path::{Path, PathBuf};

use super::advance;
use crate::league::League;
use crate::{Bench, Result};

const LENGTHS: [u64; 4] = [256, 8_192, 20_480, 1 << 18];

pub fn run(bench: &mut Bench) -> Result {
    let added = bench.args.conformance.as_ref().map(|folder| folder.join("published/golly-5.1"));
    for (collection, folder, target) in
        [("golly", Some(bench.golly("Patterns")), 4.0), ("added", added, 3.0)]
    {
        let Some(folder) = folder else { continue };
        let all = walkdir::WalkDir::new(&folder)
            .sort_by_file_name()
            .into_iter()
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let is_script = |path: &Path| path.extension().is_some_and(|it| it == "lua" || it == "py");
        let mut files: Vec<PathBuf> = (all.into_iter())
            .filter(|entry| entry.file_type().is_file() && !is_script(entry.path()))
            .step_by(bench.args.every.get())
            .map(walkdir::DirEntry::into_path)
            .collect();
        for generations in LENGTHS {
            let name = format!("{collection}-{generations}");
            if !bench.wants(&name) {
                continue;
            }
            // A file that is no pattern, or too slow, is not tried at the next length.
            let (mut league, mut kept) = (League::default(), Vec::new());
            for file in files {
                let job = |generations| {
                    advance(bench, &file, generations).arg("--path").arg(bench.golly("Rules"))
                };
                let label = file.strip_prefix(&folder)?.display().to_string();
                let Ok(start) = job(0).run() else { continue };
                // `bgolly` steps by a fixed amount up to a given generation, so only files that start at 0 compare.
                let first = serde_json::from_str::<serde_json::Value>(&start.stdout)?["generation"]
                    .as_u64();
                if first == Some(0)
                    && league.play(bench, &label, job(generations), &file, generations)?
                {
                    kept.push(file);
                }
            }
            files = kept;
            league.report(bench, &name, target, 1.0);
        }
    }
    Ok(())
}
