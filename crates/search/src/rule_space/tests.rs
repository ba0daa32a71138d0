use super::*;

fn rule(text: &str) -> Rule {
    cellarium_io::Library::default().automaton(text, None).unwrap().rule().clone()
}

#[test]
fn rule_space_has_neighbors_and_ranges() {
    let names =
        |rules: Vec<Rule>| rules.iter().map(|rule| rule.name().into()).collect::<Vec<String>>();
    let near = names(neighbors(&Rule::life()).unwrap());
    assert_eq!((near.len(), near[6].as_str(), near[11].as_str()), (18, "B36/S23", "B3/S3"));
    assert_eq!(neighbors(&rule("tlife")).unwrap().len(), 102);
    assert_eq!(neighbors(&rule("/2/3")).unwrap().len(), 17);
    assert!(neighbors(&rule("WireWorld")).is_err());

    let span = RuleRange::new(&Rule::life(), &rule("B3678/S0235678"), false).unwrap();
    assert_eq!(span.size(), Some(256));
    assert_eq!(
        names(vec![span.get(0).unwrap(), span.get(255).unwrap()]),
        ["B3/S23", "B3678/S0235678"]
    );
    assert_eq!(RuleRange::new(&rule("B/SV"), &rule("B2/S1V"), false).unwrap().size(), Some(4));
    assert!(RuleRange::new(&rule("B36/S23"), &Rule::life(), false).is_err());

    let all = RuleRange::new(&rule("Rule0"), &rule("Rule255"), false).unwrap();
    assert_eq!((all.size(), all.get(110).unwrap().name()), (Some(256), "Rule110"));
    assert_eq!(names(neighbors(&rule("Rule110")).unwrap())[..2], ["Rule111", "Rule108"]);
    assert!(RuleRange::new(&rule("Rule0"), &Rule::life(), false).is_err());
}

#[test]
fn a_printed_rule_parses_to_itself() {
    use RandomFamily::*;
    let families = [
        LifeLike,
        VonNeumann,
        Hex,
        Isotropic,
        IsotropicHex,
        Generations,
        LargerThanLife,
        Triangular,
        Hrot,
    ];
    for (family, index) in families.into_iter().cycle().zip(0..504) {
        let drawn = random(family, "seed", index);
        let parsed = rule(drawn.name());
        assert_eq!((parsed.name(), parsed.states()), (drawn.name(), drawn.states()));
        assert_eq!(format!("{:?}", parsed.phases()), format!("{:?}", drawn.phases()));
        assert_eq!(parsed.symmetries().len(), parsed.lattice().symmetries().len());
    }
}

/// A range of each family that is taken apart by its name, with its size, a rule inside it, and how many
/// neighbors its smallest rule has.
const RANGES: [(&str, u64, &str, usize); 17] = [
    ("R2,C0,S5-9,B7-8..R2,C0,S4-10,B7-9", 8, "R2,C0,S4-9,B7-9", 50),
    ("R2,C3,S2,B3,NN..R2,C3,S2-3,B3,12,NN", 4, "R2,C3,S2,B3,12,NN", 25),
    ("R2,C0,M1,S6..9,B7..8,NM..R2,C0,M1,S6..10,B7..9,NM", 4, "R2,C0,S5-9,B7-8", 50),
    ("B45/S34L..B45z/S034L", 4, "B45z/S34L", 26),
    ("3/2/4LE..23/23/4LE", 4, "23/2/4LE", 8),
    ("B/SHT..B23/S1HT", 8, "B2/S1HT", 8),
    ("b3s23f0kl8..b36s23f01k2l8", 8, "b3s23f01k2l8", 45),
    ("R2,B3,S2-3,F0,K,L8,NN..R2,B3,S2-4,F0,K12,L8,NN", 4, "R2,B3,S2-3,F0,K12,L8,NN", 65),
    ("b3s23d1-1-1..b36s238d1-1-1", 4, "b36s23d1-1-1", 18),
    ("R2,B3,S2,G1-2,NN..R2,B3-4,S2,5,G1-2,NN", 4, "R2,B3-4,S2,G1-2,NN", 26),
    ("B2/S23/D..B23a/S23/D", 2, "B23a/S23/D", 18),
    ("R1,D0,S2,B2,NN..R1,D0,S2-3,B2,4,NN", 4, "R1,D0,S2,B2,4,NN", 10),
    (
        "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,0..M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
        16,
        "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,6",
        64,
    ),
    (
        "2PCA4,0,0,4,12,8,5,9,7,1,6,10,11,3,13,14,15..2PCA4,0,3,4,12,8,5,9,7,1,6,10,11,3,13,14,15",
        4,
        "2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15",
        60,
    ),
    ("C0K3R1..C2186K3R1", 2187, "C1599K3R1", 14),
    ("B3/S23|B2/S..B36/S23|B2/S0", 4, "B3/S23|B2/S0", 34),
    ("LifeHistory..B36/S238History", 4, "B36/S23History", 17),
];

