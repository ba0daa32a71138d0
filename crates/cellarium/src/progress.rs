//! The progress bar. It shows only on a terminal, and only once the work has taken a moment.

use std::io::{self, IsTerminal};
use std::ops::Deref;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// The bar that other output must step around.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// A bar that clears itself when dropped. Move it with `inc`, `set_position` and `set_message`.
pub struct Progress(ProgressBar);

impl Progress {
    /// Counts `things`, such as `"soups"`, with their rate and, given a total, the time left.
    pub fn count(total: Option<u64>, things: &str) -> Progress {
        let template = match total {
            Some(_) => format!(
                "{{bar:24}} {{human_pos}}/{{human_len}} {things}, {{rate}}, {{eta}} left  {{wide_msg}}"
            ),
            None => format!("{{spinner}} {{human_pos}} {things}, {{rate}}  {{wide_msg}}"),
        };
        Progress::start(total, &template)
    }

    /// Shows the share of `total` that is done, the time left, and the message.
    pub fn share(total: u64) -> Progress {
        Progress::start(Some(total), "{bar:24} {percent}%, {eta} left  {wide_msg}")
    }

    /// Shows the time taken and the message.
    pub fn spinner() -> Progress {
        Progress::start(None, "{spinner} {elapsed}  {wide_msg}")
    }

    fn start(total: Option<u64>, template: &str) -> Progress {
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        if !io::stderr().is_terminal() {
            return Progress(bar);
        }
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let decimals = usize::from(state.per_sec() < 100.0);
            let _ = write!(out, "{:.decimals$}/s", state.per_sec());
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.with_key("rate", rate));
        }
        let ticked = bar.clone();
        let _ = thread::Builder::new().spawn(move || {
            thread::sleep(DELAY);
            if let Ok(mut shown) = SHOWN.lock()
                && !ticked.is_finished()
            {
                ticked.set_draw_target(ProgressDrawTarget::stderr());
                ticked.enable_steady_tick(TICK);
                *shown = Some(ticked);
            }
        });
        Progress(bar)
    }
}

impl Deref for Progress {
    type Target = ProgressBar;

    fn deref(&self) -> &ProgressBar {
        &self.0
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let mut shown = SHOWN.lock();
        self.0.finish_and_clear();
        if let Ok(shown) = &mut shown {
            shown.take_if(|bar| bar.is_finished());
        }
    }
}

/// Runs `print` with the bar out of the way.
pub fn beside_stderr<T>(print: impl FnOnce() -> T) -> T {
    match SHOWN.lock().ok().and_then(|shown| shown.clone()) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Runs `print` with the bar out of the way, if stdout shares its terminal.
pub fn beside_stdout<T>(print: impl FnOnce() -> T) -> T {
    static SHARED: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| io::stdout().is_terminal());
    if *SHARED { beside_stderr(print) } else { print() }
}
