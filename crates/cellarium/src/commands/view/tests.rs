//! The viewer, driven by events and read off ratatui's test back end.

use cellarium_core::{Pattern, Point, Snapshot};
use cellarium_io::Overrides;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::screen::{self, Depth};
use super::viewer::Viewer;

struct TestViewer {
    viewer: Viewer,
    terminal: Terminal<TestBackend>,
}

impl TestViewer {
    fn new(pattern: Option<&str>, rule: &str) -> TestViewer {
        TestViewer::on_grid(pattern, rule, None)
    }

    fn on_grid(pattern: Option<&str>, rule: &str, grid: Option<String>) -> TestViewer {
        let library = cellarium::library([]);
        let document = match pattern {
            Some(pattern) => {
                library.load(pattern, &Overrides::new(Some(rule.into()), grid)).unwrap()
            }
            None => {
                Snapshot::new(library.automaton(rule, None).unwrap(), Pattern::default()).into()
            }
        };
        let viewer =
            Viewer::new(document, library, Default::default(), Default::default()).unwrap();
        let mut user =
            TestViewer { viewer, terminal: Terminal::new(TestBackend::new(80, 24)).unwrap() };
        user.screen();
        user
    }

    fn screen(&mut self) -> String {
        self.terminal.draw(|frame| screen::draw(frame, &mut self.viewer, Depth::Full)).unwrap();
        let buffer = self.terminal.backend().buffer();
        let rows = buffer.content.chunks(buffer.area.width.max(1).into());
        rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>() + "\n").collect()
    }

    /// Types `keys`, in which a newline is enter, and gives the screen.
    fn press(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            let code = if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
            self.viewer.handle(Event::Key(code.into()));
        }
        self.screen()
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.viewer.handle(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
    }

    fn cells(&self) -> Pattern {
        self.viewer.timeline.world.pattern()
    }
}

/// The lines that show cells, without the space around them all.
fn picture(screen: &str) -> Vec<String> {
    let lines: Vec<&str> = screen.lines().filter(|line| line.contains(['█', '▀', '▄'])).collect();
    let indent = lines.iter().map(|line| line.len() - line.trim_start().len()).min().unwrap_or(0);
    lines.iter().map(|line| line[indent..].trim_end().into()).collect()
}

#[test]
fn steps_on_and_back() {
    let mut user = TestViewer::new(Some("bo$2bo$3o!"), "B3/S23");
    assert_eq!(picture(&user.screen()), ["  ██", "    ██", "██████"]);
    let third = user.press("nnn");
    assert!(third.contains("gen 3  pop 5"));
    assert_eq!(user.press("nnbb"), third);
    assert!(user.press("g1e6\n").contains("gen 1,000,003"));
    assert!(picture(&user.screen()).is_empty());
    assert_eq!(picture(&user.press("t")), picture(&third));
    assert!(user.press("z").contains("gen 0 "));
    assert!(user.press("b").contains("this is the start"));
    assert!(user.press("i").contains("spaceship, period 4, c/4, xq4_153"));
}

#[test]
fn two_players_draw_with_keys_and_mouse() {
    let mut user = TestViewer::new(None, "Immigration:T30,20");
    user.press("d\nl\nl\nd2");
    user.mouse(MouseEventKind::Down(MouseButton::Left), 20, 5);
    user.mouse(MouseEventKind::Drag(MouseButton::Left), 27, 5);
    user.mouse(MouseEventKind::Up(MouseButton::Left), 27, 5);
    let screen = user.screen();
    assert!(screen.contains("■1:3 ■2:4"), "{screen}");
    assert_eq!(
        screen.lines().nth(5).unwrap().chars().skip(18).take(12).collect::<String>(),
        "  ████████  "
    );
    let buffer = user.terminal.backend().buffer();
    assert_ne!(buffer[(20, 5)].fg, buffer[(40, 11)].fg);
    assert_eq!(user.cells().get(Point::ORIGIN), 1);

    // One stroke is one thing to undo, and rewinding returns to the set-up.
    let board = user.cells();
    user.press("nnnnz");
    assert_eq!(user.cells(), board);
    assert!(user.press("b").contains("■1:3 ■2:0"));
    assert!(user.press("7").contains("states 0 to 2"));
}

