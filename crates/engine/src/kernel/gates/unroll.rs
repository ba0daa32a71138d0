//! A circuit repeated down a column of vectors, as one list of steps.
//!
//! Equal steps are taken once, so what is worked out for a row serves all three results that see it.

use foldhash::HashMap;

use super::netlist::{ALWAYS, Gate, Netlist, Op, Wire};

/// The number of the step that gives a value.
pub(super) type Value = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// One of the column's vectors. Row 0 is the one above the first result.
    Load(usize),
    Ones,
    /// Each cell's west neighbor, or its east one.
    West(Value),
    East(Value),
    Gate(Op, Value, Value),
    /// Writes over a row, which is not loaded afterward.
    Store(usize, Value),
}

impl Step {
    pub(super) fn inputs(self) -> impl Iterator<Item = Value> {
        let inputs = match self {
            Step::Load(_) | Step::Ones => [None, None],
            Step::West(a) | Step::East(a) | Step::Store(_, a) => [Some(a), None],
            Step::Gate(_, a, b) => [Some(a), Some(b)],
        };
        inputs.into_iter().flatten()
    }
}

/// The steps that replace rows 1 to `rows` by their next generation.
pub(super) fn unroll(netlist: &Netlist, rows: usize) -> Vec<Step> {
    let mut steps = Steps::default();
    for row in 1..=rows {
        let next = steps.wire(netlist, netlist.output, row, &mut vec![None; netlist.gates.len()]);
        steps.take(Step::Load(row));
        steps.take(Step::Store(row, next));
    }
    steps.list
}

#[derive(Default)]
struct Steps {
    list: Vec<Step>,
    taken: HashMap<Step, Value>,
}

impl Steps {
    fn take(&mut self, step: Step) -> Value {
        *self.taken.entry(step).or_insert_with(|| {
            self.list.push(step);
            self.list.len() - 1
        })
    }

    /// The value of a wire in the squares about `row`, given those that are `known` there.
    fn wire(
        &mut self,
        netlist: &Netlist,
        wire: Wire,
        row: usize,
        known: &mut [Option<Value>],
    ) -> Value {
        if let Some(value) = known[wire] {
            return value;
        }
        let step = match wire {
            ..ALWAYS => {
                let load = Step::Load(row + wire / 3 - 1);
                let center = self.take(load);
                [Step::West(center), load, Step::East(center)][wire % 3]
            }
            ALWAYS => Step::Ones,
            _ => {
                let Gate(op, a, b) = netlist.gates[wire];
                let [a, b] = [a, b].map(|input| self.wire(netlist, input, row, known));
                let Gate(op, a, b) = Gate(op, a, b).sorted();
                Step::Gate(op, a, b)
            }
        };
        *known[wire].insert(self.take(step))
    }
}
