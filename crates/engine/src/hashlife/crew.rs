//! Several threads on one leap.
//!
//! They share the tables. A thread that is the first to ask a question *claims* it, by entering it in the memo
//! as pending. If another thread is idle then, it is given half of the claimed batch. A thread that needs an
//! answer which another has claimed waits for it, and counts as idle for jobs of lower levels. So each thread waits only
//! for threads that are working further down, and some thread can always go on.
//!
//! No table grows while it is shared. When one is full the threads part, it grows, and they start the leap again,
//! finding in the memo what they had finished.
//!
//! The numbers that squares get depend on timing. The pattern does not.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use cellarium_core::Cancel;

use super::future::{LevelLists, Orders, Solver, Stop, Tools};
use super::memo::Question;
use super::pages::Full;
use super::squares::Id;
use super::tables::{Access, Job, Tables, Views};

/// A thread takes room in a table for up to this many batches at a time. More would waste memory, and fewer would
/// leave more numbers unused.
const BATCHES_PER_GRANT: usize = 16;

/// A batch is shared if its length, doubled for each level, is this much. Less is done sooner than handed over.
const LEAST_SHARED: usize = 24;

/// A waiting thread spins this often, then lets other programs run this often, and then naps.
const SPINS: u32 = 200;
const YIELDS: u32 = 2000;
const NAP: Duration = Duration::from_micros(100);

/// A thread recurses once for each level, of which there may be over a thousand.
const STACK: usize = 8 << 20;

/// What one thread keeps from leap to leap.
pub(super) struct Desk {
    pub tools: Tools,
    pub lists: Vec<LevelLists>,
}

/// The room that is left in a table. Aligned so that two never share a cache line.
#[repr(align(128))]
struct Room {
    next: AtomicUsize,
    end: usize,
}

/// Where a thread is offered jobs.
#[derive(Default)]
#[repr(align(128))]
struct Inbox {
    /// One more than the height below which it takes jobs; 0 while it is busy.
    wants: AtomicUsize,
    job: Mutex<Option<Job>>,
}

struct Crew<'a> {
    views: Views<'a>,
    /// In the branches, the leaves and the memo.
    rooms: [Room; 3],
    grant: usize,
    inboxes: Vec<Inbox>,
    work: AtomicU64,
    has_parted: AtomicBool,
}

/// One thread's [`Access`]. The crew parts when any is dropped, so a panic leaves nobody waiting.
struct Member<'a> {
    crew: &'a Crew<'a>,
    thread: usize,
    /// What it has been granted of each room and has not used.
    granted: [Range<usize>; 3],
    last_grants: [usize; 3],
    added: usize,
}

const MEMO: usize = 2;

/// Grows the tables so that the threads can work for a good while.
pub(super) fn make_room(tables: &mut Tables, threads: usize, orders: Orders) -> Result<(), Full> {
    let least = least_room(threads, orders);
    for squares in [&mut tables.leaves, &mut tables.branches] {
        if squares.capacity() < squares.len() + least {
            // The other tables will need their part of what is left.
            let share = tables.quota.limit.saturating_sub(tables.quota.used) / 4 / squares.cost();
            let more = Some((least + squares.len() / 4).min(share)).filter(|&more| more >= least);
            squares.reserve(more.ok_or(Full)?, &mut tables.quota)?;
        }
    }
    tables.memo.reserve(least, &mut tables.quota, orders.cancel)
}

fn least_room(threads: usize, orders: Orders) -> usize {
    2 * threads * BATCHES_PER_GRANT * orders.batch
}

/// Answers a question with a thread for each desk, and says how many answers the first and the others worked out.
pub(super) fn solve(
    question: Question,
    depth: usize,
    tables: &mut Tables,
    desks: &mut [Desk],
    orders: Orders,
) -> (Result<Id, Stop>, [u64; 2]) {
    let room = |next: usize, end: usize| Room { next: next.into(), end };
    let Tables { branches, leaves, memo, .. } = tables;
    let crew = Crew {
        rooms: [
            room(branches.len(), branches.capacity()),
            room(leaves.len(), leaves.capacity()),
            room(memo.len(), memo.capacity(least_room(desks.len(), orders))),
        ],
        views: Views { branches: branches.view(), leaves: leaves.view(), memo: memo.view() },
        grant: BATCHES_PER_GRANT * orders.batch,
        inboxes: desks.iter().map(|_| Inbox::default()).collect(),
        work: 0.into(),
        has_parted: false.into(),
    };
    let take_part = |thread: usize, Desk { tools, lists }: &mut Desk| {
        let member = Member {
            crew: &crew,
            thread,
            granted: Default::default(),
            last_grants: [32; 3],
            added: 0,
        };
        let (mut solver, mut answer) = (Solver::new(member, tools, orders), [0]);
        let solved = match thread {
            0 => solver.solve(&[question], &mut answer, &mut lists[..depth]),
            _ => orders.cancel.govern(|| {
                loop {
                    if let Some(job) = solver.access.idle(depth, || false)? {
                        solver.help(job, lists)?;
                    }
                }
            }),
        };
        (solved.map(|()| answer[0]), solver.work, solver.access.added)
    };
    let (solved, work, added) = thread::scope(|scope| {
        let (first, others) = desks.split_first_mut().expect("there is a desk");
        // A thread that the system refuses never asks for a job.
        let spawn = |(thread, desk)| {
            thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, move || take_part(thread, desk))
                .ok()
        };
        let helpers: Vec<_> = (1..).zip(others).filter_map(spawn).collect();
        let ((mut solved, own, mut added), mut help) = (take_part(0, first), 0);
        for helper in helpers {
            let theirs = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            solved = if let Err(Stop::Parted) = solved { theirs.0 } else { solved };
            (help, added) = (help + theirs.1, added + theirs.2);
        }
        (solved, [own, help], added)
    });
    let [branch_numbers, leaf_numbers, _] = crew.rooms.map(|room| room.next.into_inner());
    branches.set_len(branch_numbers);
    leaves.set_len(leaf_numbers);
    memo.note_added(added);
    (solved, work)
}

