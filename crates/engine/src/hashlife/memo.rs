//! The futures that are known.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use bytemuck::{Pod, Zeroable};
use cellarium_core::Cancel;

use super::pages::{Atomic, Full, Pages, Quota, following, hash, place};
use super::squares::{Id, Quad};
use crate::hints::prefetch;

/// What becomes of the center of four squares after a [`Span`]: their ids, with two bits of the
/// span on top of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Question(pub Quad);

/// A length of time, in a byte that is spread out to fit a [`Question`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span(Quad);

const ID_BITS: u32 = u32::MAX >> 2;

impl Span {
    /// As long as the light cone allows, which follows from the squares' level.
    pub const FULL: Span = Span::new(0);

    /// The longest period of a rule whose times all have a span.
    pub const MAX_PERIOD: u32 = 4;

    /// One generation, starting from a `time` other than 0 within the rule's period.
    pub const fn single(time: u32) -> Span {
        Span::new(256 - time)
    }

    /// Exponents that differ by this many share a span, so a memo holds one such era at a time.
    pub const ERA: u32 = 250;

    /// 2^`exponent` generations.
    pub const fn power(exponent: u32) -> Span {
        Span::new(2 + exponent % Span::ERA)
    }

    const fn new(byte: u32) -> Span {
        Span([byte << 30, byte >> 2 << 30, byte >> 4 << 30, byte >> 6 << 30])
    }

    #[inline(always)]
    pub fn ask(self, quad: Quad) -> Question {
        Question(std::array::from_fn(|i| quad[i] | self.0[i]))
    }
}

impl Question {
    /// Equal to no real question.
    const NONE: Question = Question([u32::MAX; 4]);

    #[inline(always)]
    pub fn quad(self) -> Quad {
        self.0.map(|word| word & ID_BITS)
    }

    /// The same question about squares that have new ids.
    pub fn renamed(self, rename: impl Fn(Id) -> Id) -> Question {
        Question(self.0.map(|word| word & !ID_BITS | rename(word & ID_BITS)))
    }

    #[inline(always)]
    fn words(self) -> [u64; 2] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        hash(&self.words())
    }
}

/// A question, its answer, and how much it is worth keeping.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub question: Question,
    pub answer: Id,
    pub worth: u8,
}

const WAYS: usize = 3;

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bucket {
    questions: [Quad; WAYS],
    answers: [Id; WAYS],
    worths: [u8; WAYS],
    len: u8,
}

const _: () = assert!(size_of::<Bucket>() == 64);

impl Bucket {
    #[inline(always)]
    fn put(&mut self, way: usize, entry: Entry) {
        (self.questions[way], self.answers[way]) = (entry.question.0, entry.answer);
        self.worths[way] = entry.worth;
        self.len = way as u8 + 1;
    }

    #[inline(always)]
    fn entries(self) -> impl Iterator<Item = Entry> {
        (0..WAYS).take(self.len.into()).map(move |way| Entry {
            question: Question(self.questions[way]),
            answer: self.answers[way],
            worth: self.worths[way],
        })
    }
}

/// A hash table from questions to answers. A full bucket spills into the next.
pub(super) struct Memo {
    buckets: Pages<Bucket>,
    len: usize,
}

impl Memo {
    /// The table grows when it has fewer bytes than this for each entry.
    pub const SPARSE: usize = 36;

    /// If it cannot, it fills up this far, since long probes cost less than forgetting.
    pub const DENSE: usize = 25;

    /// A table on huge pages grows fourfold up to this size. Spreading it out twice would cost more than spare pages do.
    const SMALL: usize = 8 << 20;

    pub fn new(bytes: usize, quota: &mut Quota) -> Result<Memo, Full> {
        Ok(Memo { buckets: Pages::new(bytes / 64 + 1, quota)?, len: 0 })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for `more` entries. A large table is slow to grow, so it is given up on `cancel`.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize, quota: &mut Quota, cancel: &Cancel) -> Result<(), Full> {
        let fits = |memo: &Memo, cost: usize| (memo.len + more) * cost <= 64 * memo.buckets.len();
        while !fits(self, Memo::SPARSE) {
            let old = self.buckets.len();
            let percent = if 64 * old <= Memo::SMALL { 300 } else { 100 };
            if self.buckets.grow(percent, quota).is_err() {
                return if fits(self, Memo::DENSE) { Ok(()) } else { Err(Full) };
            }
            self.spread(old, quota, cancel)?;
        }
        Ok(())
    }

