//! Macrocell: a quadtree with one node a line, numbered from 1, and the root last.
//!
//! A node is an 8x8 picture, or a level and four quarters. The quarters of level 1 are states.

use std::io::{self, Write};

use cellarium_core::pattern::{Block, Contents, Node, Tree, TreeBuilder};
use cellarium_core::rule::Family;
use cellarium_core::{BigInt, BigUint, Pattern, Rule, State};
use foldhash::HashMap;
use nom::character::complete::space1;
use nom::combinator::consumed;
use nom::sequence::preceded;

use super::{
    Annotated, Head, Place, check_not_stopped, from_line, no_such_state, note, tag, through_line,
    too_large, write_notes,
};
use crate::error::{Fault, Result};
use crate::syntax::{Checked, after, bounded, lines, unsigned, whole};

pub(super) fn recognize(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    from_line(text, |line| after(line, "[M2]").is_some()).map(head)
}

pub(super) fn looks_like_node(line: &[u8]) -> bool {
    let is_picture = line.iter().all(|byte| b".*$".contains(byte)) && line.contains(&b'$');
    is_picture || line.len() >= 9 && line.iter().all(|&byte| byte.is_ascii_digit() || byte == b' ')
}

fn head(all: &[u8]) -> Checked<'_, Head<'_>> {
    let begins_node = |line: &[u8]| matches!(line, [b'0'..=b'9' | b'.' | b'*' | b'$', ..]);
    let mut head = Head::new(through_line(all, begins_node), cells);
    head.place = Place::At(BigInt::ZERO, BigInt::ZERO);
    for line in lines(all) {
        let is_number = |text: &[u8]| matches!(text.trim_ascii(), [b'0'..=b'9' | b'-' | b'+', ..]);
        match tag(line.trim_ascii()) {
            Some((b'R', rule)) => head.set_rule_or_remark(rule),
            _ if line.starts_with(b"#R") => head.set_unspaced_rule(line),
            Some((b'G', number)) if is_number(number) => {
                head.generation = whole(number.trim_ascii(), unsigned)?
            }
            Some((b'N', name)) => head.notes.name = note(name),
            Some((b'O', author)) => head.notes.author = note(author),
            Some((b'C' | b'D' | b'G', comment)) if !comment.starts_with(b"FRAME") => {
                head.comment(comment)
            }
            _ => {}
        }
    }
    Ok(head)
}

/// A node as it was read.
#[derive(Clone, Copy, Default)]
struct Square {
    level: u32,
    node: Node,
    /// The states of a square smaller than a block, in rows of four.
    states: [State; 16],
    is_used: bool,
}

fn cells<'a>(head: &mut Head<'a>, rule: &Rule) -> Checked<'a, Pattern> {
    let (mut tree, mut squares) = (TreeBuilder::default(), vec![Square::default()]);
    for line in lines(head.body).skip(1).map(<[u8]>::trim_ascii) {
        let square = match line {
            [] | [b'#', ..] => continue,
            [b'0'..=b'9', ..] => branch(line, &mut squares, &mut tree, rule)?,
            _ => {
                Square { level: Block::LEVEL, node: tree.leaf(picture(line)?), ..Square::default() }
            }
        };
        squares.push(square);
        check_not_stopped(line)?;
    }
    let [_, others @ .., root] = &squares[..] else { return Ok(Pattern::default()) };
    let has_timeline = || memchr::memmem::find(head.body, b"#FRAME").is_some();
    if others.iter().any(|square| !square.is_used) && !has_timeline() {
        let warning = "some nodes are not under the last one; is the file cut short?";
        head.notes.warnings.push(warning.into());
    }
    let node = if root.level < Block::LEVEL { tree.leaf(block(&[*root])) } else { root.node };
    let (x, y) = corner(root.level);
    Ok(tree.finish(node, root.level.max(Block::LEVEL), x, y))
}

/// Where Golly puts the top-left cell of a root.
fn corner(level: u32) -> (BigInt, BigInt) {
    let half = BigInt::from(1) << (level - 1);
    (-&half, 1 - half)
}

fn picture(line: &[u8]) -> Checked<'_, Block> {
    let (mut cells, mut x, mut y) = (0, 0, 0);
    for (place, &byte) in line.iter().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                cells |= u64::from(byte == b'*') << (8 * y + x);
                x += 1;
            }
            b'.' | b'*' => {
                return Err(Fault::new(&line[place..][..1], "a leaf is only 8 by 8 cells"));
            }
            _ => return Err(Fault::unexpected(&line[place..]).advise("a leaf has only . * and $")),
        }
    }
    Ok(Block::of(cells, 1))
}

fn branch<'a>(
    line: &'a [u8],
    squares: &mut [Square],
    tree: &mut TreeBuilder,
    rule: &Rule,
) -> Checked<'a, Square> {
    let quarter = || preceded(space1, consumed(unsigned::<usize>));
    let level = bounded("a node's level", 1..=Pattern::MAX_LEVEL as usize);
    let (level, nw, ne, sw, se) = whole(line, (level, quarter(), quarter(), quarter(), quarter()))
        .map_err(|fault| fault.or_advise("a node is a level and four quarters"))?;
    let (level, own) = (level as u32, squares.len());
    let mut quarters = [Square::default(); 4];
    for (quarter, (at, number)) in quarters.iter_mut().zip([nw, ne, sw, se]) {
        let message = match squares.get_mut(number) {
            _ if level == 1 && number >= rule.states() => {
                return Err(no_such_state(at, number, "", rule));
            }
            _ if level == 1 => {
                quarter.states[0] = number as State;
                continue;
            }
            Some(child) if number == 0 || child.level == level - 1 => {
                child.is_used = true;
                *quarter = *child;
                continue;
            }
            Some(_) => format!("the children of a level {level} node must be level {}", level - 1),
            None if number == own => format!("node {own} refers to itself"),
            None => format!("node {own} refers to node {number}, which is not defined yet"),
        };
        return Err(Fault::new(at, message));
    }
    let mut square = Square { level, ..Square::default() };
    match level {
        1 | 2 => {
            let half = level as usize;
            for (x, y) in (0..4 * half * half).map(|cell| (cell % (2 * half), cell / (2 * half))) {
                square.states[4 * y + x] =
                    quarters[y / half * 2 + x / half].states[y % half * 4 + x % half];
            }
        }
        Block::LEVEL => square.node = tree.leaf(block(&quarters)),
        _ => square.node = tree.branch(quarters.map(|quarter| quarter.node)),
    }
    Ok(square)
}

