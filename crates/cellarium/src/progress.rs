//! The progress bar. It shows only on a terminal, and only once the work has taken a moment.
//!
//! A bar clears itself when dropped. Move it with `inc`, `set_position` and `set_message`.

use std::io::{self, IsTerminal};
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle, WeakProgressBar};

const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// The bar that other output must step around, for as long as its owner keeps it.
static SHOWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Counts `things`, such as `"soups"`, with their rate and, given a total, the time left.
pub fn count(total: Option<u64>, things: &str) -> ProgressBar {
    let template = match total {
        Some(_) => format!(
            "{{bar:24}} {{human_pos}}/{{human_len}} {things}, {{rate}}, {{eta}} left  {{wide_msg}}"
        ),
        None => format!("{{spinner}} {{human_pos}} {things}, {{rate}}  {{wide_msg}}"),
    };
    start(total, &template)
}

/// Shows the share of `total` that is done, the time left, and the message.
pub fn share(total: u64) -> ProgressBar {
    start(Some(total), "{bar:24} {percent}%, {eta} left  {wide_msg}")
}

/// Shows the time taken and the message.
pub fn spinner() -> ProgressBar {
    start(None, "{spinner} {elapsed}  {wide_msg}")
}

fn start(total: Option<u64>, template: &str) -> ProgressBar {
    let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
    if !io::stderr().is_terminal() {
        return bar;
    }
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let decimals = usize::from(state.per_sec() < 100.0);
        let _ = write!(out, "{:.decimals$}/s", state.per_sec());
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style.with_key("rate", rate));
    }
    let weak = bar.downgrade();
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(DELAY);
        if let Ok(mut shown) = SHOWN.lock()
            && let Some(bar) = weak.upgrade()
        {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.enable_steady_tick(TICK);
            *shown = Some(weak);
        }
    });
    bar
}

/// Runs `print` with the bar out of the way.
pub fn beside_stderr<T>(print: impl FnOnce() -> T) -> T {
    match SHOWN.lock().ok().and_then(|shown| shown.as_ref()?.upgrade()) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Runs `print` with the bar out of the way, if stdout shares its terminal.
pub fn beside_stdout<T>(print: impl FnOnce() -> T) -> T {
    static SHARED: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    if *SHARED { beside_stderr(print) } else { print() }
}
