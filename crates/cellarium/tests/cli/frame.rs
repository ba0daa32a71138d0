//! What all commands share.

use crate::sandbox::Sandbox;

#[test]
fn every_help_opens_with_examples() {
    let sandbox = Sandbox::new();
    let help = sandbox.succeeds("--help");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let lines = listed.take_while(|line| !line.is_empty());
    let names: Vec<&str> = lines.filter_map(|line| line[2..].split(' ').next()).collect();
    assert!(names.contains(&"census"));
    for name in names.into_iter().filter(|&name| name != "help") {
        assert!(sandbox.succeeds(&format!("{name} --help")).starts_with("Examples:"), "{name}");
    }
}

#[test]
fn wrong_usage_is_status_2() {
    assert!(Sandbox::new().fails(2, "rendre").contains("render"));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Sandbox::new().succeeds(&format!("completions {shell}")).contains("classify"));
    }
}

#[test]
fn files_are_written_though_stdout_is_closed() {
    let sandbox = Sandbox::new();
    for (arguments, file) in [
        ("run acorn -g 5000 --series - -o end.rle", "end.rle"),
        ("classify glider --gallery page", "page/index.html"),
        ("census --soups 50 --per-soup -o census.json", "census.json"),
    ] {
        let mut child = sandbox.spawn(arguments);
        drop(child.stdout.take());
        assert!(child.wait_with_output().unwrap().status.success(), "{arguments}");
        assert!(sandbox.path(file).exists(), "{arguments}");
    }
    assert!(sandbox.read("census.json").contains("[[0,50]]"));
}

#[test]
fn no_output_replaces_something_of_another_kind() {
    let sandbox = Sandbox::new();
    let two = "x = 2, y = 2\n2o$2o!\nx = 3, y = 1\n3o!\n";
    sandbox.write("two.rle", two);
    sandbox.write("site/index.html", "mine");
    assert!(sandbox.fails(1, "convert two.rle ./two.rle").contains("more patterns"));
    assert!(sandbox.fails(2, "run two.rle --series ./two.rle").contains("holds the pattern"));
    assert!(sandbox.fails(2, "run glider --series ./a.png --plot a.png").contains("same place"));
    assert!(sandbox.fails(1, "classify glider --gallery site").contains("no gallery"));
    assert_eq!(
        (sandbox.read("two.rle"), sandbox.read("site/index.html")),
        (two.into(), "mine".into())
    );
    (0..2).for_each(|_| drop(sandbox.succeeds("classify glider --gallery ours")));
}

#[test]
#[cfg(target_os = "linux")]
fn help_that_cannot_be_written_is_an_error() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cellarium"));
    let full = std::fs::File::create("/dev/full").unwrap();
    let run = command.arg("--help").stdout(full).output().unwrap();
    assert_eq!(run.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&run.stderr).contains("no space left"));
}

#[test]
#[cfg(unix)]
fn a_loop_of_links_is_named() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("loop", sandbox.path("loop")).unwrap();
    for command in ["run", "classify", "merge", "script", "sweep"] {
        assert!(sandbox.fails(1, &format!("{command} loop")).contains("links"), "{command}");
    }
}