impl Member<'_> {
    /// Sees that it has been granted `more` of a room.
    #[inline(always)]
    fn reserve(&mut self, table: usize, more: usize) -> Result<(), Stop> {
        if self.granted[table].len() < more {
            // Grants start small, since what is left of the last is never used.
            let grant = (2 * self.last_grants[table]).min(self.crew.grant).max(more);
            self.last_grants[table] = grant;
            let Room { next, end } = &self.crew.rooms[table];
            let after = |start| Some(start + grant).filter(|after| after <= end);
            let start = next.fetch_update(Relaxed, Relaxed, after).map_err(|_| Stop::Parted)?;
            self.granted[table] = start..start + grant;
        }
        Ok(())
    }

    /// Waits until something `is_ready`, or a job below `height` is offered.
    fn idle(&self, height: usize, is_ready: impl Fn() -> bool) -> Result<Option<Job>, Stop> {
        let inbox = &self.crew.inboxes[self.thread];
        inbox.wants.store(height + 1, Relaxed);
        let mut tries = 0u32;
        while !is_ready() && inbox.wants.load(Relaxed) > 0 {
            self.check()?;
            tries = tries.saturating_add(1);
            match tries {
                ..SPINS => std::hint::spin_loop(),
                SPINS..YIELDS => thread::yield_now(),
                _ => thread::sleep(NAP),
            }
        }
        let mut job = inbox.job.lock().unwrap_or_else(PoisonError::into_inner);
        inbox.wants.store(0, Relaxed);
        Ok(job.take())
    }

    fn check(&self) -> Result<(), Stop> {
        if self.crew.has_parted.load(Relaxed) { Err(Stop::Parted) } else { Ok(()) }
    }
}

impl Drop for Member<'_> {
    fn drop(&mut self) {
        self.crew.has_parted.store(true, Relaxed);
    }
}

impl Access for Member<'_> {
    const IS_SHARED: bool = true;

    #[inline(always)]
    fn views(&mut self) -> Views<'_> {
        self.crew.views
    }

    #[inline(always)]
    fn reserve_answers(&mut self, more: usize, _: &Cancel) -> Result<(), Stop> {
        self.reserve(MEMO, more)
    }

    #[inline(always)]
    fn note_answers(&mut self, added: usize) {
        self.granted[MEMO].start += added;
        self.added += added;
    }

    #[inline(always)]
    fn intern_all(
        &mut self,
        are_leaves: bool,
        squares: &[u64],
        ids: &mut [Id],
    ) -> Result<(), Stop> {
        self.reserve(are_leaves.into(), ids.len())?;
        let store = if are_leaves { self.crew.views.leaves } else { self.crew.views.branches };
        let next = &mut self.granted[usize::from(are_leaves)].start;
        *next = store.intern_all::<true>(squares, ids, *next);
        Ok(())
    }

    fn thread(&self) -> usize {
        self.thread
    }

    fn report_work(&self, _: u64, unreported: u64) -> Result<u64, Stop> {
        self.check().map(|()| self.crew.work.fetch_add(unreported, Relaxed) + unreported)
    }

    #[inline(always)]
    fn share_out(&self, questions: &[Question], height: usize) -> usize {
        let mut kept = questions.len();
        for inbox in &self.crew.inboxes {
            if kept < 2 || kept << height.min(16) < LEAST_SHARED {
                break;
            }
            let is_wanted = || inbox.wants.load(Relaxed) > height + 1;
            if is_wanted()
                && let Ok(mut job) = inbox.job.try_lock()
                && is_wanted()
            {
                *job = Some(Job { questions: questions[kept / 2..kept].to_vec(), height });
                inbox.wants.store(0, Relaxed);
                kept /= 2;
            }
        }
        kept
    }

    fn wait(&self, question: Question, pending: Id, height: usize) -> Result<Option<Job>, Stop> {
        let answer = self.crew.views.memo.answer(question);
        self.idle(height, || answer.load(Relaxed) != pending)
    }
}