    /// How many entries it may have before it should grow or, if it is past that, must.
    pub fn capacity(&self, more: usize) -> usize {
        let at = |cost: usize| 64 * self.buckets.len() / cost;
        if self.len + more <= at(Memo::SPARSE) { at(Memo::SPARSE) } else { at(Memo::DENSE) }
    }

    #[inline(always)]
    pub fn view(&mut self) -> MemoView<'_> {
        MemoView(self.buckets.shared())
    }

    /// Takes note of entries that a view has added.
    #[inline(always)]
    pub fn note_added(&mut self, entries: usize) {
        self.len += entries;
    }

    /// Gives a question the highest worth, or drops it if its answer `is_unfinished`.
    pub fn pin(&mut self, question: Question, is_unfinished: impl Fn(Id) -> bool) {
        match self.view().find(question) {
            Some((bucket, way)) if is_unfinished(bucket.answers[way].load(Relaxed)) => {
                bucket.set_question(way, Question::NONE);
            }
            Some((bucket, way)) => bucket.worths[way].store(u8::MAX, Relaxed),
            None => {}
        }
    }

    /// Adds an entry that is not there yet.
    #[inline(always)]
    fn insert(buckets: &mut [Bucket], mut at: usize, entry: Entry) {
        while usize::from(buckets[at].len) >= WAYS {
            at = following(at, buckets.len());
        }
        buckets[at].put(buckets[at].len.into(), entry);
    }

    /// Entries lie in the order of their hashes, so the table spreads out in place, from the end.
    #[cold]
    fn spread(&mut self, old: usize, quota: &mut Quota, cancel: &Cancel) -> Result<(), Full> {
        let buckets = &mut *self.buckets;
        let mut later = Vec::new();
        for from in (0..old).rev() {
            if (old - from).is_multiple_of(1 << 19) && cancel.check().is_err() {
                self.clear(quota);
                return Err(Full);
            }
            for entry in std::mem::replace(&mut buckets[from], Bucket::zeroed()).entries() {
                // Dropped entries all have one hash, and would pile up into one long probe.
                if entry.question == Question::NONE {
                    self.len -= 1;
                    continue;
                }
                let home = place(entry.question.hash(), buckets.len());
                // Only the buckets from here on have been cleared out.
                let free = |&at: &usize| at >= from && usize::from(buckets[at].len) < WAYS;
                match (home..buckets.len()).take_while(|&at| at >= from).find(free) {
                    Some(at) => Memo::insert(buckets, at, entry),
                    None => later.push(entry),
                }
            }
        }
        for entry in later {
            Memo::insert(buckets, place(entry.question.hash(), buckets.len()), entry);
        }
        Ok(())
    }

    /// Forgets everything.
    pub fn clear(&mut self, quota: &mut Quota) {
        self.buckets.shrink(1, quota);
        self.buckets.fill(Bucket::zeroed());
        self.len = 0;
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let all = self.buckets.iter().flat_map(|bucket| bucket.entries());
        all.filter(|entry| entry.question != Question::NONE)
    }

    /// Keeps what `keep` makes of each entry. The kept ones are packed together first, so that
    /// the old table and the new never both take their full room.
    pub fn retain(&mut self, keep: impl Fn(Entry) -> Option<Entry>, quota: &mut Quota) {
        let mut kept = 0;
        for from in 0..self.buckets.len() {
            let bucket = std::mem::replace(&mut self.buckets[from], Bucket::zeroed());
            let real = bucket.entries().filter(|entry| entry.question != Question::NONE);
            for entry in real.filter_map(&keep) {
                self.buckets[kept / WAYS].put(kept % WAYS, entry);
                kept += 1;
            }
        }
        self.buckets.shrink(kept / WAYS + 1, quota);
        let room = quota.limit.saturating_sub(quota.used);
        let Ok(fresh) = Memo::new(room.clamp(kept * Memo::DENSE, 2 * kept * Memo::SPARSE), quota)
        else {
            return self.clear(quota);
        };
        let packed = std::mem::replace(self, fresh);
        let buckets = &mut *self.buckets;
        for (index, bucket) in packed.buckets.iter().enumerate() {
            for entry in packed.buckets.get(index + 8).into_iter().flat_map(|next| next.entries()) {
                prefetch(buckets, place(entry.question.hash(), buckets.len()));
            }
            for entry in bucket.entries() {
                Memo::insert(buckets, place(entry.question.hash(), buckets.len()), entry);
            }
        }
        self.len = kept;
        packed.buckets.free(quota);
    }
}

/// A [`Bucket`] that threads share. A way is written before `len` counts it, and then keeps its question.
#[repr(C)]
struct SharedBucket {
    questions: [[AtomicU64; 2]; WAYS],
    answers: [AtomicU32; WAYS],
    worths: [AtomicU8; WAYS],
    len: AtomicU8,
}

