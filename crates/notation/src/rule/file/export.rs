//! Writing any range-1 rule as a `@TREE` that Golly can load.
