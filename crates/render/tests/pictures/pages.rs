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
