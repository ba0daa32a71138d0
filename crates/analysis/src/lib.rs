//! Classification, census and rule sweeps for Cellarium.

mod separate;
