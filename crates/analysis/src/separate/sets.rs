//! Disjoint sets of small numbers.

/// A partition of 0..n. The smallest member of each set stands for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sets {
    parents: Vec<u32>,
    count: usize,
}

impl Sets {
    /// Puts each of 0..`size` in a set of its own.
    pub fn reset(&mut self, size: usize) {
        self.parents.clear();
        self.parents.extend(0..size as u32);
        self.count = size;
    }

    /// The number of sets.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The smallest member of the set that holds `member`.
    #[inline]
    pub fn first(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            if parent == member {
                return member;
            }
            self.parents[member as usize] = self.parents[parent as usize];
            member = parent;
        }
    }

    /// Makes one set of those that hold `a` and `b`.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.first(a), self.first(b));
        self.parents[a.max(b) as usize] = a.min(b);
        self.count -= usize::from(a != b);
    }

    /// For each member, the number of its set, counting the sets by their smallest members.
    /// The sets must be [`reset`](Sets::reset) before they are used again.
    pub fn number(&mut self) -> &[u32] {
        let mut next = 0..;
        for member in 0..self.parents.len() {
            // A parent is never larger than its child, so it has its number already.
            let parent = self.parents[member] as usize;
            self.parents[member] =
                if parent == member { next.next().unwrap_or(0) } else { self.parents[parent] };
        }
        &self.parents
    }
}
