//! Galleries.

use std::fs;

use cellarium_render::Gallery;
use serde_json::json;

use super::*;

#[test]
fn a_gallery_keeps_names_as_text() {
    let (studio, name) = (Studio::new(), "</script><img src=x onerror=alert(1)><!-- ROWS TITLE");
    let mut gallery = Gallery::create(studio.path("g"), name, &Default::default()).unwrap();
    gallery
        .add(name, Some(&load("pulsar", "B3/S23")), &json!({"period": 3, "speed": null}))
        .unwrap();
    gallery.add("broken", None, &json!({"detail": name})).unwrap();
    assert!(!studio.path("g/index.html").exists());
    let page = fs::read_to_string(gallery.finish().unwrap()).unwrap();
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("http"));

    let rows: Vec<Value> =
        page.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    assert_eq!(
        (rows.len(), &rows[0]["name"], &rows[1]["facts"]["detail"]),
        (2, &json!(name), &json!(name))
    );
    assert_eq!(rows[0]["facts"], json!({"period": 3}));
    assert_eq!(decode(&studio.path("g").join(rows[0]["picture"].as_str().unwrap())).len(), 3);
    fs::write(studio.path("copied.rle"), rows[0]["rle"].as_str().unwrap()).unwrap();
    let copied = load(studio.path("copied.rle").to_str().unwrap(), "B3/S23");
    assert_eq!(copied.pattern.at_origin(), load("pulsar", "B3/S23").pattern.at_origin());
}

#[test]
fn a_gallery_names_patterns_and_not_folders() {
    let (studio, source) = (Studio::new(), "/home/someone/zoo/p3.rle");
    let mut gallery = Gallery::create(studio.path("g"), "", &Default::default()).unwrap();
    let (comments, facts) = (["Found in 1970.".into()], json!({"name": source, "onset": 0}));
    gallery
        .add_named(source, Some("Pulsar"), &comments, Some(&load("pulsar", "B3/S23")), &facts)
        .unwrap();
    gallery.add(source, None, &json!({"detail": format!("{source}:2: bad")})).unwrap();
    let page = fs::read_to_string(gallery.finish().unwrap()).unwrap();
    assert!(!page.contains("someone"));
    assert!(page.contains(
        r#"{"name":"Pulsar","facts":{"onset":0},"file":"p3.rle","comment":"Found in 1970.""#
    ));
    assert!(page.contains(r#"{"name":"p3.rle","facts":{"detail":"p3.rle:2: bad"}}"#));
}

#[test]
#[ignore = "needs node"]
fn a_gallery_sorts_and_filters_speeds_by_value() {
    let studio = Studio::new();
    let mut gallery = Gallery::create(studio.path("g"), "", &Default::default()).unwrap();
    for speed in ["c/2", "c/10", "2c/5", "c", "(2,1)c/6", "c/3"] {
        gallery.add(&format!("{speed} ship"), None, &json!({"dx": 0, "speed": speed})).unwrap();
    }
    let mut node = std::process::Command::new("node");
    node.arg("-e").arg(include_str!("page.js")).arg(gallery.finish().unwrap());
    let output = node.args(["speed", "", "speed", "speed>c/3", "", "speed=c/3"]).output().unwrap();
    let shown = |speeds: &str| {
        speeds.split(' ').map(|it| format!("{it} ship dx 0 speed {it}\n")).collect::<String>()
    };
    let expected = ["c/10 (2,1)c/6 c/3 2c/5 c/2 c", "2c/5 c/2 c", "c/3"].map(shown).concat();
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{output:?}");
}
