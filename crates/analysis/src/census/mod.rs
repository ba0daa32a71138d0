//! Counting the objects that random soups leave.
