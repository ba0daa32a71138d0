//! Steps as x86-64 machine code: one AVX2 instruction for each, with no branches.
//!
//! The code is a System V function of four pointers: the vector above the column, the column, the vector
//! below it, and room for [`SPARE`] more. When the 16 registers are full, the value that is next needed
//! latest moves to that room.

use super::netlist::Op;
use super::unroll::{Step, Value};

/// The bytes of a vector.
pub(super) const VECTOR: usize = 32;

/// The vectors that can wait in memory at once.
pub(super) const SPARE: usize = 64;

/// The registers of the four arguments, by their numbers in an instruction: rdi, rsi, rdx and rcx.
const ABOVE: u8 = 7;
const COLUMN: u8 = 6;
const BELOW: u8 = 2;
const ROOM: u8 = 1;

/// Opcodes, by their names in Intel's manual.
const VMOVDQA_LOAD: u8 = 0x6f;
const VMOVDQA_STORE: u8 = 0x7f;
const VPCMPEQD: u8 = 0x76;
const VPAND: u8 = 0xdb;
const VPANDN: u8 = 0xdf;
const VPOR: u8 = 0xeb;
const VPXOR: u8 = 0xef;
const VPADDQ: u8 = 0xd4;
/// The shifts by a constant share an opcode, and have their kind where a register would be.
const SHIFT: u8 = 0x73;
const VPSRLQ: u8 = 2;
const RET: u8 = 0xc3;

#[derive(Clone, Copy)]
enum Operand {
    Register(u8),
    /// An argument, and the bytes from where it points.
    Memory(u8, usize),
}

/// The code for steps on a column whose rows are at these `offsets` in bytes. It touches no other memory
/// than those and the room. `None` if that is too small.
pub(super) fn assemble(steps: &[Step], offsets: &[usize]) -> Option<Vec<u8>> {
    let row = |row: usize| match row {
        0 => Operand::Memory(ABOVE, 0),
        _ => offsets
            .get(row - 1)
            .map_or(Operand::Memory(BELOW, 0), |&at| Operand::Memory(COLUMN, at)),
    };
    let mut uses = vec![Vec::new(); steps.len()];
    for (number, step) in steps.iter().enumerate().rev() {
        step.inputs().for_each(|input| uses[input].push(number));
    }
    let mut code =
        Assembler { bytes: Vec::new(), uses, registers: [None; 16], room: [None; SPARE] };
    for (value, &step) in steps.iter().enumerate() {
        // Only an instruction's second input can be in memory, and VPANDN negates its first.
        let (opcode, first, second) = match step {
            Step::Load(number) => (VMOVDQA_LOAD, 0, row(number)),
            Step::Ones => (VPCMPEQD, 0, Operand::Register(0)),
            Step::West(a) | Step::East(a) | Step::Store(_, a) => {
                let input = code.fetch(a)?;
                (VPADDQ, input, Operand::Register(input))
            }
            Step::Gate(op, a, b) => {
                let swaps = !op.commutes() || code.register(a).is_none();
                let (a, b) = if swaps { (b, a) } else { (a, b) };
                let opcode = match op {
                    Op::And => VPAND,
                    Op::Or => VPOR,
                    Op::Xor => VPXOR,
                    Op::AndNot => VPANDN,
                };
                (opcode, code.fetch(a)?, code.operand(b)?)
            }
        };
        step.inputs().for_each(|input| _ = code.uses[input].pop());
        match step {
            Step::Store(number, _) => code.emit(VMOVDQA_STORE, first, 0, row(number)),
            Step::East(_) => {
                let output = code.allot(value)?;
                code.emit(SHIFT, VPSRLQ, output, second);
                code.bytes.push(1);
            }
            _ => {
                let output = code.allot(value)?;
                code.emit(opcode, output, first, second);
            }
        }
        code.release();
    }
    code.bytes.push(RET);
    Some(code.bytes)
}

struct Assembler {
    bytes: Vec<u8>,
    /// The steps that will still use each value, the latest first.
    uses: Vec<Vec<usize>>,
    registers: [Option<Value>; 16],
    room: [Option<Value>; SPARE],
}

impl Assembler {
    fn register(&self, value: Value) -> Option<u8> {
        self.registers.iter().position(|&it| it == Some(value)).map(|register| register as u8)
    }

    fn in_room(&self, value: Option<Value>) -> Option<usize> {
        self.room.iter().position(|&it| it == value)
    }

    fn operand(&self, value: Value) -> Option<Operand> {
        let in_memory = || Some(Operand::Memory(ROOM, VECTOR * self.in_room(Some(value))?));
        self.register(value).map(Operand::Register).or_else(in_memory)
    }

    /// The register of a value, into which it is loaded if need be.
    fn fetch(&mut self, value: Value) -> Option<u8> {
        self.register(value).or_else(|| {
            let (from, register) = (self.operand(value)?, self.allot(value)?);
            self.emit(VMOVDQA_LOAD, register, 0, from);
            Some(register)
        })
    }

    /// A register for a value. What it held stays there until the next instruction, which may read it.
    fn allot(&mut self, value: Value) -> Option<u8> {
        let next_use = |held: Option<Value>| self.uses[held?].last().copied();
        let register =
            (0..16).max_by_key(|&it| next_use(self.registers[it]).unwrap_or(usize::MAX))?;
        let held = self.registers[register];
        if next_use(held).is_some() && self.in_room(held).is_none() {
            let place = self.in_room(None)?;
            self.room[place] = held;
            self.emit(VMOVDQA_STORE, register as u8, 0, Operand::Memory(ROOM, VECTOR * place));
        }
        self.registers[register] = Some(value);
        Some(register as u8)
    }

    /// Frees the room of the values that are no longer needed.
    fn release(&mut self) {
        for place in &mut self.room {
            place.take_if(|value| self.uses[*value].is_empty());
        }
    }

    /// Writes a VEX.256.66.0F instruction. The operands are the fields `reg`, `vvvv` and `r/m` of the manual.
    fn emit(&mut self, opcode: u8, reg: u8, vvvv: u8, rm: Operand) {
        let (mode, base) = match rm {
            Operand::Register(register) => (0b11, register),
            Operand::Memory(pointer, _) => (0b10, pointer),
        };
        // The prefix holds `vvvv` and the high bits of the other two, all inverted.
        let high_bits = !((reg >> 3) << 2 | base >> 3) << 5;
        self.bytes.extend([0xc4, high_bits | 0b0_0001, (!vvvv & 15) << 3 | 0b101, opcode]);
        self.bytes.push(mode << 6 | (reg & 7) << 3 | base & 7);
        if let Operand::Memory(_, offset) = rm {
            self.bytes.extend((offset as u32).to_le_bytes());
        }
    }
}
