use serde_json::Value;

use crate::sandbox::Sandbox;

fn column(records: &[Value], key: &str) -> Vec<String> {
    records.iter().map(|record| record[key].as_str().unwrap().into()).collect()
}

#[test]
fn well_known_rules_get_their_verdicts() {
    for (verdict, rules) in [
        ("dies", "B/S B5/S8"),
        ("stable", "Life B3678/S34678 B36/S23 B2/S34H B36/S125 B4678/S35678"),
        ("chaotic", "B45678/S2345"),
        ("explosive", "B2/S B34/S34 B3/S012345678 B3/S45678 /2/3"),
    ] {
        for record in Sandbox::new().records(&format!("sweep {rules}")) {
            assert_eq!(record["verdict"], verdict, "{record}");
        }
    }
}

#[test]
fn the_evidence_is_given() {
    let [life, seeds] = &Sandbox::new().records("sweep Life Seeds")[..] else { panic!("two") };
    assert_eq!(
        (&life["oscillators"][0], &life["spaceships"][0]),
        (&"xp2_7".into(), &"xq4_153".into())
    );
    assert!(life["settling_time"].as_u64().unwrap() > 200 && life["growth_rate"].is_null());
    assert!((1.3..2.3).contains(&seeds["exponent"].as_f64().unwrap()), "{seeds}");
    assert!(seeds["spreading"] == 8 && seeds["settling_time"].is_null());
}

#[test]
fn rules_come_from_every_source() {
    let sandbox = Sandbox::new();
    let rules =
        |source: &str| column(&sandbox.records(&format!("sweep {source} --soups 1")), "rule");
    sandbox.write("list", "# favorites\r\nHighLife  # replicates\r\n\r\nB4/S..B4/S0\r\n");
    assert_eq!(rules("list B/S2"), ["B36/S23", "B4/S", "B4/S0", "B/S2"]);
    assert_eq!(rules("B3/S23..B3678/S0235678").len(), 256);
    assert_eq!(rules("R2,C0,M1,S6..9,B7..8,NM").len(), 1);
    let near = rules("--near Life");
    assert!(near.contains(&"B36/S23".into()) && !near.contains(&"B3/S23".into()));
    assert_eq!(rules("--random 5 --seed a"), rules("--random 5 --seed a"));
    assert_ne!(rules("--random 5 --seed a"), rules("--random 5 --seed b"));
}

#[test]
fn random_rules_come_from_the_range_if_there_is_one() {
    let sandbox = Sandbox::new();
    let rules = |source: &str| {
        column(
            &sandbox.records(&format!("sweep {source} --pattern o! --max-generations 1")),
            "rule",
        )
    };
    let (all, drawn) = (rules("B3/S23..B3678/S238"), rules("B3/S23..B3678/S238 --random 5"));
    assert!(drawn.len() == 5 && drawn.iter().all(|rule| all.contains(rule)));
    assert_eq!(rules("B3/S23..B3678/S238 --random 99").len(), 16);
    assert!(
        rules("B3/S..B3/S4 --random 3 --family isotropic")
            .iter()
            .all(|it| it.len() > "B3/S4".len())
    );

    let huge = "R4,C0,S,B20..R4,C0,S0-80,B9-80";
    assert!(sandbox.fails(1, &format!("sweep {huge}")).contains("--random"));
    assert!(rules(&format!("{huge} --random 3")).iter().all(|rule| rule.starts_with("R4,C0,S")));
    assert_eq!(rules("--near R2,C0,S5-9,B7-8").len(), 50);
}

#[test]
fn shards_in_turn_are_the_whole_on_any_number_of_threads() {
    let (sandbox, sweep) =
        (Sandbox::new(), "sweep B3/S2..B36/S235 --random 3 --soups 2 --format json");
    let shard =
        |number| sandbox.succeeds(&format!("{sweep} --shard {number}/3 --threads {number}"));
    assert_eq!((1..=3).map(shard).collect::<String>(), sandbox.succeeds(sweep));
}

#[test]
fn a_pattern_is_classified_under_each_rule() {
    let sandbox = Sandbox::new();
    let records = sandbox.records("sweep Life B368/S238 B3/S --pattern glider");
    assert_eq!(column(&records, "rule"), ["B3/S23", "B368/S238", "B3/S"]);
    assert_eq!(column(&records, "kind"), ["spaceship", "spaceship", "dies"]);
    assert_eq!(sandbox.record("sweep Life --pattern glider -t torus:8x8")["period"], 32);
    assert_eq!(sandbox.record("sweep /2/3 --pattern 2A$2B!")["apgcode"], "xq1_03_3");
}

#[test]
fn only_some_verdicts_are_printed_and_drawn() {
    let sandbox = Sandbox::new();
    let records = sandbox.records("sweep Life Seeds B/S --only stable,dies --gallery page");
    assert_eq!(column(&records, "rule"), ["B3/S23", "B/S"]);
    assert!(sandbox.read("page/index.html").contains("xq4_153"));
}

#[test]
fn mistakes_are_named_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write("list", "Life\nB9/S\n");
    for (status, arguments, cause) in [
        (1, "list", "list:2: "),
        (1, "Life B3/S23..B39/S23", "B39"),
        (1, "Life --soups 0", "must be from 1"),
        (2, "", "RULE"),
    ] {
        let run = sandbox.command(&format!("sweep {arguments}")).assert().code(status).stdout("");
        let message = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(message.contains(cause), "{message}");
    }
}