#[test]
fn each_player_fills_a_side() {
    let mut user = TestViewer::new(None, "Immigration:T30,20");
    user.press("1x");
    let first = user.cells();
    user.press("2xx");
    let [left, right] = [1, 2].map(|player| super::game::only(&user.cells(), player));
    assert!(left == first && left.bounds().unwrap().right() <= 0.into());
    assert!(right.bounds().unwrap().x >= 0.into());
}

#[test]
fn a_game_stops_at_its_end_and_counts_once() {
    // A diehard, which lasts 130 generations, against a block.
    let mut user = TestViewer::new(Some("6.A$2A$.A3.3A40$2B$2B!"), "Immigration");
    for _ in 0..2 {
        let screen = user.press("z g1e9\n");
        assert!(screen.contains("player 2 wins at generation 130"), "{screen}");
        assert!(screen.contains("gen 130 ") && screen.contains("■1:0 ■2:4  wins 0-1"), "{screen}");
        assert!(!user.viewer.is_playing);
    }
    assert!(!user.press("n").contains("player 2"));

    let mut user = TestViewer::new(Some("2A$A9$3B!"), "Immigration");
    assert!(user.press("g99\n").contains("a draw: the board has settled at generation 1"));
    assert!(user.press("g99\n").contains("gen 100 "));
    assert!(TestViewer::new(Some("A9$B!"), "Immigration").press("n").contains("both died"));
}

#[test]
fn edits_are_not_lost_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.rle");
    std::fs::write(&path, "precious").unwrap();
    let save = format!("s{}\n", path.display());
    let mut user = TestViewer::new(None, "B3/S23");
    assert!(user.press("xq").contains("discard your edits?"));
    assert!(user.press(&format!("n{save}")).contains("replace "));
    assert!(user.press("nq").contains("discard your edits?"));
    assert_eq!(
        (user.viewer.exit, std::fs::read_to_string(&path).unwrap()),
        (None, "precious".into())
    );

    user.press(&format!("n{save}yq"));
    assert_eq!(user.viewer.exit, Some(0));
    let saved = cellarium::library([]).load(&path, &Overrides::default()).unwrap();
    assert!(!user.cells().is_empty());
    assert_eq!(saved.snapshot.pattern, user.cells());
}

#[test]
fn a_hex_rule_staggers_the_rows() {
    let mut user = TestViewer::new(Some("2o$2o!"), "B3/S23:T20,10");
    assert!(user.press("rB9\n").contains("B3/S23:T20,10"));
    assert!(user.press("rB2/S34H\n").contains("B2/S34H:T20,10"));
    assert_eq!(picture(&TestViewer::new(Some("2o$2o!"), "B2/S34H").screen()), [" ████", "████"]);
    assert!(user.press("b").contains("B3/S23:T20,10"));
}

#[test]
fn zooms_from_one_cell_to_a_vast_pattern() {
    let mut user = TestViewer::new(Some("3o$o$bo!"), "B3/S23");
    let far = user.cells().shift(1i64 << 50, 0).union(&user.cells());
    user.viewer.timeline.replace(&Snapshot::new(user.viewer.automaton().clone(), far)).unwrap();
    let screen = user.press("f");
    assert!(screen.contains("1:2^44"), "{screen}");
    assert_eq!(picture(&screen).concat().replace(' ', "").chars().count(), 2);
    assert!(user.press(&"+".repeat(60)).contains("16:1"));
}

