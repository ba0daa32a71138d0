//! `--where`, `--sort`, `--stamp` and detectors in every search, and ship databases.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The values of one key in each record.
pub fn column(records: &[Value], key: &str) -> Value {
    records.iter().map(|record| record[key].clone()).collect()
}

#[test]
fn records_are_chosen_and_ordered() {
    let (sandbox, inputs) = (Sandbox::new(), "glider diehard copperhead lwss pulsar loafer block");
    let names =
        |query: &str| column(&sandbox.records(&format!("classify {inputs} {query}")), "name");
    assert_eq!(names("--where period>4"), json!(["copperhead", "loafer"]));
    assert_eq!(
        names("--where speed<'c/2' --sort speed"),
        json!(["copperhead", "loafer", "glider"])
    );
    assert_eq!(
        names("--sort=-period,-speed"),
        json!(["copperhead", "loafer", "lwss", "glider", "pulsar", "block", "diehard"])
    );
    assert!(sandbox.succeeds(&format!("classify {inputs} --sort -heat")).contains("heat"));
}

#[test]
fn a_bad_query_is_an_error_before_any_work() {
    let sandbox = Sandbox::new();
    for search in [
        "census --soups 1e12 -o a.json",
        "sweep B/S..B12345678/S012345678",
        "classify - ",
        "merge a.json",
    ] {
        for (query, cause) in [
            ("--where nonsense>1", "no key `nonsense`"),
            ("--where os.exit()", "no key `os`"),
            ("--where 1<", "at its end"),
            ("--where 1<'one'", "cannot be compared"),
            ("--sort=-nonsense", "no key `nonsense`"),
            ("--stamp a.png", ".rle or .mc"),
            ("--stamp nowhere/a.rle", "does not exist"),
        ] {
            let message = sandbox.fails(1, &format!("{search} {query}"));
            assert!(message.contains(cause), "{search} {query}: {message}");
        }
    }
    assert!(!sandbox.path("a.json").exists());
}

#[test]
fn a_stamp_of_a_census_holds_its_objects() {
    let sandbox = Sandbox::new();
    let rules = [
        "B3/S2-i34q",
        "B2o/S2m34H",
        "23/3/3",
        "B01/S23",
        "R2,C0,M1,S6..9,B7..8,NM",
        "Life|HighLife",
        "BBM",
    ];
    for rule in rules {
        let census =
            format!("census -r {rule} --soups 25 --size 8x8 --max-generations 1000 --where period");
        let rows = sandbox.records(&format!("{census} --stamp stamp.rle"));
        let once = |row: &Value| (row["apgcode"].as_str().unwrap().to_owned(), json!(1));
        let objects = Value::Object(rows.iter().map(once).collect());
        assert_eq!(sandbox.record("classify stamp.rle")["objects"], objects, "{rule}");
        assert_eq!(sandbox.read("stamp.rle").matches("[[ LABEL").count(), rows.len());
    }
}

#[test]
fn a_stamp_has_a_pattern_for_each_rule_and_says_what_it_lacks() {
    let sandbox = Sandbox::new();
    let warnings =
        sandbox.warnings("classify lwss mwss loafer bomber gosper-glider-gun --stamp a.rle.gz");
    assert!(
        warnings.contains("leaves out gosper-glider-gun")
            && warnings.contains("a pattern for each")
    );
    let sheets = sandbox.records("classify a.rle.gz");
    assert_eq!(column(&sheets, "rule"), json!(["B3/S23", "B36/S23"]));
    assert_eq!(sheets[0]["objects"].as_object().unwrap().len(), 3);

    assert!(
        sandbox.warnings("classify glider --where false --stamp a.rle.gz").contains("not written")
    );
    assert_eq!(sandbox.records("classify a.rle.gz"), sheets);
}

#[test]
fn rules_are_ranked_by_what_lives_in_them() {
    let sandbox = Sandbox::new();
    let sweep =
        "sweep B3/S23 B2/S B3/S2-i34q --soups 4 --where #spaceships>0 --sort=-highest_period";
    let rows = sandbox.records(&format!("{sweep} --stamp a.rle"));
    assert_eq!(column(&rows, "rule"), json!(["B3/S2-i34q", "B3/S23"]));
    assert_eq!((&rows[1]["top_speed"], &rows[1]["highest_period"]), (&json!("c/4"), &json!(4)));
    assert!(sandbox.records("classify a.rle")[1]["objects"]["xq4_153"] == 1);

    let rows =
        sandbox.records("sweep B3/S2 B3/S23 B36/S23 --pattern glider --where dx --sort=-rule");
    assert_eq!(column(&rows, "rule"), json!(["B36/S23", "B3/S23"]));
}

