//! `cellarium render`

use std::fs;

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_periodic_pattern_gets_one_loop() {
    let sandbox = Sandbox::new();
    for (pattern, frames) in [("block", 1), ("pulsar", 3), ("glider", 4), ("gosper-glider-gun", 30)]
    {
        let record = sandbox.record(&format!("render {pattern} -o a.gif"));
        assert_eq!(
            (&record["frames"], &record["loops"]),
            (&json!(frames), &json!(true)),
            "{pattern}"
        );
        assert!(fs::read(sandbox.path("a.gif")).unwrap().starts_with(b"GIF89a"));
    }
}

#[test]
fn numbered_frames_get_their_folder() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("render lwss -o frames/%04d.png");
    let mut names: Vec<_> = fs::read_dir(sandbox.path("frames"))
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    names.sort();
    assert_eq!(names, ["0000.png", "0001.png", "0002.png", "0003.png"]);
}

#[test]
fn options_reach_the_picture() {
    let sandbox = Sandbox::new();
    let line = "render acorn --viewport -10,-5,20,10 --cell-size 4 --grid --caption --start 1e2 \
                --theme Color-Blind --colors 1=#abc -o a.svg";
    let record = sandbox.record(line);
    assert_eq!((&record["width"], &record["height"]), (&json!(140), &json!(41 + 24)));
    let svg = sandbox.read("a.svg");
    assert!(["#aabbcc", "#dadada", "gen 100"].iter().all(|part| svg.contains(part)), "{svg}");
}

#[test]
fn patterns_and_rules_make_titled_panels() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("render block toad -r Life -r HighLife --colors 0=transparent -o a.svg");
    let script =
        "ca.render({'block','toad'},'b.svg',{rule={'Life','HighLife'},colors={[0]='transparent'}})";
    sandbox.command("script -e").arg(script).assert().success();
    let svg = sandbox.read("a.svg");
    assert!(svg.contains(">Block in B3/S23<") && svg.contains(">Toad in B36/S23<"), "{svg}");
    assert_eq!(svg, sandbox.read("b.svg"));
    assert!(sandbox.fails(1, "render block toad --title a -o a.png").contains("2 panels"));
    assert!(
        sandbox.fails(2, "render block --colors 1=transparent -o a.png").contains("0=transparent")
    );
    assert!(sandbox.fails(2, "render block --label here -o a.png").contains("10,-4,eater"));
}

#[test]
fn a_line_is_a_space_time_diagram() {
    let sandbox = Sandbox::new();
    for (line, size) in
        [("o! -r Rule30", (777, 384)), ("soup:200x1 -r Rule110 -t ring:200", (800, 800))]
    {
        let record = sandbox.record(&format!("render {line} -o a.png"));
        assert_eq!((&record["width"], &record["height"]), (&json!(size.0), &json!(size.1)));
    }
}

#[test]
fn only_a_reversible_rule_is_drawn_backward() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.record("render soup:8x8:1 -r Critters -g -9 -o a.gif")["frames"], 10);
    assert!(sandbox.fails(2, "render glider -g -9 -o a.gif").contains("cannot run backward"));
}

#[test]
fn a_plugin_supplies_a_theme() {
    let sandbox = Sandbox::new();
    sandbox.write("sea.lua", "return { background = '#012345', alive = 'gold' }");
    sandbox.succeeds("render glider --theme sea.lua -o a.svg");
    assert!(["#012345", "#ffd700"].iter().all(|color| sandbox.read("a.svg").contains(color)));
    assert!(sandbox.fails(1, "render glider --theme see -o a.svg").contains("colorblind"));
}

#[test]
fn video_without_ffmpeg_says_so() {
    let sandbox = Sandbox::new();
    let run = sandbox.command("render glider -o a.mp4").env("PATH", "").assert().code(1);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("needs the program ffmpeg"));
    assert!(!sandbox.path("a.mp4").exists());
}

#[test]
fn bad_requests_are_explained() {
    let sandbox = Sandbox::new();
    assert!(sandbox.fails(2, "render glider -o a.gif --size big").contains("640x480"));
    assert!(sandbox.fails(1, "render glider -o a.gif --fps 60").contains("--fps"));
    assert!(sandbox.fails(1, "render glider -o no/a.gif").contains("does not exist"));
}
