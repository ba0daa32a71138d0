//! Running a circuit's machine code on windows and leaves.

use std::array::from_fn;
use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use cellarium_system::{Mmap, MmapMut};
use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Simd};

use super::avx2::{SPARE, VECTOR, assemble};
use super::netlist::Netlist;
use super::unroll::unroll;
use crate::kernel::circuit::{Compiled, rows_beyond};
use crate::kernel::{Leaf, Line, Window};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Vector([u32; 8]);

pub(super) struct Machine {
    avx2: Avx2,
    /// For the first half of every line of a window, or the second.
    half_window: Code<{ 2 * Window::LINES - 1 }>,
    leaf: Code<4>,
}

impl Machine {
    /// `None` if the circuit keeps too many values at once, or the system will not run it.
    pub(super) fn new(avx2: Avx2, netlist: &Netlist) -> Option<Machine> {
        let half_lines: [usize; Window::LINES] = from_fn(|line| 2 * line);
        let half_window = Code::new(netlist, &half_lines)?;
        Some(Machine { avx2, half_window, leaf: Code::new(netlist, &Leaf::ORDER)? })
    }
}

impl Compiled for Machine {
    fn advance_window(&self, window: &mut Window, generations: u32) {
        self.avx2.vectorize(
            #[inline(always)]
            || {
                for _ in 0..generations {
                    let [above, below]: [[Vector; 2]; 2] =
                        bytemuck::cast::<[Line; 2], _>(rows_beyond(self.avx2, window));
                    let [first @ .., _] = bytemuck::cast_mut::<_, [Vector; 16]>(window);
                    self.half_window.run(self.avx2, &above[0], first, &below[0]);
                    let [_, second @ ..] = bytemuck::cast_mut::<_, [Vector; 16]>(window);
                    self.half_window.run(self.avx2, &above[1], second, &below[1]);
                }
            },
        );
    }

    fn advance_leaf(&self, leaf: &mut Leaf, generations: u32) {
        self.avx2.vectorize(
            #[inline(always)]
            || {
                for _ in 0..generations {
                    let [first, .., last] = leaf.vectors(self.avx2);
                    let (above, below) = (last.slide::<7>(last), first.slide::<1>(first));
                    let column = bytemuck::cast_mut(leaf);
                    self.leaf.run(self.avx2, &Vector(*above), column, &Vector(*below));
                }
            },
        );
    }
}

/// Executable code for one generation of a column whose rows are among `SPAN` vectors.
struct Code<const SPAN: usize>(Mmap);

impl<const SPAN: usize> Code<SPAN> {
    /// The code for the vectors at these `places`, from the top row down.
    fn new(netlist: &Netlist, places: &[usize]) -> Option<Code<SPAN>> {
        assert!(places.iter().all(|&place| place < SPAN));
        let offsets: Vec<usize> = places.iter().map(|place| VECTOR * place).collect();
        let bytes = assemble(&unroll(netlist, places.len()), &offsets)?;
        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(&bytes);
        pages.make_exec().ok().map(Code)
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "it runs isotropic rules three times as fast as shuffles do")]
    fn run(&self, _: Avx2, above: &Vector, column: &mut [Vector; SPAN], below: &Vector) {
        type Function = unsafe extern "sysv64" fn(&Vector, *mut Vector, &Vector, *mut Vector);
        let mut room = MaybeUninit::<[Vector; SPARE]>::uninit();
        // SAFETY: the pages are executable, cannot be written, and hold what `assemble` made: AVX2
        // instructions, which the token shows that the processor has, and a return. They change only vector
        // registers, all of which a System V function may, and touch only aligned vectors within the four
        // arguments. A place in the room is written before it is read.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.0.as_ptr());
            function(above, column.as_mut_ptr(), below, room.as_mut_ptr().cast());
        }
    }
}
