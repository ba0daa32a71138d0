//! The programs that we are compared with.

use std::path::Path;
use std::sync::OnceLock;

use crate::Bench;
use crate::job::Job;

/// Loads a file and advances it. Python's start and lifelib's compiler are not timed.
const LIFELIB_RUN: &str = "
import sys, time, lifelib
rule, path, generations = sys.argv[1:]
tree = lifelib.load_rules(rule).lifetree(memory=4000, n_layers=1)
started = time.process_time()
population = tree.load(path)[int(generations)].population
print('seconds', time.process_time() - started)
print(generations + ':', population)
";

/// `bgolly` running a file in one step.
pub fn bgolly(bench: &Bench, algorithm: &str, file: &Path, generations: u64) -> Job {
    let job = bench.program("bgolly").arg("-a").arg(algorithm).arg("-s").arg(bench.golly("Rules/"));
    job.args(&format!("-M 4000 -m {generations} -i {generations}")).arg(file)
}

/// Python running a program that uses lifelib and prints `seconds N`, if lifelib is installed.
pub fn lifelib(bench: &Bench, program: &str) -> Option<Job> {
    static INSTALLED: OnceLock<bool> = OnceLock::new();
    let python = |program| bench.program("python3").arg("-c").arg(program);
    let installed = || *INSTALLED.get_or_init(|| python("import lifelib").run().is_ok());
    (!bench.args.no_lifelib && installed()).then(|| python(program).clocking_itself())
}

/// lifelib's HashLife running a file under a two-state rule, named as lifelib names it.
pub fn lifelib_run(bench: &Bench, rule: &str, file: &Path, generations: u64) -> Option<Job> {
    Some(lifelib(bench, LIFELIB_RUN)?.arg(rule).arg(file).arg(generations.to_string()))
}

/// Python running a program that uses NumPy and prints `seconds N`, if NumPy is installed.
pub fn numpy(bench: &Bench, program: &str) -> Option<Job> {
    let python = |program| bench.program("python3").arg("-c").arg(program);
    python("import numpy").run().is_ok().then(|| python(program).clocking_itself())
}
