//! A circuit of two-input gates over the 3x3 square, with the truth table of each wire.

use super::set::Set;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Op {
    And,
    Or,
    Xor,
    /// The first input and not the second.
    AndNot,
}

impl Op {
    #[inline(always)]
    pub(super) fn apply(self, a: Set, b: Set) -> Set {
        match self {
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::AndNot => a & !b,
        }
    }

    pub(super) fn commutes(self) -> bool {
        self != Op::AndNot
    }
}

/// The number of an input or a gate. The first nine are the cells, in reading order.
pub(super) type Wire = usize;

/// The last input, which is always on.
pub(super) const ALWAYS: Wire = 9;
pub(super) const INPUTS: usize = ALWAYS + 1;

/// After the inputs come the gates of a full adder for each row of the square. A row is in three squares
/// one below another, so each of these gates is paid for once, however many of its three copies are used.
pub(super) const ROW_GATES: usize = 5;

/// The wires that every netlist starts with.
pub(super) const FIXED: usize = INPUTS + 3 * ROW_GATES;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gate(pub Op, pub Wire, pub Wire);

impl Gate {
    /// The gate that passes a wire on.
    pub(super) fn plain(wire: Wire) -> Gate {
        Gate(Op::And, wire, wire)
    }

    /// One spelling for both orders of inputs, if the order does not matter.
    pub(super) fn sorted(self) -> Gate {
        let Gate(op, a, b) = self;
        if op.commutes() { Gate(op, a.min(b), a.max(b)) } else { self }
    }
}

pub(super) struct Netlist {
    /// The gate that drives each wire from earlier ones. An input has its [plain](Gate::plain) gate.
    pub gates: Vec<Gate>,
    /// The squares in which each wire is on.
    pub truths: Vec<Set>,
    pub output: Wire,
}

impl Netlist {
    pub(super) fn new() -> Netlist {
        let cells = (0..9).map(|cell| Set::from_fn(|square| square >> cell & 1 == 1));
        let (gates, truths) = ((0..INPUTS).map(Gate::plain), cells.chain([!Set::EMPTY]));
        let mut netlist = Netlist { gates: gates.collect(), truths: truths.collect(), output: 0 };
        for west in [0, 3, 6] {
            netlist.add3(west, west + 2, west + 1);
        }
        netlist
    }

    #[inline(always)]
    pub(super) fn push(&mut self, gate: Gate) -> Wire {
        let Gate(op, a, b) = gate;
        self.truths.push(op.apply(self.truths[a], self.truths[b]));
        self.gates.push(gate);
        self.gates.len() - 1
    }

    pub(super) fn truncate(&mut self, wires: usize) {
        self.gates.truncate(wires);
        self.truths.truncate(wires);
    }

    /// A wire with this gate's output. It is new only if no wire has that yet.
    pub(super) fn gate(&mut self, op: Op, a: Wire, b: Wire) -> Wire {
        let truth = op.apply(self.truths[a], self.truths[b]);
        self.truths.iter().position(|&it| it == truth).unwrap_or_else(|| self.push(Gate(op, a, b)))
    }

    /// A half adder: the sum and the carry.
    pub(super) fn add2(&mut self, a: Wire, b: Wire) -> [Wire; 2] {
        [self.gate(Op::Xor, a, b), self.gate(Op::And, a, b)]
    }

    /// A full adder: the sum and the carry.
    pub(super) fn add3(&mut self, a: Wire, b: Wire, c: Wire) -> [Wire; 2] {
        let [half, first] = self.add2(a, b);
        let [sum, second] = self.add2(half, c);
        [sum, self.gate(Op::Or, first, second)]
    }

    /// Drops the plain gates and those that the output does not need, and puts each after its inputs.
    pub(super) fn tidy(&mut self) {
        let old = self.gates.clone();
        let mut moved: Vec<_> = (0..old.len()).map(|wire| (wire < FIXED).then_some(wire)).collect();
        self.truncate(FIXED);
        self.output = self.copy(&old, self.output, &mut moved);
    }

    fn copy(&mut self, old: &[Gate], wire: Wire, moved: &mut [Option<Wire>]) -> Wire {
        if let Some(new) = moved[wire] {
            return new;
        }
        let Gate(op, a, b) = old[wire];
        let (a, b) = (self.copy(old, a, moved), self.copy(old, b, moved));
        let new = if Gate(op, a, b) == Gate::plain(a) { a } else { self.push(Gate(op, a, b)) };
        *moved[wire].insert(new)
    }

    /// For each wire, the gates that must be paid for to have it, if the wire `given` were free.
    #[inline(always)]
    pub(super) fn list_needs(&self, given: Wire, needs: &mut Vec<Set>) {
        needs.clear();
        needs.resize(INPUTS, Set::EMPTY);
        for (wire, &Gate(_, a, b)) in self.gates.iter().enumerate().skip(INPUTS) {
            let own = *Set::only(if wire < FIXED { wire % ROW_GATES } else { wire });
            needs.push(if wire == given { Set::EMPTY } else { needs[a] | needs[b] | own });
        }
    }

    /// The gates that a row of results takes.
    pub(super) fn cost(&self) -> usize {
        let mut needs = Vec::new();
        self.list_needs(ALWAYS, &mut needs);
        needs[self.output].len() as usize
    }
}
