//! A GIF of a soup on a torus: beside Pillow, beside gifsicle, and at ten times the size.

use std::fs;

use crate::job::{Job, agree};
use crate::report::Row;
use crate::{Bench, Result, inputs};

const SIDE: usize = 256;
const FRAMES: u32 = 1000;
const MAX_MEGABYTES: f64 = 100.0;

/// Encodes the frames of our GIF again. Reading them is not timed, and they are given to Pillow
/// with a palette of two colors, so that it has nothing to quantize.
const PILLOW: &str = "
import sys, time
from PIL import Image, ImageSequence
frames = []
for frame in ImageSequence.Iterator(Image.open('ours.gif')):
    cells = frame.convert('L').point(lambda gray: gray < 128)
    cells.putpalette([255, 255, 255, 0, 0, 0])
    frames.append(cells)
started = time.process_time()
frames[0].save('pillow.gif', save_all=True, append_images=frames[1:], duration=40, loop=0)
print('seconds', time.process_time() - started)
print(len(frames))
";

pub fn run(bench: &mut Bench) -> Result {
    if bench.wants("gif-pillow") {
        // Debian's Pillow belongs to the system's Python, which may not be first on the PATH.
        let pythons = ["python3", "/usr/bin/python3"].map(|name| bench.program(name).arg("-c"));
        let python = pythons.into_iter().find(|it| it.clone().arg("import PIL").run().is_ok());
        let python = python.ok_or("gif-pillow needs Python with Pillow")?;
        let pillow = python.arg(PILLOW).clocking_itself();
        let [ours, pillow] = bench.time([torus(bench, SIDE, FRAMES)?, pillow])?;
        agree("gif-pillow", [pillow.stdout.lines().last(), Some(&FRAMES.to_string())])?;
        bench.report(Row::cpu("gif-pillow", &ours, "Pillow", &pillow).faster(5.0));
        let memory = Row::new("gif-memory", ours.peak, "the limit", MAX_MEGABYTES, "MB");
        bench.report(memory.within(1.0));
    }
    if bench.wants("gif-size") {
        torus(bench, SIDE, FRAMES)?.run()?;
        bench.program("gifsicle").args("-O3 ours.gif -o gifsicle.gif").run()?;
        let size = |name| fs::metadata(bench.path(name)).map(|file| file.len() as f64 / 1e6);
        let row =
            Row::new("gif-size", size("ours.gif")?, "gifsicle -O3", size("gifsicle.gif")?, "MB");
        bench.report(row.within(1.15));
    }
    for (name, side, frames) in [("gif-frames", SIDE, 10 * FRAMES), ("gif-area", 810, FRAMES)] {
        if bench.wants(name) {
            bench
                .compare_sizes(name, [torus(bench, SIDE, FRAMES)?, torus(bench, side, frames)?])?;
        }
    }
    Ok(())
}

/// Renders Life on a torus at 3 pixels a cell, stepping included.
fn torus(bench: &Bench, side: usize, frames: u32) -> Result<Job> {
    let soup = inputs::soup(bench, &format!("B3/S23:T{side},{side}"), side)?;
    let options = format!("render -g {} --cell-size 3 --threads 1 -o ours.gif", frames - 1);
    Ok(bench.cellarium(&options).arg(soup))
}