#[test]
fn any_terminal_size_will_do() {
    for rule in ["B3/S23", "B2/S34H:T9,9", "B45/S34L:T8,8", "Rule45", "Rule1:T9,1"] {
        let mut user = TestViewer::new(Some("3o!"), rule);
        for (width, height) in [(1, 1), (0, 0), (3, 2), (10, 4), (200, 3), (2, 60), (80, 24)] {
            user.terminal.backend_mut().resize(width, height);
            for keys in ["?", " ", "d", "\n", "+", "jj", "---", "xd", "s", "\n", "f"] {
                user.press(keys);
            }
        }
        assert!(user.press("?").contains("play or pause"));
    }
}

#[test]
fn a_glued_grid_follows_a_longer_range() {
    let plugin = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/faults/wrap.lua");
    let mut user =
        TestViewer::on_grid(Some("soup:20x20:a"), "Life", Some(format!("{plugin}:20x20")));
    assert!(user.press("rR2,C0,M1,S10..16,B11..14,NM\nnnn").contains("gen 3  pop 39"));
}

#[test]
fn the_mouse_and_the_cursor_hit_the_triangle_that_is_seen() {
    for zoom in ["", "+", "++", "+++"] {
        for (column, row) in (37..44).flat_map(|column| (9..13).map(move |row| (column, row))) {
            let mut user = TestViewer::new(None, "B45/S34L");
            user.press(zoom);
            user.mouse(MouseEventKind::Down(MouseButton::Left), column, row);
            let drawn = user.screen();
            let clicked = drawn.lines().nth(row.into()).unwrap().chars().nth(column.into());
            assert!(matches!(clicked, Some('█' | '▀')), "{column} {row}\n{drawn}");

            // Without grid lines, the cursor alone has the shape of the cell.
            if zoom.len() < 2 {
                user.viewer.cursor = user.cells().cells().unwrap().next().map(|(at, _)| at);
                assert_eq!(picture(&user.press("\n")), picture(&drawn));
                assert!(user.cells().is_empty());
            }
        }
    }
}

#[test]
fn a_line_has_its_past_above_it() {
    let mut user = TestViewer::new(Some("o!"), "Rule30");
    let third = user.press("nnn");
    assert_eq!(picture(&third), ["      ██", "    ██████", "  ████    ██", "████  ████████"]);
    assert!(third.lines().nth(20).unwrap().contains("████  ████████"));
    assert_eq!(user.press("nnbb"), third);
    assert_eq!(user.press("g1000\nz"), TestViewer::new(Some("o!"), "Rule30").screen());

    // Long steps, on and back, leave no gaps.
    let stepped = TestViewer::new(Some("o!"), "Rule30").press(&"n".repeat(299));
    assert_eq!(user.press("g300\nb"), stepped);

    user.mouse(MouseEventKind::Down(MouseButton::Left), 40, 10);
    assert!(user.screen().contains("only the lowest row"));
    user.press("cxdjk\n");
    assert_eq!(user.cells().bounds().unwrap().height, 1u8.into());
}

#[test]
fn a_line_is_seen_and_edited_in_true_states() {
    let mut user = TestViewer::new(Some("o!"), "Rule1");
    let present = |screen: String| screen.lines().nth(20).unwrap().matches(' ').count();
    assert_eq!(present(user.press("n")), 6);
    user.mouse(MouseEventKind::Down(MouseButton::Left), 10, 20);
    assert_eq!(present(user.screen()), 8);
    user.mouse(MouseEventKind::Down(MouseButton::Left), 40, 20);
    assert_eq!(present(user.screen()), 6);
}

#[test]
fn a_reversible_rule_goes_back_past_the_start() {
    let mut user = TestViewer::new(Some("soup:8x8:1"), "Critters");
    let start = user.screen();
    let earlier = user.press("bbb");
    assert!(earlier.contains("gen -3 "), "{earlier}");
    assert_eq!(user.press("nnn"), start);
    assert_eq!(user.viewer.timeline.snapshot().generation, 0u8.into());
    assert_eq!(user.press("bbb"), earlier);
}
