//! `cellarium view`. What it shows is tested beside its code, on ratatui's test back end.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::Sandbox;

#[test]
fn it_needs_a_terminal() {
    assert!(Sandbox::new().fails(1, "view glider").contains("needs a terminal"));
}

/// A tmux server of its own, which ends when this is dropped.
pub struct Tmux(pub Sandbox);

impl Tmux {
    pub fn run(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path("socket")).args(arguments);
        String::from_utf8_lossy(&tmux.current_dir(self.0.path("")).output().unwrap().stdout).into()
    }

    #[track_caller]
    pub fn type_until(&self, keys: &[&str], wanted: &str) {
        self.run(&[&["send-keys"], keys].concat());
        for _ in 0..1200 {
            if self.run(&["capture-pane", "-p"]).contains(wanted) {
                return;
            }
            sleep(Duration::from_millis(50));
        }
        panic!("no {wanted:?} in\n{}", self.run(&["capture-pane", "-p"]));
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_is_restored_after_endless_work_is_stopped() {
    let tmux = Tmux(Sandbox::new());
    let script = format!(
        "before=$(stty -g); '{}' view soup:64x64 -r B2/S:T64,64; \
         echo status $?; [ $before = $(stty -g) ] && echo restored; read line",
        env!("CARGO_BIN_EXE_cellarium"),
    );
    tmux.run(&["new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", &script]);
    tmux.type_until(&[], "gen 0 ");
    tmux.type_until(&["n", "n"], "gen 2 ");
    tmux.type_until(&["g", "1e30", "Enter"], "any key stops it");
    tmux.type_until(&["c"], "pop 0 ");
    tmux.type_until(&["C-c"], "discard your edits?");
    tmux.type_until(&["y"], "status 130\nrestored");
    assert_eq!(
        tmux.run(&["display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}"]),
        "001\n"
    );
}
