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
