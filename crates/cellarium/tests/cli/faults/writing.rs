//! Files that other programs must read right.

use super::{assert_says, cells, sandbox};

#[test]
fn life_106_has_no_comments_to_mistake_for_cells() {
    let sandbox = sandbox();
    sandbox.write("a.rle", "#C 12 34\nx = 1, y = 1, rule = B36/S23\no!");
    assert_says(&sandbox.warnings("convert a.rle a.lif"), "LifeViewer");
    assert_eq!(sandbox.read("a.lif"), "#Life 1.06\n#R B36/S23\n0 0\n");
}

#[test]
fn a_carried_rule_has_the_name_that_the_header_gives() {
    let sandbox = sandbox();
    sandbox.succeeds("convert dotted.rle again.rle");
    assert_says(&sandbox.read("again.rle"), "rule = Order_v2\n");
    assert_says(&sandbox.read("again.rle"), "@RULE Order_v2\n");
    assert!(cells(&sandbox, "again.rle -g 1").starts_with("A2B!"));
}

/// Options for a pattern, a file to save it in, and whether Golly reads that right.
const FOR_GOLLY: [(&str, &str, bool); 14] = [
    ("wide.rle", "a.cells", false),
    ("wide.rle", "a.rle", true),
    ("glider -r R2,C0,M1,S6..9,B7..8,NM", "a.mc", false),
    ("glider -r R2,C0,M1,S6..9,B7..8,NM", "a.rle", true),
    ("glider -r B01/S23", "a.mc", false),
    ("glider -r B0123478/S01234678", "a.mc", true),
    ("glider -r R2,C0,M1,S6..9,B7..8,NM -t klein:20x20", "a.rle", false),
    ("glider -r R2,C0,M1,S6..9,B7..8,NM -t sphere:20", "a.rle", false),
    ("glider -r R2,C0,M1,S6..9,B7..8,NM -t torus:20+1x20", "a.rle", false),
    ("glider -r R2,C0,M1,S6..9,B7..8,NM -t torus:20x20", "a.rle", true),
    ("glider -r B2o/S2m34H", "a.rle", false),
    ("glider -t wrap.lua:20x20", "a.rle", false),
    ("glider -t klein:20x20", "a.mc", true),
    ("glider", "a.lif", true),
];

#[test]
fn what_golly_cannot_read_draws_a_warning() {
    let sandbox = sandbox();
    for (pattern, file, is_read) in FOR_GOLLY {
        let warnings = sandbox.warnings(&format!("run {pattern} -g 0 -o {file}"));
        assert_eq!(warnings.contains("for Golly"), !is_read, "{pattern} as {file}: {warnings}");
    }
}

#[test]
#[ignore = "needs Golly"]
fn golly_reads_what_draws_no_warning() {
    let sandbox = sandbox();
    for (pattern, file, _) in FOR_GOLLY.into_iter().filter(|&(.., is_read)| is_read) {
        sandbox.succeeds(&format!("run {pattern} -g 0 -o {file}"));
        let algorithm = if pattern.contains("R2") { "'Larger than Life'" } else { "HashLife" };
        let line = format!("rm -f b.rle; bgolly -a {algorithm} -m 2 -o b.rle {file}");
        sandbox.shell(&line).assert().success();
        assert_eq!(cells(&sandbox, "b.rle -g 0"), cells(&sandbox, &format!("{file} -g 2")));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_names_its_color_matrix_and_keeps_its_colors() {
    let sandbox = sandbox();
    for file in ["a.mp4", "a.webm"] {
        sandbox.succeeds(&format!("render block -g 2 --colors 0=#20c040 -o {file}"));
        let probe = format!("ffprobe -show_entries stream=color_space -of csv {file}");
        assert_says(&String::from_utf8_lossy(&sandbox.shell(&probe).unwrap().stdout), "bt709");
        let decode = format!("ffmpeg -i {file} -vf crop=2:2:4:4 -f rawvideo -pix_fmt rgb24 -");
        let pixel = sandbox.shell(&decode).unwrap().stdout;
        let is_near =
            pixel.iter().zip([0x20, 0xc0, 0x40]).all(|(got, asked)| got.abs_diff(asked) < 9);
        assert!(pixel.len() >= 3 && is_near, "{file}: {:?}", &pixel[..3]);
    }
}

#[test]
fn a_grid_too_large_for_an_array_is_refused_before_the_run() {
    let error = sandbox().fails(1, "run soup:3000x3000 -t torus:20000x20000 -g 1e9 -o big.npy");
    super::assert_says(&error, "20000 by 20000 cells are over the limit");
}

#[test]
fn a_macrocell_file_is_the_same_from_any_engine() {
    let sandbox = sandbox();
    let [tiles, hashlife] = ["tiles", "hashlife"].map(|engine| {
        sandbox.succeeds(&format!("run soup:30x30:3 -g 301 --engine {engine} -o {engine}.mc"));
        sandbox.read(&format!("{engine}.mc"))
    });
    assert_eq!(tiles, hashlife);
}
