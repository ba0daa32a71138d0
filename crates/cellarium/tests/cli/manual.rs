//! The examples in the manual run, and print what it says that they do.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

/// A file of the repository.
pub fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// Runs a page's code blocks in order, in one folder.
///
/// - A Lua block that opens with a file's name becomes that file, which a command must use.
/// - Any other Lua block is a script that prints what follows each `-->`.
/// - A text block right after a shell block has lines that the shell block prints.
fn run_examples(page: &str) {
    let (sandbox, text) = (Sandbox::new(), read(page));
    let parts: Vec<&str> = text.split("```").collect();
    let block = |index: usize| parts.get(index).and_then(|part| part.split_once('\n'));
    assert!(parts.len() > 5);
    for index in (1..parts.len()).step_by(2) {
        let (language, code) = block(index).unwrap();
        let file = code.lines().next().and_then(|line| line.strip_prefix("-- "));
        match (language, file.filter(|file| file.ends_with(".lua"))) {
            ("lua", Some(file)) => {
                assert!(parts.iter().any(|part| part.starts_with("sh\n") && part.contains(file)));
                sandbox.write(file, code);
            }
            ("lua", None) => {
                let run = sandbox.command("script -e").arg(code).assert().success();
                let printed = String::from_utf8_lossy(&run.get_output().stdout).into_owned();
                let promised = code.lines().filter_map(|line| line.split_once("-->"));
                let promised: Vec<&str> = promised.flat_map(|(_, text)| words(text)).collect();
                assert!(promised.is_empty() || promised == words(&printed), "{code}\n{printed}");
            }
            ("sh", _) => {
                let printed = shell(&sandbox, code);
                if let (Some(("text", promised)), "") = (block(index + 2), parts[index + 1].trim())
                {
                    let is_printed = |line| printed.lines().any(|real| words(real) == words(line));
                    assert!(promised.lines().all(is_printed), "{code}\n{printed}");
                }
            }
            _ => {}
        }
    }
}

/// The stdout of shell commands that must all succeed.
fn shell(sandbox: &Sandbox, code: &str) -> String {
    let run = sandbox.shell(code).assert().success();
    String::from_utf8_lossy(&run.get_output().stdout).into()
}

#[test]
fn the_tutorial_runs() {
    run_examples("docs/tutorial.md");
}

#[test]
fn the_examples_of_scripts_run() {
    run_examples("docs/lua.md");
    run_examples("docs/golly.md");
}

#[test]
fn the_examples_of_hunts_run() {
    run_examples("docs/hunt.md");
}

#[test]
fn the_examples_of_plots_run() {
    run_examples("docs/plots.md");
}

#[test]
fn the_examples_of_figures_run() {
    run_examples("docs/figures.md");
}

#[test]
fn the_examples_of_plugins_run() {
    run_examples("docs/plugins.md");
    run_examples("docs/models.md");
}

#[test]
#[ignore = "slow in an unoptimized build"]
fn the_course_runs() {
    run_examples("docs/course.md");
    let page = read("docs/course.md");
    let experiments = page.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    assert!(experiments.map(|code| code.lines().count()).all(|lines| lines < 25));
}

#[test]
fn the_examples_of_queries_run() {
    run_examples("docs/query.md");
}
