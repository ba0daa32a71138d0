//! Pattern files, the same on every run. They are streamed, since a child's peak memory is never
//! reported below that of this process.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use crate::{Bench, Result};

/// SplitMix64.
pub fn random(mut seed: u64) -> impl FnMut() -> u64 {
    move || {
        seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}

/// An RLE file of a square soup at half density.
pub fn soup(bench: &Bench, rule: &str, side: usize) -> Result<PathBuf> {
    let path = bench.path(&format!("soup-{side}.rle"));
    let mut out = BufWriter::new(File::create(&path)?);
    let mut random = random(side as u64);
    writeln!(out, "x = {side}, y = {side}, rule = {rule}")?;
    for y in 1..=side {
        let row: Vec<bool> = (0..side).map(|_| random() & 1 == 1).collect();
        for (index, run) in row.chunk_by(|a, b| a == b).enumerate() {
            if run.len() > 1 {
                write!(out, "{}", run.len())?;
            }
            out.write_all(if run[0] { b"o" } else { b"b" })?;
            if index % 40 == 39 {
                writeln!(out)?;
            }
        }
        writeln!(out, "{}", if y == side { '!' } else { '$' })?;
    }
    out.flush()?;
    Ok(path)
}

/// An RLE file of `side` by `side` gliders that fly the same way, each at a random place in a
/// square of its own.
pub fn gliders(bench: &Bench, side: u64) -> Result<PathBuf> {
    const SQUARE: u64 = 200;
    let path = bench.path(&format!("gliders-{side}.rle"));
    let mut out = BufWriter::new(File::create(&path)?);
    let (mut random, mut last) = (random(side), (0, 0));
    writeln!(out, "x = {0}, y = {0}, rule = B3/S23", side * SQUARE)?;
    for row in 0..side {
        let mut cells = Vec::new();
        for column in 0..side {
            let [y, x] = [row, column].map(|square| square * SQUARE + random() % (SQUARE - 8));
            cells.extend([(y, x + 1), (y + 1, x + 2), (y + 2, x), (y + 2, x + 1), (y + 2, x + 2)]);
        }
        cells.sort_unstable();
        for (y, x) in cells {
            if y > last.0 {
                write!(out, "{}$", y - last.0)?;
                last = (y, 0);
            }
            if x > last.1 {
                write!(out, "{}b", x - last.1)?;
            }
            writeln!(out, "o")?;
            last.1 = x + 1;
        }
    }
    writeln!(out, "!")?;
    out.flush()?;
    Ok(path)
}
