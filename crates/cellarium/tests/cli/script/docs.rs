//! The manual and the declarations for editors say what the module does.

use std::collections::BTreeSet;

use crate::manual::read;
use crate::sandbox::Sandbox;

/// The names that follow `object` and a dot or a colon in some text.
fn members_in(text: &str, object: &str) -> BTreeSet<String> {
    let is_name = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
    let member = |word: &str| Some(word.strip_prefix(object)?.strip_prefix(['.', ':'])?.to_owned());
    let members = text.split(|letter| !is_name(letter)).filter_map(member);
    members.filter(|name| !name.is_empty() && !name.contains(['.', ':'])).collect()
}

/// The names that the error about an unknown one offers.
fn offered(code: &str) -> BTreeSet<String> {
    let run = Sandbox::new().command("script -e").arg(format!("return {code}")).assert().code(1);
    let message = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
    let names = message.lines().next().unwrap().split_once("use one of: ").unwrap().1;
    names.split(", ").map(String::from).collect()
}

/// The fields of a class in the declarations, those that it inherits too.
fn fields(declarations: &str, class: &str) -> BTreeSet<String> {
    let is_it = |block: &&str| block.split([':', '\n']).next() == Some(class);
    let block = declarations.split("---@class ").find(is_it).unwrap();
    let own = block.lines().skip(1).map_while(|line| line.strip_prefix("---@field "));
    let own = own.map(|field| field.split([' ', '?']).next().unwrap().to_owned());
    let parents = block.lines().next().unwrap().split([':', ',']).skip(1);
    own.chain(parents.flat_map(|parent| fields(declarations, parent.trim()))).collect()
}

#[test]
fn the_manual_and_the_declarations_have_every_member_and_no_other() {
    let (manual, declarations) = (read("docs/lua.md"), read("scripts/library/cellarium.lua"));
    let classes = [
        ("ca", "cellarium", "ca"),
        ("pattern", "cellarium.Pattern", "ca.pattern {}"),
        ("world", "cellarium.World", "ca.world()"),
        ("rule", "cellarium.Rule", "ca.rule 'Life'"),
        ("animation", "cellarium.Animation", "ca.animation 'a.gif'"),
    ];
    for (object, class, example) in classes {
        let real = offered(&format!("({example}).qqqq"));
        assert_eq!(members_in(&manual, object), real, "the manual on {object}");
        assert_eq!(&members_in(&declarations, object) | &fields(&declarations, class), real);
    }
}

#[test]
fn the_declarations_have_every_option() {
    let declarations = read("scripts/library/cellarium.lua");
    let calls = [
        ("PatternOptions", "pattern({}, "),
        ("SoupOptions", "soup("),
        ("WorldOptions", "world("),
        ("RuleDefinition", "rule("),
        ("ClassifyOptions", "classify({}, "),
        ("ClassifyAllOptions", "classify_all({}, "),
        ("CensusOptions", "census("),
        ("SweepOptions", "sweep("),
        ("HuntOptions", "hunt('o!', "),
        ("RenderOptions", "render({}, 'a.gif', "),
        ("PlotOptions", "plot({ 1 }, 'a.png', "),
        ("HeatmapOptions", "heatmap({ { 1 } }, 'a.png', "),
    ];
    for (class, call) in calls {
        let real = offered(&format!("ca.{call}{{ qqqq = 1 }})"));
        assert_eq!(fields(&declarations, &format!("cellarium.{class}")), real, "{class}");
    }
}

#[test]
fn the_manual_has_every_golly_command_and_shipped_script() {
    let sandbox = Sandbox::new();
    let run =
        sandbox.command("script -e").arg("for name in pairs(golly()) do print(name) end").unwrap();
    let (commands, manual) = (String::from_utf8(run.stdout).unwrap(), read("docs/golly.md"));
    commands.lines().for_each(|name| assert!(manual.contains(&format!("`{name}`")), "{name}"));
    for script in cellarium_lua::Builtins::Scripts.list(&Default::default()) {
        let name = script["name"].as_str().unwrap();
        assert!(read("docs/lua.md").contains(&format!("| `{name}` |")), "{name}");
    }
}
