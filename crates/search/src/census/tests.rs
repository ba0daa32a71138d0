use cellarium_core::Automaton;

use super::*;

const SAMPLE: &[u8] = include_bytes!("version-1.json");

#[test]
fn a_file_of_version_1_opens_and_resumes() {
    let census = Census::parse(SAMPLE).unwrap();
    assert_eq!((census.rule(), census.soups_done()), ("B3/S23", 5));
    assert_eq!(census.missing().unwrap(), "5 of 10 soups are not counted; shard 2 of 2 is missing");

    let folder = tempfile::tempdir().unwrap();
    let [resumed, unbroken] = ["resumed", "unbroken"].map(|name| folder.path().join(name));
    std::fs::write(&resumed, SAMPLE).unwrap();
    for (path, remaining) in [(&resumed, 5), (&unbroken, 10)] {
        let output = Some(path.clone());
        let options = Options { soups: 10, seed: "bench".into(), output, ..Options::default() };
        let mut search = Search::open(&Automaton::default(), &options).unwrap();
        assert_eq!(search.remaining(), remaining);
        search.run(&Default::default(), |_| Ok(())).unwrap();
    }
    let [resumed, unbroken] = [resumed, unbroken].map(|path| Census::load(&path).unwrap());
    assert_eq!(resumed.records(), unbroken.records());
    assert_eq!([resumed, unbroken].map(|it| it.longest_lived().among), [5, 10]);
}

#[test]
fn a_file_of_version_2_keeps_its_labels() {
    let text = include_str!("version-2.json");
    let census = Census::parse(text.as_bytes()).unwrap();
    let [gun] = &census.records()[..] else { panic!("one object") };
    assert!(gun.apgcode.starts_with("yl") && text.contains(gun.apgcode));
    assert!(census.old_labels().is_some());
    let changed = text.replace("\"count\":1", "\"count\":2");
    assert!(matches!(Census::parse(changed.as_bytes()), Err(ParseError::Damaged(_))));
}

#[test]
fn damaged_files_are_refused() {
    let text = std::str::from_utf8(SAMPLE).unwrap();
    let parse = |from: &str, to: &str| {
        assert!(text.contains(from), "{from}");
        Census::parse(text.replacen(from, to, 1).as_bytes()).unwrap_err()
    };
    assert_eq!(parse("cellarium-census", "other"), ParseError::Foreign);
    assert_eq!(parse("\"version\": 1", "\"version\": 4"), ParseError::Version(4));
    for (from, to) in [
        ("[[0,5]]", "[[5,0]]"),
        ("[[0,5]]", "[[0,5],[4,6]]"),
        ("[[0,5]]", "[[0,11]]"),
        ("[[0,5]]", "[[1,5]]"),
        ("\"shards\": 2", "\"shards\": 0"),
        ("\"density\":0.5", "\"density\":5"),
        ("[0,1,2]", "[2,1,0]"),
        ("\"objects\"", "\"things\""),
    ] {
        assert!(matches!(parse(from, to), ParseError::Damaged(_)), "{to}");
    }
    for length in 0..SAMPLE.len() - 1 {
        assert!(Census::parse(&SAMPLE[..length]).is_err());
    }
}