#[test]
fn every_family_has_ranges_and_neighbors() {
    for (text, size, inside, near) in RANGES {
        let [min, max] = ends(&Library::default(), text, None).unwrap().map(|it| it.rule().clone());
        let range = RuleRange::new(&min, &max, false).unwrap();
        assert_eq!(range.size(), Some(size), "{text}");
        let all: Vec<Rule> = (0..size).map(|index| range.get(index).unwrap()).collect();
        assert!(all.iter().any(|rule| rule.name() == inside), "{text}");
        let do_the_same = |ours: &Rule, theirs: &Rule| {
            let soup = "soup:12x12:a:all";
            let after = |rule: &Rule| {
                let under = cellarium_io::Overrides::new(None, Some("torus:16x16".into()))
                    .with_rule(rule.clone());
                let start = Library::default().load(soup, &under).unwrap().snapshot;
                let mut world = cellarium_engine::World::new(&start, &Default::default()).unwrap();
                world.step(2).unwrap();
                world.snapshot().pattern
            };
            ours == theirs || after(ours) == after(theirs)
        };
        assert!(do_the_same(&all[0], &min) && do_the_same(&all[all.len() - 1], &max), "{text}");
        let neighbors = neighbors(&min).unwrap();
        assert_eq!(neighbors.len(), near, "{text}");
        assert!(neighbors.iter().all(|other| other.name() != all[0].name()), "{text}");
    }
}

#[test]
fn draws_stay_inside_their_range_and_do_not_repeat() {
    let draws = |min: &str, max: &str, by_letter, count| {
        let range = RuleRange::new(&rule(min), &rule(max), by_letter).unwrap();
        let drawn = (0..count).map(|index| range.draw("seed", index).unwrap());
        let is_inside = |it: &Rule| {
            RuleRange::new(&rule(min), it, false).and(RuleRange::new(it, &rule(max), false)).is_ok()
        };
        let names = drawn.filter(is_inside).map(|it| it.name().to_owned());
        assert_eq!(names.collect::<std::collections::BTreeSet<_>>().len() as u64, count, "{min}");
    };
    draws("B3/S23", "B3678/S0235", false, 32);
    draws("C0K3R1", "C26K3R1", false, 27);
    draws("B3/S23", "B3/S23", false, 1);
    draws("B3/S", "B2345678/S012345678", true, 20);
    draws("R5,C0,S30-40,B35", "R5,C0,S1-120,B20-120", false, 20);
}

#[test]
fn the_newer_families_have_random_rules() {
    use RandomFamily::*;
    use cellarium_core::rule::Family;
    for (family, expected) in [
        (Hrot, Family::Hrot),
        (Tripod, Family::Tripod),
        (Bsfkl, Family::Bsfkl),
        (ExtendedGenerations, Family::ExtendedGenerations),
        (Deficient, Family::Deficient),
        (Partitioned, Family::Partitioned),
        (TotalisticLine, Family::TotalisticLine),
        (Alternating, Family::Alternating),
    ] {
        let rules: Vec<Rule> = (0..4).map(|index| random(family, "seed", index)).collect();
        assert!(
            rules.iter().all(|it| it.definition().family == expected && rule(it.name()) == *it)
        );
        assert!(rules.iter().any(|it| *it != rules[0]), "{family:?}");
    }
}