#[test]
fn detectors_work_in_every_search() {
    let sandbox = Sandbox::new();
    let detect = "detect = function(record, world) return { cells = world.population, end_ = record.kind } end";
    sandbox.write("size.lua", format!("return {{ keys = {{ 'cells', 'end_' }}, {detect} }}"));
    for (search, cells, kind) in [
        ("census --soups 1 --seed bench --where cells==3", 3, "oscillator"),
        ("census --from r-pentomino --per-soup", 5, "ash"),
        ("sweep Life --pattern glider", 5, "spaceship"),
        ("sweep Life --size 2x2 --density 1", 4, "still_life"),
    ] {
        let row = sandbox.record(&format!("{search} --detector size.lua"));
        assert_eq!((&row["cells"], &row["end_"]), (&json!(cells), &json!(kind)), "{search}");
    }
    sandbox.write("clash.lua", "return { keys = { 'count' }, detect = function() end }");
    assert!(sandbox.fails(1, "census --detector clash.lua").contains("has already"));
}

#[test]
fn scripts_have_the_same_options() {
    let code = r#"
        local rows = ca.classify_all({ "glider", "block", "lwss" }, { where = "speed", sort = "-speed", stamp = "a.rle" })
        print(rows[1].name, #rows, ca.classify("a.rle").objects.xq4_6frc)
        print(#ca.sweep({ "Life", "Seeds" }, { pattern = "block", where = "peak == 4 and period", detector = "peak" }))
        print(pcall(ca.census, { where = "cuont > 1" }))"#;
    let run = Sandbox::new().command("script -e").arg(code).assert().success();
    let printed = String::from_utf8_lossy(&run.get_output().stdout).into_owned();
    assert!(
        printed.starts_with("lwss\t2\t1\n1\nfalse") && printed.contains("`count`?"),
        "{printed}"
    );
}

#[test]
fn databases_are_read_and_checked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ships.sss",
        "# ships\n5, B36/S23, -1, 1, 4, bo$2bo$3o!\n3, R1,C2,S2-3,B3,NM, 0, 0, 2, 3o!\n5, B3/S23, 1, 1, 8, bo$2bo$3o!\n",
    );
    sandbox.write("gliders.db", "Ant: a ship:Someone, 1970:B3/S23:B38/S238:4/2:1:1:3:3:bo$2bo$3o!\n::B3/S23:B3/S23:1:0:0:2:2:2o$o!");
    sandbox.write("log.txt", "@RULE b3s23\n\n@CENSUS TABLE\nxs4_33 6\nzz_LINEAR 2\nxq2_7 1\n\n@SAMPLE_SOUPIDS\nxs4_33 0\n");
    let command = "classify ships.sss gliders.db log.txt";
    let rows = sandbox.records(command);
    assert_eq!(
        column(&rows, "name"),
        json!([
            "ships.sss:2",
            "ships.sss:3",
            "ships.sss:4",
            "Ant: a ship",
            "gliders.db:2",
            "log.txt:4",
            "log.txt:6"
        ])
    );
    assert_eq!(rows[0]["rule"], "B36/S23");
    let objections = [
        "stated as a spaceship of period 8 that moves (1, 1), but it is a spaceship of period 4 that moves (1, 1)",
        "stated as a still life, but it becomes a still life at generation 1",
        "stated as a spaceship of period 2, but it is an oscillator of period 2",
    ];
    assert_eq!(
        column(&rows, "detail"),
        json!([null, null, objections[0], null, objections[1], null, objections[2]])
    );
    assert!(sandbox.warnings(command).contains("3 not as stated"));
    assert!(!sandbox.warnings(&format!("{command} -r B3/S2")).contains("stated"));
}

#[test]
fn a_row_may_be_saved_at_an_odd_generation() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.sss", "4, B02/SV, 0, 2, 4, bo$obo$2b2o!\n");
    sandbox.succeeds("run odd.sss -g 1 -o odd.rle");
    let file = sandbox.read("odd.rle");
    sandbox.write("odd.sss", format!("4, B02/SV, 0, 2, 4, {}", file.lines().last().unwrap()));
    let row = sandbox.record("classify odd.sss");
    assert_eq!(
        (&row["speed"], &row["detail"]),
        (&json!("c/2"), &json!("it is saved at generation 1"))
    );
}