// SAFETY: it has only atomic integers, with no padding.
#[expect(unsafe_code)]
unsafe impl Atomic for SharedBucket {
    type Plain = Bucket;
}

/// Set in a bucket's `len` by the thread that is writing its next way.
const CLAIMED: u8 = 4;

impl SharedBucket {
    /// Which way holds the question, found without a branch, or else how many ways are used.
    #[inline(always)]
    fn way(&self, question: Question) -> Result<usize, u8> {
        let ([a, b], len) = (question.words(), self.len.load(Acquire) % CLAIMED);
        let matches = |way: usize| {
            let [c, d] = &self.questions[way];
            u32::from((a ^ c.load(Relaxed)) | (b ^ d.load(Relaxed)) == 0) << way
        };
        let first = (matches(0) | matches(1) | matches(2)).trailing_zeros();
        if first < len.into() { Ok(first as usize) } else { Err(len) }
    }

    #[inline(always)]
    fn set_question(&self, way: usize, question: Question) {
        self.questions[way]
            .iter()
            .zip(question.words())
            .for_each(|(to, word)| to.store(word, Relaxed));
    }
}

/// The memo as it is while questions are answered, by one thread or several. It cannot grow.
#[derive(Clone, Copy)]
pub(super) struct MemoView<'a>(&'a [SharedBucket]);

impl<'a> MemoView<'a> {
    /// Looks the questions up and renews their `worth`. One that is new is entered with the
    /// answer that `if_new` gives. There must be room for them all.
    #[inline(always)]
    pub fn look_up<const SHARED: bool>(
        self,
        questions: &[Question],
        answers: &mut [Id],
        worth: u8,
        spilled: &mut Vec<usize>,
        mut if_new: impl FnMut(Question) -> Id,
    ) {
        // Until a question is answered, its answer holds the bucket to try next.
        for (question, at) in questions.iter().zip(answers.iter_mut()) {
            *at = place(question.hash(), self.0.len()) as Id;
            prefetch(self.0, *at as usize);
        }
        // Questions that spill over wait for the next pass, by when their buckets have come.
        for (index, (&question, answer)) in questions.iter().zip(answers.iter_mut()).enumerate() {
            if !self.probe::<SHARED>(question, answer, worth, &mut if_new) {
                spilled.push(index);
            }
        }
        while !spilled.is_empty() {
            spilled.retain(|&index| {
                !self.probe::<SHARED>(questions[index], &mut answers[index], worth, &mut if_new)
            });
        }
    }

    /// Tries the bucket that `answer` holds, and says whether that settled the question.
    #[inline(always)]
    fn probe<const SHARED: bool>(
        self,
        question: Question,
        answer: &mut Id,
        worth: u8,
        if_new: &mut impl FnMut(Question) -> Id,
    ) -> bool {
        let bucket = &self.0[*answer as usize];
        match bucket.way(question) {
            Ok(way) => {
                // A needless write would send the line back to memory, and take it from other threads.
                if bucket.worths[way].load(Relaxed) != worth {
                    bucket.worths[way].store(worth, Relaxed);
                }
                *answer = bucket.answers[way].load(Acquire);
            }
            Err(len) if usize::from(len) < WAYS => {
                if SHARED
                    && bucket.len.compare_exchange(len, len | CLAIMED, Acquire, Relaxed).is_err()
                {
                    return false;
                }
                let way = usize::from(len);
                *answer = if_new(question);
                bucket.set_question(way, question);
                bucket.answers[way].store(*answer, Relaxed);
                bucket.worths[way].store(worth, Relaxed);
                bucket.len.store(len + 1, Release);
            }
            Err(_) => {
                *answer = following(*answer as usize, self.0.len()) as Id;
                prefetch(self.0, *answer as usize);
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn find(self, question: Question) -> Option<(&'a SharedBucket, usize)> {
        let mut at = place(question.hash(), self.0.len());
        loop {
            match self.0[at].way(question) {
                Ok(way) => return Some((&self.0[at], way)),
                Err(len) if usize::from(len) < WAYS => return None,
                Err(_) => at = following(at, self.0.len()),
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(self, question: Question) {
        prefetch(self.0, place(question.hash(), self.0.len()));
    }

    /// Where the answer is kept to a question that has been entered.
    #[inline(always)]
    pub fn answer(self, question: Question) -> &'a AtomicU32 {
        let (bucket, way) = self.find(question).expect("the question has been entered");
        &bucket.answers[way]
    }
}