/// The block of up to four squares of 4x4 cells.
fn block(quarters: &[Square]) -> Block {
    let mut block = Block::default();
    for (quarter, square) in (0..).zip(quarters) {
        for (cell, &state) in (0..).zip(&square.states).filter(|&(_, &state)| state != 0) {
            block.set(quarter % 2 * 4 + cell % 4, quarter / 2 * 4 + cell / 4, state);
        }
    }
    block
}

pub(super) fn write(document: Annotated, out: &mut dyn Write) -> Result<()> {
    let (snapshot, pattern) = (document.snapshot, &document.snapshot.pattern);
    // Golly 3.3 loses a root that is a leaf.
    let mut level = Block::LEVEL + 1;
    if let Some(bounds) = pattern.bounds() {
        let edges = [bounds.right() - 1, bounds.bottom() - 2, bounds.y - 1, bounds.x];
        let bits = |edge: &BigInt| if *edge < BigInt::ZERO { (!edge).bits() } else { edge.bits() };
        level = edges.iter().map(|edge| bits(edge) as u32 + 1).fold(level, u32::max);
    }
    if level > Pattern::MAX_LEVEL {
        return Err(too_large(pattern, "macrocell").advise("move it nearer to the origin"));
    }
    let (mut builder, (x, y)) = (TreeBuilder::default(), corner(level));
    // The pattern's own root may be larger, by how it was made. That must not show in the file.
    let outer = level.max(pattern.root().1);
    let mut root = builder.square(pattern, &x, &y, outer);
    for _ in level..outer {
        root = builder.tree().children(root)[0];
    }

    writeln!(out, "[M2] (cellarium)\n#R {}", snapshot.automaton)?;
    if snapshot.generation != BigUint::ZERO {
        writeln!(out, "#G {}", snapshot.generation)?;
    }
    write_notes(document, ["#C Name: ", "#C Author: ", "#C "], out)?;
    // Golly reads pictures only under the rules that its two-state HashLife runs.
    let rule = snapshot.automaton.rule();
    let is_general = [Family::Generations, Family::RuleTable, Family::RuleTree]
        .contains(&rule.definition().family);
    let as_states = is_general || rule.states() > 2 || pattern.max_state() > 1;
    let (tree, small) = (builder.tree(), HashMap::default());
    let mut writer =
        Writer { tree, out, as_states, count: 0, numbers: vec![0; tree.size()], small };
    writer.node(root, level)?;
    Ok(())
}

struct Writer<'a> {
    tree: &'a Tree,
    out: &'a mut dyn Write,
    /// Whether leaves are 2x2 states rather than 8x8 pictures.
    as_states: bool,
    count: usize,
    /// The number that each node of the tree was given, or 0.
    numbers: Vec<usize>,
    /// The same for the nodes within blocks, by level and quarters.
    small: HashMap<(u32, [usize; 4]), usize>,
}

impl Writer<'_> {
    /// Writes a node after its quarters, unless that has been done, and gives its number.
    fn node(&mut self, node: Node, level: u32) -> io::Result<usize> {
        let index = self.tree.index(node);
        if self.numbers[index] == 0 {
            self.numbers[index] = match self.tree.get(node) {
                Contents::Empty => 0,
                Contents::Leaf(block) if self.as_states => self.part(&block, 0, 0, level)?,
                Contents::Leaf(block) => self.picture(block.occupied())?,
                Contents::Branch(children) => {
                    let mut quarters = [0; 4];
                    for (quarter, child) in quarters.iter_mut().zip(children) {
                        *quarter = self.node(child, level - 1)?;
                    }
                    self.branch(level, quarters)?
                }
            };
        }
        Ok(self.numbers[index])
    }

    fn part(&mut self, block: &Block, x: u32, y: u32, level: u32) -> io::Result<usize> {
        if level == 0 {
            return Ok(block.get(x, y).into());
        }
        let (mut quarters, half) = ([0; 4], 1 << (level - 1));
        for (place, quarter) in (0..).zip(&mut quarters) {
            *quarter = self.part(block, x + place % 2 * half, y + place / 2 * half, level - 1)?;
        }
        if quarters != [0; 4] && !self.small.contains_key(&(level, quarters)) {
            let number = self.branch(level, quarters)?;
            self.small.insert((level, quarters), number);
        }
        Ok(self.small.get(&(level, quarters)).copied().unwrap_or(0))
    }

    fn branch(&mut self, level: u32, [nw, ne, sw, se]: [usize; 4]) -> io::Result<usize> {
        self.count += 1;
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}").map(|()| self.count)
    }

    fn picture(&mut self, cells: u64) -> io::Result<usize> {
        let mut line = Vec::new();
        for &row in &cells.to_le_bytes()[..8 - cells.leading_zeros() as usize / 8] {
            line.extend((0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
            line.push(b'$');
        }
        line.push(b'\n');
        self.count += 1;
        self.out.write_all(&line).map(|()| self.count)
    }
}
