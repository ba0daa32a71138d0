//! Shortening a circuit by a random walk among those with the same output.
//!
//! In many squares a gate's value does not reach the output, so other gates could stand in for it:
//!
//! ```text
//!   repeat:
//!       pick a gate, and flip it to find the squares in which it matters
//!       list every gate on two other wires that agrees with it in those squares
//!       put in the one that needs the fewest gates, unless that lengthens the circuit
//!       drop the gates that nothing uses now
//! ```
//!
//! Most moves save nothing, but they open the way for one that does. A few random gates join the other
//! wires in each move, so that the walk can reach signals which the circuit does not have yet.

use fearless_simd::{Avx2, Simd};

use super::netlist::{FIXED, Gate, Netlist, Op, Wire};
use super::set::Set;

/// The random gates in a move. With none the walk soon stalls, and twice as many gain no more than they cost.
const RANDOM_GATES: usize = 32;

/// The walk's random numbers, and room for what a move works out.
#[derive(Default)]
pub(super) struct Shortener {
    random: u64,
    /// The wires that do not depend on the gate to replace.
    others: Vec<Wire>,
    flipped: Vec<Set>,
    needs: Vec<Set>,
    stand_ins: Vec<Gate>,
}

impl Shortener {
    pub(super) fn new(seed: u64) -> Shortener {
        Shortener { random: seed, ..Shortener::default() }
    }

    pub(super) fn shorten(&mut self, avx2: Avx2, netlist: &mut Netlist, moves: u64) {
        avx2.vectorize(
            #[inline(always)]
            || {
                for _ in 0..moves {
                    let gates = netlist.gates.len() - FIXED;
                    if gates > 0 {
                        let wire = FIXED + self.below(gates);
                        self.rewire(netlist, wire);
                    }
                }
            },
        );
    }

    fn below(&mut self, end: usize) -> usize {
        self.random = self.random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (((self.random >> 32) * end as u64) >> 32) as usize
    }

    #[inline(always)]
    fn rewire(&mut self, netlist: &mut Netlist, wire: Wire) {
        let (wires, old) = (netlist.gates.len(), netlist.gates[wire]);
        let matters = self.flip(netlist, wire);
        self.add_random_gates(netlist, old);
        self.list_stand_ins(&netlist.truths, netlist.truths[wire], matters);

        netlist.list_needs(wire, &mut self.needs);
        let (needs, unpaid) = (&self.needs, !self.needs[netlist.output]);
        let (mut least, mut best) = (u32::MAX, Vec::new());
        for &gate in
            [old].iter().chain(self.stand_ins.iter().filter(|it| it.sorted() != old.sorted()))
        {
            let own = u32::from(gate != Gate::plain(gate.1));
            let cost = ((needs[gate.1] | needs[gate.2]) & unpaid).len() + own;
            if cost < least {
                least = cost;
                best.clear();
            }
            if cost == least && gate != old {
                best.push(gate);
            }
        }
        if best.is_empty() {
            netlist.truncate(wires);
        } else {
            netlist.gates[wire] = best[self.below(best.len())];
            netlist.tidy();
        }
    }

    /// The squares in which flipping a wire flips the output. It also lists the other wires.
    #[inline(always)]
    fn flip(&mut self, netlist: &Netlist, wire: Wire) -> Set {
        let mut depends = [false; Set::CAPACITY];
        self.flipped.clone_from(&netlist.truths);
        (depends[wire], self.flipped[wire]) = (true, !netlist.truths[wire]);
        self.others.clear();
        self.others.extend(0..wire);
        for (later, &Gate(op, a, b)) in netlist.gates.iter().enumerate().skip(wire + 1) {
            depends[later] = depends[a] | depends[b];
            if depends[later] {
                self.flipped[later] = op.apply(self.flipped[a], self.flipped[b]);
            } else {
                self.others.push(later);
            }
        }
        self.flipped[netlist.output] ^ netlist.truths[netlist.output]
    }

    /// Each has an input from just before `old`, and half of them have both from there.
    #[inline(always)]
    fn add_random_gates(&mut self, netlist: &mut Netlist, Gate(_, a, b): Gate) {
        let (Gate(_, c, d), Gate(_, e, f)) = (netlist.gates[a], netlist.gates[b]);
        let (near, others) = ([a, b, c, d, e, f], self.others.len());
        for number in 0..RANDOM_GATES {
            let (first, other) = (near[self.below(near.len())], self.below(others));
            let second =
                if number % 2 == 0 { near[other % near.len()] } else { self.others[other] };
            let gate = match self.below(5) {
                4 => Gate(Op::AndNot, second, first),
                op => Gate([Op::And, Op::Or, Op::Xor, Op::AndNot][op], first, second),
            };
            self.others.push(netlist.push(gate));
        }
    }

    /// Lists the gates on the other wires that agree with `goal` in the squares where it `matters`.
    #[inline(always)]
    fn list_stand_ins(&mut self, truths: &[Set], goal: Set, matters: Set) {
        let (on, off, found) = (matters & goal, matters & !goal, &mut self.stand_ins);
        found.clear();
        // Few wires can be an input of an and or an or, so those are picked out before they are paired.
        let [mut supersets, mut disjoint, mut subsets] =
            [(); 3].map(|()| Vec::with_capacity(self.others.len()));
        let mut hashes = Vec::with_capacity(self.others.len());
        for &a in &self.others {
            let (missing, extra) = (on & !truths[a], off & truths[a]);
            if missing.is_empty() && extra.is_empty() {
                found.push(Gate::plain(a));
            } else if missing.is_empty() {
                supersets.push(a);
            } else if extra.is_empty() {
                subsets.push(a);
            } else if (on & truths[a]).is_empty() {
                disjoint.push(a);
            }
            hashes.push((truths[a] & matters).hash());
        }
        for (index, &a) in supersets.iter().enumerate() {
            let extra = off & truths[a];
            for &b in &supersets[..index] {
                found.extend((extra & truths[b]).is_empty().then_some(Gate(Op::And, a, b)));
            }
            for &b in &disjoint {
                found.extend((extra & !truths[b]).is_empty().then_some(Gate(Op::AndNot, a, b)));
            }
        }
        for (index, &a) in subsets.iter().enumerate() {
            let missing = on & !truths[a];
            for &b in &subsets[..index] {
                found.extend((missing & !truths[b]).is_empty().then_some(Gate(Op::Or, a, b)));
            }
        }
        let goal_hash = on.hash();
        for (index, &a) in self.others.iter().enumerate() {
            let partner = hashes[index] ^ goal_hash;
            if hashes[..index].contains(&partner) {
                for (&b, &hash) in self.others[..index].iter().zip(&hashes) {
                    if hash == partner && ((truths[a] ^ truths[b]) & matters ^ on).is_empty() {
                        found.push(Gate(Op::Xor, a, b));
                    }
                }
            }
        }
    }
}
